"""The conditions of the filter in use, each of which can be taken off."""

from collections.abc import Callable

from PySide6.QtWidgets import QPushButton, QSizePolicy, QWidget

from lsa_port_gui.widgets.basics import button, caption, clear, row


class FilterBar(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.chips: list[QPushButton] = []
        self.setLayout(layout := row(spacing=4))
        self._row = layout
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def show_conditions(self, conditions: list[tuple[str, Callable[[], object]]]) -> None:
        """Each in words, with the action that takes it off."""
        clear(self._row)
        self.chips = [
            button(f"{caption(words)}  ✕", remove, tip=f"{words}\nClick to take it off.")
            for words, remove in conditions
        ]
        for chip in self.chips:
            chip.setCheckable(True)
            chip.setChecked(True)
            chip.clicked.connect(lambda _=False, chip=chip: chip.setChecked(True))
            chip.setMinimumWidth(40)
            self._row.addWidget(chip)
        self._row.addStretch(1)
