"""Holds the state, and turns the views' requests into background jobs.

A view shows ``controller.state`` whenever ``changed`` is emitted, and asks for things so::

    controller.change(k=20)                                # settings; the step names itself
    controller.change("Drop “hotel”", drop=[*controller.wanted.drop, "hotel"])
    controller.change("Refit on 2 rows", Edit.call("subset", ["d1", "d2"], scope="two rows"))
    controller.narrow(Rows.of(names, "airline is United"))  # state.rows; None is all
    controller.show_documents(names, "Theme 3")             # state.picked, in the Documents view
    controller.choose("search", text="loud")                # state.choices; no step to undo
    controller.outcome(analysis)                            # slow questions
"""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, replace
from typing import Any, TypeVar, cast

from PySide6.QtCore import QObject, Signal

import lsa_port as lp
from lsa_port_gui.jobs import Job, Jobs, message_for
from lsa_port_gui.model import saved
from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.calls import Edit, Step
from lsa_port_gui.model.captions import Remark, name_of_change, remarks
from lsa_port_gui.model.state import History, Rows, State, Version

# GATHERED from analysing: The part of the controller that runs the views' analyses, and keeps
# their results.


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


# GATHERED from changing: The part of the controller that changes the study, fits it, and undoes
# changes.


class Changing(Analysing):
    """``state`` is what the views show, and ``history.present`` what it is on its way to.

    If a fit fails or is cancelled, the history goes back to where it was when the state was shown.
    """

    began = Signal()
    failed = Signal(str)
    finished = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.history = self._shown = History()
        self.problem: str | None = None
        self._job: Job | None = None
        self._edit_job: Job | None = None
        self._edits: list[tuple[Edit, Version]] = []
        self._after_fitting: list[Callable[[], object]] = []

    @property
    def latest_study(self) -> lp.Study:
        """The study with the `wanted` settings."""
        return self.history.present.study

    @property
    def wanted(self) -> lp.Settings:
        """The latest settings, which may still be being fitted. Build a change on these."""
        return self.history.present.settings

    @property
    def wanted_scope(self) -> str:
        """`State.scope`, once the edits that are on their way are made."""
        scopes = [self.history.present.scope, *(edit.scope for edit, _ in self._edits)]
        return "; ".join(filter(None, scopes))

    @property
    def is_fitting(self) -> bool:
        return self._job in self.jobs.active

    @property
    def undo_name(self) -> str | None:
        return self._edits[-1][1].name if self._edits else self.history.undo_name

    @property
    def redo_name(self) -> str | None:
        return None if self._edits else self.history.redo_name

    def change(
        self, name: str = "", edit: Edit | None = None, /, *, gesture: object = None, **changes: Any
    ) -> None:
        """Change the study, as one step that Undo takes back. Every change comes through here.

        ``name`` follows "Undo" in the Edit menu; settings can name themselves. Give either
        settings by name, or an `Edit`. Changes that follow each other with the same ``gesture``,
        any object, are one step.

        Edits are made in the background and in order, once any running fit has ended. A change
        that fails is reported, and leaves the work as it was.
        """
        self.began.emit()
        if edit is not None:
            if gesture is not None and self._edits and self._edits[-1][1].gesture is gesture:
                self._drop_last_edit()
            rows = self.state.rows if edit.scope else None
            self._edits.append((edit, Version(name, State(), gesture, rows)))
            self.changed.emit() if self.is_fitting else self._go_on()
            return
        if changes.get("k") and self.state.space is not None:
            changes["k"] = min(changes["k"], self.state.study.largest_k)
        try:
            self.use(self.latest_study.replace(self.wanted.replace(**changes)), name, gesture)
        except lp.LsaError as error:
            self.report(message_for(error))
            self.changed.emit()

    def use(self, study: lp.Study, name: str = "", gesture: object = None) -> None:
        """As `change`, with the `latest_study` under other settings."""
        old = self.history.present
        if study.settings == old.settings:
            return
        steps = old.steps
        if old.is_fixed and not study.is_fixed:
            # With the old settings back, the script would otherwise get the old space.
            steps += (Step("study.refit()", study.settings, study.settings),)
        name = name or name_of_change(old.settings, study.settings)
        self.history = self.history.then(Version(name, State(study=study, steps=steps), gesture))
        only_k = study.settings.replace(k=old.settings.k) == old.settings
        if only_k and self.is_fitting and self._job is not self._edit_job and not study.is_computed:
            # The running job takes up the latest k when it ends.
            self.changed.emit()
        else:
            self.fit()

    def undo(self) -> None:
        self.began.emit()
        if self._edits:
            self._drop_last_edit()
            self._go_on()
            self.changed.emit()
        elif self.undo_name is not None:
            if (rows := self.history.versions[self.history.at].rows) is not None:
                self.state = replace(self.state, rows=rows.within(self.state.study.docs))
            self.history = self.history.moved(-1)
            self.fit()

    def redo(self) -> None:
        self.began.emit()
        if self.redo_name is not None:
            self.history = self.history.moved(+1)
            if self.history.versions[self.history.at].rows is not None:
                self.state = replace(self.state, rows=None)
            self.fit()

    def fit(self, fitted: State | None = None) -> None:
        """Bring the state to the present version: at once if that needs no work."""
        self.jobs.drop(self._job)
        self.problem, shown, draft = None, self.state, self.history.present
        if draft.space is None:
            with lp.collected_warnings():
                draft = replace((fitted or shown).with_study(draft.study), steps=draft.steps)
        if draft.space is None:
            self._job = self.jobs.start(
                Job("fit", draft.completed, self.fit, self._fit_failed, "Preparing")
            )
            self._publish(shown)
            return
        is_folded_in = len(draft.study.folded) > len(shown.study.folded)
        if fitted is not None and (draft.counts is shown.counts or is_folded_in):
            # Words that were not counted again were not warned of again.
            kept = [each for each in shown.notices if each.documents]
            draft = replace(draft, notices=tuple(dict.fromkeys([*kept, *draft.notices])))
        with lp.collected_warnings():
            self.history = self._shown = self.history.fitted(draft)
        # The user may have chosen in the views, or saved, while the draft was being fitted.
        self._publish(draft.seen_as(shown))
        self._go_on()

    def report(self, message: str | None) -> None:
        """Show an error, or with ``None`` say that the user cancelled."""
        if message is None:
            self.finished.emit(CANCELLED)
        else:
            self.failed.emit(message)

    def _start_from(self, state: State) -> None:
        self.jobs.drop(self._job)
        self._edits.clear()
        self._after_fitting.clear()
        for outcome in list(self._outcomes.values()):
            self.forget(outcome.analysis)
        self.state = state
        self.history = self._shown = History((Version("", state),))

    def _drop_last_edit(self) -> None:
        self._edits.pop()
        if not self._edits:
            self.jobs.drop(self._edit_job)

    def _go_on(self) -> None:
        """Start the next edit, or with none left do what has been waiting for them."""
        if self.is_fitting:
            return
        if not self._edits:
            while self._after_fitting:
                self._after_fitting.pop(0)()
            return
        (edit, version), old = self._edits[0], self.history.present

        def done(study: lp.Study) -> None:
            del self._edits[0]
            keeps_data = study.corpus is not None and study.corpus is old.study.corpus
            step = Step(
                edit.code, old.settings, study.settings, edit.scope, keeps_data, edit.keeps_map
            )
            new = State(study=study, steps=(*old.steps, step) if edit.code else old.steps)
            self.history = self.history.then(version._replace(state=new))
            self.fit()

        def fail(message: str | None) -> None:
            del self._edits[0]
            self._give_up(message)

        job = Job("fit", lambda progress: edit.apply(old.study, progress), done, fail, version.name)
        self._job = self._edit_job = self.jobs.start(job)
        self.changed.emit()

    def _fit_failed(self, message: str | None) -> None:
        if self.state.space is None:
            # There is nothing to go back to, so the settings stay for another try.
            self.problem = message or CANCELLED
            self._after_fitting.clear()
            self.changed.emit()
            self._go_on()
        else:
            self.history = self._shown
            self._give_up(message)

    def _give_up(self, message: str | None) -> None:
        self._after_fitting.clear()
        self.report(message)
        self.changed.emit()
        self._go_on()


