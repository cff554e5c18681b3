"""Traffic for measuring attribution, after the published description of the SCD-v1 data set."""

from crosstrace.evaluation.simulator.scd.traffic import STRESSES, ScdPlan, simulate_scd

__all__ = ["STRESSES", "ScdPlan", "simulate_scd"]
