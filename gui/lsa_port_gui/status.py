"""What the window tells the user: the rows in use, the running job, the notices and errors.

None of them moves a control when it comes or goes.
"""

from collections.abc import Collection, Sequence
from functools import partial

from PySide6.QtCore import QEvent, QObject, QPoint, Qt, QTimer, Signal
from PySide6.QtWidgets import (
    QFrame,
    QLabel,
    QProgressBar,
    QPushButton,
    QScrollArea,
    QStatusBar,
    QWidget,
)

import lsa_port as lp
from lsa_port.plot import shorten
from lsa_port_gui.controller import Controller
from lsa_port_gui.model.captions import Remark, format_count
from lsa_port_gui.model.state import State
from lsa_port_gui.widgets.basics import (
    STRETCH,
    ElidedLabel,
    box,
    button,
    column,
    delay_timer,
    label,
    row,
    tooltip,
)

_PROGRESS_STEPS = 1000
_MESSAGE_MS = 6000
_LONGEST_DESCRIPTION = 90
_LONGEST_NOTICE = 600
_NOTICES_WIDTH = 520
_ERROR_WIDTH = 620
_ERROR_MARGIN = 12


def describe_rows(state: State, is_followed: bool) -> str:
    """``is_followed`` tells whether the view on show is one that is narrowed."""
    if state.space is None or state.space.docs.empty:
        return ""
    whole = format_count(state.space.docs, "document")
    if len(state.study.folded):
        whole += f" ({len(state.study.folded):,} folded in)"
    if state.rows is None and state.scope:
        return f"Fitted to {whole}: {state.scope}"
    if state.rows is None:
        return f"All {whole}" if len(state.space.docs) > 1 else whole
    share = f"{len(state.rows.names):,} of {whole}"
    if is_followed:
        return f"{share}: {state.rows.description}"
    return f"All {whole} here; other views show only: {state.rows.description}"


class Status(QStatusBar):
    def __init__(self, controller: Controller) -> None:
        super().__init__(sizeGripEnabled=False)
        self._controller = controller
        self._in_use = self._make_rows_part()
        self.message = ElidedLabel(kind="muted")
        self.message.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._activity = self._make_job_part()
        self.notices = _Notices()
        self.notices.documents_wanted.connect(controller.show_documents)
        parts = self._in_use, self.message, self._activity, self.notices
        content = box(row(*parts, margins=(2, 0, 6, 0), grow=self.message))
        # However much it has to say, it must not widen the window.
        content.setMinimumWidth(1)
        self.addPermanentWidget(content, 1)
        self.setMinimumHeight(self._activity.sizeHint().height() + 8)
        self._fading = delay_timer(self, _MESSAGE_MS, self.message.clear)
        # Polling costs the same however often a job reports.
        self._ticks = QTimer(self, interval=80)
        self._ticks.timeout.connect(self._show_jobs)
        controller.jobs.activity_changed.connect(self._show_jobs)
        controller.finished.connect(self.say)
        controller.opened.connect(self.message.clear)
        self._show_jobs()

    def say(self, text: str) -> None:
        self.message.setText(lp.one_line(text))
        self._fading.start()

    def show_state(self, is_followed: bool) -> None:
        """``is_followed`` tells whether the view on show is one that a filter narrows."""
        state, notices = self._controller.state, self._controller.notices
        self._show_rows(state, is_followed)
        # Without its link, a notice of "these documents" would seem to be about all of them.
        new = [each for each in notices if not each.documents and each not in self.notices.notices]
        if new:
            self.say(new[-1].text)
        self.notices.show_notices(notices, state)

    def _make_rows_part(self) -> QFrame:
        controller = self._controller
        self.rows = label()
        self.clear = button(
            "Show all", lambda: controller.narrow(None), "link", "Clear the filter."
        )
        self.back = button("Back to all", controller.undo, "link", "Undo the fit to these rows.")
        frame = QFrame()
        frame.setObjectName("rows")
        frame.setLayout(row(self.rows, self.clear, self.back, margins=(8, 0, 6, 0)))
        return frame

    def _make_job_part(self) -> QWidget:
        self.stage = label(muted=True)
        self.bar = QProgressBar(maximum=_PROGRESS_STEPS, textVisible=False)
        self.bar.setFixedWidth(140)
        tip = "Stop what is running (Esc)."
        self.cancel = button("Cancel", self._controller.jobs.cancel_all, "link", tip)
        return box(row(self.stage, self.bar, self.cancel))

    def _show_rows(self, state: State, is_followed: bool) -> None:
        text = lp.one_line(describe_rows(state, is_followed))
        if text != self._in_use.accessibleName():
            self._in_use.setAccessibleName(text)
            self.rows.setText(shorten(text, _LONGEST_DESCRIPTION))
            self.rows.setToolTip(tooltip(text))
            is_narrowed = state.rows is not None or bool(text and state.scope)
            _set_style_property(self._in_use, "narrowed", is_narrowed)
        self.clear.setVisible(state.rows is not None)
        history = self._controller.history
        was_whole = history.at > 0 and not history.move(-1).present.scope
        can_go_back = was_whole and bool(state.scope) and not self._controller.is_fitting
        self.back.setVisible(can_go_back and state.rows is None)

    def _show_jobs(self) -> None:
        active = self._controller.jobs.active
        self._activity.setVisible(bool(active))
        if not active:
            self._ticks.stop()
            return
        writing = [job for job in active if job.lane == "write"]
        job = writing[0] if writing else active[0]
        self.stage.setText(f"{job.stage}…")
        self.bar.setValue(round(job.done * _PROGRESS_STEPS))
        if not self._ticks.isActive():
            self._ticks.start()


