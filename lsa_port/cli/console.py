"""What the commands print: results on standard output, progress and notes on standard error."""

import json
import shutil
import sys
import unicodedata
from collections.abc import Collection, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from tqdm import tqdm

import lsa_port as lp

NOTHING_FOUND = 1
"""The exit status."""


class Console:
    def __init__(self) -> None:
        self.as_json = False
        self.is_quiet = False
        self.is_streaming = False
        """Whether the output goes to a pipe, which may well end where standard output does."""
        self.typed_names: dict[str, str] = {}
        """For each temporary file that stands in for a stream, the name that was typed."""
        self.found_language: str | None = None
        self._bar: tqdm | None = None
        self._stage = ""

    def progress(self, stage: str, done: float) -> None:
        """A bar for each stage, shown only on a terminal."""
        if self.is_quiet:
            return
        if self._bar is None or stage != self._stage:
            self.end_progress()
            self._stage = stage
            style = "{desc} {percentage:3.0f}% |{bar:30}| {elapsed}"
            self._bar = tqdm(desc=stage, total=100, bar_format=style, leave=False, disable=None)
        self._bar.update(round(100 * done) - self._bar.n)

    def end_progress(self) -> None:
        if self._bar is not None:
            self._bar.close()
            self._bar = None

    def note(self, message: str) -> None:
        if not self.is_quiet:
            self._say(message)

    def error(self, message: str) -> None:
        self._say(f"error: {message}")

    def result(self, data: dict[str, Any], text: str) -> None:
        """Print ``text`` for people, or ``data`` if JSON was asked for."""
        self.end_progress()
        if self.as_json:
            print(json.dumps(data, indent=2, default=np.generic.item))
        elif text and not self.is_streaming:
            print(text)
        elif text and not self.is_quiet:
            print(text, file=sys.stderr)

    def listing(self, data: dict[str, Any], text: str) -> None:
        """As `result`, for a text that only repeats the output, and so is left out of a pipe."""
        self.result(data, "" if self.is_streaming else text)

    def confirm(self, data: dict[str, Any], text: str) -> None:
        """As `listing`, for a text that only says what was written."""
        self.listing(data, "" if self.is_quiet else text)

    def typed_name(self, file: str) -> str:
        return self.typed_names.get(file, file)

    def _say(self, message: str) -> None:
        self.end_progress()
        for temporary, typed in self.typed_names.items():
            message = message.replace(repr(temporary), repr(typed))
        print(f"lsa-port: {lp.one_line(message)}", file=sys.stderr)


def terminal_width() -> int:
    return shutil.get_terminal_size((120, 24)).columns


def records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    return json.loads(frame.reset_index().to_json(orient="records", double_precision=15))


def format_frame(frame: pd.DataFrame, numbers: Collection[str] = ()) -> str:
    """``numbers`` names the columns that are text already, and go to the right all the same."""
    flat = frame.reset_index()
    right = [at for at, name in enumerate(flat) if name in numbers]
    header = [str(name).replace("_", " ") for name in flat]
    return table(header, flat.itertuples(index=False), right=right)


def table(
    header: Sequence[str], rows: Iterable[Sequence[Any]], digits: int = 3, right: Sequence[int] = ()
) -> str:
    """Aligned columns, with numbers and those at ``right`` to the right. Nothing, if no rows."""
    rows = list(rows)
    if not rows:
        return ""
    is_right = [
        at in right or isinstance(cell, int | float | np.number) for at, cell in enumerate(rows[0])
    ]
    lines = [
        [lp.one_line(name) for name in header],
        *([_cell(c, digits) for c in row] for row in rows),
    ]
    widths = [max(map(_width, column)) for column in zip(*lines, strict=True)]

    def pad(cell: str, width: int, to_the_right: bool) -> str:
        gap = " " * (width - _width(cell))
        return gap + cell if to_the_right else cell + gap

    return "\n".join("  ".join(map(pad, line, widths, is_right)).rstrip() for line in lines)


def _cell(value: Any, digits: int) -> str:
    if isinstance(value, tuple):
        value = ", ".join(map(str, value))
    return f"{value:z.{digits}f}" if isinstance(value, float) else lp.one_line(str(value))


def _width(text: str) -> int:
    """The columns that a terminal gives to ``text``."""
    wide = sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)
    return len(text) + wide - sum(unicodedata.category(letter) == "Mn" for letter in text)
