"""Turns a session object into the session model."""

import json
from collections.abc import Callable
from typing import Any
from uuid import uuid4

from crosstrace.ingest.errors import TooLarge, Unreadable
from crosstrace.ingest.messages import BlockReader, as_text, join_text_parts
from crosstrace.ingest.times import read_time
from crosstrace.trace.model import DEFAULT_AGENT, DEFAULT_TENANT, Session, Tool
from crosstrace.trace.values import MAX_NESTING, too_deep

MAX_SESSION_BYTES = 64 * 2**20
MAX_MESSAGES = 50_000
MAX_NAME_LENGTH = 1024

_TOO_DEEP = f"nested more than {MAX_NESTING} levels deep"


def parse_json(data: bytes) -> Any:
    """Raises Unreadable."""
    try:
        return json.loads(data)
    except RecursionError:
        raise TooLarge(_TOO_DEEP) from None
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}" if error.lineno > 1 else f"column {error.colno}"
        raise Unreadable(f"not JSON: {error.msg.removesuffix(' at')} at {place}") from None
    except UnicodeDecodeError as error:
        raise Unreadable(f"not UTF-8 at byte {error.start + 1}") from None
    except ValueError:
        raise TooLarge("holds a number with more than 4,300 digits") from None


def read_session(document: Any, new_id: Callable[[], str] = lambda: uuid4().hex) -> Session:
    """Read a session object, or a bare list of messages. Raises Unreadable.

    `new_id` names a session that has no id of its own.
    """
    if isinstance(document, list):
        document = {"messages": document}
    if not isinstance(document, dict):
        raise Unreadable("not a session: expected an object with `messages`")
    messages = document.get("messages")
    if not isinstance(messages, list):
        raise Unreadable("`messages` is missing or is not an array")
    if len(messages) > MAX_MESSAGES:
        raise TooLarge(f"{len(messages):,} messages; the limit is {MAX_MESSAGES:,}")
    if too_deep(document):
        raise TooLarge(_TOO_DEEP)

    reader = BlockReader()
    if system := document.get("system"):
        reader.read_message(0, {"role": "system", "content": system})
    for index, message in enumerate(messages):
        try:
            reader.read_message(index, message)
        except Unreadable as error:
            raise type(error)(f"messages[{index}]: {error}") from None

    session_id = _name(document, "session")
    return Session(
        id=session_id or new_id(),
        blocks=join_text_parts(reader.blocks),
        tenant=_name(document, "tenant") or DEFAULT_TENANT,
        account=_name(document, "account"),
        agent=_name(document, "agent") or DEFAULT_AGENT,
        time_ms=read_time(document.get("time")),
        tools=read_tools(document.get("tools") or []),
        id_assigned=not session_id,
    )


def _name(document: dict[str, Any], key: str) -> str:
    value = document.get(key)
    if isinstance(value, dict | list):
        raise Unreadable(f"`{key}` is not a string or a number")
    name = as_text(value)
    if len(name) > MAX_NAME_LENGTH:
        raise TooLarge(f"`{key}` is longer than {MAX_NAME_LENGTH:,} characters")
    return name


def read_tools(definitions: Any) -> list[Tool]:
    """Read tool definitions in the OpenAI, Anthropic or MCP form. A built-in tool is named by its type."""
    if not isinstance(definitions, list):
        raise Unreadable("`tools` is not an array")
    return [_tool(entry if isinstance(entry, dict) else {"name": entry}) for entry in definitions]


def _tool(definition: dict[str, Any]) -> Tool:
    body = _first_object(definition, "function", "custom") or definition
    return Tool(
        name=as_text(body.get("name") or definition.get("type")) or "unnamed",
        description=as_text(body.get("description")),
        schema=_first_object(body, "parameters", "input_schema", "inputSchema"),
        annotations=_first_object(body, "annotations"),
    )


def _first_object(holder: dict[str, Any], *keys: str) -> dict[str, Any]:
    """Return it with sorted keys and well-formed strings, as it would be after crossing the wire."""
    found = next((holder[key] for key in keys if isinstance(holder.get(key), dict)), None)
    return dict(json.loads(as_text(found))) if found else {}
