"""The part of the controller that runs the views' analyses, and keeps their results."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from PySide6.QtCore import QObject, Signal

from lsa_port_gui.jobs import Job, Jobs
from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.state import State

CANCELLED = "Cancelled."
AnyAnalysis = TypeVar("AnyAnalysis", bound=Analysis)


@dataclass(eq=False)
class Outcome:
    """Where an analysis stands: still running, or ended with a ``result`` or a ``problem``."""

    analysis: Analysis
    basis: list[object]
    job: Job | None = None
    result: Any = None
    problem: str | None = None


class Analysing(QObject):
    """A result is kept while the parts of the state that it ``needs`` are the very same objects."""

    changed = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs = Jobs(self)
        self.state = State()
        self._outcomes: dict[Hashable, Outcome] = {}

    def outcome(self, analysis: Analysis) -> Outcome:
        """The analysis of the current state, started if need be. ``changed`` tells its end."""
        outcome = self._outcomes.get(analysis.slot)
        if outcome is not None and outcome.analysis == analysis:
            return outcome
        self.forget(analysis)
        state = self.state
        started = self._outcomes[analysis.slot] = Outcome(analysis, _basis(analysis, state))

        def end(result: Any = None, problem: str | None = None) -> None:
            started.job, started.result, started.problem = None, result, problem
            self.changed.emit()

        job = Job(
            "side",
            lambda progress: analysis.run(state, progress),
            end,
            lambda message: end(problem=message or CANCELLED),
            analysis.title,
        )
        started.job = self.jobs.start(job)
        return started

    def known_outcome(self, analysis: Analysis) -> Outcome | None:
        outcome = self._outcomes.get(analysis.slot)
        return outcome if outcome is not None and outcome.analysis == analysis else None

    def latest(self, analysis: AnyAnalysis) -> AnyAnalysis:
        """The request that holds this one's slot, or else this one."""
        outcome = self._outcomes.get(analysis.slot)
        return analysis if outcome is None else cast(AnyAnalysis, outcome.analysis)

    def known_results(self) -> dict[Analysis, Any]:
        """Of the analyses that have ended; ``None`` for one that failed or was cancelled."""
        ended = (each for each in self._outcomes.values() if each.job is None)
        return {outcome.analysis: outcome.result for outcome in ended}

    def forget(self, analysis: Analysis) -> None:
        if (outcome := self._outcomes.pop(analysis.slot, None)) is not None:
            self.jobs.drop(outcome.job)

    def retry(self, analysis: Analysis) -> None:
        self.forget(analysis)
        self.outcome(analysis)
        self.changed.emit()

    def retry_if_failed(self, analysis: Analysis) -> None:
        if self.outcome(analysis).problem:
            self.retry(analysis)

    def _publish(self, state: State) -> None:
        self.state = state
        for outcome in list(self._outcomes.values()):
            now = _basis(outcome.analysis, state)
            if any(old is not new for old, new in zip(outcome.basis, now, strict=True)):
                self.forget(outcome.analysis)
        self.changed.emit()


def _basis(analysis: Analysis, state: State) -> list[object]:
    return [getattr(state, part) for part in analysis.needs]
