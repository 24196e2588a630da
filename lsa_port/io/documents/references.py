"""Gives every kind of literature export the same columns."""

import html
import re
from collections.abc import Iterable, Mapping
from typing import TypeAlias

import pandas as pd

from lsa_port.errors import LsaError
from lsa_port.io.documents.records import as_table
from lsa_port.io.tables.columns import with_columns

Record: TypeAlias = dict[str, list[str]]
"""The values under each tag of one reference."""

_YEAR = re.compile(r"(?<!\d)(?:1\d|20)\d\d")
_KEYWORD = re.compile(r"[^;\s](?:[^;]*[^;\s])?")
# Publishers' abstracts come with some markup. Only these tags go, so that "p<0.05" stays.
_INLINE_TAG = re.compile(r"</?(?:jats:)?(?:i|b|u|em|strong|italic|bold|sub|sup|inf|sc|scp)>", re.I)
_BLOCK_TAG = re.compile(r"</?(?:p|br|h\d|jats:[\w-]+)(?: [\w:-]+=\"[^\"<>]*\")* ?/?>", re.I)
_ENTITY = re.compile(r"&#?\w+;")


def reference_table(records: Iterable[Record], tags: Mapping[str, str], name: str) -> pd.DataFrame:
    """The usual columns, then all other fields under their own tags.

    ``tags`` lists for each usual column the tags that can fill it, best first.
    """
    choices = {column: listed.split() for column, listed in tags.items()}
    rows = [_row(record, choices) for record in records]
    if not rows:
        raise LsaError(f"There are no references in {name!r}.")
    if not any(row["title"] or row["abstract"] for row in rows):
        raise LsaError(f"No reference in {name!r} has a title or an abstract. Export them too.")
    table = as_table(rows, name)
    table["year"] = pd.array([int(row["year"]) if row["year"] else None for row in rows], "Int64")
    are_named = table["id"].notna().all()
    return with_columns(table, ["title", "abstract"], name="id" if are_named else None)


def _row(record: Record, choices: Mapping[str, list[str]]) -> dict[str, str]:
    row = {}
    for column, tags in choices.items():
        present = [tag for tag in tags if any(record.get(tag, ()))]
        if column == "keywords":
            listed = ";".join(value for tag in present for value in record.pop(tag))
            row[column] = "; ".join(dict.fromkeys(_KEYWORD.findall(_without_markup(listed))))
        elif column == "year":
            year = _YEAR.search(" ".join(value for tag in present for value in record[tag]))
            row[column] = year[0] if year else ""
            if year and record[present[0]] == [year[0]]:
                del record[present[0]]
        else:
            values = list(filter(None, record.pop(present[0]))) if present else []
            is_prose = column in ("title", "abstract")
            row[column] = _without_markup(" ".join(values)) if is_prose else "; ".join(values)
    for tag, values in record.items():
        if any(values):
            row[f"{tag} (as exported)" if tag in choices else tag] = "; ".join(values)
    return row


def _without_markup(text: str) -> str:
    text = _BLOCK_TAG.sub(" ", _INLINE_TAG.sub("", text))
    return " ".join(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text).split())
