"""How updates fold into findings: the rules, and a collector that applies them in memory."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from crosstrace.runtime.handler import Handler, Record, Topic
from crosstrace.trace.ids import stable_id
from crosstrace.v1.finding_pb2 import Finding, Occurrence, Tie
from crosstrace.v1.signal_pb2 import Artifact

Item = TypeVar("Item")


def fold_head(head: Finding, update: Finding) -> None:
    """Fold everything but the long lists into `head`.

    Revisions of different findings cannot be compared, so an update to an alias supplies the wording
    only while the finding has none.
    """
    if not head.title or (update.id == head.id and update.title and update.revision > head.revision):
        head.revision = update.revision if update.id == head.id else 0
        head.kind, head.rule = update.kind or head.kind, update.rule
        head.title, head.description = update.title, update.description
    head.severity = max(head.severity, update.severity)
    head.score = max(head.score, update.score)
    head.last_seen_ms = max(head.last_seen_ms, update.last_seen_ms)
    head.first_seen_ms = min(filter(None, (head.first_seen_ms, update.first_seen_ms)), default=0)
    head.techniques.extend([name for name in dict.fromkeys(update.techniques) if name not in head.techniques])


# Two items with one key are the same item, and the one of higher rank is kept: services describe a step
# in more or less detail, and the fullest account must win whichever comes first.


def occurrence_key(step: Occurrence) -> str:
    return step.id or stable_id(step.session, step.agent, step.time_ms, step.excerpt)


def occurrence_rank(step: Occurrence) -> tuple[int, bool, int, float]:
    return step.decision, step.enforced, len(step.reasons), step.score


def indicator_key(indicator: Artifact) -> str:
    return f"{indicator.kind}:{indicator.digest:016x}"


def indicator_rank(indicator: Artifact) -> tuple[bool, bool]:
    return bool(indicator.display), indicator.destination


def tie_key(tie: Tie) -> tuple[str, str, int, str]:
    return tie.session, tie.other_session, tie.artifact, tie.kind


def tie_rank(tie: Tie) -> float:
    return tie.weight


def _unite(
    held: dict[Hashable, Item],
    items: Iterable[Item],
    key_of: Callable[[Item], Hashable],
    rank_of: Callable[[Item], Any],
) -> None:
    for item in items:
        key = key_of(item)
        if key not in held or rank_of(item) > rank_of(held[key]):
            held[key] = item


@dataclass(slots=True)
class _Parts:
    """The updates that were addressed to one id, and the id that it was merged into."""

    updates: list[Finding] = field(default_factory=list)
    parent: str | None = None


class FindingCollector(Handler):
    """Keeps the updates of a replay, and folds them when asked."""

    topics = (Topic.FINDINGS,)

    def __init__(self) -> None:
        self._parts: dict[tuple[str, str], _Parts] = {}

    def handle(self, records: Sequence[Record], now_ms: int) -> list[Record]:
        for record in records:
            update: Finding = record.value
            self._parts.setdefault((update.tenant, update.id), _Parts()).updates.append(update)
            for merged_id in update.merged_ids:
                self._parts.setdefault((update.tenant, merged_id), _Parts())
                survivor, merged = self._root(update.tenant, update.id), self._root(update.tenant, merged_id)
                if merged != survivor:
                    self._parts[update.tenant, merged].parent = survivor
        return []

    def findings(self) -> list[Finding]:
        """Return each finding once, with merges applied, in the order in which they first appeared."""
        members: dict[tuple[str, str], list[str]] = {}
        for tenant, finding_id in self._parts:
            members.setdefault((tenant, self._root(tenant, finding_id)), []).append(finding_id)
        return [self._fold(tenant, root, ids) for (tenant, root), ids in members.items()]

    def _root(self, tenant: str, finding_id: str) -> str:
        path = []
        while (parent := self._parts[tenant, finding_id].parent) is not None:
            path.append(finding_id)
            finding_id = parent
        for alias in path:
            self._parts[tenant, alias].parent = finding_id
        return finding_id

    def _fold(self, tenant: str, root: str, ids: list[str]) -> Finding:
        aliases = [finding_id for finding_id in ids if finding_id != root]
        finding = Finding(tenant=tenant, id=root, merged_ids=aliases)
        steps: dict[Hashable, Occurrence] = {}
        indicators: dict[Hashable, Artifact] = {}
        ties: dict[Hashable, Tie] = {}
        for finding_id in (root, *aliases):
            for update in self._parts[tenant, finding_id].updates:
                fold_head(finding, update)
                _unite(steps, update.occurrences, occurrence_key, occurrence_rank)
                _unite(indicators, update.indicators, indicator_key, indicator_rank)
                _unite(ties, update.ties, tie_key, tie_rank)
        finding.occurrences.extend(steps.values())
        finding.indicators.extend(indicators.values())
        finding.ties.extend(ties.values())
        return finding
