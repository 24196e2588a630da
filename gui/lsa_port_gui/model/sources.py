"""Opens files, examples and typed matrices as a new state."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

import lsa_port as lp
from lsa_port_gui.model import saved
from lsa_port_gui.model.calls import Code, Edit, call
from lsa_port_gui.model.captions import counted, worded
from lsa_port_gui.model.choices import first_choices
from lsa_port_gui.model.state import Origin, State

EXAMPLES = {
    "reviews": ("Holiday reviews", "Some 200 model-written reviews on five topics"),
    "ship": ("Ships and trees", "The textbook's matrix of five terms in six documents"),
    "landauer": ("Landauer's titles", "Nine memo titles on computers and on graphs"),
}
# At these k the examples show best what LSA adds to word matching.
_EXAMPLE_K = {"reviews": 20, "landauer": 2}


_READERS = {"matrix": "read_matrix", "space": "read_space", "saved": "read_space"}
_TELL_THE_KIND = ("sheet", "encoding", "header", "separator", "name")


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
    def reader(self) -> str:
        return _READERS.get(self.kind or "", "read_corpus")

    def read(self, progress: lp.Progress) -> Any:
        return getattr(lp, self.reader)(self.source, **self.options, progress=progress)

    def study(self, progress: lp.Progress) -> lp.Study:
        """A study that reads its own files can tell in a report what was read and left out."""
        if self.kind == "table" or (self.kind == "texts" and self.guessed_kind() == "texts"):
            return lp.Study(self.source, **self.options, language=self.language, progress=progress)
        content = self.read(progress)
        is_text = isinstance(content, lp.Corpus)
        return lp.Study(content, language=self.language) if is_text else lp.Study(content)

    def guessed_kind(self) -> str:
        return lp.file_kind(
            self.source, **{name: self.options.get(name) for name in _TELL_THE_KIND}
        )


def title_of(paths: tuple[str, ...]) -> str:
    return Path(paths[0]).name + f" and {len(paths) - 1} more" * (len(paths) > 1)


def from_example(name: str) -> State:
    study = lp.Study(lp.example(name), k=_EXAMPLE_K.get(name))
    return _holding(study, EXAMPLES[name][0], call("example", name))


def from_typed(text: str, docs_in_rows: bool | None) -> State:
    study = lp.Study(lp.parse_matrix(text, docs_in_rows=docs_in_rows))
    return _holding(study, "Typed matrix", call("parse_matrix", text, docs_in_rows=docs_in_rows))


def from_file(reading: Reading, progress: lp.Progress) -> State:
    if reading.kind == "saved":
        return saved.reopened(reading.source, progress)
    study = reading.study(progress)
    code = call(reading.reader, reading.source, **reading.options)
    return _holding(study, title_of(reading.paths), code, reading.paths)


def adding(reading: Reading, refit: bool) -> Edit:
    if reading.kind != "matrix":
        options = {name: value for name, value in reading.options.items() if value is not None}
        if options.get("label") is False:
            # The study's own column of labels is then looked for by its heading.
            del options["label"]
        return Edit.call("add", reading.source, refit=refit, **options)
    matrix = Code(call(reading.reader, reading.source, **reading.options))
    return Edit(
        lambda study, progress: study.add(reading.read(progress), refit, progress=progress),
        call("study.add", matrix, refit=refit),
    )


def _holding(study: lp.Study, title: str, code: str, paths: tuple[str, ...] = ()) -> State:
    choices = first_choices(len(study.corpus or ()), are_new_texts=True)
    return State(Origin(title, code, paths=paths), study, choices)


# GATHERED from model.preview: A first look at a file, so that the user can say how to read it.


ROWS = 100
NOTHING_TO_ASK = (("saved",), ("space",))
_MOST_COLUMNS = 60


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


def preview(wanted: Reading, progress: lp.Progress) -> Preview:
    """Raises if no other choice could help; otherwise a failure is the preview's ``problem``."""
    progress("Looking at the file", 0)
    found, sheets = lp.format_of(wanted.paths[0]), lp.sheet_names(wanted.paths[0])
    kinds = tuple(k for k in found.kinds if len(wanted.paths) == 1 or k in ("texts", "table"))
    if kinds in NOTHING_TO_ASK:
        return Preview(replace(wanted, kind=kinds[0]), kinds, sheets)

    def read_as(kind: Any) -> Reading:
        # The dialog chooses a table's columns without reading it again.
        names = {*found.options_for(kind)} - ({"text", "label", "name"} - {*found.options})
        return replace(
            wanted, kind=kind, options={name: wanted.options.get(name) for name in sorted(names)}
        )

    kind = wanted.kind
    with lp.collected_warnings() as notes:
        try:
            kind = kind or wanted.guessed_kind()
            sample, summary = _sample(read_as(kind), progress)
        except lp.LsaError as error:
            if not (kinds and (kind or len(sheets) > 1 or error.setting in found.options)):
                raise
            problem = worded(
                error.message, **{"name": "R object"} if "name" in found.options else {}
            )
            return Preview(read_as(kind or kinds[0]), kinds, sheets, problem=problem)
    return Preview(read_as(kind), kinds, sheets, sample, " ".join([summary, *map(worded, notes)]))


def _sample(reading: Reading, progress: lp.Progress) -> tuple[pd.DataFrame, str]:
    if reading.kind == "table":
        table = lp.read_table(reading.source, **reading.options, rows=ROWS)
        return table, f"The first {ROWS} rows." if len(table) == ROWS else f"{len(table)} rows."
    content = reading.read(progress)
    if isinstance(content, lp.Corpus):
        shown = content.subset(slice(ROWS))
        labels = {} if shown.labels is None else {"label": shown.labels}
        table = pd.DataFrame({"name": shown.names, **labels, "text": shown.texts})
        hint = " To analyse one file, cut it into lines or paragraphs." * (len(content) == 1)
        return table, f"{counted(content, 'document')}.{hint}"
    if isinstance(content, lp.TextMatrix):
        sizes = f"{len(content.terms):,} terms (rows) in {len(content.docs):,} documents (columns)."
        return content[:ROWS, :_MOST_COLUMNS].to_pandas(), sizes
    vectors = content.tk.iloc[:ROWS, :_MOST_COLUMNS].rename(columns=lambda at: f"dim{at + 1}")
    return vectors, f"{len(content.terms):,} terms in {content.k:,} dimensions."
