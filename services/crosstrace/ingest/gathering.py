"""Joins the entries of files that hold less than a session: OTLP exports, and the lines of an MCP log."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import re2

from crosstrace.ingest.errors import Unreadable
from crosstrace.ingest.otlp.json_form import EXPORT_KEYS, is_export
from crosstrace.ingest.otlp.recorded import RecordedTraces
from crosstrace.ingest.sessions import parse_json

# Other lines are left unparsed, for worker processes.
_MAY_BE_PART = re2.compile(f'"(?:{"|".join([*EXPORT_KEYS, "jsonrpc"])})"'.encode())


def is_rpc(document: Any) -> bool:
    return isinstance(document, dict) and "jsonrpc" in document and "messages" not in document


class Gatherer:
    """Yields places with their content: a session in some form, or the Unreadable that stands for it."""

    def __init__(self) -> None:
        self._traces = RecordedTraces()
        self._rpc_place = ""
        self._rpc: list[Any] = []

    def add(self, place: str, content: Any) -> Iterator[tuple[str, Any]]:
        """A whole session ends a run of parts, so that the input's order is kept."""
        if isinstance(content, bytes) and _MAY_BE_PART.search(content):
            try:
                content = parse_json(content)
            except Unreadable as error:
                content = error
        if is_export(content):
            yield from self._add_export(place, content)
        elif is_rpc(content):
            self._rpc_place = self._rpc_place or place
            self._rpc.append(content)
        else:
            if (self._rpc or self._traces) and _is_session(content):
                yield from self.end_input()
            yield place, content

    def _add_export(self, place: str, export: Any) -> Iterator[tuple[str, Any]]:
        try:
            causes = Counter(self._traces.add(place, export))
        except Unreadable as error:
            yield place, error
            return
        for cause, count in causes.items():
            yield place, Unreadable(cause if count == 1 else f"{cause} ({count:,} times)")

    def end_file(self) -> Iterator[tuple[str, Any]]:
        """A log is one connection's, but a trace may go on in the next file."""
        if self._rpc:
            yield self._rpc_place, {"messages": self._rpc}
            self._rpc_place, self._rpc = "", []

    def end_input(self) -> Iterator[tuple[str, Any]]:
        yield from self.end_file()
        yield from self._traces.take_sessions()


def _is_session(content: Any) -> bool:
    """A broken line must not cut a trace in two."""
    try:
        document = parse_json(content) if isinstance(content, bytes) else content
    except Unreadable:
        return False
    return isinstance(document, list) or (
        isinstance(document, dict) and bool(document.keys() & {"messages", "input"})
    )
