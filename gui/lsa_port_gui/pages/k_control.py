"""The slider for k, which is in reach from every view."""

from PySide6.QtCore import QSignalBlocker, Qt, QTimer
from PySide6.QtWidgets import QSlider, QWidget

from lsa_port_gui.controller import Controller
from lsa_port_gui.widgets.basics import STRETCH, Number, heading, row, with_tip

_SLIDER_REACH = 300
_TIP = (
    "k is the number of dimensions kept. Few give a broad picture in which related words merge; "
    "many come close to plain word matching."
)


class KControl(QWidget):
    def __init__(self, controller: Controller) -> None:
        super().__init__()
        self.controller = controller
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMinimum(1)
        self.slider.setMinimumWidth(90)
        self.slider.setMaximumWidth(260)
        self.slider.setAccessibleName("Number of dimensions")
        self.number = Number(1, 1)
        self.number.setMinimumWidth(56)
        # A drag sends values faster than a large map can be drawn; only the latest matters.
        self._pause = QTimer(self, singleShot=True, interval=0)
        self._pause.timeout.connect(self._send)
        self._drag: object = None
        self.slider.valueChanged.connect(lambda: self._pause.start())
        self.slider.sliderPressed.connect(lambda: setattr(self, "_drag", object()))
        self.slider.sliderReleased.connect(self._end_drag)
        self.number.picked.connect(lambda k: controller.change(k=k))
        layout = row(STRETCH, heading("k"), self.slider, self.number)
        layout.setStretch(2, 100)
        self.setLayout(layout)
        with_tip(self, _TIP)
        controller.changed.connect(self.refresh)

    def step(self, by: int) -> None:
        self.number.setValue(self.number.value() + by)

    def _send(self) -> None:
        self._pause.stop()
        self.controller.change(k=self.slider.value(), gesture=self._drag)

    def _end_drag(self) -> None:
        if self._pause.isActive():
            self._send()
        self._drag = None

    def refresh(self) -> None:
        state = self.controller.state
        self.setVisible(state.space is not None)
        if state.space is None or self._pause.isActive():
            return
        k = min(self.controller.wanted.k or state.space.k, state.study.largest_k)
        self.number.show_value(k, state.study.largest_k)
        with QSignalBlocker(self.slider):
            self.slider.setMaximum(
                min(state.study.largest_k, max(_SLIDER_REACH, state.study.full_space.k, k))
            )
            self.slider.setPageStep(max(self.slider.maximum() // 30, 1))
            self.slider.setValue(k)
