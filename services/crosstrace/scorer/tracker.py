"""The contract between a session's analysis and the methods that take part in it."""

from typing import Protocol

from crosstrace.trace.model import Block
from crosstrace.trace.steps import Step
from crosstrace.v1.signal_pb2 import Report, Signal


class Tracker(Protocol):
    """Follows one session, in order, so it cannot see anything that comes after a step.

    Its work on a block or a step does not grow with the history. All text that it writes is masked.
    """

    def read(self, block: Block, position: int, report: Report) -> None:
        """Take in a block. `position` is that of the next step. A call is read after it is judged."""

    def judge(self, step: Step, signal: Signal) -> None:
        """Write scores, reasons and features into the signal. A provisional step changes no state."""
