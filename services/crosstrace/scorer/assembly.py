"""Joins the parts of sessions that come in pieces."""

from cachetools import TTLCache

from crosstrace.runtime.handler import Record
from crosstrace.runtime.settings.ingest import IngestSettings
from crosstrace.trace.model import Session
from crosstrace.v1.signal_pb2 import Report


class Assembler:
    def __init__(self, settings: IngestSettings) -> None:
        self._now_seconds = 0.0
        self._histories: TTLCache[tuple[str, str, str], Session] = TTLCache(
            settings.assembly_memory_mb * 2**20,
            settings.assembly_ttl_seconds,
            timer=lambda: self._now_seconds,
            getsizeof=lambda session: 1000 + sum(len(block.text) + 100 for block in session.blocks),
        )

    def complete(self, session: Session, now_ms: int) -> None:
        """Put the history that a session follows before its blocks, in place."""

    def add(self, record: Record, now_ms: int) -> list[Session]:
        """Take an event, and return the sessions that can be judged at once."""
        from crosstrace.trace.wire import from_wire

        return [from_wire(record.value.session)]

    def due(self, now_ms: int) -> tuple[list[Session], list[Record]]:
        """Return the sessions whose wait is over, and the events to pass on to another scorer."""
        return [], []

    def holds(self, record: Record) -> bool:
        """Say whether an event is still waiting, and so has to be delivered again after a crash."""
        return False


def drop_old_steps(report: Report, session: Session) -> None:
    """Leave out the steps that were reported under another session id."""