_MOST_NOTICES = 20


class Controller(Changing):
    """`Changing` has `change`, `undo` and `redo`, and its base `Analysing` has `outcome`.

    ``failed`` shows an error, ``finished`` a passing word in the status bar, and ``page_wanted``
    a view. What a job warns of with `lp.warn` joins the `notices`.
    """

    opened = Signal()
    page_wanted = Signal(str)
    export_wanted = Signal(str)
    labelling_wanted = Signal(object)
    report_wanted = Signal()

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._opening: Job | None = None
        self._openings = 0
        self._safe: object = None
        self._after_writing: Callable[[], object] | None = None
        self._warned: dict[Remark, tuple[Step, ...]] = {}
        self._filtering: Job | None = None
        self._filtered: tuple[object, ...] = ()
        self.jobs.warned.connect(self._note)
        self.changed.connect(self._follow_filter)

    @property
    def notices(self) -> tuple[Remark, ...]:
        """Those of reading, of the present fit, and of other jobs, unless their edit was undone."""
        steps = self.state.steps
        warned = [each for each, made in self._warned.items() if steps[: len(made)] == made]
        read = self.state.origin.notices if self.state.origin else ()
        return tuple(dict.fromkeys([*read, *self.state.notices, *warned]))

    @property
    def work(self) -> object:
        """What there is to lose, with any changes that are still on their way."""
        return _worth_saving(
            self.history.present, self.state, tuple(edit for edit, _ in self._edits)
        )

    @property
    def shown_work(self) -> object:
        """As `work`, without those changes. It differs from one opening to the next."""
        return self._openings, _worth_saving(self.state, self.state)

    @property
    def has_unsaved_work(self) -> bool:
        return (self.state.space is not None or self.is_fitting) and self._safe != self.work

    @property
    def is_writing(self) -> bool:
        return any(job.lane == "write" for job in self.jobs.active)

    def load(self, load: Callable[[lp.Progress], State], then: Callable[[State], object]) -> None:
        """Read other work in the background. The present work stays until that is opened."""

        def read(progress: lp.Progress) -> State:
            with lp.collected_warnings() as warnings:
                state = load(progress)
            assert state.origin is not None
            return replace(state, origin=replace(state.origin, notices=remarks(warnings)))

        self.began.emit()
        self.jobs.drop(self._opening)
        # On the lane of the fits it would have to wait for one that it may be about to replace.
        self._opening = self.jobs.start(Job("side", read, then, self.report, "Reading"))  # type: ignore[arg-type]

    def open(self, state: State, is_safe: bool) -> None:
        """Replace the work. What ``is_safe`` needs no saving as it is."""
        self._openings += 1
        self._warned = {}
        self._start_from(state)
        self._safe = self.work if is_safe else None
        self.opened.emit()
        self.fit()

    def release(self) -> None:
        """Fit anew the texts or counts that came with a space, or that were folded in."""
        self.change("Fit anew", Edit.call("refit"))

    def choose(self, view: str, **fields: Any) -> None:
        """Note what was chosen in a view."""
        choices = self.state.choices
        choices = replace(choices, **{view: replace(getattr(choices, view), **fields)})
        if choices != self.state.choices:
            self._publish(replace(self.state, choices=choices))

    def narrow(self, rows: Rows | None) -> None:
        """Narrow the views to these documents, or with ``None`` show all. Nothing is fitted.

        A view that follows ``state.rows`` says so with `Page.follows_rows`, and an analysis has
        "rows" among its ``needs``. Rows that have a ``filter`` are picked anew when the study's
        documents, labels or words change.
        """
        self.jobs.drop(self._filtering)
        self._publish(replace(self.state, rows=rows))

    def show_documents(self, names: Iterable[str] | None, title: str = "") -> None:
        """Go to the Documents view, with these as ``state.picked``. ``None`` shows all again."""
        picked = None if names is None else Rows.of(names, title)
        self._publish(replace(self.state, picked=picked))
        self.page_wanted.emit("documents")

    def search(self, text: str = "", like: str | None = None) -> None:
        self.choose("search", text=text, like=like, relevant=())
        self.page_wanted.emit("search")

    def save(self, path: str, then: Callable[[], object] = lambda: None) -> None:
        """Save what is shown now and, if a change is still on its way, again once it is made."""
        state, opening = self.state, self._openings

        def note() -> None:
            if self._openings == opening and self.state.origin is not None:
                self._safe = _worth_saving(state, state)
                origin = saved.after_saving(self.state.origin, path, state)
                self._publish(replace(self.state, origin=origin))
            if is_last:
                then()

        is_last = not self.is_fitting
        if not is_last:
            self._after_fitting.append(lambda: self.save(path, then))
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

    def _follow_filter(self) -> None:
        state, rows = self.state, self.state.rows
        was, self._filtered = self._filtered, (state.steps, state.counts)
        if all(old is new for old, new in zip(was, self._filtered, strict=False)):
            return
        self.jobs.drop(self._filtering)
        if rows is None or rows.filter is None or state.space is None:
            return

        rule = rows.filter

        def pick(_: lp.Progress) -> Rows:
            with lp.collected_warnings():
                return Rows.picked(state.study, rule, rows.description)

        def take(found: Rows | None) -> None:
            if found is None or not found.names:
                self.finished.emit(f"The filter picks no row now, and is off: {rows.description}")
                self.narrow(None)
            elif found.names != rows.names:
                self.narrow(found)

        self._filtering = self.jobs.start(
            Job("side", pick, take, lambda _: take(None), "Filtering")
        )

    def _note(self, warnings: list[lp.Message]) -> None:
        warned = self._warned | dict.fromkeys(remarks(warnings), self.history.present.steps)
        self._warned = dict(list(warned.items())[-_MOST_NOTICES:])
        self.changed.emit()


def _worth_saving(version: State, shown: State, waiting: tuple[object, ...] = ()) -> object:
    """Looking around is not work; settings, edits, analyses, stars and typed texts are."""
    choices = shown.choices
    analyses = choices.classify.runs, choices.explain.terms
    entered = choices.classify.text, choices.search.relevant, replace(choices.compare, mode="")
    return version.settings, version.steps, waiting, analyses, entered
