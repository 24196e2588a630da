"""What can be exported of the work as a whole, and the results that stand beside its table.

The Python script is written from the very calls that the app ran.
"""

import re
from collections.abc import Callable, Container, Iterable
from functools import partial
from typing import Any, NamedTuple

import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.calls import SPACE, STUDY, Call, literal
from lsa_port_gui.model.captions import diff_settings
from lsa_port_gui.model.classifying import (
    WITH_CALCULATION,
    Calculate,
    Curve,
    Evaluate,
    Train,
    evaluation_options,
)
from lsa_port_gui.model.coding import Predict, Suggest
from lsa_port_gui.model.dimensions import Poles
from lsa_port_gui.model.explaining import Explain, TermTable
from lsa_port_gui.model.grids import MOST_EXPORTED_CELLS
from lsa_port_gui.model.searching import (
    Associate,
    CloseTerms,
    EvaluateSearch,
    Hits,
    SearchByK,
    list_comparisons,
)
from lsa_port_gui.model.sources import Reading
from lsa_port_gui.model.state import Rows, State
from lsa_port_gui.model.themes import (
    ThemeColumn,
    Tree,
    WcssCurve,
    groups_by,
    themes_of,
    trends_over,
)
from lsa_port_gui.model.words import Concordance

_HEADING = '"""Made by the lsa_port app. It gives the numbers that the app showed."""'
_IMPORTS = {
    "datetime.": "import datetime",
    "pd.": "import pandas as pd",
    "lp.": "import lsa_port as lp",
}


# The first ending is the one that the file dialog proposes.
TABLES = tuple(sorted(lp.output_suffixes("table"), key=lambda suffix: suffix != ".xlsx"))
_LONGEST_STEM = 60

Results = dict[Analysis, Any]


class Snapshot(NamedTuple):
    """The state, and each ended analysis's result: ``None`` if it failed or was cancelled."""

    state: State
    results: Results

    def list_analyses(self) -> list[Analysis]:
        """The analyses that the user has asked for in the views, in the order of the script."""
        return [
            *_about_texts(self.state),
            *_about_themes(self.state, self.results),
            *_about_labels(self.state),
        ]

    def complete(self, analyses: Iterable[Analysis], progress: lp.Progress) -> Results:
        """The result of each of the analyses that has one. Those not yet run are run now."""
        results = {}
        for analysis in analyses:
            if analysis in self.results:
                results[analysis] = self.results[analysis]
                continue
            progress(analysis.title, 0)
            try:
                results[analysis] = analysis.run(self.state, progress)
            except lp.LsaError as error:
                lp.warn(f"{analysis.title} failed, and is left out of the file. ", error.message)
        return {
            analysis: result
            for analysis, result in results.items()
            if result is not None and not isinstance(result, lp.AmbiguousDatesError)
        }


class Export(NamedTuple):
    """An entry of the Export menu."""

    title: str
    suffixes: tuple[str, ...]
    write: Callable[[Snapshot, str, lp.Progress], None]
    is_possible: Callable[[State], bool] = lambda state: True
    keys: str | None = None


def write_script(state: State, analyses: Iterable[Analysis]) -> str:
    """A script that makes the study again, and prints the answers of these analyses."""
    defined: set[str] = set()

    def define(call: Call) -> list[str]:
        """The lines for the variables of a call that the script does not have yet."""
        assignments = dict.fromkeys(variable.assignment() for variable in call.variables())
        lines = [line for line in assignments if line not in defined]
        defined.update(lines)
        return lines

    paragraphs = [[*_study_lines(state), *define(SPACE), "print(space, space.sk)"]]
    if state.where is not None:
        paragraphs.append(define(state.where))
    for analysis in analyses:
        lines = []
        for call in analysis.printouts(analysis.call(state), state):
            lines += [*define(call), f"print({call!r})"]
        paragraphs.append(lines)
    body = "\n\n".join("\n".join(lines) for lines in paragraphs if lines)
    imports = [line for use, line in _IMPORTS.items() if use in body]
    return "\n\n".join([_HEADING, *imports, body]) + "\n"


