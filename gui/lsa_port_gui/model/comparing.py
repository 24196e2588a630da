"""Comparisons of texts that the user types or pastes."""

import re
from dataclasses import dataclass

import pandas as pd

import lsa_port as lp
from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.choices import CompareChoice
from lsa_port_gui.model.code import Code, call
from lsa_port_gui.model.state import State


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
