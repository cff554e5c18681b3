"""What an operator says about tools, destinations, exceptions, thresholds and enforcement."""

from crosstrace.scorer.policy.effective import AgentPolicy, Policy, load_policy

__all__ = ["AgentPolicy", "Policy", "load_policy"]
