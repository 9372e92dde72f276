"""Tables for the terminal and the docs."""

from __future__ import annotations

from collections.abc import Sequence


def printable(text: str) -> str:
    """Names may hold anything, so control characters are escaped."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def cell(value: float | None, scale: float = 1, digits: int = 3) -> str:
    return "-" if value is None else f"{value * scale:.{digits}f}"


def markdown_table(rows: Sequence[Sequence[str]]) -> str:
    """The first row is the header. Cells are padded, so that it also reads in a terminal."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    ruled = [rows[0], ["-" * width for width in widths], *rows[1:]]
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in ruled)
