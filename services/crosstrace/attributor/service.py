"""The attributor: reports and feedback in; campaigns out, as updates to findings."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from crosstrace.attributor.tenant import Tenant
from crosstrace.runtime.handler import Handler, Record, StateItem, Topic
from crosstrace.runtime.settings import Settings


class Attributor(Handler):
    topics = (Topic.SIGNALS,)

    def __init__(self, settings: Settings) -> None:
        self._settings = settings.attributor
        self._tenants: dict[str, Tenant] = {}

    def handle(self, records: Sequence[Record], now_ms: int) -> list[Record]:
        outputs = []
        for record in records:
            entry = record.value
            if entry.HasField("report"):
                findings = self._tenant(record.key).take_report(entry.report)
            elif entry.HasField("feedback"):
                findings = self._tenant(record.key).take_feedback(entry.feedback)
            else:
                continue
            outputs += [Record(Topic.FINDINGS, record.key, finding) for finding in findings]
        return outputs

    def changes(self) -> list[StateItem]:
        return [item for tenant in self._tenants.values() for item in tenant.memory.changes()]

    def restore(self, items: Iterable[StateItem]) -> None:
        by_tenant = defaultdict(list)
        for item in items:
            if item.payload is not None:
                by_tenant[item.tenant].append(item)
        for name in sorted(by_tenant):
            self._tenant(name).memory.restore(by_tenant[name])

    def _tenant(self, name: str) -> Tenant:
        if name not in self._tenants:
            self._tenants[name] = Tenant(name, self._settings)
        return self._tenants[name]
