"""Reads the bodies of the check and observe routes."""

from collections.abc import Iterable
from typing import Any

from crosstrace.ingest.errors import Unreadable
from crosstrace.ingest.sessions import parse_json, read_session
from crosstrace.trace.model import Session


def read_check(body: bytes) -> Session:
    """Raises Unreadable."""
    return read_session(parse_json(body))


def read_observed(body: bytes) -> list[Session]:
    """Read one session, or an array of them. Raises Unreadable."""
    document = parse_json(body)
    return read_each(document) if isinstance(document, list) else [read_session(document)]


def read_each(documents: Iterable[Any]) -> list[Session]:
    """Read sessions, each parsed already or still in bytes. One that is unreadable refuses them all."""
    sessions = []
    for index, document in enumerate(documents):
        try:
            sessions.append(read_session(parse_json(document) if isinstance(document, bytes) else document))
        except Unreadable as error:
            raise type(error)(f"session {index}: {error}") from None
    return sessions
