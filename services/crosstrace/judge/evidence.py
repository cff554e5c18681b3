"""The judge that needs no model. Interface only."""

from crosstrace.runtime.settings import Settings
from crosstrace.v1.watch_pb2 import Escalation, Ruling


class EvidenceJudge:
    def __init__(self, settings: Settings) -> None: ...

    def rule(self, escalation: Escalation) -> Ruling:
        """A pure function of the question."""
        return Ruling(tenant=escalation.tenant, escalation_id=escalation.id)
