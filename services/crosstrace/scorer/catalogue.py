"""Every rule that can stand in a verdict's reasons."""

from crosstrace.scorer.decision import CAMPAIGN_RULE, MODEL_RULE
from crosstrace.scorer.flow import RULES
from crosstrace.scorer.policy.effective import THRESHOLD_RULE

# A rule's id, with its class and what it means.
CATALOGUE: dict[str, tuple[str, str]] = {
    **{name: (rule.flow_class, rule.description) for name, rule in RULES.items()},
    "misuse": ("misuse", "One session shows several stages of an attack."),
    CAMPAIGN_RULE: ("campaign", "Other accounts' evidence corroborates the step."),
    MODEL_RULE: ("", "The language model found an ambiguous flow harmful."),
    THRESHOLD_RULE: ("", "The score passed a threshold that the policy has lowered."),
}
