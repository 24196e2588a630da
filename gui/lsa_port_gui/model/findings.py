"""What the views show about a query, a term or a document. All of it is quick."""

from collections.abc import Sized
from dataclasses import dataclass

import pandas as pd

import lsa_port as lp
from lsa_port.errors import collected_warnings
from lsa_port_gui.model.state import State

HITS = 50
CLOSE_TERMS = 25
_TERMS_FOR_TEXT = 40
_TOY_SIZE = 30
_WORDS_WITH_SUGGESTIONS = 2


@dataclass(frozen=True)
class Findings:
    """``by_words`` holds every document that shares a word, or is ``None`` without a matrix."""

    by_lsa: pd.Series
    by_words: pd.Series | None
    terms: pd.Series
    known: tuple[str, ...] = ()
    unknown: tuple[str, ...] = ()
    ignored: tuple[str, ...] = ()
    reason: str | None = None
    suggestions: tuple[tuple[str, str], ...] = ()


def find(state: State) -> Findings:
    """The answer to the chosen search."""
    space, search = state.space, state.choices.search
    assert space is not None
    if search.like is not None:
        return _like(state, search.like)
    query = space.read_query(search.text)
    with collected_warnings():
        terms = space.neighbors(search.text, CLOSE_TERMS, among=state.vocabulary.common)
    by_lsa, reason = terms.iloc[:0], terms.attrs["reason"]
    if len(space.docs):
        by_lsa = space.search(query, HITS, relevant=search.relevant)
        reason = by_lsa.attrs["reason"]
    by_words = None if state.weighted is None else lp.match_words(state.weighted, query, None)
    suggestions = tuple(
        (word, term)
        for word in query.unknown[:_WORDS_WITH_SUGGESTIONS]
        for term in space.suggest(word, among=state.vocabulary.common)
    )
    words = query.terms, query.unknown, query.ignored
    return Findings(by_lsa, by_words, terms, *words, reason, suggestions)


def _like(state: State, doc: str) -> Findings:
    assert state.space is not None
    by_lsa = state.space.similar_documents(doc, HITS)
    by_words, known = None, ()
    if state.weighted is not None:
        cosines = lp.cosine(state.weighted[:, [doc]], state.weighted) if len(by_lsa) else by_lsa
        by_words = cosines[cosines > 0].drop(doc, errors="ignore")
        by_words = by_words.sort_values(ascending=False, kind="stable")
        known = tuple(_terms_of(state.weighted, doc).index[:5])
    reason = None if len(by_lsa) else "This document has no place in the space."
    return Findings(
        by_lsa,
        by_words,
        state.space.terms_near(doc, CLOSE_TERMS, among=state.vocabulary.common),
        known,
        reason=reason,
    )


def text_of(state: State, doc: str) -> str:
    """A document's text; where there is only a matrix, the terms that it holds."""
    if state.corpus is not None:
        return state.corpus.text(doc)
    if state.counts is None:
        return ""
    terms = _terms_of(state.counts, doc).iloc[:_TERMS_FOR_TEXT]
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
    assert state.space is not None
    with collected_warnings():
        return state.space.neighbors(term, CLOSE_TERMS, among=state.vocabulary.common)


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


def _terms_of(m: lp.TextMatrix, doc: str) -> pd.Series:
    column = m[:, doc]
    return column[column != 0].sort_values(ascending=False, kind="stable")
