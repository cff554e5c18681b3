"""One tenant's part of the clusterer. Nothing is shared between two."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from pydantic import TypeAdapter

from crosstrace.clusterer.campaigns import Campaigns
from crosstrace.clusterer.clusters import Clusters
from crosstrace.clusterer.decisions import Decisions
from crosstrace.clusterer.destinations import Destinations
from crosstrace.clusterer.groups import LIFETIME
from crosstrace.clusterer.history import History, account_tag
from crosstrace.clusterer.links import Links
from crosstrace.clusterer.listing import Listing
from crosstrace.clusterer.pool import FORMAT, Head, Pool
from crosstrace.clusterer.table import Table
from crosstrace.clusterer.visit import Visit
from crosstrace.runtime.handler import IncompatibleState, Record, StateItem, Topic
from crosstrace.runtime.seen import SeenIds
from crosstrace.runtime.settings import Settings
from crosstrace.trace.ids import stable_id
from crosstrace.v1.finding_pb2 import (
    ACTION_ERASE,
    FINDING_KIND_OPERATIONAL,
    SEVERITY_MEDIUM,
    Feedback,
    Finding,
)
from crosstrace.v1.signal_pb2 import Report
from crosstrace.v1.watch_pb2 import Ruling

_HEAD = TypeAdapter(Head)


class Tenant:
    def __init__(self, name: str, settings: Settings) -> None:
        self._pool = pool = Pool(name, settings.clusterer)
        pool.head.configured = settings.embedder.name
        self._head = Table(name, "head", _HEAD)
        self._seen = SeenIds(name)
        self._history = history = History(name, settings.clusterer.history_digests)
        self._decisions = decisions = Decisions(pool, history)
        self._campaigns = campaigns = Campaigns(pool, decisions)
        self._clusters = Clusters(pool, decisions, campaigns)
        self._links = Links(pool, history, decisions, campaigns)
        self._destinations = Destinations(pool, history)
        self.listing = Listing(pool, decisions)

    def take_report(self, report: Report) -> list[Record]:
        pool, outputs = self._pool, []
        signals = [signal for signal in report.signals if self._seen.add(signal.id)]
        # A result that came after the last step is new even though no step is.
        ending = stable_id(report.session, *report.produced[-4:], len(report.cues))
        if not (self._seen.add(ending) or signals):
            return []
        stamp_ms = max([report.time_ms, *[signal.time_ms for signal in signals]])
        if self._decisions.erased(report.account, stamp_ms or pool.now_ms):
            return []
        time_ms = pool.head.watermark.advance(stamp_ms)
        # Evidence from a clock that is years ahead must still expire.
        time_ms = min(time_ms, pool.now_ms + int(LIFETIME * pool.settings.half_life_ms))
        pool.head.turn += 1
        if pool.expire():
            outputs += self._decisions.expire()
        visit = Visit(report, signals, time_ms, account_tag(report.account))
        if pool.settings.method != "paper":
            self._destinations.take(visit)
            self._links.take(visit)
        if pool.settings.method != "artifacts" and report.embedder:
            pool.head.embedder = pool.head.embedder or report.embedder
            if report.embedder == pool.head.embedder:
                self._clusters.take(visit)
            else:
                outputs += self._other_embedder(report.embedder)
        self._campaigns.review(visit)
        pool.make_room()
        return outputs + self._outputs()

    def _other_embedder(self, embedder: str) -> list[Record]:
        pool = self._pool
        finding_id = stable_id("embedder", pool.tenant, pool.head.embedder, embedder)
        if not self._seen.add(finding_id):
            return []
        finding = Finding(
            tenant=pool.tenant,
            id=finding_id,
            kind=FINDING_KIND_OPERATIONAL,
            severity=SEVERITY_MEDIUM,
            rule="embedder-mismatch",
            title="Some steps are not being clustered",
            description=f"A scorer uses the embedder {embedder}, and the clusters were made with "
            f"{pool.head.embedder}. Give all scorers the same embedder, or start with empty state.",
            first_seen_ms=pool.now_ms,
            last_seen_ms=pool.now_ms,
        )
        return [Record(Topic.FINDINGS, pool.tenant, finding)]

    def take_ruling(self, ruling: Ruling) -> list[Record]:
        self._campaigns.take_ruling(ruling)
        return self._outputs()

    def take_feedback(self, feedback: Feedback) -> list[Record]:
        if not self._seen.add(stable_id("feedback", feedback.id)):
            return []
        if feedback.action == ACTION_ERASE:
            self._decisions.erase(feedback.account, feedback.time_ms)
            return self._outputs()
        return self._decisions.decide(feedback) + self._outputs()

    def _outputs(self) -> list[Record]:
        self._head.put("head", self._pool.head)
        outputs, self._campaigns.outputs = self._campaigns.outputs, []
        return self.listing.updates() + outputs

    def _tables(self) -> list[Table[Any]]:
        return [self._head, self._pool.table, self._decisions.table, self._decisions.tombstones]

    def changes(self) -> Iterator[StateItem]:
        for table in self._tables():
            yield from table.changes()
        yield from self._history.changes()
        yield from self._seen.changes()

    def restore(self, items: Sequence[StateItem]) -> None:
        def of_kind(kind: str) -> list[StateItem]:
            return [item for item in items if item.kind == kind]

        pool = self._pool
        for item in of_kind(self._head.kind):
            self._check(json.loads(item.payload or b"{}"))
        for table in self._tables():
            table.restore(of_kind(table.kind))
        pool.head = self._head.rows.get("head", pool.head)
        self._history.restore(of_kind(History.KIND))
        for item in of_kind(SeenIds.KIND):
            self._seen.restore(item)
        for part in (pool, self._decisions, self.listing):
            part.index()

    def _check(self, head: dict[str, Any]) -> None:
        pool = self._pool
        if head.get("format") != FORMAT:
            raise IncompatibleState(
                f"the clusterer's state for tenant {pool.tenant} has format {head.get('format')}, "
                f"and this version reads format {FORMAT}"
            )
        if head["configured"] != pool.head.configured:
            raise IncompatibleState(
                f"the clusters of tenant {pool.tenant} were made with the embedder {head['configured']}, and "
                f"the settings name {pool.head.configured}; set it back, or start with empty state"
            )
