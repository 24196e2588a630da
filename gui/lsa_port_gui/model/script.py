"""Writes the work as a Python script that gives the same numbers."""

from collections.abc import Iterable

from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.findings import ranking_of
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
    study, search, by = state.study, state.choices.search, ranking_of(state)
    space, options = study.space, f", by={by!r}" * (by != study.rankings[0])
    if search.like in space.docs:
        return [f"hits = study.similar_documents({search.like!r}{options})", "print(hits)"]
    if not search.text.strip() or space.recipe.unknown:
        return []
    plain = "query" if study.plain_query(search.text) == search.text else "study.plain_query(query)"
    lines = [f"query = {search.text!r}", f"terms = study.neighbors({plain})", "print(terms)"]
    if len(space.docs) and (plain == "query" or study.weighted is not None):
        options += f", relevant={list(search.relevant)!r}" if search.relevant else ""
        lines += [f"hits = study.search(query{options})", "print(hits)"]
    return lines
