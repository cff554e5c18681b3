"""A tenant's event time."""

from dataclasses import dataclass

LEAP_MS = 6 * 3600 * 1000
LEAP_WITNESSES = 5


@dataclass(slots=True)
class Watermark:
    """The latest time that can be believed. It never goes back.

    It leaps more than LEAP_MS only after LEAP_WITNESSES events in a row ask for it, and then only to
    the earliest of them, so that one wrong clock cannot expire a tenant's evidence.
    """

    now_ms: int = 0
    leap_ms: int = 0
    witnesses: int = 0

    def advance(self, time_ms: int) -> int:
        """Take note of an event, and return its time; a missing time (0) takes the watermark."""
        if not time_ms:
            return self.now_ms
        if self.now_ms and time_ms - self.now_ms > LEAP_MS:
            self.leap_ms = min(self.leap_ms, time_ms) if self.witnesses else time_ms
            self.witnesses += 1
            if self.witnesses >= LEAP_WITNESSES:
                self.now_ms, self.witnesses = self.leap_ms, 0
        else:
            self.now_ms, self.witnesses = max(self.now_ms, time_ms), 0
        return time_ms
