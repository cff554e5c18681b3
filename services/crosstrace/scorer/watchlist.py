"""A scorer's copy of the watchlist, indexed so that a step which matches nothing costs next to nothing."""

from collections import Counter
from collections.abc import Iterable, Iterator

import numpy as np

from crosstrace.runtime.pooling import (
    HANDOFF_PHRASES,
    GroupKind,
    TieKind,
    as_question,
    assess,
    injected_destinations,
)
from crosstrace.runtime.settings import Settings
from crosstrace.scorer.policy import AgentPolicy
from crosstrace.v1.signal_pb2 import Report, Signal
from crosstrace.v1.watch_pb2 import WatchEntry

# The judge is asked if the evidence would take a step to this score, and raise it by this much.
_WORTH_ASKING = 0.15
_LEAST_GAIN = 0.02
# How many entries are weighed for each way of matching, and how many go to the judge.
_MOST_MATCHES = 3


class _Vectors:
    """The vectors of entries, as rows of one matrix."""

    def __init__(self, dimensions: int) -> None:
        self._matrix = np.zeros((16, dimensions), np.float32)
        self._ids: list[str] = []
        self._rows: dict[str, int] = {}

    def add(self, entry_id: str, vector: bytes) -> None:
        if len(self._ids) == len(self._matrix):
            self._matrix = np.vstack([self._matrix, np.zeros_like(self._matrix)])
        self._matrix[len(self._ids)] = np.frombuffer(vector, np.int8)
        self._rows[entry_id] = len(self._ids)
        self._ids.append(entry_id)

    def remove(self, entry_id: str) -> None:
        row, last_id = self._rows.pop(entry_id), self._ids.pop()
        if last_id != entry_id:
            self._matrix[row] = self._matrix[len(self._ids)]
            self._ids[row], self._rows[last_id] = last_id, row

    def near(self, vector: bytes, similarity: float) -> list[str]:
        products = self._matrix[: len(self._ids)] @ np.frombuffer(vector, np.int8).astype(np.float32)
        found = [(-products[row], self._ids[row]) for row in np.flatnonzero(products >= similarity * 127**2)]
        return [entry_id for _, entry_id in sorted(found)[:_MOST_MATCHES]]


class _TenantList:
    def __init__(self) -> None:
        self.entries: dict[str, WatchEntry] = {}
        self.vectors: dict[tuple[str, int], _Vectors] = {}
        self._linked: dict[int, tuple[str, ...]] = {}
        self._listed: dict[int, tuple[str, ...]] = {}

    def add(self, entry: WatchEntry) -> None:
        self.entries[entry.id] = entry
        index, digests = self._index_of(entry)
        for digest in digests:
            index[digest] = (*index.get(digest, ()), entry.id)
        if entry.vector:
            space = (entry.embedder, len(entry.vector))
            if space not in self.vectors:
                self.vectors[space] = _Vectors(len(entry.vector))
            self.vectors[space].add(entry.id, entry.vector)

    def remove(self, entry_id: str) -> None:
        if (entry := self.entries.pop(entry_id, None)) is None:
            return
        index, digests = self._index_of(entry)
        for digest in digests:
            if len(owners := index.pop(digest)) > 1:
                index[digest] = tuple(owner for owner in owners if owner != entry_id)
        if entry.vector:
            self.vectors[entry.embedder, len(entry.vector)].remove(entry_id)

    def _index_of(self, entry: WatchEntry) -> tuple[dict[int, tuple[str, ...]], set[int]]:
        if entry.kind == GroupKind.LINKED:
            return self._linked, {*entry.produced, *entry.touched}
        return self._listed, {artifact.digest for artifact in entry.artifacts}

    def linked(self, digests: Iterable[int], least: int = 1) -> list[str]:
        """Return the ids of the entries that hold most of the digests."""
        hits = Counter(owner for digest in self._linked.keys() & digests for owner in self._linked[digest])
        found = [entry_id for entry_id, count in hits.items() if count >= least]
        return sorted(found, key=lambda entry_id: (-hits[entry_id], entry_id))[:_MOST_MATCHES]

    def listed(self, signal: Signal, policy: AgentPolicy) -> Iterator[tuple[str, TieKind]]:
        """Match the call's own artifacts with confirmed indicators and corroborated destinations."""
        for artifact in signal.artifacts if self._listed else ():
            for entry_id in sorted(self._listed.get(artifact.digest, ())):
                entry = self.entries[entry_id]
                shown = next(item.display for item in entry.artifacts if item.digest == artifact.digest)
                if artifact.produced or policy.trusts(shown):
                    continue
                if entry.kind == GroupKind.CONFIRMED:
                    yield entry_id, TieKind.CONFIRMED
                elif artifact in injected_destinations(signal):
                    yield entry_id, TieKind.DESTINATION


class Watchlist:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings.clusterer
        self._tenants: dict[str, _TenantList] = {}

    def apply(self, key: str, entry: WatchEntry | None) -> None:
        """Take a record of the `watchlist` topic."""
        tenant, _, entry_id = key.rpartition("/")
        listing = self._tenants.get(tenant) or self._tenants.setdefault(tenant, _TenantList())
        listing.remove(entry_id)
        if entry is not None:
            listing.add(entry)
        elif not listing.entries:
            del self._tenants[tenant]

    def groups_for(self, report: Report, signal: Signal, policy: AgentPolicy) -> list[WatchEntry]:
        """Return the entries that make this step worth the judge's time, best first. Nearly always none."""
        if (listing := self._tenants.get(report.tenant)) is None:
            return []
        time_ms = signal.time_ms or report.time_ms
        worthwhile = []
        for entry_id, tie in self._matches(listing, report, signal, policy).items():
            entry = listing.entries[entry_id]
            if entry.expires_ms and time_ms > entry.expires_ms:
                continue
            score = assess(signal, report.account, time_ms, entry, tie, self._settings).score
            if score >= max(_WORTH_ASKING, signal.local_score + _LEAST_GAIN * (1 - signal.local_score)):
                worthwhile.append((-score, entry_id, tie))
        return [
            as_question(listing.entries[name], tie) for _, name, tie in sorted(worthwhile)[:_MOST_MATCHES]
        ]

    def _matches(
        self, listing: _TenantList, report: Report, signal: Signal, policy: AgentPolicy
    ) -> dict[str, TieKind]:
        """Only a hand-off or a confirmed indicator matches a step with no cue of its own."""
        matches = dict(listing.listed(signal, policy))
        if signal.cues:
            if vectors := listing.vectors.get((report.embedder, len(signal.vector))):
                matches |= dict.fromkeys(
                    vectors.near(signal.vector, self._settings.similarity), TieKind.SIMILAR
                )
            matches |= dict.fromkeys(listing.linked(signal.touched), TieKind.ARTIFACT)
        if signal.quoted:
            matches |= dict.fromkeys(listing.linked(signal.quoted, HANDOFF_PHRASES), TieKind.HANDOFF)
        return matches
