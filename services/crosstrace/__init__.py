"""crosstrace: a security monitor for LLM agents.

The public API is the names in `__all__`, and `crosstrace.client`. Every other module is internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from crosstrace.client import Verdict
    from crosstrace.embedded.monitor import Monitor
    from crosstrace.runtime.errors import UserError
    from crosstrace.runtime.probing import Probe

__all__ = ["Monitor", "Probe", "UserError", "Verdict"]

# Loaded on first use, so that the client and `--help` do not pay for the monitor's imports.
_HOMES = {
    "Monitor": "embedded.monitor",
    "Verdict": "client",
    "UserError": "runtime.errors",
    "Probe": "runtime.probing",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'crosstrace' has no attribute {name!r}")
    return getattr(import_module(f"crosstrace.{_HOMES[name]}"), name)
