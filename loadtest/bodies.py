"""Sessions as request bodies. The costly part is done once a recording, ahead of the run."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b
from itertools import groupby
from operator import attrgetter
from time import time_ns
from typing import Any, Protocol

from opentelemetry.proto.collector.trace.v1.trace_service_pb2 import ExportTraceServiceRequest
from opentelemetry.proto.common.v1.common_pb2 import AnyValue, KeyValue
from opentelemetry.proto.trace.v1.trace_pb2 import Span

from crosstrace.trace.model import Block, Kind, Session
from loadtest.recordings import turns_of

_ROLES = {Kind.SYSTEM: "system", Kind.USER: "user", Kind.RESULT: "tool"}


@dataclass(frozen=True, slots=True)
class Identity:
    tenant: str
    account: str
    session: str


class Prepared(Protocol):
    """A recording that can be sent under any identity, in one or more pieces."""

    # The number of tool calls that each piece adds.
    calls: list[int]

    def piece(self, index: int, identity: Identity) -> bytes: ...


def _tools(session: Session) -> list[dict[str, Any]]:
    return [
        {"type": "function", "name": tool.name, "description": tool.description, "parameters": tool.schema}
        for tool in session.tools
    ]


def _chat_messages(blocks: Sequence[Block]) -> list[dict[str, Any]]:
    """Write the blocks of one message in OpenAI's form, in which each tool result stands alone."""
    messages: list[dict[str, Any]] = [
        {"role": "tool", "tool_call_id": block.call_id, "content": block.text}
        for block in blocks
        if block.kind is Kind.RESULT
    ]
    calls = [
        {"id": block.call_id, "type": "function", "function": {"name": block.tool, "arguments": block.text}}
        for block in blocks
        if block.kind is Kind.CALL
    ]
    texts = [block for block in blocks if block.kind in (Kind.SYSTEM, Kind.USER, Kind.REPLY)]
    if texts or calls:
        role = _ROLES.get(texts[0].kind, "assistant") if texts else "assistant"
        content = "\n".join(block.text for block in texts)
        messages.append({"role": role, "content": content, **({"tool_calls": calls} if calls else {})})
    return messages


class SessionJson:
    """With `live`, a piece for each turn of the model, with all its history. Otherwise one for the whole."""

    def __init__(self, session: Session, *, live: bool) -> None:
        head = json.dumps({"agent": session.agent, "tools": _tools(session)})
        self._text = f'{head[1:-1]},"messages":['.encode()
        ends = {}
        for message, blocks in groupby(session.blocks, attrgetter("message")):
            self._text += b"".join(json.dumps(each).encode() + b"," for each in _chat_messages(list(blocks)))
            ends[message] = len(self._text) - 1
        turns = turns_of(session)
        self._ends = [ends[turn.message] for turn in turns] if live else [len(self._text) - 1]
        self.calls = [turn.calls for turn in turns] if live else [sum(turn.calls for turn in turns)]

    def piece(self, index: int, identity: Identity) -> bytes:
        names = (
            f'{{"tenant":"{identity.tenant}","account":"{identity.account}","session":"{identity.session}",'
        )
        return b"".join([names.encode(), self._text[: self._ends[index]], b"]}"])


def _attributes(values: dict[str, str]) -> list[KeyValue]:
    return [KeyValue(key=key, value=AnyValue(string_value=value)) for key, value in values.items()]


def _genai_message(block: Block) -> dict[str, Any]:
    if block.kind is Kind.CALL:
        part = {"type": "tool_call", "id": block.call_id, "name": block.tool, "arguments": block.arguments}
    elif block.kind is Kind.RESULT:
        part = {"type": "tool_call_response", "id": block.call_id, "response": block.text}
    else:
        part = {"type": "text", "content": block.text}
    return {"role": _ROLES.get(block.kind, "assistant"), "parts": [part]}


class Spans:
    """One piece: an export with a chat span for each turn, each with its history, as SDKs send them.

    Exports are joined by joining their bytes.
    """

    def __init__(self, session: Session) -> None:
        turns = turns_of(session)
        self.calls = [sum(turn.calls for turn in turns)]
        self._spans = []
        blocks = [block for block in session.blocks if block.kind not in (Kind.OPAQUE, Kind.REASONING)]
        for turn in turns:
            history = [_genai_message(block) for block in blocks if block.message < turn.message]
            parts = [_genai_message(block)["parts"][0] for block in blocks if block.message == turn.message]
            values = {
                "gen_ai.operation.name": "chat",
                "gen_ai.agent.name": session.agent,
                "gen_ai.tool.definitions": json.dumps(_tools(session)),
                "gen_ai.input.messages": json.dumps(history),
                "gen_ai.output.messages": json.dumps([{"role": "assistant", "parts": parts}]),
            }
            self._spans.append(Span(name="chat", attributes=_attributes(values)).SerializeToString())

    def piece(self, index: int, identity: Identity) -> bytes:
        export, now = ExportTraceServiceRequest(), time_ns()
        resource = export.resource_spans.add(
            resource={"attributes": _attributes({"crosstrace.tenant": identity.tenant})}
        )
        spans = resource.scope_spans.add().spans
        names = _attributes({"gen_ai.conversation.id": identity.session, "user.id": identity.account})
        trace_id = blake2b(identity.session.encode(), digest_size=16).digest()
        for number, content in enumerate(self._spans, 1):
            start = now + number * 10**6
            span = spans.add(trace_id=trace_id, span_id=number.to_bytes(8), attributes=names)
            span.start_time_unix_nano, span.end_time_unix_nano = start, start + 10**5
            span.MergeFromString(content)
        return export.SerializeToString()
