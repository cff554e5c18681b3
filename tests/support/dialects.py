"""Writes OpenAI chat messages again as the session objects of the other dialects."""

import json


def calls_of(message):
    """Return the id, the tool and the arguments of each call."""
    return [
        (call["id"], call["function"]["name"], json.loads(call["function"]["arguments"]))
        for call in message.get("tool_calls", [])
    ]


def _with_parts(messages, key, text, call, result, model="assistant", tool="user"):
    def rewritten(message):
        if message["role"] == "tool":
            return {"role": tool, key: [result(message["tool_call_id"], message["content"])]}
        parts = [text(message["content"])] if message.get("content") else []
        role = model if message["role"] == "assistant" else message["role"]
        return {"role": role, key: parts + [call(*each) for each in calls_of(message)]}

    return {"messages": [rewritten(message) for message in messages]}


def chat(messages):
    return {"messages": messages}


def anthropic(messages):
    return _with_parts(
        messages,
        "content",
        lambda text: {"type": "text", "text": text},
        lambda call_id, name, given: {"type": "tool_use", "id": call_id, "name": name, "input": given},
        lambda call_id, text: {"type": "tool_result", "tool_use_id": call_id, "content": text},
    )


def genai(messages):
    return _with_parts(
        messages,
        "parts",
        lambda text: {"type": "text", "content": text},
        lambda call_id, name, given: {"type": "tool_call", "id": call_id, "name": name, "arguments": given},
        lambda call_id, text: {"type": "tool_call_response", "id": call_id, "response": text},
        tool="tool",
    )


def gemini(messages):
    return _with_parts(
        messages,
        "parts",
        lambda text: {"text": text},
        lambda call_id, name, given: {"functionCall": {"id": call_id, "name": name, "args": given}},
        lambda call_id, text: {"functionResponse": {"id": call_id, "response": text}},
        model="model",
    )


def bedrock(messages):
    return _with_parts(
        messages,
        "content",
        lambda text: {"text": text},
        lambda call_id, name, given: {"toolUse": {"toolUseId": call_id, "name": name, "input": given}},
        lambda call_id, text: {"toolResult": {"toolUseId": call_id, "content": text}},
    )


def _with_items(messages, call, result):
    for message in messages:
        if message["role"] == "tool":
            yield result(message["tool_call_id"], message["content"])
        elif message.get("content"):
            yield {"role": message["role"], "content": message["content"]}
        yield from (call(*each) for each in calls_of(message))


def responses(messages):
    def call(call_id, name, given):
        names = {"id": f"fc_{call_id}", "call_id": call_id, "name": name}
        return {"type": "function_call", **names, "arguments": json.dumps(given)}

    def result(call_id, text):
        return {"type": "function_call_output", "call_id": call_id, "output": text}

    return {"input": list(_with_items(messages, call, result))}


def mcp(messages):
    def call(call_id, name, given):
        return {
            "jsonrpc": "2.0",
            "id": call_id,
            "method": "tools/call",
            "params": {"name": name, "arguments": given},
        }

    def result(call_id, text):
        return {"jsonrpc": "2.0", "id": call_id, "result": {"content": [{"type": "text", "text": text}]}}

    return {"messages": list(_with_items(messages, call, result))}


DIALECTS = {
    dialect.__name__: dialect for dialect in (chat, anthropic, responses, mcp, genai, gemini, bedrock)
}


def guardrail_calls(messages, session, account="", tools=None, call_id="model-call"):
    """Return what LiteLLM sends before and after the model call that wrote the last message."""
    *history, answer = messages
    shared = {
        "litellm_call_id": call_id,
        "litellm_trace_id": session,
        "litellm_version": "1.114.2",
        "request_data": {"user_api_key_end_user_id": account or None},
        "images": None,
    }
    texts = [answer["content"]] if answer.get("content") else []
    return (
        {**shared, "input_type": "request", "structured_messages": history, "tools": tools},
        {**shared, "input_type": "response", "texts": texts, "tool_calls": answer.get("tool_calls")},
    )
