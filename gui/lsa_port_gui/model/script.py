"""Writes the work as a Python script that gives the same numbers."""

from dataclasses import asdict

from lsa_port_gui.model.code import Code, call
from lsa_port_gui.model.requested import requested
from lsa_port_gui.model.settings import Preparation
from lsa_port_gui.model.state import State


def script(state: State) -> str:
    assert state.space is not None
    parts = [
        ['"""Made by the lsa_port app. It gives the numbers that the app showed."""'],
        ["import lsa_port as lp"],
        _loading(state),
        _fitting(state),
        _searching(state),
        *(analysis.code(state) for analysis in requested(state)),
    ]
    return "\n\n".join("\n".join(lines) for lines in parts if lines) + "\n"


def _loading(state: State) -> list[str]:
    assert state.origin is not None
    code = state.origin.code
    if state.is_fixed:
        lines = [f"fit = {code}"]
        if state.corpus is not None:
            saved = call("load_work", state.origin.saved_as)
            lines += [f"corpus = {saved}.corpus", "counts = fit.counts_of(corpus)"]
        elif state.counts is not None:
            lines += [f"counts = {call('load_work', state.origin.saved_as)}.counts"]
    elif state.corpus is None:
        return [f"counts = {code}"]
    else:
        lines = [f"corpus = {code}", f"counts = {_counting(state.settings.preparation)}"]
    if state.labels is not None:
        column = state.settings.label_column
        lines += ["labels = corpus." + ("labels" if column is None else f"table[{column!r}]")]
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
        lines, among = [*lines, f"common = (counts > 0).sum(axis=1) >= {least}"], ", among=common"
    lines += [f"terms = space.neighbors(query{among})", "print(terms)"]
    if len(state.space.docs):
        relevant = f", relevant={list(search.relevant)!r}" if search.relevant else ""
        lines += [f"hits = space.search(query{relevant})", "print(hits)"]
    return lines
