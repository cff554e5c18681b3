"""The format of a policy file."""

from datetime import date
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from crosstrace.runtime.settings.section import Section
from crosstrace.trace.roles import Role

Mode = Literal["observe", "enforce"]
Score = Annotated[float, Field(gt=0, le=1)]
Pattern = Annotated[str, Field(min_length=1)]


class Thresholds(Section):
    flag: Score | None = None
    block: Score | None = None

    @model_validator(mode="after")
    def _flag_first(self) -> Self:
        if self.flag and self.block and self.flag > self.block:
            raise ValueError("`flag` is above `block`")
        return self


class RuleSettings(Section):
    mode: Mode | None = None
    thresholds: Thresholds = Thresholds()


class Exemption(Section):
    """Sets aside the reasons that match every field given."""

    id: Pattern
    reason: Pattern
    rule: Pattern | None = None
    tool: Pattern | None = None
    destination: Pattern | None = None
    account: Pattern | None = None
    expires: date | None = None

    @model_validator(mode="after")
    def _has_scope(self) -> Self:
        if not (self.rule or self.tool or self.destination or self.account):
            raise ValueError("an exception needs a `rule`, `tool`, `destination` or `account`")
        return self


class Layer(RuleSettings):
    tools: dict[Pattern, list[Role]] = Field(default_factory=dict)
    trusted_destinations: list[Pattern] = Field(default_factory=list)
    rules: dict[Pattern, RuleSettings] = Field(default_factory=dict)
    exceptions: list[Exemption] = Field(default_factory=list)


class Override(Layer):
    tenant: Pattern = "*"
    agent: Pattern = "*"


class PolicyDocument(Layer):
    version: Literal[1] = 1
    overrides: list[Override] = Field(default_factory=list)
