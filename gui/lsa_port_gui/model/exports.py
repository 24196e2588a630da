"""What can be exported of the work as a whole."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

import lsa_port as lp
from lsa_port.errors import warn
from lsa_port.io.atomic import atomic_path
from lsa_port.progress import Progress
from lsa_port.text.names import numbered
from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.classifying import Train
from lsa_port_gui.model.grids import MOST_EXPORTED_CELLS
from lsa_port_gui.model.requested import requested
from lsa_port_gui.model.script import script
from lsa_port_gui.model.sources import Reading, read
from lsa_port_gui.model.state import State


class Snapshot(NamedTuple):
    """The state, and each ended analysis's result: ``None`` if it failed or was cancelled."""

    state: State
    results: dict[Analysis, Any]

    def succeeded(
        self, progress: Progress, is_wanted: Callable[[Analysis], bool] = lambda _: True
    ) -> dict[Analysis, Any]:
        """The result of each requested analysis that has one. Those not yet run are run now."""
        results = {}
        for analysis in filter(is_wanted, requested(self.state, self.results)):
            if analysis in self.results:
                results[analysis] = self.results[analysis]
                continue
            progress(analysis.title, 0)
            try:
                results[analysis] = analysis.run(self.state, progress)
            except lp.Cancelled:
                raise
            except lp.LsaError as error:
                warn(f"{analysis.title} failed, and is left out of the file. {error}")
        return {analysis: result for analysis, result in results.items() if result is not None}


class Export(NamedTuple):
    title: str
    suffixes: tuple[str, ...]
    write: Callable[[Snapshot, str, Progress], None]
    is_possible: Callable[[State], bool] = lambda state: True


def write_bytes(data: bytes, path: str) -> None:
    with atomic_path(path) as temporary:
        temporary.write_bytes(data)


def file_stem(*parts: str) -> str:
    return "-".join(re.findall(r"\w+", " ".join(parts).lower()))[:60] or "work"


def _documents(work: Snapshot, path: str, progress: Progress) -> None:
    state = work.state
    assert state.space is not None
    added: list[pd.DataFrame | pd.Series] = [state.space.doc_coordinates()]
    for analysis, result in work.succeeded(progress, lambda each: each.adds_columns).items():
        added += analysis.columns(result)
    lp.write_table(lp.add_columns(state.corpus, *added), path, progress=progress)


def label_file(
    work: Snapshot, training: Train, reading: Reading, path: str, progress: Progress
) -> None:
    """Write another file's own table, with each document's predicted class and its probability."""
    new = read(reading, progress)
    if not isinstance(new, lp.Corpus | lp.TextMatrix):
        raise lp.LsaError("That file holds a space. Choose one with texts, or a matrix of counts.")
    model = work.results.get(training) or training.run(work.state, progress)
    predicted = model.predictions(new, progress=progress)
    lp.write_table(
        lp.add_columns(new if isinstance(new, lp.Corpus) else None, predicted),
        path,
        progress=progress,
    )


def _terms(work: Snapshot, path: str, progress: Progress) -> None:
    state = work.state
    assert state.space is not None
    coordinates = state.space.term_coordinates().set_axis(numbered("dim", state.space.k), axis=1)
    lp.write_table(coordinates.rename_axis("term"), path, progress=progress)


def _script(work: Snapshot, path: str, progress: Progress) -> None:
    write_bytes(script(work.state, work.succeeded(progress)).encode(), path)


def _matrix(part: str) -> Export:
    def write(work: Snapshot, path: str, progress: Progress) -> None:
        m = getattr(work.state, part)
        terms, docs = m.shape
        if terms * docs > MOST_EXPORTED_CELLS and path.lower().endswith((".csv", ".xlsx")):
            raise lp.TooLargeError(
                f"{terms:,} × {docs:,} cells are too many for a table. Export the matrix as "
                "Matrix Market (.mtx), which leaves out the zeros."
            )
        target = Path(path)
        for beside in (target.with_suffix(".terms.txt"), target.with_suffix(".docs.txt")):
            # The user agreed to replace only a matrix, with the name files that belong to it.
            if target.suffix.lower() == ".mtx" and beside.exists() and not target.exists():
                raise lp.LsaError(f"This would replace {beside.name!r}. Choose another name.")
        lp.write_matrix(m, path, progress=progress)

    return Export(
        {"counts": "Matrix of &counts", "weighted": "&Weighted matrix"}[part],
        (".csv", ".xlsx", ".mtx", ".rds"),
        write,
        lambda state: getattr(state, part) is not None,
    )


WHOLE_WORK = {
    "documents": Export(
        "&Documents with results",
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
        lambda work, path, _: lp.write_space(work.state.space, path),  # type: ignore[arg-type]
    ),
    "script": Export(
        "As &Python script",
        (".py",),
        _script,
    ),
}
