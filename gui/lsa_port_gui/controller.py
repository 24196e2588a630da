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

from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any, NamedTuple, TypeVar, cast

from PySide6.QtCore import QObject, Signal

import lsa_port as lp
from lsa_port_gui.jobs import Job, Jobs, message_for
from lsa_port_gui.model import saved
from lsa_port_gui.model.analyses import Analysis
from lsa_port_gui.model.calls import STUDY, Edit, Step
from lsa_port_gui.model.captions import Remark, diff_settings, make_remarks, name_of_change
from lsa_port_gui.model.filtering import describe_filter
from lsa_port_gui.model.state import History, Rows, State, Version

_CANCELLED = "Cancelled."
_MOST_NOTICES = 20

_AnyAnalysis = TypeVar("_AnyAnalysis", bound=Analysis)


@dataclass(eq=False)
class Outcome:
    """Where an analysis stands: still running, or ended with a ``result`` or a ``problem``.

    ``basis`` has the parts of the state that the analysis ``needs``, as they were at its start.
    """

    analysis: Analysis
    basis: list[object]
    job: Job | None = None
    result: Any = None
    problem: str | None = None


class _WaitingEdit(NamedTuple):
    """An edit that is not yet made, with what its `Version` will say of it."""

    edit: Edit
    name: str
    gesture: object
    rows: Rows | None


