"""A scorer's copy of the watchlist. Interface only."""

from crosstrace.runtime.settings import Settings
from crosstrace.scorer.policy import AgentPolicy
from crosstrace.v1.signal_pb2 import Report, Signal
from crosstrace.v1.watch_pb2 import WatchEntry


class Watchlist:
    def __init__(self, settings: Settings) -> None: ...

    def apply(self, key: str, entry: WatchEntry | None) -> None: ...

    def groups_for(self, report: Report, signal: Signal, policy: AgentPolicy) -> list[WatchEntry]:
        """Return the entries that make this step worth the judge's time. Nearly always none."""
        return []
