"""What a step offers for pooling across accounts: weak misuse signals, hand-offs and a vector."""

from crosstrace.scorer.population.tracker import PopulationTracker

__all__ = ["PopulationTracker"]
