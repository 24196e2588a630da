"""Which rows of a table have one origin: a text that was split, or a speaker."""

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lsa_port.table.categories import category_key
from lsa_port.table.columns import Column, Table, as_list
from lsa_port.table.details import details_of
from lsa_port.table.headings import SPEAKER, fold_text


class Origins(NamedTuple):
    """A number for each row, shared by the parts of one text; and likewise by a speaker's turns."""

    sources: np.ndarray
    speakers: np.ndarray


def find_origins(frame: pd.DataFrame, rows: int) -> Origins:
    """Equal names in different files are different texts, and different people.

    Where all is from one text or one speaker, as in a file with an answer on each line, the study
    is of that one, and its parts are the sample. Each row is then its own origin.
    """
    table, alone = Table(frame), np.arange(rows)

    def number_rows(headings: list[Hashable]) -> np.ndarray:
        if not headings:
            return alone
        names = [number_cells(table.column(heading)) for heading in headings]
        files = [number_cells(table.column(heading)) for heading in file_headings(frame)]
        is_named = np.max(names, axis=0) >= 0
        codes = combine_groups(np.where(is_named, -1, alone), *names, *files)
        return codes if codes.any() else alone

    texts = as_list(frame.attrs.get("columns", {}).get("text"))
    others = [name for name in frame.columns if name not in texts]
    return Origins(
        number_rows([name for name in source_headings(frame) if name not in texts]),
        number_rows([name for name in others if fold_text(str(name)) in SPEAKER]),
    )


def source_headings(frame: pd.DataFrame) -> list[Hashable]:
    """The columns that name the file or the row which each part was split from."""
    details = details_of(frame)
    return [name for name in frame.columns if details.get(name, {}).get("names_source")]


def file_headings(frame: pd.DataFrame) -> list[Hashable]:
    """The columns that say which file each row came from."""
    details: Any = details_of(frame)
    return [name for name in frame.columns if name == "file" or details.get(name, {}).get("files")]


def number_cells(column: Column) -> np.ndarray:
    """A number for each row, shared by equal cells in any letter case; or -1 for a blank."""
    keys = [category_key(text) or None for text in column.cells.texts]
    return np.append(pd.factorize(np.array(keys, object))[0], -1)[column.cells.codes]


def combine_groups(*groupings: np.ndarray) -> np.ndarray:
    """A number from 0 for each row, shared by those that agree in all the groupings."""
    codes = np.zeros(len(groupings[0]), np.int64)
    for groups in groupings:
        codes = pd.factorize(codes * len(codes) + pd.factorize(groups)[0])[0]
    return codes
