"""What a study starts from, made out of whatever it was given."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path, PurePath
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np
import pandas as pd
from scipy import sparse

from lsa_port import io
from lsa_port.core.errors import LsaError, Message, Setting, collected_warnings, warn
from lsa_port.core.progress import Progress
from lsa_port.io.sources import suffix_of
from lsa_port.io.store.studies import Provenance
from lsa_port.io.tables.columns import as_list, column_called
from lsa_port.matrix import TextMatrix
from lsa_port.matrix.conforming import conformed
from lsa_port.matrix.labels import name_index
from lsa_port.space import LSASpace
from lsa_port.study.settings import AUTO, COLUMNS, LOG_ENTROPY, NAMES, UNWEIGHTED, WORDS, Settings
from lsa_port.text import Corpus, detect_language
from lsa_port.text.corpus import Tokens
from lsa_port.text.files import PathLike, existing_path
from lsa_port.text.r_tokenizers import StepTokenizer

READING = ("name", "sheet", "split", "encoding", "header", "separator", "decimal", "docs_in_rows")
"""The options of `read` that a study passes on. They describe one file, so they are no settings."""

_ENOUGH_TO_TELL = 20


class Source(NamedTuple):
    """Texts, or a matrix, or for a space that came alone neither.

    ``row_index`` is that of the DataFrame or Series that the texts came in. Masks go by it.
    ``steps`` are those of tm or quanteda by which the texts were counted before they came.
    """

    corpus: Corpus | None = None
    matrix: TextMatrix | None = None
    row_index: pd.Index | None = None
    steps: StepTokenizer | None = None

    @property
    def has_data(self) -> bool:
        return self.corpus is not None or self.matrix is not None

    def subset(self, at: np.ndarray) -> "Source":
        if self.matrix is not None:
            return Source(matrix=self.matrix[:, at])
        if self.corpus is None:
            return self
        row_index = None if self.row_index is None else self.row_index[at]
        return self._replace(corpus=self.corpus.subset(at), row_index=row_index)


def is_saved_file(source: Any) -> bool:
    # To look into a pipe would use it up.
    is_path = isinstance(source, str | os.PathLike) and _exists(source)
    return is_path and existing_path(source).is_file() and io.format_of(source).is_saved


def paths_in(source: Any) -> list[PathLike]:
    if isinstance(source, str | os.PathLike):
        return [source]
    return list(source) if _is_list_of_paths(source) else []


def read_source(
    source: Any, settings: Settings, reading: dict[str, Any], progress: Progress
) -> Corpus | TextMatrix | LSASpace:
    text = _plain(settings.text)
    if paths_in(source):
        return io.read(source, text=text, label=settings.label, **reading, progress=progress)
    if isinstance(source, pd.DataFrame) and (text is not None or not _is_numeric(source)):
        refuse_reading(reading.keys() - {"name"}, "a DataFrame")
        return io.corpus_from_table(source, text, settings.label, reading.get("name"))
    refuse_reading(reading, f"a {type(source).__name__}")
    if isinstance(source, Corpus):
        return with_texts(with_true_columns(source), text)
    if isinstance(source, TextMatrix | LSASpace):
        return source
    if sparse.issparse(source) or (
        isinstance(source, np.ndarray | pd.DataFrame) and source.ndim == 2
    ):
        return TextMatrix(source)
    if isinstance(source, bytes | set) or not isinstance(source, Iterable | Mapping):
        raise LsaError(
            "A study starts from a path, a list of paths, texts, a table or a matrix; "
            f"not from a {type(source).__name__}."
        )
    return with_texts(Corpus(source), text)


def refuse_reading(options: Iterable[str], what: str) -> None:
    for option in options:
        raise LsaError(Setting(option), f" cannot apply to {what}.")


def columns_of(corpus: Corpus | None) -> dict[str, Any]:
    """The columns that the texts and the labels were taken from, as settings."""
    table = None if corpus is None else corpus._table
    columns = {} if table is None else table.attrs.get("columns", {})
    return {role: columns[role] for role in ("text", "label") if columns.get(role) is not None}


def with_true_columns(corpus: Corpus) -> Corpus:
    """A table remembers its columns even when it is put beside other texts or labels."""
    if (table := corpus.table) is None or not (claimed := columns_of(corpus)):
        return corpus
    reads: dict[str, Callable[[Any], bool]] = {
        "text": lambda text: io.corpus_from_table(table, text, False, False).texts == corpus.texts,
        "label": lambda label: io.column_labels(corpus, label) == corpus.labels,
    }
    true: dict[str, Any] = {}
    for role, column in claimed.items():
        with suppress(LsaError), collected_warnings():
            true |= {role: column} if reads[role](column) else {}
    if true == claimed:
        return corpus
    table.attrs["columns"] = true
    return Corpus(corpus.texts, corpus.names, corpus.labels, table=table)


def heading_of(corpus: Corpus, label: Any) -> Any:
    table = _table_of(corpus, "label") if corpus._table is None else corpus._table
    return column_called(label, table, "the table", "label")


def with_texts(corpus: Corpus, columns: Any) -> Corpus:
    """The same documents with the texts of other columns of their table."""
    if columns is None:
        return corpus
    table = _table_of(corpus, "text")
    wanted = [column_called(each, table, "the table", "text") for each in as_list(_plain(columns))]
    if wanted == as_list(columns_of(corpus).get("text")):
        return corpus
    other = io.corpus_from_table(table, wanted, False, False)
    table.attrs["columns"] = table.attrs.get("columns", {}) | columns_of(other)
    return Corpus(other.texts, corpus.names, corpus.labels, table=table)


def with_labels(corpus: Corpus, column: str | Literal[False] | None) -> Corpus:
    """The same documents with the labels of another column of their table, or with none."""
    if column is None or column == columns_of(corpus).get("label"):
        return corpus
    labels = None if column is False else io.column_labels(corpus, column)
    table = corpus.table
    if table is not None:
        table.attrs["columns"] = table.attrs.get("columns", {}) | {"label": column or None}
    return Corpus(corpus.texts, corpus.names, labels, table=table)


def _plain(columns: Any) -> Any:
    return list(columns) if isinstance(columns, tuple) else columns


def _table_of(corpus: Corpus, role: str) -> pd.DataFrame:
    if (table := corpus.table) is None:
        raise LsaError(Setting(role), " names a column, but these texts came without a table.")
    return table


def _exists(name: PathLike) -> bool:
    """An answer such as "" or "..." is no name of a folder."""
    try:
        return bool(str(name).strip("./")) and bool(existing_path(name))
    except LsaError:
        return False


def _is_numeric(frame: pd.DataFrame) -> bool:
    return all(map(pd.api.types.is_numeric_dtype, frame.dtypes))


def _is_list_of_paths(source: Any) -> bool:
    """A misspelt name among paths is to be reported, and a text that names a file is a text."""
    if not isinstance(source, list | tuple) or not source:
        return False
    sample = source[:_ENOUGH_TO_TELL]
    if not all(isinstance(item, str) for item in sample):
        return any(isinstance(item, os.PathLike) for item in sample)
    endings = {suffix for each in io.formats() for suffix in each.suffixes}
    names = [item for item in sample if "://" not in item and suffix_of(PurePath(item)) in endings]
    if 2 * len(names) >= len(sample) and any(map(_exists, names)):
        return True
    return all(_exists(item) or (item in names and len(item.split()) == 1) for item in sample)


# GATHERED from study.provenance: Keeps a record of what a study reads, and of what the readers
# said.


@contextmanager
def overheard_warnings() -> Iterator[list[Message]]:
    """As `collected_warnings`, but they are also passed on at the end."""
    with collected_warnings() as notes:
        yield notes
    for note in notes:
        warn(note)


def with_reading(
    before: Provenance, paths: Sequence[Path], documents: int, notes: Sequence[Message]
) -> Provenance:
    """It has no folders and no lists of documents, since a report is handed to others."""
    return Provenance(
        (*before.files, *(path.name for path in paths)),
        before.documents + documents,
        (*before.notes, *(str(note.unlisted) for note in notes)),
    )


# GATHERED from study.groups.tables: The table whose columns a study can group by.


def table_of(corpus: Corpus | None) -> pd.DataFrame:
    """The user's table. Texts that came with labels alone have the one column "label"."""
    if corpus is None:
        return pd.DataFrame()
    if (table := corpus.table) is not None:
        return table
    return pd.DataFrame({} if corpus.labels is None else {"label": pd.Series(corpus.labels)})


