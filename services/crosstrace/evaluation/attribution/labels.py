"""Reads which campaign each session truly belongs to."""

from crosstrace.ingest.errors import Unreadable
from crosstrace.ingest.files import Problem, file_entries
from crosstrace.ingest.messages import as_text
from crosstrace.ingest.sessions import parse_json
from crosstrace.runtime.errors import UserError


def read_campaign_labels(path: str) -> dict[str, str | None]:
    """Read lines of {"session", "campaign"}; a missing or null campaign means none. Raises UserError."""
    labels: dict[str, str | None] = {}
    for entry in file_entries([path]):
        if isinstance(entry, Problem):
            raise UserError(str(entry))
        try:
            row = parse_json(entry.content) if isinstance(entry.content, bytes) else entry.content
        except Unreadable as error:
            raise UserError(f"{entry.place}: {error}") from None
        if not isinstance(row, dict) or row.get("session") is None:
            raise UserError(f"{entry.place}: not a label: expected an object with `session`")
        labels[as_text(row["session"])] = as_text(row.get("campaign")) or None
    return labels
