"""The Words view: its lists, its concordance, and the names of the edits to a study's words."""

import re
import unicodedata
from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.calls import LP, STUDY, Call, Variable
from lsa_port_gui.model.captions import format_count
from lsa_port_gui.model.state import State

ORDERS = {
    "text": "As in the texts",
    "left": "By the word before",
    "right": "By the word after",
    "match": "By its form",
}
_VERBS = {
    "drop": "Drop",
    "keep": "Keep",
    "merge": "Merge",
    "phrases": "Phrase",
    "stopwords": "Stop list",
}
# A comma between two digits, as in 3,5, parts nothing.
_BETWEEN_ENTRIES = re.compile(r"[\n;，、؛،]|,(?!\d)|(?<!\d),")
_LONGEST_NAME = 24
_CONTEXT = 90
_LINES_FOR_DIRECTION = 50


@dataclass(frozen=True, eq=False)
class Searchable:
    """A table, and for each of its rows the text that a search looks in."""

    table: pd.DataFrame
    texts: list[str]

    @classmethod
    def of(cls, table: pd.DataFrame, *columns: str) -> "Searchable":
        """A search looks in these columns, and in an index that has a name."""
        parts = [table[name].tolist() for name in columns]
        if table.index.name is not None:
            parts.append(table.index.tolist())
        return cls(table, [_fold("\n".join(texts)) for texts in zip(*parts, strict=True)])

    def part(self, is_wanted: np.ndarray, *without: str) -> "Searchable":
        """Some of the rows, without some columns."""
        table = self.table[is_wanted].drop(columns=list(without))
        return Searchable(table, list(compress(self.texts, is_wanted)))

    def find_rows(self, typed: str) -> pd.DataFrame:
        """The rows that hold any of the entries that were typed."""
        entries = entries_in(_fold(typed))
        if not entries:
            return self.table
        is_found = np.zeros(len(self.table), bool)
        for entry in entries:
            is_found |= np.array([entry in text for text in self.texts], bool)
        return self.table[is_found]


@dataclass(frozen=True)
class ListWords(Analysis):
    """Gives the terms "in use", the words "left out", and "all"."""

    title = "Listing the words"
    needs = ("weighted", "rows")

    def call(self, state: State) -> Call:
        return STUDY.terms(left_out=True, where=state.where)

    def present(
        self, answer: pd.DataFrame, state: State, progress: lp.Progress
    ) -> dict[str, Searchable]:
        table = answer.rename(columns={"documents": "docs", "left_out": "left out"})
        words = Searchable.of(table[["count", "docs", "left out", "forms"]], "forms")
        is_used = (table["left out"] == "").to_numpy()
        return {
            "in use": words.part(is_used, "left out"),
            "left out": words.part(~is_used),
            "all": words,
        }


@dataclass(frozen=True)
class ProposePhrases(Analysis):
    title = "Finding phrases"
    needs = ("counts", "rows")

    def call(self, state: State) -> Call:
        return STUDY.phrases(None, where=state.where)

    def present(self, answer: pd.DataFrame, state: State, progress: lp.Progress) -> Searchable:
        return Searchable.of(answer.rename(columns={"documents": "docs", "log_likelihood": "G²"}))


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

    def call(self, state: State) -> Call:
        uses = STUDY.concordance(self.term, _CONTEXT, top=self.top, where=state.where)
        return Variable("uses", uses)

    def present(self, answer: pd.DataFrame, state: State, progress: lp.Progress) -> Lines:
        orders = {"text": answer.index.to_numpy()}
        for side in ("left", "right", "match"):
            progress("Sorting the uses", len(orders) / len(ORDERS))
            orders[side] = lp.sort_concordance(answer, side).index.to_numpy()
        documents = answer["row"].nunique()
        return Lines(answer.drop(columns="row"), orders, documents, _is_right_to_left(answer))

    def printouts(self, answer: Call, state: State) -> list[Call]:
        order = state.choices.words.order
        if order == "text":
            return [answer]
        return [Variable("uses", LP.sort_concordance(answer, order))]


def stop_list_table(study: lp.Study) -> Searchable:
    """Each stop word, and what the user has done about it."""
    words = sorted(study.stop_words)
    standard = set(study.replace(stopwords=True).stop_words)
    kept = {word.casefold() for word in study.settings.keep}

    def note_on(word: str) -> str:
        if word.casefold() in kept:
            return "kept all the same"
        return "" if word in standard else "yours"

    index = pd.Index(words, dtype=object, name="word")
    return Searchable.of(pd.DataFrame({"note": [note_on(word) for word in words]}, index))


def can_edit_words(state: State) -> bool:
    return state.corpus is not None and not state.is_fixed


def entries_in(typed: str) -> list[str]:
    """Entries stand on lines of their own or between commas."""
    return [entry.strip() for entry in _BETWEEN_ENTRIES.split(typed) if entry.strip()]


def name_terms(terms: Sequence[str], noun: str = "term") -> str:
    """One or two by name, and more by their number."""
    if len(terms) > 2:
        return format_count(terms, noun)
    return " and ".join(f"“{lp.plot.shorten(term, _LONGEST_NAME)}”" for term in terms)


def format_edits(edits: pd.DataFrame) -> pd.DataFrame:
    """Rows of `Study.word_edits` in the app's words."""
    table = edits.assign(setting=edits["setting"].map(_VERBS)).rename(columns={"setting": "edit"})
    return table if (table["into"] != "").any() else table.drop(columns="into")


def name_of_edits(edits: pd.DataFrame) -> str:
    if len(edits) != 1:
        return format_count(edits, "edit")
    setting, words, _ = edits.iloc[0]
    if setting == "stopwords":
        return "the changes to the stop list"
    return f"{_VERBS[setting].lower()} {name_terms([words])}"


def summary_of_edits(settings: lp.Settings) -> str:
    count = len(settings.drop) + len(settings.keep) + len(settings.phrases)
    count += sum(max(len(others), 1) for others in settings.merge.values())
    if not isinstance(settings.stopwords, bool):
        count += 1
    return f"{format_count(count, 'edit')}…" if count else "Drop, keep, merge…"


def _fold(text: str) -> str:
    return text.casefold().replace("_", " ")


def _is_right_to_left(uses: pd.DataFrame) -> bool:
    sample = uses[["left", "match", "right"]].head(_LINES_FOR_DIRECTION)
    directions = Counter(map(unicodedata.bidirectional, "".join(sample.to_numpy().flat)))
    return directions["R"] + directions["AL"] > directions["L"]