def with_true_headings(kinds: Mapping[str, Any], corpus: Corpus) -> dict[str, Any]:
    """``column_kinds`` with the headings as the table spells them. An unknown one is refused."""
    if not kinds:
        return {}
    table = table_of(corpus)
    return {
        str(column_called(name, table, "the table", "column_kinds")): kind
        for name, kind in kinds.items()
    }


# GATHERED from study.defaults: Fits settings to a source: fills in what is "auto", and refuses
# what cannot apply.


NO_DATA = "a space that came without its texts or counts"


def resolve(settings: Settings, source: Source, saved: Settings | None = None) -> Settings:
    """``settings`` with the choices that depend on the source made.

    A weight that could not be told from a ``saved`` space stays "auto", and is not passed off as
    the default.
    """
    if not source.has_data:
        return settings
    corpus = source.corpus
    found = (UNWEIGHTED if corpus is None else LOG_ENTROPY) | settings.weighting
    if saved is not None:
        found = {name: found[name] for name in saved.weighting}
    if corpus is not None:
        found |= _columns(settings, corpus)
        has_tokens = isinstance(corpus.texts[0], Tokens)
        if settings.language == AUTO:
            found["language"] = None if has_tokens else detect_language(corpus.texts)
        if settings.min_word_length == AUTO:
            found["min_word_length"] = None if has_tokens else min(2, settings.max_word_length or 2)
    return settings.replace(**found)


