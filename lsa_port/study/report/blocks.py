"""What a report is made of, and the web page of such blocks. Every string is plain text."""

from base64 import b64encode
from collections.abc import Callable, Sequence
from importlib.resources import files
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

import pandas as pd

from lsa_port.study.report.redaction import Redaction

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


def redact_block(block: Block, redaction: Redaction) -> Block:
    """Every string of a report passes through here. A figure is drawn from redacted labels."""
    match block:
        case Heading() | Quote():
            return block._replace(text=redaction.text(block.text))
        case Paragraph():
            return block._replace(text=redaction.sentence(block.text))
        case Bullets():
            return Bullets(list(map(redaction.sentence, block.items)))
        case Figure():
            return block._replace(caption=redaction.sentence(block.caption))
        case Table():
            redactors = [str if is_number else redaction.text for is_number in block.is_number]
            header, *rows = (
                [redact(cell) for redact, cell in zip(redactors, row, strict=True)]
                for row in (block.header, *block.rows)
            )
            return Table(redaction.sentence(block.caption), header, rows, block.is_number)


def make_table(caption: str, frame: pd.DataFrame, **formats: str) -> Table:
    """The index is the first column. ``formats`` are those of the columns of numbers."""
    columns = [[str(name) for name in frame.index]]
    for name, cells in frame.items():
        spec = formats.get(name, "")
        columns.append(["" if pd.isna(cell) else format(cell, spec) for cell in cells])
    header = [str(name).replace("_", " ") for name in (frame.index.name, *frame)]
    is_number = [False, *(name in formats for name in frame)]
    return Table(caption, header, list(zip(*columns, strict=True)), is_number)


def make_figure(caption: str, height: float, draw: Callable[[Any], object]) -> Figure:
    """Drawn for white paper, whatever the user's own plot style. ``height`` is in inches."""
    from matplotlib.figure import Figure as Page

    page = Page(
        (FIGURE_INCHES, height), dpi=_DOTS_PER_INCH, layout="constrained", facecolor="white"
    )
    draw(page.add_subplot(facecolor="white"))
    buffer = BytesIO()
    page.savefig(buffer, format="png", dpi="figure", facecolor="white", metadata={"Software": None})
    return Figure(caption, buffer.getvalue())


def write_web_page(title: str, subtitle: str, blocks: Sequence[Block], path: Path) -> None:
    """Write one HTML file that loads nothing."""
    import jinja2

    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.filters["kind"] = lambda block: type(block).__name__
    environment.filters["base64"] = lambda data: b64encode(data).decode()
    template = files(__package__).joinpath("web_page.html").read_text(encoding="utf-8")
    page = environment.from_string(template).render(title=title, subtitle=subtitle, blocks=blocks)
    path.write_text(page, encoding="utf-8", errors="replace")