def _study_lines(state: State) -> list[str]:
    """The source, and then each edit under the settings that it was made with."""
    origin = state.origin
    assert origin is not None
    assert state.space is not None
    if state.steps[: len(origin.steps)] != origin.steps:
        raise lp.LsaError(
            f"The script reads {origin.title}, which holds changes that have since been undone. "
            "Save your work first."
        )
    steps = state.steps[len(origin.steps) :]
    first, *later = [*(step.before for step in steps), state.settings.replace(k=state.space.k)]
    start = "source.replace(settings)" if origin.is_study else "lp.Study(source, settings)"
    lines = [
        f"source = {origin.code}",
        f"settings = {literal(first.replace(text=None))}",
        f"study = {start}",
    ]
    if origin.has_index:
        lines.append(f"study = {STUDY.with_document_names()!r}")
    for step, settings in zip(steps, later, strict=True):
        lines.append(f"study = {step.code}")
        changes = diff_settings(step.after, settings)
        if changes:
            lines.append(f"study = {STUDY.replace(**changes)!r}")
    return lines


def theme_column(state: State) -> list[Analysis]:
    """The analysis that gives the Documents view its column of themes, if it has one."""
    return [] if state.corpus is None else [ThemeColumn(themes_of(state))]


def results_to_show(state: State, known: Results) -> Results:
    """Of those that are ``known``: one classifier's predictions, and the themes."""
    classifiers: list[Analysis] = []
    training = Suggest.latest(state)
    if training is not None:
        classifiers.append(training)
    if state.choices.classify.run is not None:
        classifiers.append(Evaluate(state.choices.classify.run))
    ended = [each for each in classifiers if known.get(each) is not None]
    wanted = [*ended[:1], *theme_column(state)]
    return {each: known[each] for each in wanted if known.get(each) is not None}


def columns_of(results: Results) -> list[pd.Series]:
    return [column for analysis, result in results.items() for column in analysis.columns(result)]


def label_file(
    work: Snapshot, training: Train, reading: Reading, path: str, progress: lp.Progress
) -> None:
    """Write another file's own table, with each document's predicted class and its probability."""
    new = reading.read(progress)
    if not isinstance(new, lp.Corpus | lp.TextMatrix):
        raise lp.LsaError("That file holds a space. Choose one with texts, or a matrix of counts.")
    model = work.results.get(training) or training.run(work.state, progress)
    predicted = model.predictions(new, progress=progress)
    table = lp.add_columns(new if isinstance(new, lp.Corpus) else None, predicted)
    lp.write_table(table, path, progress=progress)


def write_report(
    state: State, rows: Rows | None, options: dict[str, Any], path: str, progress: lp.Progress
) -> None:
    """Its classifier is that of the run in view, under the study's present settings."""
    run = state.choices.classify.run
    classifier = None if run is None else evaluation_options(run, state)
    where = report_filter(state.study, rows)
    state.study.report(path, **options, where=where, classifier=classifier, progress=progress)


def report_filter(study: lp.Study, rows: Rows | None) -> lp.Filter | None:
    """The filter, which a report can put into words; or the names, if it no longer picks them."""
    if rows is None:
        return None
    with lp.collected_warnings():
        is_current = tuple(study.rows(rows.rule)) == rows.names
    return rows.rule if is_current else lp.Filter(names=rows.names)


def write_bytes(data: bytes, path: str) -> None:
    with lp.atomic_path(path) as temporary:
        temporary.write_bytes(data)


def file_stem(*parts: str) -> str:
    """A name to propose for a file, made of the words in ``parts``."""
    words = re.findall(r"\w+", " ".join(parts).lower())
    return "-".join(words)[:_LONGEST_STEM] or "work"


def _about_texts(state: State) -> list[Analysis]:
    choices, space = state.choices, state.space
    assert space is not None
    search, reads_text = choices.search, not space.recipe.unknown
    found: list[Analysis] = []
    if search.like is not None:
        found.append(Hits(search))
    elif search.is_asked and reads_text:
        found.append(CloseTerms(search))
        if len(space.docs):
            found.append(Hits(search))
    queries = choices.judgements.queries
    if queries and reads_text:
        found += [EvaluateSearch(queries), SearchByK(queries)]
    if choices.associate.is_on and reads_text:
        terms = space.read_query(state.study.plain_query(search.text)).terms
        if terms:
            term = choices.associate.term if choices.associate.term in terms else terms[0]
            found.append(Associate(term, choices.associate))
    if reads_text:
        found += list_comparisons(choices.compare).values()
    if state.corpus is not None and choices.words.term.strip():
        found.append(Concordance(choices.words.term))
    if choices.dimensions.rotated:
        found.append(Poles(rotated=True))
    return found


