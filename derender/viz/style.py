"""What figures for a paper share: their size, colours and fonts, and how they are saved."""

from __future__ import annotations

import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib import font_manager
from matplotlib.figure import Figure

from derender.io.atomic import atomic_path
from derender.io.tables import printable

WIDTH, _DPI = 7.2, 300  # Inches: a journal's two columns.
#: Okabe and Ito's colours, which colour-blind readers can tell apart; then matplotlib's.
COLORS = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"),
    *matplotlib.colormaps["tab20b"](range(0, 20, 2)).tolist(),
)
_STYLE: dict[Any, Any] = {
    "font.size": 7,
    "axes.titlesize": 7,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "text.parse_math": False,  # Names are text, dollar signs included.
    "text.usetex": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "",
    "pdf.fonttype": 42,  # TrueType, which journals ask for.
}
_UNDATED: dict[str, Any] = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}}


def short(text: str, most: int) -> str:
    """Names that tell states apart usually do so at the end."""
    return text if len(text := printable(text)) <= most else "…" + text[1 - most :]


def _fonts(text: str) -> tuple[list[str], str]:
    """The installed families that are needed for a text, and the characters that none has."""
    usual, families = font_manager.findfont(font_manager.FontProperties()), list[str]()
    missing = {c for c in text if not font_manager.get_font(usual).get_char_index(ord(c))}
    for entry in font_manager.fontManager.ttflist:
        if missing and "last resort" not in entry.name.lower():
            font = font_manager.get_font(entry.fname)
            found = {c for c in missing if font.get_char_index(ord(c))}
            families, missing = families + [entry.name] * bool(found), missing - found
    return families, "".join(sorted(missing))


def save_styled(path: Path, draw: Callable[[], Figure], names: str) -> str:
    """Draw and write a figure. Returns the characters of users' `names` that no font has."""
    families, missing = _fonts(printable(names))
    style: dict[Any, Any] = _STYLE | {"font.family": ["sans-serif", *families]}
    with matplotlib.rc_context(style), atomic_path(path) as pending, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        draw().savefig(pending, dpi=_DPI, metadata=_UNDATED.get(path.suffix.lower()))
    return missing
