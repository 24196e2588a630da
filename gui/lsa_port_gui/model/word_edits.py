"""What the app says of the edits to a study's words."""

import re
from collections.abc import Sequence

import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.captions import counted
from lsa_port_gui.model.state import State

_VERBS = {
    "drop": "Drop",
    "keep": "Keep",
    "merge": "Merge",
    "phrases": "Phrase",
    "stopwords": "Stop list",
}
_LONGEST_NAME = 24


def can_edit_words(state: State) -> bool:
    return state.corpus is not None and not state.is_fixed


def named(terms: Sequence[str], noun: str = "term") -> str:
    """One or two by name, and more by their number."""
    if len(terms) > 2:
        return counted(terms, noun)
    return " and ".join(f"“{lp.plot.shorten(term, _LONGEST_NAME)}”" for term in terms)


def entries_in(typed: str) -> list[str]:
    """Entries stand on lines of their own or between commas, but 3,5 is one."""
    return list(filter(None, map(str.strip, re.split(r"[\n;，、؛،]|,(?!\d)|(?<!\d),", typed))))


def readable_edits(edits: pd.DataFrame) -> pd.DataFrame:
    table = edits.assign(setting=edits["setting"].map(_VERBS)).rename(columns={"setting": "edit"})
    return table if (table["into"] != "").any() else table.drop(columns="into")


def name_of_edits(edits: pd.DataFrame) -> str:
    if len(edits) != 1:
        return counted(edits, "edit")
    setting, words, _ = edits.iloc[0]
    if setting == "stopwords":
        return "the changes to the stop list"
    return f"{_VERBS[setting].lower()} {named([words])}"


def summary_of_edits(settings: lp.Settings) -> str:
    merged = [each for name, others in settings.merge.items() for each in others or [name]]
    edits = [*settings.drop, *settings.keep, *merged, *settings.phrases]
    edits += ["stop list"] * (not isinstance(settings.stopwords, bool))
    return counted(edits, "edit") + "…" if edits else "Drop, keep, merge…"
