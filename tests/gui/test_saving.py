"""Saving loses no work, and replaces no file unasked."""

import pytest
from PySide6.QtWidgets import QMessageBox

import lsa_port as lp


def test_save_leaves_a_file_that_the_app_did_not_write(user):
    path = user.folder / "made.lsa"
    lp.save(lp.lsa(lp.example("ship")), path, settings={"note": "precious"})
    user.open(path)
    user.menu("Save", user.folder / "mine.lsa")
    assert lp.load_work(path).settings == {"note": "precious"}
    assert (user.folder / "mine.lsa").exists()


def test_save_as_in_mid_fit_still_holds_after_the_fit(user, hold):
    user.example("ship")
    user.menu("Save", user.folder / "first.lsa")
    first = (user.folder / "first.lsa").read_bytes()
    gate = hold("lsa")
    user.click(user.window.prepare.controls["unit_length"], wait=False)
    user.menu("Save as", user.folder / "second.lsa", wait=False)
    assert user.window.status.stage.text().startswith(("Saving", "Writing"))
    user.until(lambda: not user.controller.is_writing)
    gate.opened.set()
    user.settle()
    user.menu("Save")
    assert (user.folder / "first.lsa").read_bytes() == first
    assert lp.load(user.folder / "second.lsa").recipe.unit_length


def test_text_typed_just_before_closing_is_asked_about(user):
    user.example("ship")
    user.qtbot.keyClicks(user.go("compare").editors["items"], "boat")
    user.window.close()
    user.answer("Save", user.folder / "work.lsa")
    stored = lp.load_work(user.folder / "work.lsa").settings["app"]
    assert stored["choices"]["compare"]["items"] == "boat"


def test_starred_hits_are_work(user):
    user.example("ship")
    user.search("boat")
    assert not user.controller.has_unsaved_work
    user.click_row(user.page.hits, 0, from_right=12)
    assert user.controller.has_unsaved_work


def open_with(user, choices):
    study = lp.Study(lp.example("reviews").subset(range(0, 200, 8)), stemming=False, k=4)
    study.save(user.folder / "odd.lsa", notes={"app": {"choices": choices}})
    user.open(user.folder / "odd.lsa")


@pytest.mark.parametrize(
    ("choices", "lost"),
    [
        ({"from_the_future": {}}, "from_the_future"),
        ({"associate": {"measure": "taste", "is_on": True}}, "associate.measure"),
        ({"dimensions": {"dimension": -9}}, "dimensions.dimension"),
        ({"classify": {"runs": [{"method": "guess"}]}}, "classify.runs"),
    ],
)
def test_one_odd_choice_costs_neither_the_settings_nor_the_other_choices(user, choices, lost):
    open_with(user, choices | {"search": {"text": "room"}})
    assert lost in user.message
    state = user.state
    assert (state.is_fixed, state.settings.stemming, state.space.k) == (False, False, 4)
    assert state.choices.search.text == "room"
    assert state.origin.saved_as is None


def test_a_setting_whose_fit_is_still_running_is_asked_about_and_saved(user, hold):
    user.example("ship")
    gate = hold("lsa")
    user.click(user.window.prepare.controls["unit_length"], wait=False)
    assert not user.window.close()
    user.chosen_files.append(user.folder / "work.lsa")
    user.click(user.dialog().button(QMessageBox.StandardButton.Save), wait=False)
    user.until(lambda: not user.controller.is_writing)
    assert user.window.isVisible()
    gate.opened.set()
    user.until(user.window.isHidden)
    assert lp.Study(user.folder / "work.lsa").settings.unit_length


def test_work_done_while_the_file_is_written_is_asked_about_too(user, hold):
    user.example("ship")
    user.type(user.window.k_control.number, 3)
    gate = hold("write_content")
    user.window.close()
    user.chosen_files.append(user.folder / "work.lsa")
    user.click(user.dialog().button(QMessageBox.StandardButton.Save), wait=False)
    user.controller.change(k=4)
    gate.opened.set()
    user.settle()
    user.answer("Save")
    assert (user.window.isHidden(), lp.load(user.folder / "work.lsa").k) == (True, 4)


def test_fit_anew_outlasts_a_change_of_labels(user, hold):
    corpus = lp.example("reviews").subset(range(0, 200, 8))
    lp.save(lp.lsa(lp.textmatrix(corpus), 3), user.folder / "made.lsa", corpus=corpus)
    user.open(user.folder / "made.lsa")
    gate = hold("lsa")
    user.click(user.window.prepare.refit, wait=False)
    assert user.controller.has_unsaved_work
    user.controller.change(label="stars")
    gate.opened.set()
    user.settle()
    assert (user.state.is_fixed, user.state.settings.label) == (False, "stars")


def test_text_typed_while_another_file_loads_is_asked_about(user, hold):
    user.example("ship")
    editor, gate = user.go("compare").editors["items"], hold("example")
    user.menu("Holiday reviews", wait=False)
    user.qtbot.keyClicks(editor, "boat")
    gate.opened.set()
    user.until(user.dialog)
    user.answer("Cancel")
    assert (user.state.choices.compare.items, len(user.state.space.docs)) == ("boat", 6)


@pytest.mark.parametrize("answer", ["Yes", "No", "Cancel"])
def test_save_asks_before_replacing_what_another_program_wrote(user, answer):
    user.example("ship")
    path = user.folder / "work.lsa"
    user.menu("Save", path)
    lp.Study(lp.example("ship"), k=4).save(path)
    user.menu("Save")
    user.answer(answer, user.folder / "other.lsa")
    assert lp.load(path).k == (2 if answer == "Yes" else 4)
    assert (user.folder / "other.lsa").exists() == (answer == "No")


def test_words_and_settings_go_from_one_file_to_the_next(user):
    user.example("reviews")
    user.controller.change(merge={"noisy": ["loud", "rowdy"], "cheap": ["bargain"]})
    user.settle()
    user.menu("Words and settings", user.folder / "mine.json")
    user.menu("Landauer's titles")
    user.answer("Discard")
    user.menu("Use words and settings from", user.folder / "mine.json")
    assert user.state.settings.merge == {"noisy": ("loud", "rowdy"), "cheap": ("bargain",)}


@pytest.mark.filterwarnings("ignore::lsa_port.LsaWarning")
def test_odd_settings_break_no_view(user, caplog):
    many = 10**8
    runs = [{"k": many, "folds": many}, {"method": "knn", "selection": {"terms": many}}]
    choices = {
        "map": {"dims": [2, 2], "terms": False, "docs": False, "colour": "cluster"},
        "search": {"text": "room", "like": "gone", "relevant": ["gone"]},
        "associate": {"is_on": True, "term": "gone", "threshold": many},
        "dimensions": {"dimension": many},
        "compare": {"mode": "answers", "items": "a\nb"},
        "matrix": {"kind": "other"},
        "terms": {"label": "gone"},
        "classify": {"runs": [*runs, runs[0]], "current": 2, "curve": "k", "text": "room"},
        "cluster": {"count": many},
        "explain": {"label": "staff", "terms": ["gone", "room", "room"]},
    }
    open_with(user, choices)
    for view in user.views:
        assert user.go(view).body.isVisible()
    assert user.exported_script()["space"].k == user.state.space.k
    assert not caplog.records