def _about_themes(state: State, computed: Container[Analysis]) -> list[Analysis]:
    """What only a tab asks for counts if it has been ``computed``."""
    choice, themes = state.choices.themes, themes_of(state)
    found: list[Analysis] = []
    if themes in computed or state.corpus is not None:
        found.append(themes)
    of_tabs = [
        groups_by(state, choice.by or ""),
        trends_over(state, choice.over or ""),
        WcssCurve(),
        Tree(),
    ]
    return found + [each for each in of_tabs if each in computed]


def _about_labels(state: State) -> list[Analysis]:
    if state.counts is None or len(state.classes) < 2:
        return []
    choices, classify = state.choices, state.choices.classify
    found: list[Analysis] = []
    if choices.terms.label is not None and choices.terms.label in state.classes:
        found.append(TermTable(choices.terms.label, choices.terms.by))
    if Suggest.latest(state) is not None:
        found.append(Predict())
    found += [Evaluate(run) for run in classify.runs]
    if classify.run is not None and classify.curve:
        found.append(Curve(classify.run, classify.curve))
    if classify.run is not None and classify.text.strip():
        found.append(Train(classify.run))
        if classify.run.method in WITH_CALCULATION and not state.is_multi_label:
            found.append(Calculate(classify.run, classify.text))
    if choices.explain.label in state.classes and choices.explain.terms:
        found.append(Explain(choices.explain))
    return found


def _write_part(what: str, work: Snapshot, path: str, progress: lp.Progress) -> None:
    """One of the parts of `Study.export`. Tables of documents get the results beside them."""
    state = work.state
    assert state.origin is not None
    added = _added_columns(work, progress) if what in ("table", "documents") else []
    rotated = state.choices.dimensions.rotated and what in ("documents", "terms")
    state.study.export(
        what, path, *added, keep=state.origin.paths, rotated=rotated, progress=progress
    )


def _added_columns(work: Snapshot, progress: lp.Progress) -> list[pd.Series | pd.DataFrame]:
    analyses = [each for each in work.list_analyses() if each.adds_columns]
    added: list[pd.Series | pd.DataFrame] = []
    for analysis, result in work.complete(analyses, progress).items():
        if isinstance(analysis, Evaluate):
            added.append(analysis.predict_all(work.state, result, progress))
        else:
            added += analysis.columns(result)
    return added


def _write_matrix(what: str, work: Snapshot, path: str, progress: lp.Progress) -> None:
    terms, docs = getattr(work.state, what).shape
    if terms * docs > MOST_EXPORTED_CELLS and path.lower().endswith(TABLES):
        raise lp.TooLargeError(
            f"{terms:,} × {docs:,} cells are too many for a table. Export the matrix as "
            "Matrix Market (.mtx), which leaves out the zeros."
        )
    _write_part(what, work, path, progress)


def _write_words(work: Snapshot, path: str, progress: lp.Progress) -> None:
    work.state.study.save(path, "words", progress=progress)


def _write_settings(work: Snapshot, path: str, progress: lp.Progress) -> None:
    work.state.settings.save(path)


def _write_python(work: Snapshot, path: str, progress: lp.Progress) -> None:
    succeeded = work.complete(work.list_analyses(), progress)
    write_bytes(write_script(work.state, succeeded).encode(), path)


def _has_documents(state: State) -> bool:
    return len(state.study.docs) > 0


WHOLE_WORK = {
    "table": Export(
        "T&able with labels and results", TABLES, partial(_write_part, "table"), _has_documents
    ),
    "documents": Export(
        "&Documents with results", TABLES, partial(_write_part, "documents"), _has_documents
    ),
    "terms": Export("T&erms with coordinates", TABLES, partial(_write_part, "terms")),
    "counts": Export(
        "Matrix of &counts",
        lp.output_suffixes("matrix"),
        partial(_write_matrix, "counts"),
        lambda state: state.counts is not None,
    ),
    "weighted": Export(
        "&Weighted matrix",
        lp.output_suffixes("matrix"),
        partial(_write_matrix, "weighted"),
        lambda state: state.weighted is not None,
    ),
    "space": Export(
        "&Space for R or word2vec", lp.output_suffixes("space"), partial(_write_part, "space")
    ),
    "words": Export(
        "Space of words, for s&haring",
        lp.output_suffixes("saved"),
        _write_words,
        lambda state: state.study.doc_freq is not None,
    ),
    "settings": Export("Words and se&ttings", (".json",), _write_settings),
    "script": Export("As &Python script", (".py",), _write_python, keys="Ctrl+E"),
}
