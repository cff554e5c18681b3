"""Reads a list that may mix messages, Responses items and MCP's JSON-RPC."""

from dataclasses import dataclass
from typing import Any

from crosstrace.ingest.errors import TooLarge, Unreadable
from crosstrace.ingest.items import REFERENCES, is_known, item_message
from crosstrace.ingest.mcp import McpReader
from crosstrace.ingest.messages import BlockReader, author_of, join_text_parts
from crosstrace.trace.gaps import MISSING_HISTORY, UNREADABLE_MESSAGE
from crosstrace.trace.model import Block, Kind
from crosstrace.trace.values import too_deep

MAX_MESSAGES = 50_000


@dataclass(slots=True)
class History:
    """`tools` holds the definitions that an MCP server listed along the way."""

    blocks: list[Block]
    gaps: list[str]
    tools: list[Any]


def read_history(entries: list[Any], system: Any = None, *, relayed: bool = False) -> History:
    """Raises Unreadable.

    A `relayed` list comes through a gateway or telemetry, where nobody would see a refusal. An entry that
    cannot be read then leaves a gap, and the rest is judged.
    """
    if len(entries) > MAX_MESSAGES:
        raise TooLarge(f"{len(entries):,} messages; the limit is {MAX_MESSAGES:,}")
    reader, mcp = BlockReader(), McpReader()
    gaps: set[str] = set()
    if system:
        reader.read_message(0, {"role": "system", "content": system})
    turn, before = 0, None
    for index, entry in enumerate(entries):
        try:
            if relayed and too_deep(entry):
                raise Unreadable("nested too deeply")
            message = _as_message(entry, mcp, gaps)
            if message is None:
                continue
            # These dialects list the parts of one model turn, such as parallel calls, as separate entries.
            is_part = message is not entry or entry.get("type") == "message"
            by_model = author_of(message) is Kind.REPLY
            turn = turn if by_model and before is not None and (is_part or before) else index
            before = is_part if by_model else None
            reader.read_message(turn, message | {"time": None} if relayed else message)
        except Unreadable as error:
            if not relayed:
                raise type(error)(f"messages[{index}]: {error}") from None
            gaps.add(UNREADABLE_MESSAGE)
    blocks = join_text_parts(reader.blocks)
    if mcp.saw_call and not any(block.kind is Kind.USER for block in blocks):
        gaps.add(MISSING_HISTORY)
    return History(blocks, sorted(gaps), mcp.tools)


def _as_message(entry: Any, mcp: McpReader, gaps: set[str]) -> dict[str, Any] | None:
    if not isinstance(entry, dict):
        raise Unreadable("not an object")
    if "role" in entry:
        return entry
    if "jsonrpc" in entry or "method" in entry:
        return mcp.message(entry)
    kind = entry.get("type")
    if kind in REFERENCES:
        gaps.add(MISSING_HISTORY)
        return None
    # Anything else with `content` is some framework's message, whose author would be a guess.
    if isinstance(kind, str) and (kind == "reasoning" or not entry.keys() & {"content", "data", "kwargs"}):
        if not is_known(kind):
            gaps.add(UNREADABLE_MESSAGE)
        return item_message(entry)
    raise Unreadable("`role` is missing")
