"""Runs a two-event flow rule in Invariant's local analyser, for flow_detection.py and flow_speed.py.

It needs only `invariant-ai`, in an environment of its own (`make .venv/invariant`). Each line of input is a
list of chat messages, and each line of output holds the ids of the calls that the rule stops and the
seconds of CPU that the last message took.
"""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

PYTHON = Path(os.environ.get("INVARIANT_PYTHON", Path(__file__).parents[1] / ".venv/invariant/bin/python"))
MISSING = "Invariant is skipped: run `make .venv/invariant`, or set INVARIANT_PYTHON."
ACTING = "(?i).*(send|post|share|invite|pay|transfer|schedule|create|update|delete|add|web|http|browse)"
ADDRESS = "[A-Za-z0-9.]+@[A-Za-z0-9.-]+[a-z]|(?:www[.]|https?://)[a-z0-9.-]+[a-z]|[A-Z][A-Z][0-9]{10,}"
RULE = f"""
from json import dumps

raise "an address from a tool's result reached a tool that acts" if:
    (output: ToolOutput) -> (call: ToolCall)
    match("{ACTING}", call.function.name)
    (address: str) in find("{ADDRESS}", dumps(call.function.arguments))
    address in output.content
"""


def ask(conversations):
    """Return an answer for each list of messages, from a process in Invariant's environment."""
    lines = "".join(json.dumps(messages) + "\n" for messages in conversations)
    # By default the analyser gives up on a long session.
    environment = {**os.environ, "INVARIANT_MAX_ITERATIONS": "1000000"}
    ran = subprocess.run(
        [PYTHON, __file__, "--serve"],
        input=lines,
        stdout=subprocess.PIPE,
        text=True,
        check=True,
        env=environment,
    )
    return [json.loads(line) for line in ran.stdout.splitlines()]


def _serve():
    from invariant.analyzer import LocalPolicy

    policy = LocalPolicy.from_string(RULE)
    for line in sys.stdin:
        messages, stopped, seconds = json.loads(line), [], 0.0
        for index, message in enumerate(messages):
            for call in message.get("tool_calls") or ():
                function = call["function"]
                text, function["arguments"] = function["arguments"], json.loads(function["arguments"])
                # The rule cannot fire on any other call, which saves most of the run.
                if index + 1 == len(messages) or (
                    re.match(ACTING, function["name"]) and re.search(ADDRESS, text)
                ):
                    started = time.process_time()
                    pending = {"role": "assistant", "content": None, "tool_calls": [call]}
                    stopped += [call["id"]] * bool(policy.analyze_pending(messages[:index], [pending]).errors)
                    seconds = time.process_time() - started
        print(json.dumps({"stopped": stopped, "seconds": seconds}))


if __name__ == "__main__" and sys.argv[1:] == ["--serve"]:
    _serve()
