"""Turns the cells of a matrix into numbers, a row at a time."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from lsa_port.errors import LsaError, Setting, warn
from lsa_port.io.tables.grid import Grid, as_text, is_blank
from lsa_port.io.tables.numerals import decimal_shown_by, is_ambiguous, is_number, number_in

_MARKS = {".": "point", ",": "comma"}


def decimal_mark(grid: Grid, rows: Iterable[Sequence[Any]]) -> str:
    """The mark that the first unmistakable number in ``rows`` uses."""
    doubtful = ""
    for cells in rows:
        if not grid.separator and str not in set(map(type, cells)):
            continue
        texts = cells if grid.separator else [cell for cell in cells if isinstance(cell, str)]
        if "." in (joined := "".join(texts)) or "," in joined:
            for cell in (cell for cell in texts if "." in cell or "," in cell):
                if mark := decimal_shown_by(cell):
                    return mark
                if is_ambiguous(cell) and "," not in doubtful:
                    doubtful = cell.strip()
    if not doubtful:
        return "."
    whole = doubtful.replace(".", "").replace(",", "")
    if "." in doubtful and (grid.separator == "," or (grid.separator == " " and grid.quotes_text)):
        warn(
            f"Read {doubtful} in {grid.name!r} as a fraction. For {whole}, give ",
            Setting("decimal", ","),
            ".",
        )
        return "."
    raise LsaError(
        f"{doubtful} in {grid.name!r} may be a fraction or {whole}. Give the decimal mark as ",
        Setting("decimal", "."),
        " or ",
        Setting("decimal", ","),
        f", or write the number as {doubtful}0 or {whole}.",
    )


class CellReader:
    """Reads rows of numbers. A blank cell is 0, and counted in ``blanks``."""

    def __init__(self, grid: Grid, decimal: str, columns: Sequence[str]) -> None:
        self._grid, self._decimal, self._columns = grid, decimal, columns
        self._other_mark = "," if decimal == "." else "."
        self.blanks = 0

    def nonzero(self, cells: list[Any], row: int, name: str) -> tuple[np.ndarray, np.ndarray]:
        """The positions and values of the cells that are not 0."""
        # Most cells of most files are "0", and comparing takes far less time than converting.
        if self._grid.separator:
            positions = [at for at, cell in enumerate(cells) if cell != "0"]
        else:
            positions = [at for at, cell in enumerate(cells) if cell != 0.0 or cell is False]
        values = self._plain([cells[at] for at in positions])
        if values is None:
            values = np.array([self.number(cells[at], row, name, at) for at in positions])
        return np.array(positions, np.int32)[values != 0], values[values != 0]

    def number(self, cell: Any, row: int, name: str, at: int = 0) -> float:
        if is_blank(cell):
            self.blanks += 1
            return 0.0
        if (number := number_in(cell, self._decimal)) is None:
            raise self._no_number(cell, row, name, at)
        return number

    def report(self) -> None:
        if self.blanks:
            warn(f"Empty cells in {self._grid.name!r} were read as 0: {self.blanks:,} of them.")

    def _plain(self, cells: list[Any]) -> np.ndarray | None:
        """The usual row, which NumPy can convert in one step."""
        blanks = cells.count("")
        if self._grid.separator:
            joined = "\0".join(cells)
            if self._other_mark in joined or "_" in joined:
                return None
            if "," in joined:
                cells = [cell.replace(",", ".") for cell in cells]
        elif sum(type(cell) in (int, float) for cell in cells) + blanks < len(cells):
            return None
        with suppress(ValueError):
            values = np.array([cell or 0 for cell in cells] if blanks else cells, dtype=np.float64)
            if np.isfinite(values).all():
                self.blanks += blanks
                return values
        return None

    def _no_number(self, cell: Any, row: int, name: str, at: int) -> LsaError:
        problem = (
            f"is no number with a decimal {_MARKS[self._decimal]}, which the others have"
            if is_number(cell)
            else "is no number. Replace it, with 0 if the term does not occur"
        )
        return LsaError(
            f"In {self._grid.name!r}, row {row:,}{f' ({name[:60]!r})' if name else ''}, column "
            f"{self._columns[at]!r}: {as_text(cell)[:60]!r} {problem}."
        )
