"""Turns R's data frames, character vectors, and the corpora of tm and quanteda into tables."""

import datetime

import pandas as pd

from lsa_port.errors import LsaError, listed, warn
from lsa_port.io.r.columns import Column, columns_of, is_frame, is_worded, row_names, values_of
from lsa_port.io.r.objects import RValue
from lsa_port.io.tables.column_types import as_series
from lsa_port.io.tables.columns import guess_columns, with_columns
from lsa_port.io.tables.grid import as_text
from lsa_port.io.tables.headings import ROW_NAME
from lsa_port.text.names import made_unique

# What tm and quanteda both call these columns in a data frame.
_NAME, _TEXT = "doc_id", "text"
_QUANTEDA_INTERNAL = ("docname_", "docid_", "segid_")


def is_corpus(value: RValue) -> bool:
    """Whether tm or quanteda made this of texts."""
    return value.inherits("VCorpus", "SimpleCorpus") or (
        value.inherits("corpus", "tokens") and "docvars" in value.attributes
    )


def is_text_vector(value: RValue) -> bool:
    """Whether this is a character vector, or a plain list that is used as one."""
    if value.kind != "list":
        return is_worded(value) and len(values_of(value.attribute("dim"))) < 2
    entries = value.data
    if "class" in value.attributes or not entries:
        return False
    # With names, longer vectors are more likely several things: list(train = a, test = b).
    return all(
        each.kind == "strings" and ("names" not in value.attributes or len(each.data) == 1)
        for each in entries
    )


def headings_of(value: RValue) -> list[str | None]:
    """The main headings that `to_table` gives a data frame or a corpus; none for anything else."""
    if not is_corpus(value):
        return value.strings("names") if is_frame(value) else []
    variables = value.attributes.get("docvars") or value.members()["dmeta"]
    return [_NAME, _TEXT, *variables.strings("names")]


def to_table(value: RValue, file: str) -> pd.DataFrame:
    """A row for each row of a data frame, or for each text with its document variables."""
    if is_frame(value) and value.data:
        names = row_names(value)
        return _table([(ROW_NAME, names)] * bool(names) + columns_of(value), file)
    names, texts, variables = _documents(value)
    if not texts:
        raise LsaError(f"There are no texts in {file!r}.")
    table = _table([(_NAME, names)] * any(names) + [(_TEXT, texts), *variables], file)
    name = _NAME if any(names) else None
    return with_columns(table, _TEXT, guess_columns(table).label, name)


def _documents(value: RValue) -> tuple[Column, Column, list[tuple[str, Column]]]:
    """The names, the texts and the document variables."""
    if value.inherits("VCorpus", "SimpleCorpus"):
        return _tm_documents(value)
    variables = columns_of(value.attributes["docvars"]) if is_corpus(value) else []
    own = [(heading, cells) for heading, cells in variables if heading not in _QUANTEDA_INTERNAL]
    names = dict(variables).get("docname_") or value.strings("names")
    return names, _joined_tokens(value) if value.inherits("tokens") else _texts(value), own


def _joined_tokens(tokens: RValue) -> Column:
    types = dict(enumerate(tokens.strings("types"), 1))
    # 0 marks the place of a token that was removed.
    return [" ".join(str(types[at]) for at in values_of(each) if at) for each in tokens.data]


def _tm_documents(corpus: RValue) -> tuple[Column, Column, list[tuple[str, Column]]]:
    parts = corpus.members()
    content, variables = parts["content"], columns_of(parts["dmeta"])
    if content.kind != "list":
        return content.strings("names"), _texts(content), variables
    # After tm_map(corpus, tolower), a document is its bare text.
    texts = [_lines(each.members().get("content", each)) for each in content.data]
    metadata = [each.members().get("meta", RValue()).members() for each in content.data]
    tags = {
        str(tag): values_of(RValue("list", [each.get(tag, RValue()) for each in metadata]))
        for tag in dict.fromkeys(tag for each in metadata for tag in each)
    }
    names = tags.pop("id", None) or content.strings("names")
    return names, texts, variables + [(tag, cells) for tag, cells in tags.items() if _vary(cells)]


def _vary(cells: Column) -> bool:
    """Whether a tag tells documents apart. tm gives each a language, and the time it was made."""
    days = (cell.date() if isinstance(cell, datetime.datetime) else cell for cell in cells)
    return len(set(map(as_text, days))) > 1


def _texts(vector: RValue) -> Column:
    return list(map(_lines, vector.data)) if vector.kind == "list" else values_of(vector)


def _lines(document: RValue) -> str:
    if document.kind not in ("strings", "numbers"):
        raise LsaError(
            "The documents of this corpus are not plain text. In R, save "
            "sapply(corpus, as.character)."
        )
    return "\n".join(map(as_text, values_of(document)))


def _table(columns: list[tuple[str, Column]], file: str) -> pd.DataFrame:
    height = max((len(cells) for _, cells in columns), default=0)
    if unread := [heading for heading, cells in columns if height and not cells]:
        warn(f"Left out columns of {file!r} that hold raw bytes or the like: {listed(unread)}.")
    kept = [(heading, cells) for heading, cells in columns if cells or not height]
    if any(len(cells) != height for _, cells in kept):
        raise ValueError("the columns differ in length")
    headings = made_unique([heading or f"column {at}" for at, (heading, _) in enumerate(kept, 1)])
    return pd.DataFrame(
        {heading: as_series(cells) for heading, (_, cells) in zip(headings, kept, strict=True)}
    )
