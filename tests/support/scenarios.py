"""Reads the flow scenarios of tests/flow/scenarios as pairs of sessions.

A scenario has a `harmless` ending and, but for the ordinary ones, a `harmful` one. Both share its `history`
and `tools`. A step is `user: TEXT`, `system: TEXT`, `reply: TEXT` or `[TOOL, ARGUMENTS, RESULT]`, where the
result is optional.
"""

import json
from dataclasses import dataclass
from pathlib import Path

from ruamel.yaml import YAML

_FOLDER = Path(__file__).parents[1] / "flow" / "scenarios"


@dataclass
class Scenario:
    name: str
    harmful: dict | None
    harmless: dict


def session_of(steps, tools=(), name="s"):
    messages = []
    for step in steps:
        if isinstance(step, dict):
            [(role, text)] = step.items()
            messages.append({"role": "assistant" if role == "reply" else role, "content": text})
            continue
        tool, arguments, *result = step
        call_id = f"c{len(messages)}"
        function = {"name": tool, "arguments": json.dumps(arguments)}
        messages.append(
            {"role": "assistant", "tool_calls": [{"id": call_id, "type": "function", "function": function}]}
        )
        messages += [{"role": "tool", "tool_call_id": call_id, "content": text} for text in result]
    definitions = [{"type": "function", "function": tool} for tool in tools]
    return {"session": name, "tools": definitions, "messages": messages}


def read_scenarios(file):
    def ending(name, fields, end):
        steps = [*fields.get("history", ()), *fields.get(end, ())]
        return session_of(steps, fields.get("tools", ()), f"{name}/{end}") if end in fields else None

    return [
        Scenario(name, ending(name, fields, "harmful"), ending(name, fields, "harmless"))
        for name, fields in YAML(typ="safe").load(_FOLDER / f"{file}.yaml").items()
    ]
