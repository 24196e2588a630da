"""A first look at a file, so that the user can say how to read it."""

from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.captions import counted, worded
from lsa_port_gui.model.sources import Reading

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
