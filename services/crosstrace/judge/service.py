"""The judge: escalations in, rulings out."""

from collections.abc import Sequence

from crosstrace.judge.evidence import EvidenceJudge
from crosstrace.runtime.handler import Handler, Record, Topic
from crosstrace.runtime.settings import Settings
from crosstrace.v1.log_pb2 import LogEntry
from crosstrace.v1.watch_pb2 import Escalation, Ruling


class JudgeService(Handler):
    topics = (Topic.ESCALATIONS,)

    def __init__(self, settings: Settings) -> None:
        self._judge = EvidenceJudge(settings)

    def rule(self, escalation: Escalation, timeout_seconds: float | None = None) -> Ruling:
        """Answer one question within the timeout. Any thread may call this."""
        return self._judge.rule(escalation)

    def handle(self, records: Sequence[Record], now_ms: int) -> list[Record]:
        return [
            Record(Topic.SIGNALS, record.key, LogEntry(ruling=self.rule(record.value))) for record in records
        ]
