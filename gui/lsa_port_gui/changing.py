"""The part of the controller that changes the study, fits it, and undoes changes."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

import lsa_port as lp
from lsa_port_gui.analysing import CANCELLED, Analysing
from lsa_port_gui.jobs import Job, message_for
from lsa_port_gui.model.captions import name_of_change
from lsa_port_gui.model.edits import Edit, Step
from lsa_port_gui.model.history import History, Version
from lsa_port_gui.model.state import State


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
