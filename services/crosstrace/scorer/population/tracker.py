"""Follows one session for the clusterer. Interface only."""

from crosstrace.runtime.settings import Settings
from crosstrace.scorer.embedding import Embedder
from crosstrace.scorer.policy import AgentPolicy
from crosstrace.trace.ids import TenantKey
from crosstrace.trace.model import Block
from crosstrace.trace.steps import Step
from crosstrace.v1.signal_pb2 import Report, Signal


class PopulationTracker:
    """Runs after the flow tracker. With no embedder the run is stateless, and only scores are needed."""

    def __init__(
        self, settings: Settings, policy: AgentPolicy, key: TenantKey, embedder: Embedder | None
    ) -> None: ...

    def read(self, block: Block, position: int, report: Report) -> None: ...

    def judge(self, step: Step, signal: Signal) -> None:
        """Sets `misuse_score`, `stages` and `vector`, and adds reasons and artifacts."""
