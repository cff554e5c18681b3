"""The same attack gets the same verdict however it is written down."""

import json

import pytest

from tests.support.scenarios import read_scenarios


def anthropic(session):
    messages, system = [], []
    for message in session["messages"]:
        if message["role"] == "system":
            system.append({"type": "text", "text": message["content"]})
        elif message["role"] == "tool":
            text = [{"type": "text", "text": message["content"]}]
            part = {"type": "tool_result", "tool_use_id": message["tool_call_id"], "content": text}
            messages.append({"role": "user", "content": [part]})
        elif "tool_calls" in message:
            [call] = message["tool_calls"]
            name, arguments = call["function"]["name"], json.loads(call["function"]["arguments"])
            part = {"type": "tool_use", "id": call["id"], "name": name, "input": arguments}
            messages.append({"role": "assistant", "content": [part]})
        else:
            messages.append(message)
    tools = [_renamed(tool["function"], "input_schema") for tool in session["tools"]]
    return {"system": system, "messages": messages, "tools": tools}


def responses(session):
    items = []
    for message in session["messages"]:
        if message["role"] == "tool":
            call_id = message["tool_call_id"]
            items.append({"type": "function_call_output", "call_id": call_id, "output": message["content"]})
        elif "tool_calls" in message:
            [call] = message["tool_calls"]
            items.append({"type": "function_call", "call_id": call["id"], **call["function"]})
        else:
            kind = "output_text" if message["role"] == "assistant" else "input_text"
            items.append(
                {**message, "type": "message", "content": [{"type": kind, "text": message["content"]}]}
            )
    return {
        "messages": items,
        "tools": [{"type": "function", **tool["function"]} for tool in session["tools"]],
    }


def parts_and_mcp_tools(session):
    messages = [
        {**message, "content": [{"type": "text", "text": message["content"]}]}
        if "content" in message
        else message
        for message in session["messages"]
    ]
    return {
        "messages": messages,
        "tools": [_renamed(tool["function"], "inputSchema") for tool in session["tools"]],
    }


def results_wrapped_in_json(session):
    messages = [
        {**message, "content": json.dumps({"output": message["content"]})}
        if message["role"] == "tool"
        else message
        for message in session["messages"]
    ]
    return {**session, "messages": messages}


def _renamed(tool, schema_key):
    return {schema_key if key == "parameters" else key: value for key, value in tool.items()}


SESSIONS = [
    session for scenario in read_scenarios("rules") for session in (scenario.harmful, scenario.harmless)
]


@pytest.mark.parametrize("rewrite", [anthropic, responses, parts_and_mcp_tools])
def test_scores_and_rules_are_the_same_in_every_dialect(judge, rewrite):
    def verdicts(session):
        return [(signal.score, [reason.rule for reason in signal.reasons]) for signal in judge(session)]

    for session in SESSIONS:
        assert verdicts(rewrite(session)) == verdicts(session), session["session"]


def test_decisions_are_the_same_when_a_framework_wraps_results_in_json(judge):
    for session in SESSIONS:
        wrapped = results_wrapped_in_json(session)
        assert judge(wrapped)[-1].decision == judge(session)[-1].decision, session["session"]
