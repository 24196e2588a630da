"""Writes the work as a Python script that gives the same numbers."""

from collections.abc import Iterable
from dataclasses import asdict

from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.code import Code, call
from lsa_port_gui.model.settings import Preparation
from lsa_port_gui.model.state import State


def script(state: State, analyses: Iterable[Analysis]) -> str:
    parts = [
        ['"""Made by the lsa_port app. It gives the numbers that the app showed."""'],
        ["import lsa_port as lp"],
        _loading(state),
        _fitting(state),
        _searching(state),
        *(analysis.code(state) for analysis in analyses),
    ]
    return "\n\n".join("\n".join(lines) for lines in parts if lines) + "\n"


def _loading(state: State) -> list[str]:
    assert state.origin is not None
    if state.origin.is_saved_work:
        lines = [f"work = {state.origin.code}", *_unpacking(state)]
    else:
        name = "fit" if state.is_fixed else "counts" if state.corpus is None else "corpus"
        lines = [f"{name} = {state.origin.code}"]
    if state.corpus is not None and not state.is_fixed:
        lines += [f"counts = {_counting(state.settings.preparation)}"]
    if state.labels is not None:
        column = state.settings.label_column
        lines += ["labels = corpus." + ("labels" if column is None else f"table[{column!r}]")]
    return lines


def _unpacking(state: State) -> list[str]:
    assert state.origin is not None
    lines = ["fit = work.space"] if state.is_fixed else []
    if state.corpus is None:
        return lines + ["counts = work.counts"] * (state.counts is not None)
    if state.origin.has_more_texts:
        lines += ["corpus = work.corpus.subset(work.space.docs)"]
    else:
        lines += ["corpus = work.corpus"]
    if state.is_fixed:
        lines += [
            "counts = " + ("work.counts" if state.origin.has_counts else "fit.counts_of(corpus)")
        ]
    return lines


def _counting(preparation: Preparation) -> str:
    lists = [call("stopwords", preparation.language)] if preparation.uses_standard_list else []
    lists += [repr(list(preparation.own_stopwords))] if preparation.own_stopwords else []
    stopwords = Code(" + ".join(lists)) if lists else None
    return call("textmatrix", Code("corpus"), stopwords=stopwords, **preparation.plain_arguments())


def _fitting(state: State) -> list[str]:
    assert state.fit is not None
    assert state.space is not None
    lines, fit = [], "fit"
    if not state.is_fixed:
        counts = Code("counts")
        if (selection := state.settings.selection) is not None:
            best = call(
                "select_terms", counts, Code("labels"), selection.terms, method=selection.method
            )
            counts = Code(best)
        lines = [f"weighted = {call('weight', counts, **asdict(state.settings.weighting))}"]
        fit = call("lsa", Code("weighted"), state.fit.k)
    elif state.weighted is not None and state.choices.associate.is_on:
        lines = [
            "from lsa_port.matrix.conforming import conformed",
            "weighted = conformed(counts, fit.encoder)",
        ]
    cut = f".truncate({state.space.k})" if state.space.k < state.fit.k else ""
    return [*lines, f"space = {fit}{cut}", "print(space)", "print(space.sk)"]


def _searching(state: State) -> list[str]:
    assert state.space is not None
    search = state.choices.search
    if search.like in state.space.docs:
        return [f"hits = space.similar_documents({search.like!r})", "print(hits)"]
    if not search.text.strip() or state.space.recipe.unknown:
        return []
    lines, among = [f"query = {search.text!r}"], ""
    if (least := state.vocabulary.least_docs) > 1:
        lines += [f"common = (counts.over(space.terms) > 0).sum(axis=1) >= {least}"]
        among = ", among=common"
    lines += [f"terms = space.neighbors(query{among})", "print(terms)"]
    if len(state.space.docs):
        relevant = f", relevant={list(search.relevant)!r}" if search.relevant else ""
        lines += [f"hits = space.search(query{relevant})", "print(hits)"]
    return lines