def warn_of_lost_weights(old: Settings, new: Settings, source: Source) -> None:
    """Say where a default has taken the place of a weight that could not be told from a space."""
    usual = UNWEIGHTED if source.corpus is None else LOG_ENTROPY
    for name, value in usual.items():
        if name not in old.weighting and getattr(new, name) == value:
            lost = "No setting repeats the weights of this space, so the new fit has "
            warn(lost, Setting(name, value), ".")
            return


def _columns(settings: Settings, corpus: Corpus) -> dict[str, Any]:
    """The headings as the table spells them, whether they were given or found."""
    found = columns_of(corpus)
    if settings.label is not None:
        found["label"] = settings.label is not False and heading_of(corpus, settings.label)
    found["column_kinds"] = with_true_headings(settings.column_kinds, corpus)
    return found


def differences(settings: Settings, other: Settings) -> list[str]:
    return [name for name in NAMES if getattr(settings, name) != getattr(other, name)]


def refuse_inapplicable(names: Iterable[str], source: Source) -> None:
    """A setting that was given and can change nothing is refused, never ignored."""
    for name in names if source.corpus is None else ():
        if source.matrix is None and name != "k":
            raise LsaError(Setting(name), f" cannot apply to {NO_DATA}.")
        if name in (*COLUMNS, "best_terms", *WORDS):
            raise LsaError(
                Setting(name), " cannot apply to a matrix, which has no texts or labels."
            )


# GATHERED from study.folding: Keeps the last ``folded`` documents of a source out of a fit, and
# puts them in after it.


_Documents = TypeVar("_Documents", Corpus, TextMatrix)


def fitted_part(documents: _Documents, folded: int) -> _Documents:
    if not folded:
        return documents
    return _part(documents, slice(-folded))


def fitted_terms(m: TextMatrix, folded: int) -> TextMatrix:
    """``m`` without the terms that came with the folded-in documents."""
    if not folded:
        return m
    is_later = ((m[:, :-folded] != 0).sum(axis=1) == 0) & ((m != 0).sum(axis=1) > 0)
    return m[~is_later.to_numpy(), :]


def with_folded(m: TextMatrix, source: Source, folded: int, progress: Progress) -> TextMatrix:
    """``m`` and then the source's last documents, with its terms and its weights."""
    if not folded:
        return m
    later = _part(source.corpus or source.matrix, slice(-folded, None))
    new = conformed(later, m.encoder, progress)
    return m.join(TextMatrix.adopt(new._held, m.terms, new.docs, m.recipe))


def as_fitted(terms: pd.DataFrame, counts: TextMatrix) -> pd.DataFrame:
    """A table of the terms of all the texts, with the names and the bounds of the fitted ones."""
    is_word = terms["left_out"].isin(["", "too rare", "too common"]).to_numpy()
    names = terms.index.tolist()
    # With more texts, another form of a word may be the commonest.
    for row in np.flatnonzero(is_word & ~terms.index.isin(counts.terms)).tolist():
        query = counts.encoder.read(names[row])
        if len(query.terms) == 1 and not query.unknown and query.terms[0] not in terms.index:
            names[row] = query.terms[0]
    terms = terms.set_axis(name_index(names).rename("term"))
    reasons = terms["left_out"].replace("", "new since the fit")
    return terms.assign(left_out=reasons.mask(is_word & terms.index.isin(counts.terms), ""))


def _part(documents: Any, which: slice) -> Any:
    return documents.subset(which) if isinstance(documents, Corpus) else documents[:, which]
