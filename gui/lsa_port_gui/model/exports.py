"""What can be exported of the work as a whole."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import lsa_port as lp
from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.classifying import Evaluate, Train
from lsa_port_gui.model.grids import MOST_EXPORTED_CELLS
from lsa_port_gui.model.requested import requested
from lsa_port_gui.model.rows import Rows
from lsa_port_gui.model.script import script
from lsa_port_gui.model.sources import Reading
from lsa_port_gui.model.state import State

TABLES = tuple(sorted(lp.output_suffixes("table"), key=lambda suffix: suffix != ".xlsx"))


class Snapshot(NamedTuple):
    """The state, and each ended analysis's result: ``None`` if it failed or was cancelled."""

    state: State
    results: dict[Analysis, Any]

    def succeeded(
        self, progress: lp.Progress, is_wanted: Callable[[Analysis], bool] = lambda _: True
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
            except lp.LsaError as error:
                lp.warn(f"{analysis.title} failed, and is left out of the file. ", error.message)
        return {analysis: result for analysis, result in results.items() if result is not None}


class Export(NamedTuple):
    title: str
    suffixes: tuple[str, ...]
    write: Callable[[Snapshot, str, lp.Progress], None]
    is_possible: Callable[[State], bool] = lambda state: True
    keys: str | None = None


def write_bytes(data: bytes, path: str) -> None:
    with lp.atomic_path(path) as temporary:
        temporary.write_bytes(data)


def file_stem(*parts: str) -> str:
    return "-".join(re.findall(r"\w+", " ".join(parts).lower()))[:60] or "work"


def _export(what: str, work: Snapshot, path: str, progress: lp.Progress) -> None:
    """One of the parts of `Study.export`. Tables of documents get the results beside them."""
    state, added = work.state, list[Any]()
    if what in ("table", "documents"):
        for analysis, result in work.succeeded(progress, lambda each: each.adds_columns).items():
            if isinstance(analysis, Evaluate):
                added.append(analysis.predictions(state, result, progress))
            else:
                added += analysis.columns(result)
    assert state.origin is not None
    rotated = state.choices.dimensions.rotated and what in ("documents", "terms")
    state.study.export(
        what, path, *added, keep=state.origin.paths, rotated=rotated, progress=progress
    )


def label_file(
    work: Snapshot, training: Train, reading: Reading, path: str, progress: lp.Progress
) -> None:
    """Write another file's own table, with each document's predicted class and its probability."""
    new = reading.read(progress)
    if not isinstance(new, lp.Corpus | lp.TextMatrix):
        raise lp.LsaError("That file holds a space. Choose one with texts, or a matrix of counts.")
    model = work.results.get(training) or training.run(work.state, progress)
    predicted = model.predictions(new, progress=progress)
    lp.write_table(
        lp.add_columns(new if isinstance(new, lp.Corpus) else None, predicted),
        path,
        progress=progress,
    )


def write_report(
    state: State, rows: Rows | None, options: dict[str, Any], path: str, progress: lp.Progress
) -> None:
    """Its classifier is that of the run in view, under the study's present settings."""
    run = state.choices.classify.run
    classifier = None if run is None else Evaluate(run).arguments(state)
    where = None if rows is None else list(rows.names)
    state.study.report(path, **options, where=where, classifier=classifier, progress=progress)


def _script(work: Snapshot, path: str, progress: lp.Progress) -> None:
    write_bytes(script(work.state, work.succeeded(progress)).encode(), path)


def _rows(title: str, what: str) -> Export:
    return Export(title, TABLES, partial(_export, what), lambda state: len(state.study.docs) > 0)


def _matrix(title: str, what: str) -> Export:
    def write(work: Snapshot, path: str, progress: lp.Progress) -> None:
        terms, docs = getattr(work.state, what).shape
        if terms * docs > MOST_EXPORTED_CELLS and path.lower().endswith(TABLES):
            raise lp.TooLargeError(
                f"{terms:,} × {docs:,} cells are too many for a table. Export the matrix as "
                "Matrix Market (.mtx), which leaves out the zeros."
            )
        _export(what, work, path, progress)

    suffixes = lp.output_suffixes("matrix")
    return Export(title, suffixes, write, lambda state: getattr(state, what) is not None)


WHOLE_WORK = {
    "table": _rows("T&able with labels and results", "table"),
    "documents": _rows("&Documents with results", "documents"),
    "terms": Export("T&erms with coordinates", TABLES, partial(_export, "terms")),
    "counts": _matrix("Matrix of &counts", "counts"),
    "weighted": _matrix("&Weighted matrix", "weighted"),
    "space": Export(
        "&Space for R or word2vec", lp.output_suffixes("space"), partial(_export, "space")
    ),
    "words": Export(
        "Space of words, for s&haring",
        lp.output_suffixes("saved"),
        lambda work, path, progress: work.state.study.save(path, "words", progress=progress),
        lambda state: state.study.doc_freq is not None,
    ),
    "settings": Export(
        "Words and se&ttings", (".json",), lambda work, path, _: work.state.settings.save(path)
    ),
    "script": Export("As &Python script", (".py",), _script, keys="Ctrl+E"),
}
