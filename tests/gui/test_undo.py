"""Every change is one step, which Undo takes back and a script repeats."""

import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import Qt

import lsa_port as lp
from lsa_port_gui.model import state, themes
from lsa_port_gui.model.calls import Edit
from lsa_port_gui.model.state import Rows

CONTROL = Qt.KeyboardModifier.ControlModifier


def first(count):
    return Edit.call("subset", list(range(count)), scope=f"the first {count}")


def test_a_change_is_named_and_is_undone_and_redone_without_a_fit(user, hold):
    user.example("reviews")
    before = user.state.space
    user.controller.change(drop=["hotel"])
    user.settle()
    after, gate = user.state.space, hold("lsa")
    user.menu("Undo Drop “hotel”")
    assert user.state.space is before
    assert not user.controller.has_unsaved_work
    (undo,) = (each for each in user.window.menus.actions if each.text() == "&Undo")
    assert not undo.isEnabled()
    user.menu("Redo Drop “hotel”")
    assert user.state.space is after
    assert not gate.reached.is_set()


def test_a_drag_of_the_slider_is_one_step(user):
    user.example("reviews")
    slider = user.window.k_control.slider
    for _ in range(2):
        slider.setSliderDown(True)
        for _ in range(4):
            slider.setSliderPosition(slider.value() + 1)
            user.pause(2)
        slider.setSliderDown(False)
    assert user.state.space.k == 28
    user.menu("Undo Set k to 28")
    user.menu("Undo Set k to 24")
    assert user.state.space.k == 20


def test_a_field_undoes_its_typing_first_and_then_the_study(user):
    user.example("reviews")
    user.controller.change(k=5)
    field = user.go("search").field
    field.setFocus()
    user.qtbot.keyClicks(field, "x")
    user.qtbot.keyClick(field, Qt.Key.Key_Z, CONTROL)
    assert (field.text(), user.state.space.k) == ("", 5)
    user.qtbot.keyClick(field, Qt.Key.Key_Z, CONTROL)
    assert user.state.space.k == 20


def test_a_change_that_fails_is_no_step_and_keeps_what_could_be_redone(user):
    user.example("reviews")
    user.controller.change(k=5)
    user.controller.undo()
    user.controller.change(min_docs=500)
    user.controller.change("Refit", Edit.call("subset", ["no such document"]))
    user.settle()
    assert "no such document" in user.message
    assert (user.controller.undo_name, user.controller.redo_name) == (None, "Set k to 5")


def test_edits_wait_for_the_fit_and_reach_the_script_in_order(user, hold):
    user.example("reviews")
    gate, change = hold("lsa"), user.controller.change
    change(stemming=False)
    for count in (90, 60, 30):
        change(f"Keep {count}", first(count))
    user.menu("Undo Keep 30", wait=False)
    gate.opened.set()
    user.settle()
    change(k=4, drop=["room"])
    user.settle()
    expected = lp.Study(lp.example("reviews").subset(range(60)), stemming=False, k=4, drop=["room"])
    for space in (user.state.space, user.exported_script()["space"]):
        assert_allclose(space.sk, expected.space.sk)
    assert user.window.status.rows.text() == "Fitted to 60 documents: the first 90; the first 60"


def test_a_script_of_saved_work_repeats_only_the_edits_that_the_file_lacks(user):
    path = user.folder / "work.lsa"
    lp.Study(lp.example("reviews"), k=5).save(path, notes={"app": {}})
    user.open(path)
    user.controller.change("Keep the odd ones", Edit.call("subset", list(range(1, 200, 2))))
    user.menu("Save")
    assert len(user.exported_script()["space"].docs) == 100
    user.controller.undo()
    user.menu("As Python script", user.folder / "wrong.py")
    assert "Save your work first" in user.message
    user.menu("Save")
    assert len(user.exported_script()["space"].docs) == 200


def test_a_fit_to_some_rows_can_be_left_and_is_not_saved_over_the_whole(user):
    user.example("reviews")
    user.menu("Save", user.folder / "all.lsa")
    user.controller.change("Keep 60", first(60))
    user.menu("Save", user.folder / "part.lsa")
    user.menu("Save")
    assert [len(lp.Study(user.folder / name).docs) for name in ("all.lsa", "part.lsa")] == [200, 60]
    user.click(user.window.status.back)
    assert user.window.status.rows.text() == "All 200 documents"


def test_undoing_a_fit_to_a_filter_brings_the_filter_back(user):
    user.example("reviews")
    rows = Rows.of(user.state.space.docs[:60], "some")
    user.controller.narrow(rows)
    user.controller.change("Keep 60", first(60))
    user.controller.narrow(None)
    user.settle()
    user.menu("Undo Keep 60")
    assert (user.state.rows, len(user.state.space.docs)) == (rows, 200)
    user.menu("Redo Keep 60")
    assert user.state.rows is None


def test_edits_of_one_gesture_are_one_step(user):
    user.example("reviews")
    for count in (90, 80, 70):
        user.controller.change(f"Keep {count}", first(count), gesture=user)
        if count == 90:
            user.settle()
    user.settle()
    assert len(user.exported_script()["space"].docs) == 70
    user.menu("Undo Keep 70")
    assert len(user.state.space.docs) == 200


@pytest.mark.parametrize("changes", [{"k": 3}, {"drop": ["room"]}])
def test_old_fits_are_let_go_and_made_again(user, monkeypatch, changes):
    monkeypatch.setattr(state, "MOST_BYTES", 0)
    user.example("reviews")
    before = user.state.space
    user.controller.change(**changes)
    user.settle()
    oldest = user.controller.history.versions[0].state
    assert (oldest.space, oldest.study.is_computed) == (None, "k" in changes)
    user.controller.undo()
    user.settle()
    assert user.state.space is not before
    assert_allclose(user.state.space.sk, before.sk)


def test_edited_themes_come_back_as_they_were_after_their_fit_was_let_go(user, monkeypatch):
    monkeypatch.setattr(state, "MOST_BYTES", 0)
    user.example("reviews")
    names, change, seen = list(user.page.found.table.index), user.controller.change, []
    for action in (
        lambda: change("Rename", themes.rename(names[0], "Mine")),
        lambda: change("Merge", themes.merge(names[1:3])),
        lambda: change(drop=["room", "food"]),
        lambda: change(stemming=False),
        lambda: change("Keep 120", first(120)),
    ):
        seen.append(user.page.found.assignments)
        action()
        user.settle()
        assert (
            user.exported_script()["study"].themes().assignments.equals(user.page.found.assignments)
        )
    while seen:
        user.controller.undo()
        user.settle()
        assert user.page.found.assignments.equals(seen.pop())


def test_only_so_many_steps_are_kept(user, monkeypatch):
    monkeypatch.setattr(state, "MOST_STEPS", 3)
    user.example("reviews")
    for k in range(1, 9):
        user.controller.change(k=k)
    while user.controller.undo_name:
        user.controller.undo()
    assert user.state.space.k == 5


def test_the_rows_in_use_are_stated_and_can_be_cleared(user):
    user.example("reviews")
    status = user.window.status
    assert status.rows.text() == "All 200 documents"
    user.controller.narrow(Rows.of(user.state.space.docs[50:70], "<b>some</b>"))
    user.go("k")
    assert status.rows.text() == "All 200 documents here; other views show only: <b>some</b>"
    user.controller.change("Keep 60", first(60))
    user.settle()
    assert len(user.state.rows.names) == 10
    user.click(status.clear)
    assert user.state.rows is None
