"""The lists of the Words view, and its concordance."""

import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import compress

import numpy as np
import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.calls import call
from lsa_port_gui.model.captions import counted
from lsa_port_gui.model.findings import where, where_in_script
from lsa_port_gui.model.state import State

# GATHERED from model.word_edits: What the app says of the edits to a study's words.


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


ORDERS = {
    "text": "As in the texts",
    "left": "By the word before",
    "right": "By the word after",
    "match": "By its form",
}
_CONTEXT = 90
_LINES_FOR_DIRECTION = 50


class Searchable:
    """A table, and for each of its rows the text that a search looks in."""

    def __init__(self, table: pd.DataFrame, *columns: str) -> None:
        self.table = table
        parts = [
            table[name].tolist() if name in table else table.index.tolist() for name in columns
        ]
        self._texts = [_plain("\n".join(texts)) for texts in zip(*parts, strict=True)]

    def part(self, is_wanted: np.ndarray, *without: str) -> "Searchable":
        """Some of the rows, without some columns."""
        part = copy(self)
        part.table = self.table[is_wanted].drop(columns=list(without))
        part._texts = list(compress(self._texts, is_wanted))
        return part

    def holding(self, typed: str) -> pd.DataFrame:
        """The rows that hold any of the entries that were typed."""
        if not (entries := entries_in(_plain(typed))):
            return self.table
        found = np.zeros(len(self.table), bool)
        for entry in entries:
            found |= np.array([entry in text for text in self._texts], bool)
        return self.table[found]


def _plain(text: str) -> str:
    return text.casefold().replace("_", " ")


@dataclass(frozen=True)
class ListWords(Analysis):
    """Gives the terms "in use", the words "left out", and "all"."""

    title = "Listing the words"
    needs = ("weighted", "rows")

    def run(self, state: State, progress: lp.Progress) -> dict[str, Searchable]:
        table = state.study.terms(left_out=True, **where(state), progress=progress)
        table = table.rename(columns={"documents": "docs", "left_out": "left out"})
        table = table[["count", "docs", "left out", "forms"]]
        is_used = (table["left out"] == "").to_numpy()
        words = Searchable(table, "term", "forms")
        used, left_out = words.part(is_used, "left out"), words.part(~is_used)
        return {"in use": used, "left out": left_out, "all": words}


@dataclass(frozen=True)
class ProposePhrases(Analysis):
    title = "Finding phrases"
    needs = ("counts", "rows")

    def run(self, state: State, progress: lp.Progress) -> Searchable:
        table = state.study.phrases(None, **where(state), progress=progress)
        table = table.rename(columns={"documents": "docs", "log_likelihood": "G²"})
        return Searchable(table, "phrase")


def stop_list_table(study: lp.Study) -> Searchable:
    """Each stop word, and what the user has done about it."""
    settings, words = study.settings, sorted(study.stop_words)
    standard = set(study.replace(stopwords=True).stop_words)
    kept = set(map(str.casefold, settings.keep))
    notes = [
        "kept all the same" if word.casefold() in kept else "" if word in standard else "yours"
        for word in words
    ]
    index = pd.Index(words, dtype=object, name="word")
    return Searchable(pd.DataFrame({"note": notes}, index), "word")


@dataclass(frozen=True, eq=False)
class Lines:
    """A concordance, and the positions of its lines in each of the `ORDERS`."""

    table: pd.DataFrame
    orders: dict[str, np.ndarray]
    documents: int
    is_right_to_left: bool


@dataclass(frozen=True)
class Concordance(Analysis):
    title = "Finding uses"
    needs = ("counts", "rows")
    term: str
    top: int | None = None

    @property
    def slot(self) -> Hashable:
        return super().slot, self.top

    def run(self, state: State, progress: lp.Progress) -> Lines:
        uses = state.study.concordance(
            self.term, _CONTEXT, top=self.top, **where(state), progress=progress
        )
        orders = {"text": uses.index.to_numpy()}
        for side in list(ORDERS)[1:]:
            progress("Sorting the uses", len(orders) / len(ORDERS))
            orders[side] = lp.sort_concordance(uses, side).index.to_numpy()
        sample = "".join(
            uses[["left", "match", "right"]].head(_LINES_FOR_DIRECTION).to_numpy().flat
        )
        kinds = Counter(map(unicodedata.bidirectional, sample))
        is_right_to_left = kinds["R"] + kinds["AL"] > kinds["L"]
        return Lines(uses.drop(columns="row"), orders, uses["row"].nunique(), is_right_to_left)

    def code(self, state: State) -> list[str]:
        order = state.choices.words.order
        lines = [
            f"uses = {call('study.concordance', self.term, _CONTEXT, **where_in_script(state))}"
        ]
        lines += [f"uses = lp.sort_concordance(uses, {order!r})"] * (order != "text")
        return [*lines, "print(uses)"]
