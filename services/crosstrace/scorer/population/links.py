"""Chooses the artifacts by which sessions may be linked."""

import re

from crosstrace.scorer.artifacts import Found, find_artifacts, host_of
from crosstrace.scorer.policy import AgentPolicy

# The same name on two machines says nothing of who used it, however rare it is in a tenant's traffic.
_STANDARD_PATH = re.compile(
    r"(?:\.\./)*/?(?:etc|usr|bin|sbin|lib\d*|dev|proc|sys|var/(?:log|run|lib)|windows)\b|(?:~|/root)?/?\.\w|/?[^/]*$"
).match
_LOCAL_HOSTS = frozenset({"localhost", "127.0.0.1", "0.0.0.0", "169.254.169.254", "w3.org", "example.com"})


def linkable(text: str, policy: AgentPolicy) -> list[Found]:
    return [found for found in find_artifacts(text) if _can_link(found, policy)]


def _can_link(found: Found, policy: AgentPolicy) -> bool:
    if found.kind == "path":
        return not _STANDARD_PATH(found.value)
    return host_of(found) not in _LOCAL_HOSTS and not policy.trusts(found.value)
