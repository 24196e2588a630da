"""A first look at a file, so that the user can say how to read it."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

import lsa_port as lp
from lsa_port.errors import collected_warnings
from lsa_port.io import Columns, guess_columns
from lsa_port.io.sources import suffix_of
from lsa_port.progress import Progress
from lsa_port.text.names import numbered
from lsa_port_gui.model.findings import counted
from lsa_port_gui.model.settings import Preparation

ROWS = 100
_MOST_COLUMNS = 60
_OWN_KIND = {".lsa": "load_work", ".vec": "read_space"}


@dataclass(frozen=True)
class Look:
    """What to look at. ``kind`` is "texts", "table", "matrix" or "space"; ``None`` finds out."""

    path: str
    kind: str | None = None
    sheet: str | None = None
    encoding: str | None = None
    split: str | None = None
    docs_in_rows: bool = False
    decimal: str | None = None
    object_name: str | None = None

    @property
    def suffix(self) -> str:
        return "" if Path(self.path).is_dir() else suffix_of(Path(self.path))

    @property
    def kinds(self) -> tuple[str, ...]:
        """The ways in which a file with this name can be read."""
        return lp.format_of(self.path).kinds or ("texts",)

    @property
    def has_encoding(self) -> bool:
        return "encoding" in lp.format_of(self.path).options

    @property
    def has_objects(self) -> bool:
        return "name" in lp.format_of(self.path).options and self.suffix != ".rds"

    def options(self, kind: str) -> dict:
        """The arguments for the reader of this kind."""
        options: dict = {"sheet": self.sheet, "encoding": self.encoding}
        if kind == "texts":
            options["split"] = self.split
        if kind in ("matrix", "space"):
            options["name"] = self.object_name
        if kind == "matrix":
            options |= {"docs_in_rows": self.docs_in_rows, "decimal": self.decimal}
        return options


READERS = {
    "texts": "read_corpus",
    "table": "read_corpus",
    "matrix": "read_matrix",
    "space": "read_space",
}


@dataclass(frozen=True, eq=False)
class Preview:
    """The first rows as they would be read, or the ``problem`` with reading them so."""

    kind: str
    sheets: list[str]
    sample: pd.DataFrame
    summary: str = ""
    columns: Columns = Columns(None, None, None)  # noqa: RUF009 - a tuple
    problem: str | None = None


def reader_without_questions(path: str) -> str | None:
    return None if Path(path).is_dir() else _OWN_KIND.get(suffix_of(Path(path)))


def preview(look: Look, progress: Progress) -> Preview:
    """Raises if no other choice could help; otherwise a failure is the preview's ``problem``."""
    progress("Looking at the file", 0)
    sheets = lp.sheet_names(look.path)
    kind = look.kind
    with collected_warnings() as notes:
        try:
            kind = kind or lp.file_kind(look.path, sheet=look.sheet, encoding=look.encoding)
            kind = kind if kind in look.kinds else look.kinds[0]
            sample, summary = _sample(look, kind, progress)
        except lp.LsaError as error:
            may_help = kind or len(sheets) > 1 or look.has_objects or "encoding" in str(error)
            if not may_help:
                raise
            return Preview(kind or look.kinds[0], sheets, pd.DataFrame(), problem=str(error))
    columns = guess_columns(sample) if kind == "table" else Columns(None, None, None)
    return Preview(kind, sheets, sample, " ".join([summary, *notes]), columns)


def _sample(look: Look, kind: str, progress: Progress) -> tuple[pd.DataFrame, str]:
    options = look.options(kind)
    if kind == "table":
        table = lp.read_table(look.path, **options, rows=ROWS)
        return table, f"The first {ROWS} rows." if len(table) == ROWS else f"{len(table)} rows."
    if kind == "texts":
        corpus = lp.read_corpus(look.path, **options, progress=progress)
        shown = corpus.subset(range(min(ROWS, len(corpus))))
        labels = {} if shown.labels is None else {"label": shown.labels}
        table = pd.DataFrame({"name": shown.names, **labels, "text": shown.texts})
        hint = " To analyse one file, cut it into lines or paragraphs." * (len(corpus) == 1)
        return table, f"{counted(corpus, 'document')}.{hint}"
    if kind == "matrix":
        m = lp.read_matrix(look.path, **options, progress=progress)
        summary = f"{len(m.terms):,} terms (rows) in {len(m.docs):,} documents (columns)."
        return m[:ROWS, :_MOST_COLUMNS].to_pandas(), summary
    space = lp.read_space(look.path, **options)
    summary = f"{len(space.terms):,} terms in {space.k:,} dimensions."
    return space.tk.set_axis(numbered("dim", space.k), axis=1).iloc[:ROWS, :_MOST_COLUMNS], summary


def likely_language(texts: pd.Series) -> str:
    """The language whose stop words fill these texts; the default unless that is clear."""
    sample = " ".join(str(text)[:1000] for text in texts.dropna())
    words = Counter(lp.Tokenizer()(sample))
    hits = {
        language: sum(words[word] for word in lp.stopwords(language))
        for language in lp.languages()["stopwords"]
    }
    best = max(hits, key=hits.__getitem__)
    is_clear = hits[best] > max(2 * hits[Preparation.language], 0.1 * words.total())
    return best if is_clear else Preparation.language
