"""Holds the state, and turns the views' requests into background jobs."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QObject, Signal

import lsa_port as lp
from lsa_port_gui.jobs import Job, Jobs, message_for
from lsa_port_gui.model import saved
from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.state import State

CANCELLED = "Cancelled."


@dataclass(eq=False)
class Outcome:
    """Where an analysis stands: still running, or ended with a ``result`` or a ``problem``."""

    analysis: Analysis
    basis: list[object]
    job: Job | None = None
    result: Any = None
    problem: str | None = None


class Controller(QObject):
    """``state`` is what the views show, and ``wanted`` the settings that it is on its way to.

    If a fit fails or is cancelled, ``wanted`` goes back to the state's settings.
    """

    changed = Signal()
    began = Signal()
    opened = Signal()
    failed = Signal(str)
    finished = Signal(str)
    page_wanted = Signal(str)
    labelling_wanted = Signal(object)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs = Jobs(self)
        self.state = State()
        self.wanted = lp.Settings()
        self._refitted: lp.Study | None = None
        self.problem: str | None = None
        self._opening: Job | None = None
        self._fitting: Job | None = None
        self._outcomes: dict[Hashable, Outcome] = {}
        self._openings = 0
        self._safe: object = None
        self._after_writing: Callable[[], object] | None = None
        self._saves_after_fitting: list[Callable[[], object]] = []

    @property
    def is_fitting(self) -> bool:
        return self._fitting in self.jobs.active

    @property
    def work(self) -> object:
        """What there is to lose, with any settings whose fit is still running."""
        return _worth_saving(self.state, self.wanted, self.state.is_fixed and not self._refitted)

    @property
    def has_unsaved_work(self) -> bool:
        return (self.state.space is not None or self.is_fitting) and self._safe != self.work

    @property
    def is_writing(self) -> bool:
        return any(job.lane == "write" for job in self.jobs.active)

    def load(self, load: Callable[[lp.Progress], State], then: Callable[[State], object]) -> None:
        """Read other work in the background. The present work stays until that is opened."""
        self.began.emit()
        self.jobs.drop(self._opening)
        # On the lane of the fits it would have to wait for one that it may be about to replace.
        self._opening = self.jobs.start(Job("side", load, then, self.report, "Reading"))  # type: ignore[arg-type]

    def open(self, state: State, is_safe: bool) -> None:
        """Replace the work. What ``is_safe`` needs no saving as it is."""
        self._openings += 1
        self.state, self.wanted, self._refitted = state, state.settings, None
        self._saves_after_fitting.clear()
        self._safe = self.work if is_safe else None
        self.opened.emit()
        self.fit()

    def change(self, **changes: Any) -> None:
        self.began.emit()
        if "k" in changes and self.state.space is not None:
            changes["k"] = min(changes["k"], self.state.study.largest_k)
        try:
            self.use(self.wanted.replace(**changes))
        except lp.LsaError as error:
            self.report(message_for(error))
            self.changed.emit()

    def use(self, settings: lp.Settings) -> None:
        """Make these the wanted settings. Raises if they cannot apply."""
        if settings == self.wanted:
            return
        study = (self._refitted or self.state.study).replace(settings)
        only_k = settings.replace(k=self.wanted.k) == self.wanted
        self.wanted = study.settings
        if only_k and self.is_fitting and not study.is_computed:
            # The running job takes up the latest k when it ends.
            self.changed.emit()
        else:
            self.fit()

    def fit(self, fitted: State | None = None) -> None:
        """Bring the state to the wanted settings: at once if that needs no work."""
        self.jobs.drop(self._fitting)
        self.problem = None
        study = fitted.study if fitted else self._refitted or self.state.study
        with lp.collected_warnings():
            draft = (fitted or self.state).with_study(study.replace(self.wanted))
        self.wanted = draft.settings
        if draft.space is None:
            job = Job("fit", draft.completed, self.fit, self._fit_failed, "Preparing")
            self._fitting = self.jobs.start(job)
            self._publish(self.state)
            return
        self._refitted = None
        # The user may have chosen in the views, or saved, while the draft was being fitted.
        self._publish(replace(draft, choices=self.state.choices, origin=self.state.origin))
        while self._saves_after_fitting:
            self._saves_after_fitting.pop(0)()

    def release(self) -> None:
        """Fit anew the texts or counts that came with a space from elsewhere."""
        self._refitted = self.state.study.refit()
        self.fit()

    def choose(self, view: str, **fields: Any) -> None:
        """Note what was chosen in a view."""
        choices = self.state.choices
        choices = replace(choices, **{view: replace(getattr(choices, view), **fields)})
        if choices != self.state.choices:
            self._publish(replace(self.state, choices=choices))

    def search(self, text: str = "", like: str | None = None) -> None:
        self.choose("search", text=text, like=like, relevant=())
        self.page_wanted.emit("search")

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

    def save(self, path: str, then: Callable[[], object] = lambda: None) -> None:
        """Save what is shown now and, if a setting is still being fitted, again once it is."""
        state, opening = self.state, self._openings

        def note() -> None:
            if self._openings == opening and self.state.origin is not None:
                self._safe = _worth_saving(state, state.settings, state.is_fixed)
                origin = saved.after_saving(self.state.origin, path, state.is_fixed)
                self._publish(replace(self.state, origin=origin))
            if is_last:
                then()

        is_last = not self.is_fitting
        if not is_last:
            self._saves_after_fitting.append(lambda: self.save(path, then))
        if state.space is not None:
            self.write(lambda progress: saved.save(state, path, progress), path, note)

    def write(
        self,
        work: Callable[[lp.Progress], object],
        path: str,
        then: Callable[[], object] = lambda: None,
    ) -> None:
        def done(_: object) -> None:
            self.finished.emit(f"Saved {path}")
            then()
            waiting, self._after_writing = self._after_writing, None
            if waiting is not None:
                waiting()

        def fail(message: str | None) -> None:
            self._after_writing = None
            self.report(message)

        self.jobs.start(Job("write", work, done, fail, "Saving"))

    def after_writing(self, action: Callable[[], object]) -> None:
        """Do this once the file being written is safe, and not at all if writing fails."""
        self._after_writing = action

    def _fit_failed(self, message: str | None) -> None:
        self._refitted = None
        self._saves_after_fitting.clear()
        if self.state.space is None:
            # There is nothing to go back to, so the settings stay for another try.
            self.problem = message or CANCELLED
        else:
            self.wanted = self.state.settings
            self.report(message)
        self.changed.emit()

    def report(self, message: str | None) -> None:
        if message is None:
            self.finished.emit(CANCELLED)
        else:
            self.failed.emit(message)

    def _publish(self, state: State) -> None:
        self.state = state
        for outcome in list(self._outcomes.values()):
            now = _basis(outcome.analysis, state)
            if any(old is not new for old, new in zip(outcome.basis, now, strict=True)):
                self.forget(outcome.analysis)
        self.changed.emit()


def _basis(analysis: Analysis, state: State) -> list[object]:
    return [getattr(state, part) for part in analysis.needs]


def _worth_saving(state: State, settings: lp.Settings, is_fixed: bool) -> object:
    """Looking around is not work; settings, analyses, stars and typed texts are."""
    choices = state.choices
    analyses = choices.classify.runs, choices.cluster, choices.explain.terms
    entered = choices.classify.text, choices.search.relevant, replace(choices.compare, mode="")
    return settings, is_fixed, analyses, entered
