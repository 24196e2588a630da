"""What the views show about a query, a term or a document. Nearly all of it is quick."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.calls import Code, call
from lsa_port_gui.model.captions import label_text
from lsa_port_gui.model.choices import CompareChoice, SearchChoice
from lsa_port_gui.model.state import State

HITS = 50
CLOSE_TERMS = 25
_TERMS_FOR_TEXT = 40
_TOY_SIZE = 30
_SEARCHED_AT_ONCE = 50_000
_WORDS_WITH_SUGGESTIONS = 2
_COLUMNS = {
    "both": ["score", "meaning", "words"],
    "meaning": ["meaning", "words"],
    "words": ["words", "meaning"],
}


@dataclass(frozen=True)
class Findings:
    """``scores`` are those of `Study.search`, with the one that ranks the hits first."""

    scores: pd.DataFrame
    terms: pd.Series
    known: Sequence[str] = ()
    unknown: Sequence[str] = ()
    ignored: Sequence[str] = ()
    required: Sequence[str] = ()
    excluded: Sequence[str] = ()
    reason: str | None = None
    suggestions: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class SlowSearch(Analysis):
    """A search that `is_slow`, and so must not hold up the window."""

    title = "Searching"
    needs = ("space", "rows")
    search: SearchChoice

    def run(self, state: State, progress: lp.Progress) -> Findings:
        return find(state)


def is_slow(state: State) -> bool:
    """The first search for a phrase reads every text, and any search a large matrix."""
    search = state.choices.search
    has_operators = search.like is None and state.study.plain_query(search.text) != search.text
    is_asked = search.like is not None or bool(search.text.strip())
    return has_operators or (is_asked and len(state.study.docs) > _SEARCHED_AT_ONCE)


def where(state: State) -> dict[str, Any]:
    """The keyword that narrows a call of the study to the rows of the filter, if there is one."""
    return {} if state.rows is None else {"where": list(state.rows.names)}


def where_in_script(state: State) -> dict[str, Any]:
    return {} if state.rows is None else {"where": Code("rows")}


def ranking_of(state: State) -> str:
    """The chosen ranking, if this study can give it."""
    chosen, possible = state.choices.search.by, state.study.rankings
    return chosen if chosen is not None and chosen in possible else possible[0]


def find(state: State) -> Findings:
    """The answer to the chosen search."""
    study, search, by = state.study, state.choices.search, ranking_of(state)
    if search.like is not None:
        hits = study.similar_documents(search.like, HITS, by=by, snippet_width=None, **where(state))
        terms = study.terms_near(search.like, CLOSE_TERMS)
        return Findings(_scores(hits), terms, hits.attrs["terms"], reason=hits.attrs["reason"])
    query = study.space.read_query(study.plain_query(search.text))
    terms = neighbors_of(state, query.text)
    suggestions = tuple(
        (word, term)
        for word in query.unknown[:_WORDS_WITH_SUGGESTIONS]
        for term in study.suggest(word)
    )
    words = query.terms, query.unknown, query.ignored
    if study.space.docs.empty:
        scores = pd.DataFrame(columns=["meaning"])
        return Findings(scores, terms, *words, (), (), terms.attrs["reason"], suggestions)
    with lp.collected_warnings():
        hits = study.search(
            search.text, HITS, by=by, relevant=search.relevant, snippet_width=None, **where(state)
        )
    notes = hits.attrs["required"], hits.attrs["excluded"], hits.attrs["reason"]
    return Findings(_scores(hits), terms, *words, *notes, suggestions)


def _scores(hits: pd.DataFrame) -> pd.DataFrame:
    return hits[_COLUMNS[hits.attrs["by"]]].dropna(axis=1)


def text_of(state: State, doc: str) -> str:
    """A document's text; where there is only a matrix, the terms that it holds."""
    if state.corpus is not None:
        return state.corpus.text(doc)
    if state.counts is None:
        return ""
    column = state.counts[:, doc]
    terms = column[column != 0].sort_values(ascending=False, kind="stable").iloc[:_TERMS_FOR_TEXT]
    return ", ".join(term if n == 1 else f"{term} ({n:g})" for term, n in terms.items())


def label_of(state: State, doc: str) -> str:
    if state.labels is None or state.counts is None:
        return ""
    return label_text(state.labels[state.counts.docs.get_loc(doc)])


def documents_with(state: State, term: str) -> pd.Index:
    """The documents of the filter that hold a term, those that hold it most often first."""
    if state.counts is None or term not in state.counts.terms:
        return pd.Index([])
    counts = state.counts[term]
    counts = counts if state.rows is None else counts[state.rows.mask(counts.index)]
    return counts[counts != 0].sort_values(ascending=False, kind="stable").index


def neighbors_of(state: State, term: str) -> pd.Series:
    with lp.collected_warnings():
        return state.study.neighbors(term, CLOSE_TERMS)


def term_named(space: lp.LSASpace, typed: str) -> str | None:
    """The term that a typed word stands for, whatever its case or ending."""
    if typed in space.terms:
        return typed
    terms = () if space.recipe.unknown else space.read_query(typed).terms
    return terms[-1] if terms else None


def map_dims(state: State) -> tuple[int, int]:
    """The two dimensions to draw. In a real corpus the first tells little, and is passed over."""
    assert state.space is not None
    k, chosen = state.space.k, state.choices.map.dims
    if chosen is not None and max(chosen) < k:
        return chosen
    return (1, 2) if k > 2 and len(state.space.docs) > _TOY_SIZE else (0, 1)


def mappable_query(state: State) -> str | None:
    space, search = state.space, state.choices.search
    if space is None or space.recipe.unknown or search.like is not None:
        return None
    text = state.study.plain_query(search.text)
    return None if space.read_query(text).reason else text


# GATHERED from model.comparing: Comparisons of texts that the user types or pastes.


def pieces(typed: str) -> tuple[str, ...]:
    """The paragraphs of a text; if it has only one, its lines."""
    paragraphs = re.split(r"\n\s*\n", typed.strip())
    return tuple(
        filter(None, map(str.strip, paragraphs if len(paragraphs) > 1 else typed.splitlines()))
    )


@dataclass(frozen=True)
class _Comparison(Analysis):
    """One library call on the space and on some texts. The view shows the unknown words."""

    title = "Comparing"
    function: str
    texts: tuple[str | tuple[str, ...], ...]

    def run(self, state: State, progress: lp.Progress) -> pd.DataFrame | lp.Coherence:
        if self.function == "similarity" and len(self.texts[0]) > lp.plot.MAX_HEAT_MAP_SIZE:
            raise lp.LsaError(
                f"Compare at most {lp.plot.MAX_HEAT_MAP_SIZE} at a time, or open them as a file."
            )
        with lp.collected_warnings():
            return getattr(lp, self.function)(state.space, *self._arguments(), progress=progress)

    def code(self, state: State) -> list[str]:
        found = call(self.function, Code("space"), *self._arguments())
        return [f"{self.function} = {found}", f"print({self.function})"]

    def _arguments(self) -> list[str | list[str]]:
        return [text if isinstance(text, str) else list(text) for text in self.texts]


def comparisons(choice: CompareChoice) -> dict[str, Analysis]:
    """The comparison of each mode that has been given enough to work on."""
    found: dict[str, Analysis] = {}
    if len(items := pieces(choice.items)) > 1:
        found["items"] = _Comparison("similarity", (items,))
    if choice.text.strip():
        found["text"] = _Comparison("coherence", (choice.text,))
    if (essays := pieces(choice.essays)) and (answers := pieces(choice.answers)):
        found["essays"] = _Comparison("score_essays", (essays, answers))
    return found
