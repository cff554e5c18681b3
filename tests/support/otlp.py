"""Writes OpenAI chat messages as the telemetry that each instrumentation would send for them."""

import json
from base64 import b64encode
from hashlib import sha256

from google.protobuf.json_format import ParseDict
from opentelemetry.proto.collector.logs.v1.logs_service_pb2 import ExportLogsServiceRequest
from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest

from tests.support import dialects

START_NS = 1_772_442_000 * 10**9


def _flat(prefix, value):
    if isinstance(value, dict | list):
        members = value.items() if isinstance(value, dict) else enumerate(value)
        return {
            key: leaf for name, member in members for key, leaf in _flat(f"{prefix}.{name}", member).items()
        }
    return {} if value is None else {prefix: value}


def genai(sent, answer, tools):
    return {
        "gen_ai.operation.name": "chat",
        "gen_ai.input.messages": json.dumps(dialects.genai(sent)["messages"]),
        "gen_ai.output.messages": json.dumps(dialects.genai([answer])["messages"]),
        "gen_ai.tool.definitions": json.dumps(tools),
    }


def openllmetry(sent, answer, tools):
    def plain(message):
        calls = [{"id": call["id"], **call["function"]} for call in message.get("tool_calls", [])]
        return message | {"tool_calls": calls}

    functions = [
        tool["function"] | {"parameters": json.dumps(tool["function"]["parameters"])} for tool in tools
    ]
    return {
        "llm.request.type": "chat",
        **_flat("gen_ai.prompt", [*map(plain, sent)]),
        **_flat("gen_ai.completion", [plain(answer)]),
        **_flat("llm.request.functions", functions),
    }


def openinference(sent, answer, tools):
    def wrapped(message):
        return {
            "message": message | {"tool_calls": [{"tool_call": c} for c in message.get("tool_calls", [])]}
        }

    return {
        **_flat("llm.tools", [{"tool": {"json_schema": json.dumps(tool)}} for tool in tools]),
        **_flat("llm.input_messages", [*map(wrapped, sent)]),
        **_flat("llm.output_messages", [wrapped(answer)]),
        "openinference.span.kind": "LLM",
    }


CONVENTIONS = {convention.__name__: convention for convention in (genai, openllmetry, openinference)}


def any_value(value):
    if isinstance(value, dict):
        return {"kvlistValue": {"values": pairs(value)}}
    if isinstance(value, list):
        return {"arrayValue": {"values": [*map(any_value, value)]}}
    return {"intValue": str(value)} if isinstance(value, int) else {"stringValue": value}


def pairs(attributes):
    return [{"key": key, "value": any_value(value)} for key, value in attributes.items() if value is not None]


def _hex(name, digits):
    return sha256(name.encode()).hexdigest()[:digits]


def span(trace, name, second, attributes, parent="root", **fields):
    return {
        "traceId": _hex(trace, 32),
        "spanId": _hex(f"{trace}/{name}", 16),
        "parentSpanId": _hex(f"{trace}/{parent}", 16) if parent else "",
        "name": name,
        "startTimeUnixNano": str(START_NS + second * 10**9),
        "endTimeUnixNano": str(START_NS + second * 10**9 + 10**8),
        "attributes": pairs(attributes),
        **fields,
    }


def model_spans(convention, messages, trace="t", tools=(), attributes=None):
    """Return one span for each of the model's messages, in order."""
    return [
        span(trace, f"chat {at}", at + 1, convention(messages[:at], message, [*tools]) | (attributes or {}))
        for at, message in enumerate(messages)
        if message["role"] == "assistant"
    ]


def trace_of(convention, messages, session, account="u1", tools=()):
    """Return the model's spans, and then the root span, which alone says whose they are."""
    root = span(session, "root", 0, {"session.id": session, "user.id": account}, parent=None)
    return [*model_spans(convention, messages, session, tools), root]


def log_of(of_span, event, attributes=None, body=None, offset_ns=0):
    return {
        "traceId": of_span["traceId"],
        "spanId": of_span["spanId"],
        "eventName": event,
        "observedTimeUnixNano": str(int(of_span["startTimeUnixNano"]) + offset_ns),
        "attributes": pairs(attributes or {}),
        **({} if body is None else {"body": any_value(body)}),
    }


def _resource(attributes):
    return {"attributes": pairs({"service.name": "office", **(attributes or {})})}


def export(spans, resource=None):
    return {"resourceSpans": [{"resource": _resource(resource), "scopeSpans": [{"spans": spans}]}]}


def log_export(logs):
    return {"resourceLogs": [{"resource": _resource(None), "scopeLogs": [{"logRecords": logs}]}]}


def with_base64_ids(value):
    if isinstance(value, list):
        return [*map(with_base64_ids, value)]
    if not isinstance(value, dict):
        return value
    return {
        key: b64encode(bytes.fromhex(held)).decode() if key.endswith("Id") else with_base64_ids(held)
        for key, held in value.items()
    }


def as_protobuf(document):
    request = ExportLogsServiceRequest() if "resourceLogs" in document else ExportTraceServiceRequest()
    return ParseDict(with_base64_ids(document), request)
