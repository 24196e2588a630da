"""What calamine does not tell of a sheet: its extent before it is loaded, and how it looks."""

from bisect import bisect_right
from dataclasses import dataclass, field

MOST_COLUMNS = 16_384


@dataclass
class SheetLayout:
    """Rows and columns count from 0."""

    cells: int = 0
    """How many are filled."""
    rows: int = 0
    last_row: tuple[int, int] = (-1, -1)
    """A filled cell in the last row, and one in the last column."""
    last_column: tuple[int, int] = (-1, -1)
    hidden_columns: set[int] = field(default_factory=set)
    hidden_rows: set[int] = field(default_factory=set)
    merged: list[tuple[int, int, int]] = field(default_factory=list)
    """The column, the first row and the last row of cells that are merged downward."""
    formulas: set[tuple[int, int]] = field(default_factory=set)
    _formats: dict[int, tuple[list[int], list[str]]] = field(default_factory=dict)
    """For each column, the rows at which its format changes, and the format from there on."""

    def number_format(self, row: int, column: int) -> str:
        starts, codes = self._formats.get(column, ([], []))
        return codes[at - 1] if (at := bisect_right(starts, row)) else "General"

    def has_formats(self, column: int) -> bool:
        return column in self._formats

    def note_format(self, row: int, column: int, code: str, height: int = 1) -> None:
        """The cells of a column are noted from the top down."""
        starts, codes = self._formats.setdefault(column, ([], []))
        if starts and starts[-1] == row and codes[-2] == code:
            starts[-1] += height
        else:
            starts += row, row + height
            codes += code, "General"

    def hide_columns(self, first: int, last: int) -> None:
        self.hidden_columns.update(range(max(0, first), min(last + 1, MOST_COLUMNS)))

    def note_filled(self, row: int, column: int, height: int = 1, width: int = 1) -> None:
        self.cells += height * width
        if row + height - 1 > self.last_row[0]:
            self.rows += height
        self.extend_to(row + height - 1, column + width - 1)

    def extend_to(self, row: int, column: int) -> None:
        if row > self.last_row[0]:
            self.last_row = row, column
        if column > self.last_column[1]:
            self.last_column = row, column


def cell_name(row: int, column: int) -> str:
    letters = ""
    while column >= 0:
        column, letters = column // 26 - 1, chr(ord("A") + column % 26) + letters
    return f"{letters}{row + 1}"
