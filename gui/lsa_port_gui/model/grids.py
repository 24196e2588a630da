"""Matrices of any size, cut into the blocks that are on screen, and edits to their cells."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.calls import Edit
from lsa_port_gui.model.state import Rows, State

MOST_EXPORTED_CELLS = 20_000_000


@dataclass(frozen=True)
class Grid:
    """Named rows and columns. ``cells`` gives the values at positions of the uncut matrix."""

    row_names: pd.Index
    column_names: pd.Index
    cells: Callable[[np.ndarray, np.ndarray], np.ndarray]
    rows: np.ndarray
    columns: np.ndarray

    @classmethod
    def whole(
        cls,
        rows: pd.Index,
        columns: pd.Index,
        cells: Callable[[np.ndarray, np.ndarray], np.ndarray],
    ) -> "Grid":
        return cls(rows, columns, cells, np.arange(len(rows)), np.arange(len(columns)))

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.rows), len(self.columns)

    def has_names_of(self, other: "Grid") -> bool:
        same_rows = self.row_names[self.rows].equals(other.row_names[other.rows])
        same_columns = self.column_names[self.columns].equals(other.column_names[other.columns])
        return same_rows and same_columns

    def block(self, rows: slice, columns: slice) -> np.ndarray:
        return self.cells(self.rows[rows], self.columns[columns])

    def find(self, row_text: str, column_text: str) -> "Grid":
        """Only the rows and columns whose names hold one of the words typed for them."""
        rows = _find_names(self.row_names, row_text)
        columns = _find_names(self.column_names, column_text)
        return replace(self, rows=rows, columns=columns)

    def frame(
        self, rows: slice | np.ndarray = slice(None), columns: slice | np.ndarray = slice(None)
    ) -> pd.DataFrame:
        taken, across = self.rows[rows], self.columns[columns]
        if len(taken) * len(across) > MOST_EXPORTED_CELLS:
            raise lp.TooLargeError(
                f"{len(taken):,} × {len(across):,} cells are too many for a table. Filter the rows "
                "or columns first, or use File › Export › Matrix, which can write sparse formats."
            )
        return pd.DataFrame(
            self.cells(taken, across), self.row_names[taken], self.column_names[across]
        )


def grid_of(state: State, kind: str) -> Grid | None:
    """The matrix of this kind, or ``None`` if the work has none."""
    space = state.space
    if kind in ("counts", "weighted"):
        m = state.counts if kind == "counts" else state.weighted
        if m is None:
            return None
        return Grid.whole(m.terms, m.docs, lambda rows, columns: np.asarray(m[rows, columns]))
    if space is None or (space.docs.empty and kind != "u"):
        return None
    if kind == "reconstruction":
        return Grid.whole(
            space.terms,
            space.docs,
            lambda rows, columns: np.asarray(lp.as_textmatrix(space, terms=rows, docs=columns)),
        )
    dimensions = pd.Index([f"dim{at + 1}" for at in range(space.k)])
    names, factor = {
        "u": (space.terms, space.tk.to_numpy()),
        "v": (space.docs, space.dk.to_numpy()),
        "sigma": (dimensions, np.diag(space.sk)),
    }[kind]
    return Grid.whole(names, dimensions, lambda rows, columns: factor[np.ix_(rows, columns)])


def narrow_grid(grid: Grid, kind: str, rows: Rows | None) -> Grid:
    """With only these documents."""
    if rows is None or kind in ("u", "sigma"):
        return grid
    if kind == "v":
        return replace(grid, rows=grid.rows[rows.mask(grid.row_names)[grid.rows]])
    return replace(grid, columns=grid.columns[rows.mask(grid.column_names)[grid.columns]])


def edit_cell(term: str, doc: str, typed: str) -> tuple[str, Edit]:
    """The name of the step that types a number into a cell, and its edit. A blank is 0."""
    value = _read_number(typed.strip() or "0")
    return f"Set “{term}” in {doc} to {value:g}", Edit.call("edit_cell", term, doc, value)


def _read_number(typed: str) -> float:
    """As the library reads a typed matrix. It refuses 1,000, whose comma has two meanings."""
    # The cell beside it shows the library that a point is the decimal mark, also in 2.125.
    beside = "0" if "," in typed else "0.5"
    text = f"term\ttyped\tbeside\ncell\t{typed}\t{beside}"
    refusal = lp.LsaError(f"“{typed}” is not a number, such as 2 or 0.5.")
    try:
        with lp.collected_warnings():
            matrix = lp.parse_matrix(text, docs_in_rows=False)
    except lp.LsaError:
        raise refusal from None
    if matrix.shape != (1, 2):
        raise refusal
    return float(np.asarray(matrix)[0, 0])


def _find_names(names: pd.Index, typed: str) -> np.ndarray:
    """The positions of the names that hold one of the typed words, whole matches first."""
    words = typed.lower().replace(",", " ").split()
    if not words:
        return np.arange(len(names))
    lowered = list(map(str.lower, names.tolist()))
    found = {at for word in words for at, name in enumerate(lowered) if word in name}
    exact_first = sorted(found, key=lambda at: (lowered[at] not in words, at))
    return np.array(exact_first, dtype=np.intp)
