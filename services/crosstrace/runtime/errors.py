"""The error that a command shows without a traceback."""


class UserError(Exception):
    """Bad input or a bad setting. The message names the cause, and holds no agent text."""
