"""The status bar: what is running, how far it is, and Cancel."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QProgressBar, QStatusBar

from lsa_port_gui.jobs import Jobs
from lsa_port_gui.widgets.basics import boxed, button, label, row

_STEPS = 1000


class Status(QStatusBar):
    def __init__(self, jobs: Jobs) -> None:
        super().__init__(sizeGripEnabled=False)
        self._jobs = jobs
        self.stage = label(muted=True)
        self.bar = QProgressBar(maximum=_STEPS, textVisible=False)
        self.bar.setFixedWidth(180)
        self.cancel = button("Cancel", jobs.cancel_all, "link", "Stop what is running (Esc).")
        self._activity = boxed(row(self.stage, self.bar, self.cancel))
        self.addPermanentWidget(self._activity)
        self.setMinimumHeight(self._activity.sizeHint().height() + 6)
        # Polling costs the same however often a job reports.
        self._ticks = QTimer(self, interval=80)
        self._ticks.timeout.connect(self._refresh)
        jobs.activity_changed.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        self._activity.setVisible(bool(self._jobs.active))
        if not self._jobs.active:
            self._ticks.stop()
            return
        job = min(self._jobs.active, key=lambda job: job.lane != "write")
        self.stage.setText(f"{job.stage}…")
        self.bar.setValue(round(job.done * _STEPS))
        if not self._ticks.isActive():
            self._ticks.start()
