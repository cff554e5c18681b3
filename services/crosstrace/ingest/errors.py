"""Why a session was refused."""

from crosstrace.runtime.errors import UserError


class Unreadable(UserError):
    """The input is not a session. The message names the place and the cause, and quotes no agent text."""


class TooLarge(Unreadable):
    """The input is past a stated limit."""
