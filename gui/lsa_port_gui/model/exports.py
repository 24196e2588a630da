"""What can be exported of the work as a whole."""

import re
from collections.abc import Callable, Container, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.analyses import Analysis, Associate
from lsa_port_gui.model.calls import call
from lsa_port_gui.model.classifying import Curve, Evaluate, Train
from lsa_port_gui.model.coding import Predict, Suggest
from lsa_port_gui.model.dimensions import Poles
from lsa_port_gui.model.explaining import Explain, TermTable
from lsa_port_gui.model.findings import comparisons, ranking_of
from lsa_port_gui.model.grids import MOST_EXPORTED_CELLS
from lsa_port_gui.model.sources import Reading
from lsa_port_gui.model.state import Rows, State
from lsa_port_gui.model.themes import (
    FindThemes,
    Tree,
    WcssCurve,
    find_themes,
    groups_by,
    themes_of,
    trends_over,
)
from lsa_port_gui.model.words import Concordance

# GATHERED from model.requested: The analyses that the user has asked for in the views.


def requested(state: State, computed: Container[Analysis]) -> list[Analysis]:
    """In the order of the exported script. Those that only a tab asks for count if ``computed``."""
    choices, space = state.choices, state.space
    assert space is not None
    found: list[Analysis] = []
    if not space.recipe.unknown:
        query = state.study.plain_query(choices.search.text)
        if choices.associate.is_on and (terms := space.read_query(query).terms):
            term = choices.associate.term if choices.associate.term in terms else terms[0]
            found.append(Associate(term, choices.associate))
        found += comparisons(choices.compare).values()
    if state.corpus is not None and choices.words.term.strip():
        found.append(Concordance(choices.words.term))
    if choices.dimensions.rotated:
        found.append(Poles(rotated=True))
    if (themes := themes_of(state)) in computed or (state.corpus and len(state.corpus) > 1):
        found.append(themes)
    crossed = [
        groups_by(state, choices.themes.by or ""),
        trends_over(state, choices.themes.over or ""),
    ]
    found += [each for each in (*crossed, WcssCurve(), Tree()) if each in computed]
    if state.counts is not None and len(classes := state.classes) > 1:
        if choices.terms.label in classes:
            found.append(TermTable(choices.terms))
        found += [Predict()] * (Suggest.chosen(state) is not None)
        found += map(Evaluate, choices.classify.runs)
        if (run := choices.classify.run) is not None:
            found += [Curve(run, choices.classify.curve)] if choices.classify.curve else []
            found += [Train(run)] if choices.classify.text.strip() else []
        if choices.explain.label in classes and choices.explain.terms:
            found.append(Explain(choices.explain))
    return found


# GATHERED from model.results: The results that stand beside the user's table.


@dataclass(frozen=True)
class ThemeColumn(FindThemes):
    """Only each document's theme, which is quick to give again after every new label."""

    def run(self, state: State, progress: lp.Progress) -> Any:
        return find_themes(state.study, progress).assignments

    def columns(self, result: Any) -> list[pd.Series]:
        return [result]


def theme_column(state: State) -> list[Analysis]:
    return [] if state.corpus is None else [ThemeColumn(themes_of(state).in_space)]


def results_to_show(state: State, known: dict[Analysis, Any]) -> dict[Analysis, Any]:
    """Of those that are ``known``: one classifier's predictions, the themes, and any clusters."""
    run = state.choices.classify.run
    classifiers = (Suggest.chosen(state), run and Evaluate(run))
    others = [
        each
        for each in requested(state, known)
        if each.adds_columns and not isinstance(each, Evaluate | Predict | FindThemes)
    ]
    ended = [each for each in classifiers if each and known.get(each) is not None][:1]
    wanted = [*ended, *theme_column(state), *others]
    return {each: known[each] for each in wanted if known.get(each) is not None}


def columns_of(results: dict[Analysis, Any]) -> list[pd.Series]:
    columns: list[pd.Series] = []
    for analysis, result in results.items():
        if isinstance(analysis, Suggest | Evaluate):
            table = result.predictions if isinstance(analysis, Suggest) else result.labels
            columns += [table[name] for name in ("predicted", "probability") if name in table]
        else:
            columns += analysis.columns(result)
    return columns


# GATHERED from model.script: Writes the work as a Python script that gives the same numbers.


_HEADING = '"""Made by the lsa_port app. It gives the numbers that the app showed."""'
_IMPORTS = {
    "datetime.": "import datetime",
    "pd.": "import pandas as pd",
    "lp.": "import lsa_port as lp",
}


def script(state: State, analyses: Iterable[Analysis]) -> str:
    parts = [
        [*_making(state), "space = study.space", "print(space, space.sk)"],
        [] if state.rows is None else [f"rows = {call('study.rows', state.rows.rule)}"],
        _searching(state),
        *(analysis.code(state) for analysis in analyses),
    ]
    body = "\n\n".join("\n".join(lines) for lines in parts if lines)
    imports = [line for use, line in _IMPORTS.items() if use in body]
    return "\n\n".join([_HEADING, *imports, body]) + "\n"


def _making(state: State) -> list[str]:
    """The source, then each edit under the settings that it was made with."""
    origin = state.origin
    assert origin is not None
    assert state.space is not None
    if state.steps[: len(origin.steps)] != origin.steps:
        raise lp.LsaError(
            f"The script reads {origin.title}, which holds changes that have since been undone. "
            "Save your work first."
        )
    steps = state.steps[len(origin.steps) :]
    last = state.settings.replace(k=state.space.k)
    stages = [*(step.before for step in steps), last]
    lines = [
        f"source = {origin.code}",
        f"settings = lp.{stages[0].replace(text=None)!r}",
        "study = lp.Study(source, settings)",
    ]
    for step, settings in zip(steps, stages[1:], strict=True):
        lines.append(f"study = {step.code}")
        was = step.after.to_dict()
        if changes := {key: new for key, new in settings.to_dict().items() if new != was[key]}:
            lines.append(f"study = {call('study.replace', **changes)}")
    return lines


def _searching(state: State) -> list[str]:
    study, search, by = state.study, state.choices.search, ranking_of(state)
    space, options = study.space, f", by={by!r}" * (by != study.rankings[0])
    options += ", where=rows" * (state.rows is not None)
    if search.like in space.docs:
        return [f"hits = study.similar_documents({search.like!r}{options})", "print(hits)"]
    if not search.text.strip() or space.recipe.unknown:
        return []
    plain = "query" if study.plain_query(search.text) == search.text else "study.plain_query(query)"
    lines = [f"query = {search.text!r}", f"terms = study.neighbors({plain})", "print(terms)"]
    if len(space.docs) and (plain == "query" or study.weighted is not None):
        options += f", relevant={list(search.relevant)!r}" if search.relevant else ""
        lines += [f"hits = study.search(query{options})", "print(hits)"]
    return lines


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
