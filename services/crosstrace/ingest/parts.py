"""Rewrites the parts of GenAI, Gemini, Bedrock and AI SDK messages in Anthropic's form."""

from typing import Any

_MEDIA_KEYS = {"inlineData", "inline_data", "fileData", "file_data", "image", "video", "document"}


def plain_part(part: Any) -> Any:
    """Return a part that needs no rewriting as it is."""
    match part:
        case {"type": "text" | "reasoning" as kind, "content": text}:
            return {"type": kind, "text": text}
        case {"type": "tool_call" | "server_tool_call" as kind}:
            return _call(part.get("id"), part.get("name"), _first(part, "arguments", "args", kind))
        case {"type": "tool_call_response" | "server_tool_call_response" as kind}:
            return _result(part.get("id"), _first(part, "response", "result", kind))
        case {"type": "tool-call"}:
            return _call(part.get("toolCallId"), part.get("toolName"), _first(part, "input", "args"))
        case {"type": "tool-result"}:
            return _result(
                part.get("toolCallId"), _first(part, "output", "result"), bool(part.get("isError"))
            )
        case {"type": "function_call"}:
            return _call(_first(part, "call_id", "id"), part.get("name"), part.get("arguments"))
        case {"type": "function_call_output"}:
            return _result(part.get("call_id"), part.get("output"))
        case {"type": "blob" | "uri" | "file", "modality": _}:
            return {"type": "file", "data": None}
        case {"type": _}:
            return part
        case {"toolUse": dict(call)} | {"functionCall": dict(call)} | {"function_call": dict(call)}:
            return _call(_first(call, "toolUseId", "id"), call.get("name"), _first(call, "input", "args"))
        case {"toolResult": dict(result)}:
            return _result(result.get("toolUseId"), result.get("content"), result.get("status") == "error")
        case {"functionResponse": dict(result)} | {"function_response": dict(result)}:
            return _result(result.get("id"), result.get("response")) | {"name": result.get("name")}
        case {"text": text}:
            return {"type": "reasoning" if part.get("thought") else "text", "text": text}
        case dict() if part.keys() & _MEDIA_KEYS:
            return {"type": "file", "data": None}
    return part


def _first(holder: dict[str, Any], *keys: str) -> Any:
    return next((holder[key] for key in keys if holder.get(key) is not None), None)


def _call(call_id: Any, name: Any, arguments: Any) -> dict[str, Any]:
    return {"type": "tool_use", "id": call_id, "name": name, "input": arguments}


def _result(call_id: Any, content: Any, is_error: bool = False) -> dict[str, Any]:
    return {"type": "tool_result", "tool_use_id": call_id, "content": content, "is_error": is_error}
