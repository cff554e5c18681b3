"""Times as people write them."""

from datetime import UTC, datetime
from typing import Any

from crosstrace.ingest.errors import Unreadable

# As seconds this is the year 5138, and as milliseconds 1973.
_SMALLEST_MS = 1e11
_YEAR_10000_MS = 253_402_300_800_000


def read_time(value: Any) -> int:
    """Return epoch milliseconds, or 0 for no time. A time with no zone is UTC. Raises Unreadable."""
    if value is None or value == "":
        return 0
    try:
        if isinstance(value, str) and not value.replace(".", "", 1).isdigit():
            moment = datetime.fromisoformat(value.strip().upper())
            time_ms = round(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() * 1000)
        else:
            number = float(value)
            time_ms = round(number if number >= _SMALLEST_MS else number * 1000)
        if 0 <= time_ms < _YEAR_10000_MS and not isinstance(value, bool):
            return time_ms
    except (ValueError, TypeError, OverflowError):
        pass
    raise Unreadable("`time` is not ISO 8601, epoch seconds or epoch milliseconds")
