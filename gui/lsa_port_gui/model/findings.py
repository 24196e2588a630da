"""What the views show about a query, a term or a document. All of it is quick."""

from collections.abc import Sized
from dataclasses import dataclass
from functools import partial

import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.state import State

HITS = 50
CLOSE_TERMS = 25
_TERMS_FOR_TEXT = 40
_TOY_SIZE = 30
_WORDS_WITH_SUGGESTIONS = 2


@dataclass(frozen=True)
class Findings:
    """The hits are those of `Study.search`. ``by_words`` is ``None`` without a matrix."""

    by_lsa: pd.DataFrame
    by_words: pd.DataFrame | None
    terms: pd.Series
    known: tuple[str, ...] = ()
    unknown: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()
    reason: str | None = None
    suggestions: tuple[tuple[str, str], ...] = ()


def find(state: State) -> Findings:
    """The answer to the chosen search."""
    study, search = state.study, state.choices.search
    if search.like is not None:
        hits = partial(study.similar_documents, search.like, HITS, snippet_width=None)
        by_lsa, terms = hits(), study.terms_near(search.like, CLOSE_TERMS)
        by_words = None if study.weighted is None else hits(by="words")
        known = tuple(by_lsa.attrs["terms"])
        return Findings(by_lsa, by_words, terms, known, reason=by_lsa.attrs["reason"])
    query, terms = study.space.read_query(search.text), neighbors_of(state, search.text)
    hits = partial(study.search, query, HITS, relevant=search.relevant, snippet_width=None)
    has_documents = len(study.space.docs)
    by_lsa = hits() if has_documents else pd.DataFrame(columns=["meaning", "words"])
    by_words = None if study.weighted is None else hits(by="words")
    reason = (by_lsa if has_documents else terms).attrs["reason"]
    suggestions = tuple(
        (word, term)
        for word in query.unknown[:_WORDS_WITH_SUGGESTIONS]
        for term in study.suggest(word)
    )
    words = query.terms, query.unknown, query.ignored
    return Findings(by_lsa, by_words, terms, *words, reason, suggestions)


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


def counted(items: Sized, noun: str) -> str:
    return f"{len(items):,} {noun}{'s' * (len(items) != 1)}"


def label_text(label: object) -> str:
    if isinstance(label, tuple):
        return ", ".join(map(str, label))
    return "" if label is None else str(label)


def documents_with(state: State, term: str) -> pd.Index:
    """The documents that hold a term, those that hold it most often first."""
    if state.counts is None or term not in state.counts.terms:
        return pd.Index([])
    counts = state.counts[term]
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
    return None if space.read_query(search.text).reason else search.text
