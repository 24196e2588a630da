"""Works whatever controls are on show, at random and without waiting for the results."""

import logging
import random
from functools import partial

import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QHeaderView,
    QLineEdit,
    QMessageBox,
    QSpinBox,
    QWidget,
)

import lsa_port as lp
from lsa_port_gui.model import sources, themes
from lsa_port_gui.model.calls import Edit
from lsa_port_gui.model.state import Rows
from lsa_port_gui.model.words import can_edit_words
from lsa_port_gui.pages.term_menu import WordEditor
from lsa_port_gui.widgets.fields import Editor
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


def change_the_data(user, dice):
    """What takes a dialog, a menu or a file, and so is seldom reached by clicks."""
    controller, state = user.controller, user.state
    if state.space is None:
        return
    docs, term = list(state.space.docs), dice.choice(state.space.terms)
    some = dice.sample(docs, max(len(docs) * 2 // 3, 1))
    more = sources.Reading((str(user.folder / "more.csv"),), "table", {"text": "review"})
    edits = [
        Edit.call("code", some[:5], dice.choice(["odd", None]), column=dice.choice([None, "mine"])),
        Edit.call("subset", lp.Filter(names=some), scope="some"),
        Edit.call("edit_cell", term, some[0], dice.randrange(4)),
        sources.add_documents(more, refit=dice.random() < 0.5),
        Edit.call("refit"),
        themes.find_anew(dice.choice([2, 4]), dice.choice(["consensus", "kmeans"])),
        dice.choice([themes.rename(0, "mine"), themes.merge([0, 1]), themes.split(0, 2)]),
    ]
    editor, pair = WordEditor(controller, user.window), dice.choices(state.space.terms, k=2)
    word_edits = [
        editor.as_action(editor.drop, [term]),
        editor.as_action(editor.keep, ["the"]),
        editor.as_action(editor.merge, pair, None),
        editor.as_action(editor.add_phrases, [" ".join(pair)]),
        editor.as_action(editor.use_stop_words, ["the", term]),
    ]
    actions = [partial(controller.change, "Edit", edit) for edit in edits] + [
        *dice.sample(word_edits, 3 if can_edit_words(state) else 0),
        partial(controller.narrow, Rows.of(some, "some")),
        partial(controller.show_documents, some[:3], "three"),
        *[controller.undo, controller.redo] * 2,
    ]
    dice.choice(actions)()


def step(user, dice):
    dialog, chance = user.dialog(), dice.random()
    if dialog is not None:
        if isinstance(dialog, QMessageBox):
            dialog.button(QMessageBox.StandardButton.Discard).click()
        elif chance < 0.7:
            work(user, dice.choice(list(filter(is_workable, dialog.findChildren(QWidget)))), dice)
        else:
            dialog.reject()
    elif chance < 0.03:
        user.menu(dice.choice(MENUS), wait=False)
    elif chance < 0.15:
        user.window.show_page(dice.choice(user.views))
    elif chance < 0.35:
        change_the_data(user, dice)
    else:
        others = [user.window.prepare, user.window.k_control, user.window.status]
        area = user.page if chance < 0.88 else dice.choice(others)
        widgets = list(filter(is_workable, area.findChildren(QWidget)))
        if widgets:
            work(user, dice.choice(widgets), dice)
    popup = QApplication.activePopupWidget()
    if popup is not None:
        popup.close()
    if dice.random() < 0.5:
        user.settle()
    else:
        user.pause(1)


def assert_same(study, other, **unchecked):
    unchecked["k"] = None
    assert study.settings.replace(**unchecked) == other.settings.replace(**unchecked)
    assert (list(study.folded), study.labels) == (list(other.folded), other.labels)
    assert study.table().astype(str).equals(other.table().astype(str))
    assert list(study.space.terms) == list(other.space.terms)
    assert_allclose(study.space.sk, other.space.sk, atol=1e-8)
    assert study.themes().assignments.tolist() == other.themes().assignments.tolist()


@pytest.mark.filterwarnings("ignore::lsa_port.LsaWarning")
@pytest.mark.parametrize("seed", range(3))
def test_no_exception_or_stale_view_and_all_is_kept_and_can_be_undone(user, caplog, seed):
    dice, controller, opened = random.Random(seed), user.controller, []
    lp.write_table(lp.example("reviews").table[::25], user.folder / "more.csv")
    controller.opened.connect(lambda: opened.append(user.state.study))
    user.example("reviews")
    for _ in range(100):
        step(user, dice)
    while dialog := user.dialog():
        dialog.reject()
    user.menu("Cancel")
    if user.state.space is None:
        controller.use(controller.latest_study.replace(lp.Settings()))
        controller.fit()
    user.settle()

    state = user.state
    assert controller.wanted == state.settings
    assert user.window.k_control.number.value() == state.space.k
    controller.narrow(None)
    controller.choose("judgements", is_on=False)
    controller.choose("search", text=state.space.terms[0], like=None, relevant=(), by=None)
    hits = user.go("search").hits.listing.scores["meaning"]
    assert hits.to_dict() == state.study.search(state.space.terms[0], 50)["meaning"].to_dict()
    assert_same(user.exported_script()["study"], state.study)
    user.menu("Save as", user.folder / "work.lsa")
    # The file of a subset lists no word that only the other rows have. Its terms are checked.
    word_lists = {"drop": (), "keep": (), "phrases": (), "merge": {}} if state.scope else {}
    assert_same(lp.Study(user.folder / "work.lsa"), state.study, **word_lists)

    while controller.undo_name is not None:
        controller.undo()
    user.settle()
    assert_same(user.state.study, opened[-1])
    assert [record for record in caplog.records if record.levelno >= logging.ERROR] == []
