"""Where new work comes from: files with their previews, examples, and typed matrices."""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

import lsa_port as lp
from lsa_port_gui.model import saved
from lsa_port_gui.model.calls import LP, Call, Edit
from lsa_port_gui.model.captions import format_count, format_message, settings_named
from lsa_port_gui.model.choices import (
    TOY_CORPUS,
    Choices,
    ClassifyChoice,
    Run,
    TermsChoice,
    first_choices,
    with_run_settings,
)
from lsa_port_gui.model.state import Origin, State

NOTHING_TO_ASK = (("saved",), ("space",))
_OPTIONS_THAT_TELL_THE_KIND = ("sheet", "encoding", "header", "separator", "name")
_COLUMN_OPTIONS = {"text", "label", "name"}
_PREVIEW_ROWS = 100
_PREVIEW_COLUMNS = 60
_CELL = re.compile(r"[^\s,;]+")
_NUMBER = re.compile(r"[-+]?[\d.]+(e[-+]?\d+)?", re.IGNORECASE)
_LEAST_SHARE_OF_NUMBERS = 1 / 3
# An exercise is checked by hand, and so no word may be left out or joined with another.
_EVERY_WORD: dict[str, Any] = {"language": None, "min_word_length": 1, "remove_numbers": False}


class Example(NamedTuple):
    """At its ``k`` it shows best what LSA adds. ``view`` and ``choices`` make its lesson."""

    title: str
    summary: str
    k: int | None = None
    view: str = ""
    choices: Choices | None = None


EXAMPLES = {
    "reviews": Example("Holiday reviews", "Some 200 model-written reviews on five topics", k=20),
    "ship": Example("Ships and trees", "The textbook's matrix of five terms in six documents"),
    "japan": Example(
        "Japan",
        "Five texts for a term's 2 × 2 table, χ² and MI",
        view="explain",
        choices=Choices(terms=TermsChoice("Japan", term="kyoto")),
    ),
    "china": Example(
        "China",
        "The textbook's four texts for Naive Bayes",
        view="classify",
        choices=Choices(
            classify=ClassifyChoice(
                runs=(Run("multinomial", abstain=True),),
                text="Chinese Chinese Chinese Tokyo Japan",
            )
        ),
    ),
    "landauer": Example("Landauer's titles", "Nine memo titles on computers and on graphs", k=2),
}


@dataclass(frozen=True)
class Reading:
    """How to read one file or several: as which of the kinds of `file_kind`, with which options."""

    paths: tuple[str, ...]
    kind: str | None = None
    options: dict[str, Any] = field(default_factory=dict)
    language: str | None = lp.Settings().language

    @property
    def source(self) -> Any:
        return list(self.paths) if len(self.paths) > 1 else self.paths[0]

    @property
    def are_points(self) -> bool:
        return self.kind == "table" and self.options.get("text", "") is None

    @property
    def call(self) -> Call:
        if self.kind == "matrix":
            return LP.read_matrix(self.source, **self.options)
        if self.kind in ("space", "saved"):
            return LP.read_space(self.source, **self.options)
        return LP.read_corpus(self.source, **self.options)

    def read(self, progress: lp.Progress) -> Any:
        return self.call.run(None, progress)

    def guess_kind(self) -> str:
        options = {name: self.options.get(name) for name in _OPTIONS_THAT_TELL_THE_KIND}
        return lp.file_kind(self.source, **options)


class Preview(NamedTuple):
    """The first rows as they would be read, or the ``problem`` with reading them so.

    ``reading`` has the kind that was found, and a value for each option that applies to it.
    ``advised`` are the options that the library's notes or its refusal name.
    """

    reading: Reading
    kinds: tuple[str, ...]
    sheets: list[str]
    sample: pd.DataFrame = pd.DataFrame()
    summary: str = ""
    problem: str | None = None
    advised: tuple[str, ...] = ()


def from_example(name: str, progress: lp.Progress) -> State:
    example, source = EXAMPLES[name], LP.example(name)
    study = lp.Study(source.run(None, progress), k=example.k)
    state = _start(study, Origin(example.title, repr(source), view=example.view))
    return replace(
        state, choices=with_run_settings(example.choices or state.choices, study.settings)
    )


def typed_source(text: str, kind: str | None) -> Call:
    """The call that reads what was typed. ``kind`` is "texts", or what a matrix has in its rows.

    With ``None``, it is a matrix if much of it is numbers, so that a slip in one is pointed out.
    """
    cells = _CELL.findall(text)
    numbers = [cell for cell in cells if _NUMBER.fullmatch(cell)]
    if kind is None and len(numbers) < _LEAST_SHARE_OF_NUMBERS * len(cells):
        kind = "texts"
    if kind != "texts":
        return LP.parse_matrix(text, docs_in_rows=None if kind is None else kind == "documents")
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    if not any("\t" in line for line in lines):
        return LP.Corpus(lines)
    # Two columns from a spreadsheet: the texts, and then their labels.
    pairs = [line.rsplit("\t", 1) if "\t" in line else (line, None) for line in lines]
    return LP.Corpus([text for text, _ in pairs], labels=[label for _, label in pairs])


def from_typed(source: Call, progress: lp.Progress) -> State:
    """It opens on the view in which its labels can be typed."""
    content = source.run(None, progress)
    if isinstance(content, lp.TextMatrix):
        return _start(lp.Study(content), Origin("Typed matrix", repr(source), view="matrix"))
    study = lp.Study(content, **(_EVERY_WORD if len(content) <= TOY_CORPUS else {}))
    return _start(study, Origin("Typed texts", repr(source), view="documents"))


