"""What literature exports share: the same columns, and each paper once."""

import html
import re
from collections.abc import Iterable, Mapping
from typing import TypeAlias

import pandas as pd

from lsa_port.errors import LsaError, listed, warn
from lsa_port.io.documents.records import as_table
from lsa_port.io.sources import Source
from lsa_port.io.tables.columns import with_columns
from lsa_port.io.tables.grid import as_text
from lsa_port.io.tables.headings import folded

Record: TypeAlias = dict[str, list[str]]
"""The values under each tag of one reference."""

_TEXT_COLUMNS = ("title", "abstract")
_MARKS = {"year", "authors", "source", "doi"}
# A shorter abstract may be a placeholder, and the end of a longer one a publisher's notice.
_TELLING_LETTERS = 60
_YEAR = re.compile(r"(?<!\d)(?:1\d|20)\d\d")
_KEYWORD = re.compile(r"[^;\s](?:[^;]*[^;\s])?")
# Publishers' abstracts come with some markup. Only these tags go, so that "p<0.05" stays.
_INLINE_TAG = re.compile(r"</?(?:jats:)?(?:i|b|u|em|strong|italic|bold|sub|sup|inf|sc|scp)>", re.I)
_BLOCK_TAG = re.compile(r"</?(?:p|br|h\d|jats:[\w-]+)(?: [\w:-]+=\"[^\"<>]*\")* ?/?>", re.I)
_ENTITY = re.compile(r"&#?\w+;")
BIBTEX_ENTRY = re.compile(r"^[ \t\ufeff]*@[A-Za-z]+[ \t]*[{(]", re.MULTILINE)
# A letter may quote a few entries. An export has only comments above them, or Scopus's two lines.
_BIBTEX_START = re.compile(r"(?:\s|%.*|Scopus\b|EXPORT DATE.*)*+@")
_BIBTEX_FIELD = re.compile(r"[^=@,{}()]{0,200},\s*[\w-]+\s*=")


def is_bibtex(source: Source) -> bool:
    text = source.opening
    if not _BIBTEX_START.match(text):
        return False
    return any(_BIBTEX_FIELD.match(text, entry.end()) for entry in BIBTEX_ENTRY.finditer(text))


def reference_table(records: Iterable[Record], tags: Mapping[str, str], name: str) -> pd.DataFrame:
    """The usual columns, then all other fields under their own tags.

    ``tags`` lists for each usual column the tags that can fill it, best first.
    """
    choices = {column: names.split() for column, names in tags.items()}
    rows = [_row(record, choices) for record in records]
    if not rows:
        raise LsaError(f"There are no references in {name!r}.")
    if not any(row["title"] or row["abstract"] for row in rows):
        raise LsaError(f"No reference in {name!r} has a title or an abstract. Export them too.")
    table = as_table(rows, name)
    table["year"] = pd.array([int(row["year"]) if row["year"] else None for row in rows], "Int64")
    are_named = table["id"].notna().all()
    return with_columns(table, [*_TEXT_COLUMNS], name="id" if are_named else None)


def without_duplicates(table: pd.DataFrame, where: str) -> pd.DataFrame:
    """Each paper of a table of references once, with an abstract if any copy has one.

    Copies share their title, and either their DOI or, if they have no two DOIs, their year and
    abstract (or authors and source). A DOI alone is not enough: chapters may have their book's.
    """
    if table.attrs.get("columns", {}).get("text") != [*_TEXT_COLUMNS] or not {*table} >= _MARKS:
        return table
    titles, abstracts, years, authors, sources = (
        [re.sub(r"\W", "", folded(cell[:500])) for cell in map(as_text, table[column])]
        for column in (*_TEXT_COLUMNS, "year", "authors", "source")
    )
    dois = [folded(as_text(cell)).partition("10.")[2] for cell in table["doi"]]
    has_abstract = [len(each) >= _TELLING_LETTERS for each in abstracts]
    kept: dict[tuple[str, ...], str] = {}
    copies = []
    for at in sorted(range(len(table)), key=lambda at: not has_abstract[at]):
        mark = abstracts[at][:_TELLING_LETTERS] if has_abstract[at] else authors[at] + sources[at]
        doi, alike = dois[at], (titles[at], years[at], mark)
        if (titles[at], doi) in kept or (mark and alike in kept and not (doi and kept[alike])):
            copies.append(at)
        elif titles[at]:
            kept |= dict.fromkeys([alike, (titles[at], doi)] if doi else [alike], doi)
    if not copies:
        return table
    warn(
        f"Left out references that are in {where} more than once, {len(copies):,} in all: "
        f"{listed(table['title'].iloc[sorted(copies)], 3)}. read_table() gives every copy."
    )
    return table.drop(table.index[copies]).reset_index(drop=True)


def _row(record: Record, choices: Mapping[str, list[str]]) -> dict[str, str]:
    row = {}
    for column, tags in choices.items():
        present = [tag for tag in tags if any(record.get(tag, ()))]
        if column == "keywords":
            given = ";".join(value for tag in present for value in record.pop(tag))
            row[column] = "; ".join(dict.fromkeys(_KEYWORD.findall(_without_markup(given))))
        elif column == "year":
            year = _YEAR.search(" ".join(value for tag in present for value in record[tag]))
            row[column] = year[0] if year else ""
            if year and record[present[0]] == [year[0]]:
                del record[present[0]]
        else:
            values = list(filter(None, record.pop(present[0]))) if present else []
            is_prose = column in _TEXT_COLUMNS
            row[column] = _without_markup(" ".join(values)) if is_prose else "; ".join(values)
    for tag, values in record.items():
        if any(values):
            row[f"{tag} (as exported)" if tag in choices else tag] = "; ".join(values)
    return row


def _without_markup(text: str) -> str:
    text = _BLOCK_TAG.sub(" ", _INLINE_TAG.sub("", text))
    return " ".join(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text).split())
