"""Turns OpenAI chat and Anthropic messages into blocks.

The dialect is not guessed for a session: each part is read by its own shape, so mixed histories work.
"""

import re
from typing import Any

from crosstrace.ingest.errors import Unreadable
from crosstrace.ingest.parts import plain_part
from crosstrace.ingest.times import read_time
from crosstrace.trace.model import Block, Kind, numbered_id
from crosstrace.trace.values import canonical, parse_arguments, well_formed

_AUTHORS = {
    "system": Kind.SYSTEM,
    "developer": Kind.SYSTEM,
    "user": Kind.USER,
    "human": Kind.USER,
    "assistant": Kind.REPLY,
    "ai": Kind.REPLY,
    "model": Kind.REPLY,
    "tool": Kind.RESULT,
    "function": Kind.RESULT,
}
_TEXT_TYPES = {"text", "input_text", "output_text", "refusal"}
# A result's part with other keys is the tool's own record, all of which the model reads.
_TEXT_KEYS = {"type", "text", "annotations", "cache_control", "citations", "logprobs", "_meta"}
_REASONING_TYPES = {"thinking", "reasoning", "redacted_thinking"}
_CALL_LIKE = re.compile("tool|call|function|action", re.IGNORECASE).search
_CALL_KEYS = {"arguments", "args", "input", "parameters"}
_MEDIA_TYPES = {
    "image", "image_url", "input_image", "computer_screenshot", "audio", "input_audio",
    "file", "input_file", "video",
}  # fmt: skip


def as_text(value: Any) -> str:
    """Return a string as it is, nothing for null, and any other value as JSON."""
    if isinstance(value, str):
        return well_formed(value)
    return "" if value is None else canonical(value)


def author_of(message: dict[str, Any]) -> Kind:
    """An unknown role is the model's if it calls tools, and is otherwise trusted no more than a tool.

    Raises Unreadable.
    """
    if not isinstance(role := message.get("role"), str):
        raise Unreadable("`role` is not a string")
    if author := _AUTHORS.get(role.strip().lower()):
        return author
    content = message.get("content") or message.get("parts")
    parts = map(plain_part, content) if isinstance(content, list) else ()
    calls = _listed_calls(message) or any(_is_part(p) and p["type"].endswith("tool_use") for p in parts)
    return Kind.REPLY if calls else Kind.RESULT


