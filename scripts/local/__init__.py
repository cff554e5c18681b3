"""Runs the whole system on one machine, on loopback, without containers."""
