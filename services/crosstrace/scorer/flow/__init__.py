"""Flow analysis: where each value in a call came from, and whether that makes the call harmful."""

from crosstrace.scorer.flow.tracker import FlowTracker

__all__ = ["FlowTracker"]
