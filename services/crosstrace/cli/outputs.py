"""Output files."""

import gzip
import json
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any


@contextmanager
def json_lines(path: str) -> Iterator[Callable[[Any], object]]:
    """Give a function that writes one value a line: to standard output for "-", compressed for .gz."""
    opener = gzip.open if path.endswith(".gz") else open
    with nullcontext(sys.stdout) if path == "-" else opener(path, "wt", encoding="utf-8") as file:
        yield lambda value: file.write(json.dumps(value) + "\n")


def write_text(path: str, text: str) -> None:
    """Write to a file, or to standard output for "-"."""
    if path == "-":
        sys.stdout.write(text)
    else:
        Path(path).write_text(text, encoding="utf-8")
