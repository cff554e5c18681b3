"""The commands, and the wiring of services."""