class Controller(QObject):
    """``state`` is what the views show, and ``history.present`` what it is on its way to.

    If a fit fails or is cancelled, the history goes back to where it was when the state was shown.
    ``began`` tells of a new request, ``failed`` shows an error, and ``finished`` a passing word in
    the status bar. What a job warns of with `lp.warn` joins the `notices`.
    """

    changed = Signal()
    opened = Signal()
    began = Signal()
    failed = Signal(str)
    finished = Signal(str)
    page_wanted = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs = Jobs(self)
        self.state = State()
        self.history = History()
        # Why the first fit of the work failed, if it did.
        self.problem: str | None = None

        self._shown_history = self.history
        self._waiting_edits: list[_WaitingEdit] = []
        self._outcomes: dict[Hashable, Outcome] = {}
        # Each notice of a job, with the edits that had been made when it was given.
        self._job_notices: dict[Remark, tuple[Step, ...]] = {}
        self._filter_basis: list[object] = [None, None]
        self._saved_work: object = None
        self._times_opened = 0
        self._after_fitting: list[Callable[[], object]] = []
        self._after_writing: Callable[[], object] | None = None

        self.jobs.warned.connect(self._add_notices)
        self.changed.connect(self._follow_filter)

    # What the work is like.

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
        scopes = [self.history.present.scope, *(each.edit.scope for each in self._waiting_edits)]
        return "; ".join(filter(None, scopes))

    @property
    def is_fitting(self) -> bool:
        return any(job.lane == "fit" for job in self.jobs.active)

    @property
    def is_writing(self) -> bool:
        return any(job.lane == "write" for job in self.jobs.active)

    @property
    def undo_name(self) -> str | None:
        return self._waiting_edits[-1].name if self._waiting_edits else self.history.undo_name

    @property
    def redo_name(self) -> str | None:
        return None if self._waiting_edits else self.history.redo_name

    @property
    def notices(self) -> tuple[Remark, ...]:
        """Those of reading, of the present fit, and of other jobs, unless their edit was undone."""
        state = self.state
        of_reading = state.origin.notices if state.origin else ()
        of_jobs = [
            notice
            for notice, steps in self._job_notices.items()
            if state.steps[: len(steps)] == steps
        ]
        return tuple(dict.fromkeys([*of_reading, *state.notices, *of_jobs]))

    @property
    def work(self) -> object:
        """What there is to lose, with any changes that are still on their way. To compare only."""
        waiting = tuple(each.edit for each in self._waiting_edits)
        return _work_in(self.history.present, self.state, waiting)

    @property
    def shown_work(self) -> object:
        """As `work`, without those changes. It differs from one opening to the next."""
        return self._times_opened, _work_in(self.state, self.state)

    @property
    def has_unsaved_work(self) -> bool:
        has_work = self.state.space is not None or self.is_fitting
        return has_work and self._saved_work != self.work

    # Changes to the study.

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
            self._queue_edit(name, edit, gesture)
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
        changes = diff_settings(old.settings, study.settings)
        if not changes:
            return
        steps = old.steps
        if old.is_fixed and not study.is_fixed:
            # With the old settings back, the script would otherwise get the old space.
            steps += (Step(repr(STUDY.refit()), study.settings, study.settings),)
        name = name or name_of_change(old.settings, study.settings)
        self.history = self.history.add(Version(name, State(study=study, steps=steps), gesture))
        if changes.keys() == {"k"} and self.jobs.in_slot("fit") and not study.is_computed:
            # The running job takes up the latest k when it ends.
            self.changed.emit()
        else:
            self.fit()

    def refit(self) -> None:
        """Fit anew the texts or counts that came with a space, or that were folded in."""
        self.change("Fit anew", Edit.call("refit"))

    def undo(self) -> None:
        self.began.emit()
        if self._waiting_edits:
            self._drop_last_edit()
            self._proceed()
            self.changed.emit()
        elif self.undo_name is not None:
            rows = self.history.version.rows
            if rows is not None:
                self.state = replace(self.state, rows=rows.within(self.state.study.docs))
            self.history = self.history.move(-1)
            self.fit()

    def redo(self) -> None:
        self.began.emit()
        if self.redo_name is not None:
            self.history = self.history.move(+1)
            if self.history.version.rows is not None:
                self.state = replace(self.state, rows=None)
            self.fit()

    def fit(self, fitted: State | None = None) -> None:
        """Bring the state to the present version: at once if that needs no work.

        ``fitted`` is the result of the job that did the work.
        """
        self.jobs.clear("fit")
        self.jobs.clear("edit")
        self.problem = None
        shown, new = self.state, self.history.present
        if new.space is None:
            with lp.collected_warnings():
                new = replace((fitted or shown).with_study(new.study), steps=new.steps)
        if new.space is None:
            self.jobs.start(
                Job("fit", new.compute, self.fit, self._end_failed_fit, "Preparing", slot="fit")
            )
            self._publish(shown)
            return
        if fitted is not None:
            new = _with_earlier_notices(new, shown)
        with lp.collected_warnings():
            self.history = self._shown_history = self.history.with_fit(new)
        # The user may have chosen in the views, or saved, while the job was running.
        self._publish(new.with_choices_of(shown))
        self._proceed()

    # Choices in the views. None of them fits anything, or is a step to undo.

    def choose(self, view: str, **fields: Any) -> None:
        """Note what was chosen in a view."""
        choices = self.state.choices
        choices = replace(choices, **{view: replace(getattr(choices, view), **fields)})
        if choices != self.state.choices:
            self._publish(replace(self.state, choices=choices))

    def narrow(self, rows: Rows | None) -> None:
        """Narrow the views to these documents, or with ``None`` show all.

        A view that follows ``state.rows`` says so with `Page.follows_rows`, and an analysis has
        "rows" among its ``needs``. Rows that have a ``filter`` are picked anew when the study's
        documents, labels or words change.
        """
        self.jobs.clear("same filter")
        self._publish(replace(self.state, rows=rows))

    def use_filter(self, rule: lp.Filter) -> None:
        """Narrow the views by a filter, in the background. One that leaves no row is refused."""
        study = self.state.study
        self.jobs.clear("new filter")
        self.began.emit()
        if not rule:
            self.narrow(None)
            return

        def pick(_: lp.Progress) -> Rows:
            return Rows.pick(study, rule, describe_filter(rule))

        def take(rows: Rows) -> None:
            if self.state.study is not study:
                self.use_filter(rule)
            elif rows.names:
                self.narrow(rows)
            else:
                self.report(f"No row meets the filter: {rows.description}.")

        self.jobs.start(Job("side", pick, take, self.report, "Filtering", slot="new filter"))

    def show_documents(self, names: Iterable[str] | None, title: str = "") -> None:
        """Go to the Documents view, with these as ``state.picked``. ``None`` shows all again."""
        picked = None if names is None else Rows.of(names, title)
        self._publish(replace(self.state, picked=picked))
        self.page_wanted.emit("documents")

    def search(self, text: str = "", like: str | None = None) -> None:
        """Go to the Search view, with this query or for documents ``like`` that one."""
        self.choose("search", text=text, like=like, relevant=())
        self.choose("judgements", is_on=False)
        self.page_wanted.emit("search")

    def show_contingency(self, term: str) -> None:
        """Go to the Explain view, with this term's 2 × 2 table."""
        self.choose("terms", term=term)
        self.page_wanted.emit("explain")

    def report(self, message: str | None) -> None:
        """Show an error, or with ``None`` say that the user cancelled."""
        if message is None:
            self.finished.emit(_CANCELLED)
        else:
            self.failed.emit(message)

    @contextmanager
    def report_errors(self) -> Iterator[None]:
        """Show the library's refusal of what is done inside, in place of raising it."""
        try:
            yield
        except lp.LsaError as error:
            self.report(message_for(error))

    # Analyses. A result is kept while the parts of the state that it needs are the same objects.

    def outcome(self, analysis: Analysis) -> Outcome:
        """The analysis of the current state, started if need be. ``changed`` tells its end."""
        known = self.known_outcome(analysis)
        if known is not None:
            return known
        self.forget(analysis)
        state = self.state
        outcome = self._outcomes[analysis.slot] = Outcome(analysis, _basis_of(analysis, state))

        def run(progress: lp.Progress) -> Any:
            return analysis.run(state, progress)

        def succeed(result: Any) -> None:
            outcome.job, outcome.result = None, result
            self.changed.emit()

        def fail(message: str | None) -> None:
            outcome.job, outcome.problem = None, message or _CANCELLED
            self.changed.emit()

        outcome.job = self.jobs.start(Job("side", run, succeed, fail, analysis.title))
        return outcome

    def known_outcome(self, analysis: Analysis) -> Outcome | None:
        """As `outcome`, but it starts nothing."""
        outcome = self._outcomes.get(analysis.slot)
        return outcome if outcome is not None and outcome.analysis == analysis else None

    def known_results(self) -> dict[Analysis, Any]:
        """Of the analyses that have ended; ``None`` for one that failed or was cancelled."""
        return {each.analysis: each.result for each in self._outcomes.values() if each.job is None}

    def latest(self, analysis: _AnyAnalysis) -> _AnyAnalysis:
        """The request that holds this one's slot, or else this one."""
        outcome = self._outcomes.get(analysis.slot)
        return analysis if outcome is None else cast(_AnyAnalysis, outcome.analysis)

    def forget(self, analysis: Analysis) -> None:
        outcome = self._outcomes.pop(analysis.slot, None)
        if outcome is not None:
            self.jobs.drop(outcome.job)

    def retry(self, analysis: Analysis) -> None:
        self.forget(analysis)
        self.outcome(analysis)
        self.changed.emit()

    def retry_if_failed(self, analysis: Analysis) -> None:
        if self.outcome(analysis).problem:
            self.retry(analysis)

    # Opening and saving.

    def load(self, load: Callable[[lp.Progress], State], then: Callable[[State], None]) -> None:
        """Read other work in the background. The present work stays until that is opened."""

        def read(progress: lp.Progress) -> State:
            with lp.collected_warnings() as warnings:
                state = load(progress)
            assert state.origin is not None
            return replace(state, origin=replace(state.origin, notices=make_remarks(warnings)))

        self.began.emit()
        # On the lane of the fits it would have to wait for one that it may be about to replace.
        self.jobs.start(Job("side", read, then, self.report, "Reading", slot="load"))

    def open(self, state: State, is_safe: bool) -> None:
        """Replace the work. What ``is_safe`` needs no saving as it is."""
        for slot in ("fit", "edit", "new filter", "queries"):
            self.jobs.clear(slot)
        for outcome in list(self._outcomes.values()):
            self.forget(outcome.analysis)
        self._waiting_edits.clear()
        self._after_fitting.clear()
        self._job_notices.clear()
        self._times_opened += 1
        self.state = state
        self.history = self._shown_history = History((Version("", state),))
        self._saved_work = self.work if is_safe else None
        self.opened.emit()
        self.fit()

    def mark_as_safe(self) -> None:
        """The work as it is now may be replaced without a question."""
        self._saved_work = self.work

    def save(self, path: str, then: Callable[[], object] = lambda: None) -> None:
        """Save what is shown now and, if a change is still on its way, again once it is made."""
        state, opening, is_last = self.state, self._times_opened, not self.is_fitting

        def note_saved() -> None:
            if self._times_opened == opening and self.state.origin is not None:
                self._saved_work = _work_in(state, state)
                origin = saved.origin_after_saving(self.state.origin, path, state)
                self._publish(replace(self.state, origin=origin))
            if is_last:
                then()

        if not is_last:
            self._after_fitting.append(lambda: self.save(path, then))
        if state.space is not None:
            self.write(lambda progress: saved.save(state, path, progress), path, note_saved)

    def write(
        self,
        work: Callable[[lp.Progress], object],
        path: str,
        then: Callable[[], object] = lambda: None,
    ) -> None:
        """Run ``work``, which writes the file at ``path``, after any earlier writing."""

        def succeed(_: object) -> None:
            self.finished.emit(f"Saved {path}")
            then()
            waiting, self._after_writing = self._after_writing, None
            if waiting is not None:
                waiting()

        def fail(message: str | None) -> None:
            self._after_writing = None
            self.report(message)

        self.jobs.start(Job("write", work, succeed, fail, "Saving"))

    def after_writing(self, action: Callable[[], object]) -> None:
        """Do this once the file being written is safe, and not at all if writing fails."""
        self._after_writing = action

    def _publish(self, state: State) -> None:
        """Show a state, and forget the results that it makes out of date."""
        self.state = state
        for outcome in list(self._outcomes.values()):
            if not _are_identical(outcome.basis, _basis_of(outcome.analysis, state)):
                self.forget(outcome.analysis)
        self.changed.emit()

    def _queue_edit(self, name: str, edit: Edit, gesture: object) -> None:
        waiting = self._waiting_edits
        if gesture is not None and waiting and waiting[-1].gesture is gesture:
            self._drop_last_edit()
        waiting.append(_WaitingEdit(edit, name, gesture, self.state.rows if edit.scope else None))
        if self.is_fitting:
            self.changed.emit()
        else:
            self._proceed()

    def _drop_last_edit(self) -> None:
        self._waiting_edits.pop()
        if not self._waiting_edits:
            self.jobs.clear("edit")

    def _proceed(self) -> None:
        """Start the next edit, or with none left do what has been waiting for them."""
        if self.is_fitting:
            return
        if self._waiting_edits:
            self._start_edit(self._waiting_edits[0])
            return
        while self._after_fitting:
            action = self._after_fitting.pop(0)
            action()

    def _start_edit(self, waiting: _WaitingEdit) -> None:
        old = self.history.present

        def run(progress: lp.Progress) -> State:
            study, steps = waiting.edit.apply(old.study, progress)
            # An analysis that needs the steps outlasts an edit that adds none.
            return State(study=study, steps=(*old.steps, *steps) if steps else old.steps)

        def succeed(new: State) -> None:
            del self._waiting_edits[0]
            version = Version(waiting.name, new, waiting.gesture, waiting.rows)
            self.history = self.history.add(version)
            self.fit()

        def fail(message: str | None) -> None:
            del self._waiting_edits[0]
            self._end_failed_change(message)

        self.jobs.start(Job("fit", run, succeed, fail, waiting.name, slot="edit"))
        self.changed.emit()

    def _end_failed_fit(self, message: str | None) -> None:
        if self.state.space is not None:
            self.history = self._shown_history
            self._end_failed_change(message)
            return
        # There is nothing to go back to, so the settings stay for another try.
        self.problem = message or _CANCELLED
        self._after_fitting.clear()
        self.changed.emit()
        self._proceed()

    def _end_failed_change(self, message: str | None) -> None:
        self._after_fitting.clear()
        self.report(message)
        self.changed.emit()
        self._proceed()

    def _follow_filter(self) -> None:
        """Pick the rows of the filter anew if the documents, labels or words have changed."""
        state, rows = self.state, self.state.rows
        basis: list[object] = [state.steps, state.counts]
        if _are_identical(basis, self._filter_basis):
            return
        self._filter_basis = basis
        self.jobs.clear("same filter")
        if rows is None or rows.filter is None or state.space is None:
            return

        def pick(_: lp.Progress) -> Rows:
            return Rows.pick(state.study, rows.rule, rows.description)

        def take(found: Rows) -> None:
            if not found.names:
                turn_off()
            elif found.names != rows.names:
                self.narrow(found)

        def turn_off(_: str | None = None) -> None:
            self.finished.emit(f"The filter picks no row now, and is off: {rows.description}")
            self.narrow(None)

        self.jobs.start(Job("side", pick, take, turn_off, "Filtering", slot="same filter"))

    def _add_notices(self, warnings: list[lp.Message]) -> None:
        notices = self._job_notices | dict.fromkeys(
            make_remarks(warnings), self.history.present.steps
        )
        self._job_notices = dict(list(notices.items())[-_MOST_NOTICES:])
        self.changed.emit()


def _basis_of(analysis: Analysis, state: State) -> list[object]:
    return [getattr(state, part) for part in analysis.needs]


def _are_identical(first: list[object], second: list[object]) -> bool:
    return all(one is other for one, other in zip(first, second, strict=True))


def _with_earlier_notices(new: State, shown: State) -> State:
    """Documents that were not counted again were not warned of again, so their notices stay."""
    is_folded_in = len(new.study.folded) > len(shown.study.folded)
    if new.counts is not shown.counts and not is_folded_in:
        return new
    kept = [notice for notice in shown.notices if notice.documents]
    return replace(new, notices=tuple(dict.fromkeys([*kept, *new.notices])))


def _work_in(version: State, shown: State, waiting: tuple[Edit, ...] = ()) -> object:
    """Looking around is not work; settings, edits, analyses, stars and typed texts are."""
    choices = shown.choices
    analyses = choices.classify.runs, choices.explain.terms, choices.judgements.queries
    entered = choices.classify.text, choices.search.relevant, replace(choices.compare, mode="")
    return version.settings, version.steps, waiting, analyses, entered
