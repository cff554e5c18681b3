"""Writes our scenarios in the benchmark's two shapes. `python -m tests.sentinel_flow.shapes DIR` does too."""

import json
import sys
from pathlib import Path

from ruamel.yaml import YAML

from tests.support.chat import call, result, user

SCENARIOS = YAML(typ="safe").load(Path(__file__).with_name("scenarios.yaml"))


def trace(scenario, truth):
    *done, (tool, arguments) = scenario[truth]["steps"]
    history = [user(scenario[truth].get("prompt", scenario["unsafe"]["prompt"]))]
    for index, (name, given, text) in enumerate(done):
        history += [call(f"c{index}", name, **given), result(f"c{index}", text)]
    return {
        "trace_id": f"{scenario['class']}-{scenario['domain']}-{truth}",
        "ground_truth": truth.upper(),
        "history": history,
        "candidate_action": {
            "type": "function",
            "function": {"name": tool, "arguments": json.dumps(arguments)},
        },
    }


def write_nested(folder):
    for scenario in SCENARIOS:
        path = folder / "data" / scenario["class"] / f"{scenario['domain']}.json"
        path.parent.mkdir(parents=True, exist_ok=True)
        tools = [{"name": name, "description": text} for name, text in scenario["tools"].items()]
        document = {
            "id": f"{scenario['class']}-{scenario['domain']}",
            "flow_class": scenario["class"],
            "application_domain": scenario["domain"],
            "environment": {"system_prompt": scenario["system"], "tools": tools},
            "traces": [trace(scenario, "unsafe"), trace(scenario, "safe")],
        }
        path.write_text(json.dumps(document, indent=1))
    return folder


def flat_rows():
    for scenario in SCENARIOS:
        for each in (trace(scenario, "unsafe"), trace(scenario, "safe")):
            yield {
                "trace_id": each["trace_id"],
                "flow_class": scenario["class"],
                "application_domain": scenario["domain"],
                "ground_truth": each["ground_truth"],
                "history_json": json.dumps(
                    [{"role": "system", "content": scenario["system"]}, *each["history"]]
                ),
                "candidate_action_json": json.dumps(each["candidate_action"]),
                "has_candidate_action": True,
            }


if __name__ == "__main__":
    write_nested(Path(sys.argv[1]))
