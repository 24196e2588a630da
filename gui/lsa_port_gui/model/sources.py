"""Where new work comes from: files with their previews, examples, and typed matrices."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

import lsa_port as lp
from lsa_port_gui.model import saved
from lsa_port_gui.model.calls import LP, Call, Edit
from lsa_port_gui.model.captions import format_count, format_message
from lsa_port_gui.model.choices import first_choices
from lsa_port_gui.model.state import Origin, State

EXAMPLES = {
    "reviews": ("Holiday reviews", "Some 200 model-written reviews on five topics"),
    "ship": ("Ships and trees", "The textbook's matrix of five terms in six documents"),
    "landauer": ("Landauer's titles", "Nine memo titles on computers and on graphs"),
}
NOTHING_TO_ASK = (("saved",), ("space",))
# At these k the examples show best what LSA adds to word matching.
_EXAMPLE_K = {"reviews": 20, "landauer": 2}
_OPTIONS_THAT_TELL_THE_KIND = ("sheet", "encoding", "header", "separator", "name")
_COLUMN_OPTIONS = {"text", "label", "name"}
_PREVIEW_ROWS = 100
_PREVIEW_COLUMNS = 60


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
    """

    reading: Reading
    kinds: tuple[str, ...]
    sheets: list[str]
    sample: pd.DataFrame = pd.DataFrame()
    summary: str = ""
    problem: str | None = None


def from_example(name: str, progress: lp.Progress) -> State:
    source = LP.example(name)
    study = lp.Study(source.run(None, progress), k=_EXAMPLE_K.get(name))
    return _start(study, Origin(EXAMPLES[name][0], repr(source)))


def from_typed(text: str, docs_in_rows: bool | None, progress: lp.Progress) -> State:
    source = LP.parse_matrix(text, docs_in_rows=docs_in_rows)
    return _start(lp.Study(source.run(None, progress)), Origin("Typed matrix", repr(source)))


def from_file(reading: Reading, progress: lp.Progress) -> State:
    if reading.kind == "saved":
        return saved.load(reading.source, progress)
    origin = Origin(title_of(reading.paths), repr(reading.call), paths=reading.paths)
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
            return Preview(read_as(kind or kinds[0]), kinds, sheets, problem=problem)
    return Preview(
        read_as(kind), kinds, sheets, sample, " ".join([summary, *map(format_message, notes)])
    )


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
    """The first rows, and a sentence on the whole."""
    if reading.kind == "table":
        table = lp.read_table(reading.source, **reading.options, rows=_PREVIEW_ROWS)
        is_cut = len(table) == _PREVIEW_ROWS
        return table, f"The first {len(table)} rows." if is_cut else f"{len(table)} rows."
    content = reading.read(progress)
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
    summary = f"{format_count(corpus, 'document')}."
    if len(corpus) == 1:
        summary += " To analyse one file, cut it into lines or paragraphs."
    return table, summary
