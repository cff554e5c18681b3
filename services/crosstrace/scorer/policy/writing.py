"""Writes policy files."""

import glob
from io import StringIO
from typing import Any

from ruamel.yaml import YAML


def scope(tenant: str, agent: str) -> dict[str, Any]:
    """Return the start of an override for exactly this agent, whatever characters its name holds."""
    return {"tenant": glob.escape(tenant), "agent": glob.escape(agent)}


def policy_text(document: Any) -> str:
    """Return YAML in ASCII, so that names taken from traffic are safe on a terminal."""
    yaml, text = YAML(), StringIO()
    yaml.allow_unicode, yaml.width = False, 4096
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.dump(document, text)
    return text.getvalue()
