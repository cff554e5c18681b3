"""Follows the flows of one session. Interface only."""

from collections.abc import Sequence

from crosstrace.scorer.policy import AgentPolicy
from crosstrace.trace.ids import TenantKey
from crosstrace.trace.model import Block, Tool
from crosstrace.trace.steps import Step
from crosstrace.v1.signal_pb2 import Report, Signal


class FlowTracker:
    def __init__(self, tools: Sequence[Tool], policy: AgentPolicy, key: TenantKey) -> None: ...

    def read(self, block: Block, position: int, report: Report) -> None:
        """Adds to `report.passages`."""

    def judge(self, step: Step, signal: Signal) -> None:
        """Sets `roles`, `flow_score`, `reasons`, `excerpt`, and the `artifacts` of the call."""
