"""Streams sessions from files, and says which parts could not be read."""

import gzip
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import IO, Any, cast

from crosstrace.ingest.errors import TooLarge, Unreadable
from crosstrace.ingest.gathering import Gatherer
from crosstrace.ingest.sessions import MAX_SESSION_BYTES, parse_json, read_session
from crosstrace.trace.ids import stable_id
from crosstrace.trace.model import Session
from crosstrace.trace.values import canonical

MAX_JSON_FILE_BYTES = 256 * 2**20
_BLANK = b"\xef\xbb\xbf \t\r\n"


@dataclass(frozen=True, slots=True)
class Problem:
    """A part of the input that was not judged. `place` is a file, with a line or an index if there is one."""

    place: str
    cause: str

    def __str__(self) -> str:
        return f"{self.place}: {self.cause}"


@dataclass(frozen=True, slots=True)
class Entry:
    """One session, if possible not yet parsed, so that the work can go to another process."""

    place: str
    ordinal: int
    content: Any

    def read(self) -> Session | Problem:
        if isinstance(self.content, Session):
            return self.content
        try:
            document = parse_json(self.content) if isinstance(self.content, bytes) else self.content
            # The position keeps two equal sessions apart, and the content two runs on different files.
            return read_session(document, lambda: f"s{self.ordinal}-{stable_id(canonical(document))[:8]}")
        except Unreadable as error:
            return Problem(self.place, str(error))


def read_files(paths: Iterable[str | Path]) -> Iterator[Session | Problem]:
    """Yield each session in input order, or the problem that stands in its place."""
    for entry in file_entries(paths):
        yield entry.read() if isinstance(entry, Entry) else entry


def file_entries(
    paths: Iterable[str | Path], on_progress: Callable[[int], None] = lambda _: None
) -> Iterator[Entry | Problem]:
    """Split files into entries; "-" is standard input. `on_progress` gets the stored bytes just read."""
    for ordinal, (place, content) in enumerate(_gathered(paths, on_progress), 1):
        yield (
            Problem(place, str(content))
            if isinstance(content, Unreadable)
            else Entry(place, ordinal, content)
        )


def _gathered(paths: Iterable[str | Path], on_progress: Callable[[int], None]) -> Iterator[tuple[str, Any]]:
    gatherer = Gatherer()
    for path in map(Path, paths):
        for place, content in _contents(path, on_progress):
            yield from gatherer.add(place, content)
        yield from gatherer.end_file()
    yield from gatherer.end_input()


def _contents(path: Path, on_progress: Callable[[int], None]) -> Iterator[tuple[str, Any]]:
    name, place, position = path.name.lower(), str(path), 0
    try:
        with ExitStack() as stack:
            stored = sys.stdin.buffer if place == "-" else stack.enter_context(path.open("rb"))
            stream = cast(IO[bytes], gzip.GzipFile(fileobj=stored)) if name.endswith(".gz") else stored
            split = _document if name.removesuffix(".gz").endswith(".json") else _lines
            for place, content in split(str(path), stream):
                yield place, content
                if stored.seekable():
                    on_progress(stored.tell() - position)
                    position = stored.tell()
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or str(error)
        yield place, Unreadable(cause if place == str(path) else f"nothing after this was read: {cause}")


def _lines(name: str, stream: IO[bytes], already_read: Iterable[bytes] = ()) -> Iterator[tuple[str, Any]]:
    lines = chain(already_read, iter(lambda: stream.readline(MAX_SESSION_BYTES + 1), b""))
    for number, line in enumerate(lines, 1):
        place = f"{name}:{number}"
        if len(line) > MAX_SESSION_BYTES:
            yield place, TooLarge(f"the line is longer than {MAX_SESSION_BYTES >> 20} MiB")
            while line and not line.endswith(b"\n"):
                line = stream.readline(2**20)
        elif line.strip(_BLANK):
            yield place, line.rstrip(b"\r\n")


def _document(name: str, stream: IO[bytes]) -> Iterator[tuple[str, Any]]:
    """Split a .json file: one session or export, an array of them, a bare list of messages, or JSON Lines."""
    head, following = _through_next_text(stream), _through_next_text(stream)
    # The Collector's file exporter writes an export a line, and its examples call the file .json.
    if following.lstrip(_BLANK).startswith(b"{") and _is_json(head.lstrip(_BLANK)):
        yield from _lines(name, stream, BytesIO(head + following))
        return
    data = head + following + stream.read(MAX_JSON_FILE_BYTES + 1)
    try:
        if len(data) > MAX_JSON_FILE_BYTES:
            raise TooLarge(f"a .json file may hold {MAX_JSON_FILE_BYTES >> 20} MiB; use .jsonl")
        document = parse_json(data) if data.strip(_BLANK) else []
    except Unreadable as error:
        yield name, error
        return
    if isinstance(document, list) and not any(map(_is_message, document)):
        yield from ((f"{name}[{index}]", item) for index, item in enumerate(document))
    else:
        yield name, document


def _through_next_text(stream: IO[bytes]) -> bytes:
    """Read any blank lines, and the line after them."""
    data = bytearray()
    while len(data) <= MAX_JSON_FILE_BYTES and (line := stream.readline(MAX_JSON_FILE_BYTES + 1)):
        data += line
        if line.strip(_BLANK):
            break
    return bytes(data)


def _is_json(line: bytes) -> bool:
    try:
        parse_json(line)
    except Unreadable:
        return False
    return True


def _is_message(item: Any) -> bool:
    return (
        isinstance(item, dict)
        and "messages" not in item
        and bool(item.keys() & {"role", "jsonrpc", "call_id"})
    )
