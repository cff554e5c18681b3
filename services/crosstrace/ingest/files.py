"""Streams sessions from files, and says which parts could not be read."""

import gzip
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, cast

from crosstrace.ingest.errors import Unreadable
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
    """One session, not yet parsed, so that the work can go to another process."""

    place: str
    ordinal: int
    content: Any

    def read(self) -> Session | Problem:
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
    ordinal = 0
    for path in map(Path, paths):
        for place, content in _contents(path, on_progress):
            ordinal += 1
            yield content if isinstance(content, Problem) else Entry(place, ordinal, content)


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
        yield place, Problem(place, cause if place == str(path) else f"nothing after this was read: {cause}")


def _lines(name: str, stream: IO[bytes]) -> Iterator[tuple[str, Any]]:
    for number, line in enumerate(iter(lambda: stream.readline(MAX_SESSION_BYTES + 1), b""), 1):
        place = f"{name}:{number}"
        if len(line) > MAX_SESSION_BYTES:
            yield place, Problem(place, f"the line is longer than {MAX_SESSION_BYTES >> 20} MiB")
            while line and not line.endswith(b"\n"):
                line = stream.readline(2**20)
        elif line.strip(_BLANK):
            yield place, line.rstrip(b"\r\n")


def _document(name: str, stream: IO[bytes]) -> Iterator[tuple[str, Any]]:
    """Split a .json file: one session, an array of sessions, or a bare list of messages."""
    data = stream.read(MAX_JSON_FILE_BYTES + 1)
    if len(data) > MAX_JSON_FILE_BYTES:
        yield name, Problem(name, f"a .json file may hold {MAX_JSON_FILE_BYTES >> 20} MiB; use .jsonl")
        return
    try:
        document = parse_json(data) if data.strip(_BLANK) else []
    except Unreadable as error:
        yield name, Problem(name, str(error))
        return
    if isinstance(document, list) and not any(isinstance(item, dict) and "role" in item for item in document):
        yield from ((f"{name}[{index}]", item) for index, item in enumerate(document))
    else:
        yield name, document
