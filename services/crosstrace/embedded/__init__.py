"""All handlers wired together in one process."""
