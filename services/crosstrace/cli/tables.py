"""Plain tables for a terminal."""

from collections.abc import Iterable, Sequence

from crosstrace.cli.terminal import printable


def table_lines(rows: Iterable[Sequence[object]]) -> list[str]:
    """Align the columns. Every cell is made printable."""
    cells = [[printable(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in cells]
