"""The built-in rules, which rules.toml holds as data."""

import tomllib
from dataclasses import dataclass
from importlib.resources import files


@dataclass(frozen=True, slots=True)
class Rule:
    """Names a harmful flow. rules.toml explains the fields."""

    id: str
    flow_class: str
    description: str
    summary: str
    when: list[str]
    techniques: list[str]


RULES: dict[str, Rule] = {
    name: Rule(name, **fields)
    for name, fields in tomllib.loads((files(__package__) / "rules.toml").read_text("utf-8")).items()
}


def rule_for(facts: set[str]) -> Rule:
    """Return the first rule that the facts meet. Each kind of evidence has one that asks nothing more."""
    return next(rule for rule in RULES.values() if facts.issuperset(rule.when))
