"""The status bar: which rows are in use, what is running, and the notices."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QFrame, QProgressBar, QStatusBar

import lsa_port as lp
from lsa_port_gui.controller import Controller
from lsa_port_gui.model.captions import counted
from lsa_port_gui.model.state import State
from lsa_port_gui.widgets.basics import ElidedLabel, boxed, button, label, row, tooltip
from lsa_port_gui.widgets.notices import Notices

_STEPS = 1000
_MESSAGE_MS = 6000
_MOST_LETTERS = 90


def rows_in_use(state: State, is_followed: bool) -> str:
    """``is_followed`` tells whether the view on show is one that is narrowed."""
    if state.space is None or not (total := len(state.space.docs)):
        return ""
    whole = counted(total, "document")
    if folded := len(state.study.folded):
        whole += f" ({folded:,} folded in)"
    if state.rows is None:
        return f"Fitted to {whole}: {state.scope}" if state.scope else f"All {whole}"
    share = f"{len(state.rows.names):,} of {whole}"
    if is_followed:
        return f"{share}: {state.rows.description}"
    return f"All {whole} here; other views show only: {state.rows.description}"


class Status(QStatusBar):
    def __init__(self, controller: Controller) -> None:
        super().__init__(sizeGripEnabled=False)
        self._controller = controller
        self.rows = label()
        self.clear = button(
            "Show all", lambda: controller.narrow(None), "link", "Clear the filter."
        )
        self.back = button("Back to all", controller.undo, "link", "Undo the fit to these rows.")
        self._in_use = QFrame()
        self._in_use.setObjectName("rows")
        self._in_use.setLayout(layout := row(self.rows, self.clear, self.back))
        layout.setContentsMargins(8, 0, 6, 0)
        self.message = ElidedLabel(kind="muted")
        self.message.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.stage = label(muted=True)
        self.bar = QProgressBar(maximum=_STEPS, textVisible=False)
        self.bar.setFixedWidth(140)
        self.cancel = button(
            "Cancel", controller.jobs.cancel_all, "link", "Stop what is running (Esc)."
        )
        self._activity = boxed(row(self.stage, self.bar, self.cancel))
        self.notices = Notices()
        self.notices.documents_wanted.connect(controller.show_documents)
        whole = row(self._in_use, self.message, self._activity, self.notices)
        whole.setStretch(1, 1)
        whole.setContentsMargins(2, 0, 6, 0)
        # However much it has to say, it must not widen the window.
        (content := boxed(whole)).setMinimumWidth(1)
        self.addPermanentWidget(content, 1)
        self.setMinimumHeight(self._activity.sizeHint().height() + 8)
        self._fading = QTimer(self, singleShot=True, interval=_MESSAGE_MS)
        self._fading.timeout.connect(self.message.clear)
        # Polling costs the same however often a job reports.
        self._ticks = QTimer(self, interval=80)
        self._ticks.timeout.connect(self._show_jobs)
        controller.jobs.activity_changed.connect(self._show_jobs)
        controller.finished.connect(self.say)
        self._show_jobs()

    def say(self, text: str) -> None:
        self.message.setText(lp.one_line(text))
        self._fading.start()

    def show_state(self, is_followed: bool) -> None:
        state, notices = self._controller.state, self._controller.notices
        if (text := lp.one_line(rows_in_use(state, is_followed))) != self._in_use.accessibleName():
            self._in_use.setAccessibleName(text)
            self.rows.setText(lp.plot.shorten(text, _MOST_LETTERS))
            self.rows.setToolTip(tooltip(text))
            self._in_use.setProperty(
                "narrowed", state.rows is not None or text.startswith("Fitted")
            )
            self._in_use.style().polish(self._in_use)
        self.clear.setVisible(state.rows is not None)
        history = self._controller.history
        is_latest = history.at > 0 and not history.moved(-1).present.scope and bool(state.scope)
        self.back.setVisible(is_latest and state.rows is None and not self._controller.is_fitting)
        # Without its link, a notice of "these documents" would seem to be about all of them.
        if new := [n for n in notices if not n.documents and n not in self.notices.notices]:
            self.say(new[-1].text)
        self.notices.show_notices(notices, () if state.space is None else state.space.docs)

    def _show_jobs(self) -> None:
        active = self._controller.jobs.active
        self._activity.setVisible(bool(active))
        if not active:
            self._ticks.stop()
            return
        job = min(active, key=lambda job: job.lane != "write")
        self.stage.setText(f"{job.stage}…")
        self.bar.setValue(round(job.done * _STEPS))
        if not self._ticks.isActive():
            self._ticks.start()
