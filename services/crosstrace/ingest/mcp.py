"""Rewrites the JSON-RPC messages of the Model Context Protocol as chat messages."""

from typing import Any

from crosstrace.ingest.errors import Unreadable
from crosstrace.trace.values import canonical


class McpReader:
    """Takes one connection's messages in order. `tools` gathers the definitions that the server lists."""

    def __init__(self) -> None:
        self.tools: list[Any] = []
        self._call_ids: set[str] = set()

    @property
    def saw_call(self) -> bool:
        return bool(self._call_ids)

    def message(self, rpc: dict[str, Any]) -> dict[str, Any] | None:
        """Return None for a message that holds nothing that a model would read. Raises Unreadable."""
        message = self._request(rpc) if "method" in rpc else self._response(rpc)
        return message and message | {"time": rpc.get("time")}

    def _request(self, rpc: dict[str, Any]) -> dict[str, Any] | None:
        if rpc["method"] != "tools/call":
            return None
        params = rpc.get("params")
        if not isinstance(params, dict):
            raise Unreadable("`tools/call` has no `params` object")
        self._call_ids.add(canonical(rpc.get("id")))
        call = {
            "type": "tool_use",
            "id": rpc.get("id"),
            "name": params.get("name"),
            "input": params.get("arguments"),
        }
        return {"role": "assistant", "content": [call]}

    def _response(self, rpc: dict[str, Any]) -> dict[str, Any] | None:
        result: Any = rpc.get("result")
        content: Any
        failed = rpc.get("error") is not None
        match result:
            case {"tools": list(tools)} if "content" not in result:
                self.tools += tools
                return None
            case {"content": _} | {"structuredContent": _}:
                content, failed = _parts(result), bool(result.get("isError"))
            case {"contents": list(resources)}:
                content = [_part({"type": "resource", "resource": resource}) for resource in resources]
            case {"protocolVersion": _}:
                content = result.get("instructions")
            case _:
                content = rpc.get("error") or result
        if canonical(rpc.get("id")) in self._call_ids:
            return {"role": "tool", "tool_call_id": rpc.get("id"), "content": content, "is_error": failed}
        return {"role": "tool", "name": "mcp_server", "content": content} if content else None


def _parts(result: dict[str, Any]) -> list[Any]:
    content = result.get("content") or []
    parts = [_part(part) for part in (content if isinstance(content, list) else [content])]
    if result.get("structuredContent") is not None:
        parts.append({"type": "text", "text": result["structuredContent"]})
    return parts


def _part(part: Any) -> Any:
    match part:
        case {"type": "resource", "resource": {"text": text}}:
            return {"type": "text", "text": text}
        case {"type": "resource", "resource": {"blob": _}}:
            return {"type": "file", "data": None}
        case {"type": str()}:
            return part
    return {"type": "text", "text": part}