class ErrorNote(QFrame):
    """Floats over the foot of its parent, until the user does something else."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setObjectName("error")
        self.hide()
        self.text = _selectable_label()
        dismiss = button("Dismiss", self.hide, "link")
        self.setLayout(row(self.text, dismiss, margins=(14, 10, 8, 10), grow=self.text))
        parent.installEventFilter(self)

    def say(self, message: str) -> None:
        self.text.setText(message[:_LONGEST_NOTICE])
        self.show()
        self.raise_()
        self._place(self.parent())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place(watched)
        return False

    def _place(self, parent: QObject | None) -> None:
        assert isinstance(parent, QWidget)
        width = min(_ERROR_WIDTH, parent.width() - 2 * _ERROR_MARGIN)
        height = self.heightForWidth(width)
        top = parent.height() - height - _ERROR_MARGIN
        self.setGeometry((parent.width() - width) // 2, top, width, height)


class _Notices(QPushButton):
    """Counts the notices, stands out while some are unread, and opens their list."""

    documents_wanted = Signal(object, str)
    hidden_rows_wanted = Signal()

    def __init__(self) -> None:
        super().__init__(autoDefault=False)
        self.setObjectName("notices")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.hide()
        self.notices: Sequence[Remark] = ()
        self.links: list[QPushButton] = []
        self._read: set[Remark] = set()
        self._docs: Collection[str] = ()
        self._of_opening: Collection[Remark] = ()
        self._entries = QScrollArea(widgetResizable=True)
        self._entries.setObjectName("notices")
        # As a popup itself, a scroll area would not close on Esc or on a click elsewhere.
        self.list = QWidget(self, Qt.WindowType.Popup)
        self.list.setLayout(column(self._entries))
        self.clicked.connect(self.open)

    def show_notices(self, notices: Sequence[Remark], state: State) -> None:
        self._docs = () if state.space is None else state.space.docs
        self._of_opening = () if state.origin is None else state.origin.notices
        if notices != self.notices:
            self.notices = notices
            self.setText(format_count(notices, "notice"))
            self.setToolTip(tooltip("\n".join(each.text[:200] for each in notices[-3:])))
            self.setVisible(bool(notices))
            self._show_unread()

    def open(self) -> None:
        self.links = []
        entries = [self._make_entry(notice) for notice in reversed(self.notices)]
        content = box(column(*entries, STRETCH, spacing=12, margins=(14, 12, 14, 12)))
        self._entries.setWidget(content)
        needed = content.heightForWidth(_NOTICES_WIDTH - 4) + 6
        height = min(needed, self.window().height() * 2 // 3)
        self.list.resize(_NOTICES_WIDTH, height)
        self.list.move(self.mapToGlobal(QPoint(self.width() - _NOTICES_WIDTH, -height - 4)))
        self.list.show()
        self._read = set(self.notices)
        self._show_unread()

    def _make_entry(self, notice: Remark) -> QWidget:
        text = _selectable_label(notice.text[:_LONGEST_NOTICE])
        text.setIndent(4)
        layout = column(text, spacing=2)
        names = [name for name in notice.documents if name in self._docs]
        actions = {}
        if names:
            what = "the document" if len(names) == 1 else f"the {len(names):,} documents"
            actions[f"Show {what}"] = partial(self.documents_wanted.emit, names, notice.text)
        if "include_hidden" in notice.settings and notice in self._of_opening:
            actions["Open it again with the hidden rows"] = partial(self.hidden_rows_wanted.emit)
        for words, action in actions.items():
            link = button(words, self.list.hide, "link")
            link.clicked.connect(lambda _=False, action=action: action())
            self.links.append(link)
            layout.addLayout(row(link, STRETCH))
        return box(layout)

    def _show_unread(self) -> None:
        _set_style_property(self, "unread", not self._read.issuperset(self.notices))


def _selectable_label(text: str = "") -> QLabel:
    made = label(text, wrap=True)
    made.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return made


def _set_style_property(widget: QWidget, name: str, value: bool) -> None:
    """Set a property that the style sheet reads. Qt does not restyle the widget by itself."""
    widget.setProperty(name, value)
    widget.style().polish(widget)
