"""Works whatever controls are on show, at random and without waiting for the results."""

import logging
import random

import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QMessageBox,
    QSpinBox,
    QWidget,
)

import lsa_port as lp
from lsa_port_gui.widgets.editor import Editor
from lsa_port_gui.widgets.figure import FigureView

TEXTS = ["", "ship", "noisy room", "zzz", "the", "Graph trees.\nHuman user. Cheap food!", "<b>$x$"]
MENUS = [
    "Holiday reviews",
    "Holiday reviews",
    "Ships and trees",
    "Landauer's titles",
    "Cancel",
    "Cancel",
]


def work(user, widget, dice):
    if isinstance(widget, QComboBox):
        widget.setCurrentIndex(dice.randrange(max(widget.count(), 1)))
    elif isinstance(widget, QSpinBox):
        widget.setValue(dice.choice([0, 1, 2, 3, 7, 40, 999]))
    elif isinstance(widget, QLineEdit):
        user.type(widget, dice.choice(TEXTS).replace("\n", " "), wait=False)
    elif isinstance(widget, Editor):
        widget.setPlainText(dice.choice(TEXTS))
        widget.commit()
    elif isinstance(widget, QAbstractButton):
        widget.click()
    else:
        target = widget.viewport() if isinstance(widget, QAbstractItemView) else widget
        height = target.height() if isinstance(widget, FigureView) else min(target.height(), 90)
        user.click(
            target, QPoint(dice.randint(1, target.width()), dice.randint(1, height)), wait=False
        )


def is_workable(widget):
    kinds = QComboBox, QSpinBox, QLineEdit, Editor, QAbstractButton, QAbstractItemView, FigureView
    opens_menu = (
        getattr(widget, "menu", lambda: None)() is not None
        if isinstance(widget, QAbstractButton)
        else False
    )
    is_part = isinstance(widget.parent(), QSpinBox) or (
        isinstance(widget, QHeaderView) and not widget.count()
    )
    return (
        isinstance(widget, kinds)
        and widget.isVisible()
        and widget.isEnabled()
        and not (opens_menu or is_part)
    )


def step(user, dice):
    if (dialog := user.dialog()) is not None:
        if isinstance(dialog, QMessageBox):
            dialog.button(QMessageBox.StandardButton.Discard).click()
        else:
            dialog.reject()
    elif (chance := dice.random()) < 0.05:
        user.menu(dice.choice(MENUS), wait=False)
    elif chance < 0.17:
        user.window.show_page(dice.choice(user.views))
    else:
        area = (
            user.page
            if chance < 0.88
            else dice.choice([user.window.prepare, user.window.k_control])
        )
        if widgets := list(filter(is_workable, area.findChildren(QWidget))):
            work(user, dice.choice(widgets), dice)
    user.settle() if dice.random() < 0.5 else user.pause(1)


@pytest.mark.filterwarnings("ignore::lsa_port.LsaWarning")
@pytest.mark.parametrize("seed", range(3))
def test_no_exception_stale_view_or_leaked_thread(user, caplog, seed):
    dice = random.Random(seed)
    user.example("reviews")
    for _ in range(150):
        step(user, dice)
    while dialog := user.dialog():
        dialog.reject()
    user.menu("Cancel")
    if user.state.space is None:
        user.controller.use(lp.Settings())
        user.controller.fit()
    user.settle()
    assert [record for record in caplog.records if record.levelno >= logging.ERROR] == []

    state = user.state
    assert user.controller.wanted == state.settings
    assert user.window.k_control.number.value() == state.space.k
    user.controller.choose("search", text=state.space.terms[0], like=None, relevant=(), by=None)
    hits = user.go("search").hits.listing.scores["meaning"]
    assert hits.to_dict() == state.study.search(state.space.terms[0], 50)["meaning"].to_dict()
    afresh = lp.Study(state.corpus or state.counts, state.settings).space
    assert_allclose(state.space.sk, afresh.sk, atol=1e-8)
