"""What can be exported of the work as a whole."""

import re
from collections.abc import Callable
from typing import NamedTuple

import pandas as pd

import lsa_port as lp
from lsa_port.io.atomic import atomic_path
from lsa_port.progress import Progress
from lsa_port_gui.model.script import script
from lsa_port_gui.model.state import State


class Export(NamedTuple):
    title: str
    suffixes: tuple[str, ...]
    write: Callable[[State, str, Progress], None]
    is_possible: Callable[[State], bool] = lambda state: True


def write_bytes(data: bytes, path: str) -> None:
    with atomic_path(path) as temporary:
        temporary.write_bytes(data)


def file_stem(*parts: str) -> str:
    return "-".join(re.findall(r"\w+", " ".join(parts).lower()))[:60] or "work"


def _documents(state: State, path: str, progress: Progress) -> None:
    assert state.space is not None
    results: list[pd.DataFrame | pd.Series] = [state.space.doc_coordinates()]
    lp.write_table(lp.add_columns(state.corpus, *results), path)


def _terms(state: State, path: str, progress: Progress) -> None:
    assert state.space is not None
    coordinates = state.space.term_coordinates().rename(columns=lambda at: f"dim{at + 1}")
    lp.write_table(coordinates.rename_axis("term"), path)


def _matrix(part: str) -> Export:
    return Export(
        {"counts": "Matrix of &counts", "weighted": "&Weighted matrix"}[part],
        (".csv", ".xlsx", ".mtx", ".rds"),
        lambda state, path, _: lp.write_matrix(getattr(state, part), path),
        lambda state: getattr(state, part) is not None,
    )


WHOLE_WORK = {
    "documents": Export(
        "&Documents with coordinates",
        (".xlsx", ".csv"),
        _documents,
        lambda state: state.space is not None and not state.space.docs.empty,
    ),
    "terms": Export("T&erms with coordinates", (".xlsx", ".csv"), _terms),
    "counts": _matrix("counts"),
    "weighted": _matrix("weighted"),
    "space": Export(
        "&Space for R or word2vec",
        (".rds", ".vec"),
        lambda state, path, _: lp.write_space(state.space, path),  # type: ignore[arg-type]
    ),
    "script": Export(
        "As &Python script",
        (".py",),
        lambda state, path, _: write_bytes(script(state).encode(), path),
    ),
}
