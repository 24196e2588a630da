"""Writes the work as a Python script, from the very calls that the app ran."""

from collections.abc import Iterable

import lsa_port as lp
from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.calls import SPACE, STUDY, Call, literal
from lsa_port_gui.model.captions import changed_settings
from lsa_port_gui.model.state import State

_HEADING = '"""Made by the lsa_port app. It gives the numbers that the app showed."""'
_IMPORTS = {
    "datetime.": "import datetime",
    "pd.": "import pandas as pd",
    "lp.": "import lsa_port as lp",
}


def write_script(state: State, analyses: Iterable[Analysis]) -> str:
    """A script that makes the study again, and prints the answers of these analyses."""
    defined: set[str] = set()

    def define(call: Call) -> list[str]:
        """The lines for the variables of a call that the script does not have yet."""
        assignments = dict.fromkeys(variable.assignment() for variable in call.variables())
        lines = [line for line in assignments if line not in defined]
        defined.update(lines)
        return lines

    paragraphs = [[*_study_lines(state), *define(SPACE), "print(space, space.sk)"]]
    if state.where is not None:
        paragraphs.append(define(state.where))
    for analysis in analyses:
        lines = []
        for call in analysis.printouts(analysis.call(state), state):
            lines += [*define(call), f"print({call!r})"]
        paragraphs.append(lines)
    body = "\n\n".join("\n".join(lines) for lines in paragraphs if lines)
    imports = [line for use, line in _IMPORTS.items() if use in body]
    return "\n\n".join([_HEADING, *imports, body]) + "\n"


def _study_lines(state: State) -> list[str]:
    """The source, and then each edit under the settings that it was made with."""
    origin = state.origin
    assert origin is not None
    assert state.space is not None
    if state.steps[: len(origin.steps)] != origin.steps:
        raise lp.LsaError(
            f"The script reads {origin.title}, which holds changes that have since been undone. "
            "Save your work first."
        )
    steps = state.steps[len(origin.steps) :]
    first, *later = [*(step.before for step in steps), state.settings.replace(k=state.space.k)]
    lines = [
        f"source = {origin.code}",
        f"settings = {literal(first.replace(text=None))}",
        "study = lp.Study(source, settings)",
    ]
    if origin.has_index:
        lines.append(f"study = {STUDY.with_document_names()!r}")
    for step, settings in zip(steps, later, strict=True):
        lines.append(f"study = {step.code}")
        changes = changed_settings(step.after, settings)
        if changes:
            lines.append(f"study = {STUDY.replace(**changes)!r}")
    return lines
