"""Writes the work as a Python script that gives the same numbers."""

from collections.abc import Iterable

import lsa_port as lp
from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.code import call
from lsa_port_gui.model.findings import ranking_of
from lsa_port_gui.model.state import State

_HEADING = '"""Made by the lsa_port app. It gives the numbers that the app showed."""'
_IMPORTS = {
    "datetime.": "import datetime",
    "pd.": "import pandas as pd",
    "lp.": "import lsa_port as lp",
}


def script(state: State, analyses: Iterable[Analysis]) -> str:
    parts = [
        [*_making(state), "space = study.space", "print(space, space.sk)"],
        [] if state.rows is None else [f"rows = {call('study.rows', state.rows.rule)}"],
        _searching(state),
        *(analysis.code(state) for analysis in analyses),
    ]
    body = "\n\n".join("\n".join(lines) for lines in parts if lines)
    imports = [line for use, line in _IMPORTS.items() if use in body]
    return "\n\n".join([_HEADING, *imports, body]) + "\n"


def _making(state: State) -> list[str]:
    """The source, then each edit under the settings that it was made with."""
    origin = state.origin
    assert origin is not None
    assert state.space is not None
    if state.steps[: len(origin.steps)] != origin.steps:
        raise lp.LsaError(
            f"The script reads {origin.title}, which holds changes that have since been undone. "
            "Save your work first."
        )
    steps = state.steps[len(origin.steps) :]
    last = state.settings.replace(k=state.space.k)
    stages = [*(step.before for step in steps), last]
    lines = [
        f"source = {origin.code}",
        f"settings = lp.{stages[0].replace(text=None)!r}",
        "study = lp.Study(source, settings)",
    ]
    for step, settings in zip(steps, stages[1:], strict=True):
        lines.append(f"study = {step.code}")
        was = step.after.to_dict()
        if changes := {key: new for key, new in settings.to_dict().items() if new != was[key]}:
            lines.append(f"study = {call('study.replace', **changes)}")
    return lines


def _searching(state: State) -> list[str]:
    study, search, by = state.study, state.choices.search, ranking_of(state)
    space, options = study.space, f", by={by!r}" * (by != study.rankings[0])
    options += ", where=rows" * (state.rows is not None)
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
