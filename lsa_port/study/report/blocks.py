"""What a report is made of. Every string is plain text."""

from collections.abc import Callable, Sequence
from io import BytesIO
from typing import Any, NamedTuple, TypeAlias

import pandas as pd

FIGURE_INCHES = 6.5
"""The width of the text on an A4 or Letter page."""
_DOTS_PER_INCH = 200


class Heading(NamedTuple):
    text: str
    level: int = 1


class Paragraph(NamedTuple):
    text: str
    is_aside: bool = False


class Bullets(NamedTuple):
    items: Sequence[str]


class Quote(NamedTuple):
    text: str


class Table(NamedTuple):
    """``is_number`` marks the columns that are aligned to the right."""

    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    is_number: Sequence[bool]


class Figure(NamedTuple):
    caption: str
    png: bytes


Block: TypeAlias = Heading | Paragraph | Bullets | Quote | Table | Figure


def table(caption: str, frame: pd.DataFrame, **formats: str) -> Table:
    """The index is the first column. ``formats`` are those of the columns of numbers."""
    columns = [[str(name) for name in frame.index]] + [
        ["" if pd.isna(cell) else format(cell, formats.get(name, "")) for cell in frame[name]]
        for name in frame
    ]
    header = [str(name).replace("_", " ") for name in (frame.index.name, *frame)]
    is_number = [False, *(name in formats for name in frame)]
    return Table(caption, header, list(zip(*columns, strict=True)), is_number)


def figure(caption: str, height: float, draw: Callable[[Any], object]) -> Figure:
    """Drawn for white paper, whatever the user's own plot style. ``height`` is in inches."""
    from matplotlib.figure import Figure as Page

    page = Page(
        (FIGURE_INCHES, height), dpi=_DOTS_PER_INCH, layout="constrained", facecolor="white"
    )
    draw(page.add_subplot(facecolor="white"))
    page.savefig(
        buffer := BytesIO(),
        format="png",
        dpi="figure",
        facecolor="white",
        metadata={"Software": None},
    )
    return Figure(caption, buffer.getvalue())
