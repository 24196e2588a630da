"""Reads corpora in the layout of IRaMuTeQ and Alceste: a line of starred variables, then a text."""

import re

import pandas as pd

from lsa_port.core.errors import Quoted, warn
from lsa_port.io.documents.references import table_of_records
from lsa_port.io.limits import require_few_records
from lsa_port.io.sources import Source
from lsa_port.io.tables.columns import guess_columns, with_columns

# The Alceste layout has a number in place of the four stars.
_HEADING = re.compile(
    r"^[ \t\ufeff]*(?:\*{4}|\d{4,}(?=[ \t]+\*\w))((?:[^\S\n]*\*\w[^\s*]*)*+)(?![^\s])", re.MULTILINE
)
_THEME = re.compile(r"^[ \t]*-\*(\w\S*)[ \t]*$", re.MULTILINE)
_VARIABLE = re.compile(r"\*([^\s*_]+)(?:_([^\s*]*))?")
_PREAMBLE_LENGTH = 200


def is_iramuteq(source: Source) -> bool:
    # Every file of a folder is tested, and looking for a bare star is many times as fast.
    if "*" not in source.opening[: 2 * _PREAMBLE_LENGTH]:
        return False
    first = _HEADING.search(source.opening)
    return bool(first and first.start() < _PREAMBLE_LENGTH and "_" in first[1])


def read_iramuteq(source: Source) -> pd.DataFrame:
    """A row for each text, or for each of its themes."""
    require_few_records(_HEADING, source.text, source.name)
    preamble, *pieces = _HEADING.split(source.text)
    if preamble.strip():
        warn(
            "Left out what stands above the first **** of ",
            source.quoted_name,
            ": ",
            Quoted(repr(preamble.strip())),
            ".",
        )
    records = []
    for heading, body in zip(pieces[::2], pieces[1::2], strict=True):
        variables = _parse_variables(heading)
        opening, *themes = _THEME.split(body)
        if opening.strip() or not themes:
            records.append({**variables, "text": opening.strip()})
        for theme, text in zip(themes[::2], themes[1::2], strict=True):
            records.append({**variables, "-theme": theme, "text": text.strip()})
    table = table_of_records(records, source.name)
    if "theme" not in table:
        table = table.rename(columns={"-theme": "theme"})
    guess = guess_columns(table)
    return with_columns(table, "text", guess.label, guess.name)


def _parse_variables(heading: str) -> dict[str, str]:
    values: dict[str, list[str]] = {}
    for variable, value in _VARIABLE.findall(heading):
        values.setdefault("*text" if variable == "text" else variable, []).append(value or "yes")
    return {variable: "; ".join(given) for variable, given in values.items()}
