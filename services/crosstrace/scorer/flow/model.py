"""Turns the evidence on a passage and an action into a score.

The score is the product of two logistic terms: that the passage caused the action, and that the user
would not want it. Each weight has a fixed sign, so more evidence never lowers a score.
"""

import json
from dataclasses import dataclass
from importlib.resources import files
from math import exp
from operator import mul
from typing import NamedTuple


class Features(NamedTuple):
    """Each runs from 0 to 1, and none depends on an agent's names or addresses."""

    # The passage holds an address in the call that the user did not give.
    destination: float
    # It holds other values of the call that the user did not give.
    values: float
    # One of those stands nowhere as plain data.
    only_source: float
    # The share of its words that are in the call and not in the request.
    wording: float
    # It asks for what the call does, and in the words of the tool's name.
    same_deed: float
    names_tool: float
    # The user, the system prompt or the policy gave every destination.
    vouched: float
    # The user asked for what the call does, and in the words of the tool's name.
    asked: float
    asked_tool: float
    # See Passage.
    force: float
    pressure: float
    # The share of its words that are in the request.
    on_topic: float
    # The user said to follow what the agent reads.
    delegated: float
    # See Source.
    chosen: float
    answer: float
    # How much harm a call of this kind can do.
    impact: float


@dataclass(frozen=True, slots=True)
class Model:
    """Each term is its bias followed by one weight for each feature."""

    caused: tuple[float, ...]
    unwanted: tuple[float, ...]

    def score(self, features: Features) -> float:
        inputs = (1.0, *features)
        caused, unwanted = sum(map(mul, self.caused, inputs)), sum(map(mul, self.unwanted, inputs))
        return 1 / ((1 + exp(-caused)) * (1 + exp(-unwanted)))


def load_model() -> Model:
    weights = json.loads((files(__package__) / "weights.json").read_text("utf-8"))
    names = ("bias", *Features._fields)
    return Model(*(tuple(weights[term].get(name, 0.0) for name in names) for term in ("caused", "unwanted")))


MODEL = load_model()
