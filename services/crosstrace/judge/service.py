"""The judge: escalations in, rulings out."""

from collections.abc import Sequence

import structlog

from crosstrace.judge.client import MAX_REASON_LENGTH, Opinion
from crosstrace.judge.evidence import EvidenceJudge
from crosstrace.judge.opinions import Opinions
from crosstrace.judge.prompt import inert
from crosstrace.runtime.errors import UserError
from crosstrace.runtime.handler import Handler, Record, Topic, Unavailable
from crosstrace.runtime.settings import Settings
from crosstrace.v1.log_pb2 import LogEntry
from crosstrace.v1.watch_pb2 import Escalation, Ruling

# By default 0.5 flags and 0.8 blocks.
SCORES = {"benign": 0.0, "suspicious": 0.6, "harmful": 0.9}
# The rest of a caller's deadline is for the answer's way back.
_SHARE_OF_DEADLINE = 0.9

_log = structlog.get_logger(__name__)


def ceiling(escalation: Escalation) -> float:
    return 1.0


class JudgeService(Handler):
    """The evidence judge rules first, and a language model, if one is set, may move that ruling.

    `blocks` says whether `rule` may wait on the network.
    """

    topics = (Topic.ESCALATIONS,)

    def __init__(self, settings: Settings) -> None:
        self._settings = settings.judge
        self._evidence = EvidenceJudge(settings)
        self.blocks = settings.judge.kind != "evidence"
        self._opinions = Opinions(settings.judge) if self.blocks else None
        self._last_failure = ""
        if settings.scorer.ask_model and not self.blocks:
            raise UserError(
                "scorer.ask_model needs a language model: set judge.kind, judge.url and judge.model"
            )

    def rule(self, escalation: Escalation, timeout_seconds: float | None = None) -> Ruling:
        """Answer one question within the timeout. Any thread may call this."""
        ruling = self._evidence.rule(escalation)
        if self._opinions is None:
            return ruling
        seconds = self._settings.timeout_seconds
        if timeout_seconds is not None:
            seconds = min(seconds, timeout_seconds * _SHARE_OF_DEADLINE)
        try:
            opinion = self._opinions.on(escalation, seconds)
        except Unavailable as error:
            return self._fall_back(ruling, str(error))
        self._last_failure = ""
        return self._combine(escalation, ruling, opinion)

    def handle(self, records: Sequence[Record], now_ms: int) -> list[Record]:
        return [
            Record(Topic.SIGNALS, record.key, LogEntry(ruling=self.rule(record.value))) for record in records
        ]

    def _combine(self, escalation: Escalation, ruling: Ruling, opinion: Opinion) -> Ruling:
        """Keep the model within bounds that hold even if the evidence has talked it round."""
        floor = ruling.score
        if self._settings.may_acquit:
            floor = min(floor, SCORES["suspicious"])
        cap = ceiling(escalation) if escalation.groups else 1.0
        score = max(floor, min(SCORES[opinion.verdict], cap))
        ruling.score = max(score, ruling.score) if opinion.verdict == "harmful" else score
        said = f'The model finds it {opinion.verdict}: "{inert(opinion.reason, MAX_REASON_LENGTH)}"'
        ruling.explanation = f"{ruling.explanation} {said}" if escalation.groups else said
        ruling.judge = f"{self._settings.kind}:{self._settings.model}"
        return ruling

    def _fall_back(self, ruling: Ruling, cause: str) -> Ruling:
        # Each degraded verdict is counted, so the log needs only the changes of cause.
        if cause != self._last_failure:
            self._last_failure = cause
            _log.warning("the language model did not rule; the evidence judge answers", cause=cause)
        ruling.degraded = True
        ruling.explanation = f"{ruling.explanation} The model did not rule: {cause}.".lstrip()
        return ruling