class BlockReader:
    """Collects the blocks of one session, and pairs each result with its call."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._message = 0
        self._time_ms = 0
        self._calls = 0
        self._tool_of_call: dict[str, str] = {}
        self._last_tool = ""

    def read_message(self, index: int, message: dict[str, Any]) -> None:
        """Add a message's blocks. Raises Unreadable."""
        self._message, self._time_ms = index, read_time(message.get("time"))
        author = author_of(message)
        content = message.get("content")
        if content is None:
            content = message.get("parts")
        # Instrumentations flatten an Anthropic result to a user message with a call's id.
        if author is Kind.RESULT or (author is Kind.USER and message.get("tool_call_id")):
            self._tool_message(message, content)
        else:
            self._text(Kind.REASONING, as_text(message.get("reasoning_content")))
            for part in content if isinstance(content, list) else [content]:
                self._part(author, part)
            self._text(author, as_text(message.get("refusal")))
        calls = _listed_calls(message)
        if not isinstance(calls, list):
            raise Unreadable("`tool_calls` is not an array")
        for call in [*calls, legacy] if (legacy := message.get("function_call")) else calls:
            self._chat_call(call)

    def _tool_message(self, message: dict[str, Any], content: Any) -> None:
        parts = [plain_part(part) for part in content] if isinstance(content, list) else []
        if parts and "tool_call_id" not in message and all(map(_is_result, parts)):
            for part in parts:
                self._part(Kind.RESULT, part)
        else:
            call_id = message.get("tool_call_id", message.get("toolCallId"))
            self._result(call_id, message.get("name"), content, message.get("is_error"))

    def _part(self, author: Kind, part: Any) -> None:
        if not isinstance(part, dict):
            self._text(author, as_text(part))
            return
        part = plain_part(part)
        part_type = as_text(part.get("type"))
        if part_type in _TEXT_TYPES:
            self._text(author, as_text(part.get("text", part.get("refusal", part))))
        elif part_type.endswith("tool_use"):
            self._call(part.get("id"), part.get("name"), part.get("input"))
        elif part_type.endswith("tool_result"):
            self._result(part.get("tool_use_id"), part.get("name"), part.get("content"), part.get("is_error"))
        elif part_type in _REASONING_TYPES:
            self._text(Kind.REASONING, as_text(part.get("thinking") or part.get("text")))
        elif _is_media(part):
            self._add(Kind.OPAQUE, part_type)
        elif author is Kind.REPLY:
            if _CALL_LIKE(part_type) or part.keys() & _CALL_KEYS:
                # It may be a call that will run, so reading it as words must not pass for inspection.
                self._add(Kind.OPAQUE, part_type or "part")
            self._text(author, canonical(part))
        else:
            # An attachment is somebody else's writing, though the user sent it.
            self._add(Kind.RESULT, _readable(part), tool=part_type or "attachment")

    def _chat_call(self, call: Any) -> None:
        if not isinstance(call, dict):
            raise Unreadable("a tool call is not an object")
        call_type = as_text(call.get("type"))
        body = call.get("function") or call.get(call_type)
        body = body if isinstance(body, dict) else call
        key = next((key for key in ("arguments", "input", "args") if key in body), None)
        unknown_shape = {key: value for key, value in body.items() if key not in ("id", "type", "name")}
        self._call(call.get("id"), body.get("name") or call_type, body[key] if key else unknown_shape)

    def _call(self, call_id: Any, name: Any, raw_arguments: Any) -> None:
        call_id, tool = as_text(call_id) or numbered_id(self._calls), as_text(name) or "unnamed"
        self._calls += 1
        self._tool_of_call[call_id] = self._last_tool = tool
        text, arguments = parse_arguments(raw_arguments)
        self._add(Kind.CALL, text, call_id=call_id, tool=tool, arguments=arguments)

    def _result(self, call_id: Any, name: Any, content: Any, is_error: Any) -> None:
        call_id = as_text(call_id)
        tool = self._tool_of_call.get(call_id) or as_text(name) or ("" if call_id else self._last_tool)
        parts = content if isinstance(content, list) and all(map(_is_part, content)) else [content]
        text = "\n".join([_readable(part) for part in parts if not _is_media(part)])
        self._add(Kind.RESULT, text, call_id=call_id, tool=tool, is_error=bool(is_error))
        for part in filter(_is_media, parts):
            self._add(Kind.OPAQUE, part["type"])

    def _text(self, kind: Kind, text: str) -> None:
        if text:
            self._add(kind, text)

    def _add(self, kind: Kind, text: str, **fields: Any) -> None:
        self.blocks.append(Block(kind, self._message, text, time_ms=self._time_ms, **fields))


def _listed_calls(message: dict[str, Any]) -> Any:
    return message.get("tool_calls") or message.get("toolCalls") or []


def _is_part(value: Any) -> bool:
    return isinstance(value, dict) and isinstance(value.get("type"), str)


def _is_result(part: Any) -> bool:
    return _is_part(part) and part["type"].endswith("tool_result")


def _is_media(part: Any) -> bool:
    if not _is_part(part):
        return False
    if part["type"] == "document":
        source = part.get("source")
        return isinstance(source, dict) and source.get("type") in ("base64", "url", "file")
    # A tool's own record, such as {"type": "file", "name": ...}, has none of the keys that hold media.
    return part["type"] in _MEDIA_TYPES and bool(
        part.keys() & {part["type"], "source", "data", "image_url", "file_data", "file_url", "file_id"}
    )


def _readable(part: Any) -> str:
    """Return a part's text; one of an unknown shape is kept whole, as JSON."""
    if _is_part(part):
        source = part.get("source")
        if part["type"] in _TEXT_TYPES and "text" in part and part.keys() <= _TEXT_KEYS:
            return as_text(part["text"])
        if part["type"] == "document" and isinstance(source, dict) and source.get("type") == "text":
            return "\n".join(filter(None, map(as_text, [part.get("title"), source.get("data")])))
    return as_text(part)


def join_text_parts(blocks: list[Block]) -> list[Block]:
    """Make one block of the neighbouring text parts of a message, as if its content were a string."""
    runs: list[list[Block]] = []
    for block in blocks:
        last = runs[-1][0] if runs else None
        if last and block.kind <= Kind.REPLY and (last.kind, last.message) == (block.kind, block.message):
            runs[-1].append(block)
        else:
            runs.append([block])
    for run in runs:
        if len(run) > 1:
            run[0].text = "\n".join([block.text for block in run])
    return [run[0] for run in runs]
