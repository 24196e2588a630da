"""The parts of a study that other programs can read."""

import os
from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from lsa_port import io
from lsa_port.core.checks import (
    check_choice,
)
from lsa_port.core.errors import LsaError
from lsa_port.core.progress import Progress
from lsa_port.space import as_textmatrix
from lsa_port.study.sources import NO_DATA
from lsa_port.study.stages import Stages, coordinates_of
from lsa_port.text.files import PathLike

PARTS = ("table", "documents", "terms", "space", "counts", "weighted", "reconstruction")


def refuse_input(path: PathLike, inputs: Iterable[PathLike]) -> None:
    if not isinstance(path, str | os.PathLike) or not (target := Path(path).expanduser()).exists():
        return
    if any(Path(each).exists() and target.samefile(each) for each in inputs):
        raise LsaError(f"{target.name!r} is also the input. Choose another name for the output.")


def table_with(
    stages: Stages, results: Iterable[pd.Series | pd.DataFrame], progress: Progress
) -> pd.DataFrame:
    corpus = stages.corpus(progress)
    # Without texts, the names are all the table that there is.
    names = [pd.DataFrame(index=stages.docs)] * (corpus is None)
    is_folded = pd.Series(stages.docs.isin(stages.folded_docs), stages.docs, name="folded in")
    return io.add_columns(corpus, *names, *[is_folded] * bool(stages.folded), *results)


def export(
    stages: Stages,
    what: str,
    path: PathLike,
    columns: Iterable[pd.Series | pd.DataFrame],
    keep: list[PathLike],
    rotated: bool,
    progress: Progress,
) -> None:
    check_choice("what", what, PARTS)
    if rotated:
        check_choice("what", what, ("documents", "terms"))
    if what in ("counts", "weighted"):
        if (m := getattr(stages, what)(progress)) is None:
            raise LsaError(f"There is no such matrix: this is {NO_DATA}.", setting="contents")
        io.write_matrix(m, path, keep=keep, progress=progress)
        return
    if what == "table":
        io.write_table(table_with(stages, columns, progress), path, progress=progress)
        return
    space = stages.space(progress)
    if what == "space":
        io.write_space(space, path)
    elif what == "terms":
        coordinates = coordinates_of(space, what, rotated, progress)
        io.write_table(coordinates.rename_axis("term"), path, progress=progress)
    elif space.docs.empty:
        raise LsaError("This is a space of words alone, without documents. Export its terms.")
    elif what == "reconstruction":
        io.write_matrix(as_textmatrix(space), path, keep=keep, progress=progress)
    else:
        coordinates = coordinates_of(space, what, rotated, progress)
        table = table_with(stages, [coordinates, *columns], progress)
        io.write_table(table, path, progress=progress)
