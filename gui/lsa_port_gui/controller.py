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

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

import lsa_port as lp
from lsa_port_gui.changing import Changing
from lsa_port_gui.jobs import Job
from lsa_port_gui.model import saved
from lsa_port_gui.model.edits import Edit, Step
from lsa_port_gui.model.notices import Remark, remarks
from lsa_port_gui.model.rows import Rows
from lsa_port_gui.model.state import State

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