def from_file(reading: Reading, progress: lp.Progress) -> State:
    if reading.kind == "saved":
        return saved.load(reading.source, progress)
    # Only a study reads points.
    call = LP.Study(reading.source, **reading.options) if reading.are_points else reading.call
    origin = Origin(
        title_of(reading.paths), repr(call), paths=reading.paths, is_study=reading.are_points
    )
    return _start(_read_study(reading, progress), origin)


def add_documents(reading: Reading, refit: bool) -> Edit:
    """The edit that adds the documents of a file to the study."""
    if reading.kind == "matrix":
        return Edit.call("add", reading.call, refit=refit)
    options = {name: value for name, value in reading.options.items() if value is not None}
    if options.get("label") is False:
        # The study's own column of labels is then looked for by its heading.
        del options["label"]
    return Edit.call("add", reading.source, refit=refit, **options)


def title_of(paths: tuple[str, ...]) -> str:
    first = Path(paths[0]).name
    return first if len(paths) == 1 else f"{first} and {len(paths) - 1} more"


def preview(wanted: Reading, progress: lp.Progress) -> Preview:
    """A first look at a file, so that the user can say how to read it.

    It raises if no other choice could help; otherwise a failure is the preview's ``problem``.
    """
    progress("Looking at the file", 0)
    file_format, sheets = lp.format_of(wanted.paths[0]), lp.sheet_names(wanted.paths[0])
    kinds = tuple(file_format.kinds)
    if len(wanted.paths) > 1:
        kinds = tuple(kind for kind in kinds if kind in ("texts", "table"))
    if kinds in NOTHING_TO_ASK:
        return Preview(replace(wanted, kind=kinds[0]), kinds, sheets)

    # The dialog chooses a table's columns without reading it again.
    chosen_later = _COLUMN_OPTIONS - set(file_format.options)

    def read_as(kind: Any) -> Reading:
        names = sorted(set(file_format.options_for(kind)) - chosen_later)
        options = {name: wanted.options.get(name) for name in names}
        return replace(wanted, kind=kind, options=options)

    kind = wanted.kind
    with lp.collected_warnings() as notes:
        try:
            kind = kind or wanted.guess_kind()
            sample, summary = _sample(read_as(kind), progress)
        except lp.LsaError as error:
            has_choice = kind or len(sheets) > 1 or error.setting in file_format.options
            if not (kinds and has_choice):
                raise
            captions = {"name": "R object"} if "name" in file_format.options else {}
            problem = format_message(error.message, **captions)
            advised = settings_named(error.message)
            reading = read_as(kind or kinds[0])
            return Preview(reading, kinds, sheets, problem=problem, advised=advised)
    summary = " ".join([summary, *map(format_message, notes)])
    advised = tuple(name for note in notes for name in settings_named(note))
    return Preview(read_as(kind), kinds, sheets, sample, summary, advised=advised)


def _read_study(reading: Reading, progress: lp.Progress) -> lp.Study:
    """A study that reads its own files can tell in a report what was read and left out."""
    language = reading.language
    if reading.kind == "table" or (reading.kind == "texts" and reading.guess_kind() == "texts"):
        return lp.Study(reading.source, **reading.options, language=language, progress=progress)
    content = reading.read(progress)
    if isinstance(content, lp.Corpus):
        return lp.Study(content, language=language)
    return lp.Study(content)


def _start(study: lp.Study, origin: Origin) -> State:
    return State.start(origin, study, first_choices(len(study.corpus or ()), are_new_texts=True))


def _sample(reading: Reading, progress: lp.Progress) -> tuple[pd.DataFrame, str]:
    if reading.kind == "table":
        options = dict(reading.options)
        # The texts can be split only once their column is chosen.
        parts = options.pop("split", None)
        table = lp.read_table(reading.source, **options, rows=_PREVIEW_ROWS)
        is_cut = len(table) == _PREVIEW_ROWS
        summary = f"The first {len(table)} rows." if is_cut else f"{len(table)} rows."
        if parts:
            summary += f" Their texts will be split into {parts}, which keep their row's columns."
        return table, summary
    return sample_of(reading.read(progress))


def sample_of(content: lp.Corpus | lp.TextMatrix | lp.LSASpace) -> tuple[pd.DataFrame, str]:
    """The first rows, and a sentence on the whole."""
    if isinstance(content, lp.Corpus):
        return _sample_of_texts(content)
    if isinstance(content, lp.TextMatrix):
        sizes = f"{len(content.terms):,} terms (rows) in {len(content.docs):,} documents (columns)."
        return content[:_PREVIEW_ROWS, :_PREVIEW_COLUMNS].to_pandas(), sizes
    vectors = content.tk.iloc[:_PREVIEW_ROWS, :_PREVIEW_COLUMNS]
    sizes = f"{len(content.terms):,} terms in {content.k:,} dimensions."
    return vectors.rename(columns=lambda at: f"dim{at + 1}"), sizes


def _sample_of_texts(corpus: lp.Corpus) -> tuple[pd.DataFrame, str]:
    shown = corpus.subset(slice(_PREVIEW_ROWS))
    table = pd.DataFrame({"name": shown.names, "text": shown.texts})
    if shown.labels is not None:
        table.insert(1, "label", pd.Series(shown.labels))
    return table, f"{format_count(corpus, 'document')}."
