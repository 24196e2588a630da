"""Writes the work as a Python script that gives the same numbers."""

from collections.abc import Iterable

from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.state import State


def script(state: State, analyses: Iterable[Analysis]) -> str:
    assert state.origin is not None
    assert state.space is not None
    settings = state.settings.replace(text=None, k=state.space.k)
    refit = ".refit()" * (state.origin.is_fixed and not state.is_fixed)
    parts = [
        ['"""Made by the lsa_port app. It gives the numbers that the app showed."""'],
        ["import lsa_port as lp"],
        [
            f"source = {state.origin.code}",
            f"settings = lp.{settings!r}",
            f"study = lp.Study(source, settings){refit}",
            "space = study.space",
            "print(space, space.sk)",
        ],
        _searching(state),
        *(analysis.code(state) for analysis in analyses),
    ]
    return "\n\n".join("\n".join(lines) for lines in parts if lines) + "\n"


def _searching(state: State) -> list[str]:
    space, search = state.study.space, state.choices.search
    if search.like in space.docs:
        return [f"hits = study.similar_documents({search.like!r})", "print(hits)"]
    if not search.text.strip() or space.recipe.unknown:
        return []
    lines = [f"query = {search.text!r}", "terms = study.neighbors(query)", "print(terms)"]
    if len(space.docs):
        relevant = f", relevant={list(search.relevant)!r}" if search.relevant else ""
        lines += [f"hits = study.search(query{relevant})", "print(hits)"]
    return lines
