"""Work in the background: changing, cancelling and closing while it runs."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QMessageBox

import lsa_port as lp


def test_every_setting_reaches_the_library_and_the_script(user):
    user.example("reviews")
    user.go("search")
    panel = user.window.prepare
    user.click(panel.r_rules, wait=False)
    panel.left_out.entries["remove_numbers"].trigger()
    for field, value in {"min_word_length": 3, "max_word_length": 9, "min_docs": 2}.items():
        user.type(panel.controls[field], value, wait=False)
    user.controller.change(drop=("us", "Every"))
    user.pick(panel.controls["ngrams"], "Also pairs")
    user.pick(panel.controls["global_weight"], "idf")
    user.click(panel.controls["unit_length"])
    counts = lp.textmatrix(
        lp.example("reviews"),
        stemming=True,
        min_word_length=3,
        max_word_length=9,
        min_glob_freq=2,
        stopwords=[*lp.stopwords(), "us", "every"],
        remove_numbers=True,
        ngrams=2,
    )
    expected = lp.lsa(lp.lw_logtf(counts) * lp.gw_idf(counts), 20)
    for space in (user.state.space, user.exported_script()["space"]):
        assert list(space.terms) == list(expected.terms)
        assert_allclose(space.sk, expected.sk)


def test_cancelling_a_refit_keeps_the_work_and_puts_the_setting_back(user, hold):
    user.example("reviews")
    before, stemming = user.state.space, user.window.prepare.controls["stemming"]
    gate = hold("lsa")
    user.click(stemming, wait=False)
    user.until(lambda: gate.reached.is_set() and user.window.status.bar.value() == 500)
    user.click(user.window.status.cancel)
    assert user.state.space is before
    assert stemming.isChecked()


def test_cancelling_the_first_fit_offers_another_try(user, hold):
    gate = hold("lsa")
    user.click(user.window.welcome.examples["ship"], wait=False)
    user.until(gate.reached.is_set)
    user.qtbot.keyClick(user.window, Qt.Key.Key_Escape)
    assert "Cancelled" in user.page.notice.text.text()
    gate.opened.set()
    user.click(user.page.notice.button)
    assert user.state.space.k == 2


def test_a_change_during_a_fit_wins_over_the_fit(user, hold):
    user.example("reviews")
    controls, gate = user.window.prepare.controls, hold("lsa")
    user.click(controls["stemming"], wait=False)
    user.until(gate.reached.is_set)
    user.click(controls["stopwords"], wait=False)
    user.type(user.window.k_control.number, 7, wait=False)
    gate.opened.set()
    user.settle()
    expected = lp.Study(lp.example("reviews"), stemming=False, stopwords=False, k=7).space
    assert_allclose(user.state.space.sk, expected.sk)


def test_opening_another_file_in_mid_fit(user, hold):
    gate = hold("lsa")
    user.click(user.window.welcome.examples["reviews"], wait=False)
    user.until(gate.reached.is_set)
    user.menu("Ships and trees", wait=False)
    user.until(lambda: user.state.corpus is None)
    gate.opened.set()
    user.settle()
    assert list(user.state.space.terms) == list(lp.example("ship").terms)


def test_a_setting_that_fails_is_undone_with_the_reason(user):
    user.example("reviews")
    before, bound = user.state.space, user.window.prepare.controls["min_docs"]
    user.type(bound, 500)
    assert "none meets “In docs, from” and “In docs, to”" in user.message
    assert (user.state.space, bound.number()) == (before, None)


def test_a_k_above_what_was_computed_extends_the_fit(user):
    values = np.random.default_rng(0).poisson(0.05, (600, 400))
    lp.write_matrix(lp.TextMatrix(values), user.folder / "large.mtx")
    user.open(user.folder / "large.mtx")
    assert user.state.study.full_space.k == 100
    user.type(user.window.k_control.number, 130)
    assert_allclose(user.state.space.sk, np.linalg.svd(values, compute_uv=False)[:130], atol=1e-8)
    assert user.go("k").rules.table()["k"]["Share"] == lp.lsa(values).k


def test_closing_in_mid_fit_stops_the_job(user, hold):
    gate = hold("lsa")
    user.click(user.window.welcome.examples["reviews"], wait=False)
    user.until(gate.reached.is_set)
    assert user.window.close()
    assert not user.controller.jobs.active


@pytest.mark.parametrize("answer", ["Cancel", "Discard", "Save"])
def test_closing_asks_before_work_is_lost(user, answer):
    user.example("reviews")
    user.type(user.window.k_control.number, 9)
    assert not user.window.close()
    user.answer(answer, user.folder / "work.lsa")
    assert user.window.isVisible() == (answer == "Cancel")
    assert (user.folder / "work.lsa").exists() == (answer == "Save")


def test_opening_asks_too_and_a_failed_save_stops_there(user):
    user.example("reviews")
    user.type(user.window.k_control.number, 9)
    user.menu("Ships and trees")
    user.answer("Save", user.folder / "no such folder" / "work.lsa")
    assert "work.lsa" in user.message
    assert user.state.space.k == 9


def test_closing_in_mid_save_waits_for_the_file(user, hold):
    user.example("reviews")
    gate = hold("write_content")
    user.menu("Save", user.folder / "work.lsa", wait=False)
    user.until(gate.reached.is_set)
    assert not user.window.close()
    gate.opened.set()
    user.until(user.window.isHidden)
    assert len(lp.load_work(user.folder / "work.lsa").corpus) == 200


@pytest.mark.parametrize("answer", ["Cancel", "Save"])
def test_closing_while_a_setting_is_fitted_asks_and_saves_that_setting(user, hold, answer):
    user.example("reviews")
    path = user.folder / "work.lsa"
    user.menu("Save", path)
    gate = hold("lsa")
    user.click(user.window.prepare.controls["stemming"], wait=False)
    user.until(gate.reached.is_set)
    assert not user.window.close()
    assert "still being fitted" in user.dialog().informativeText()
    user.click(user.dialog().button(QMessageBox.StandardButton[answer]), wait=False)
    user.until(lambda: not user.controller.is_writing)
    assert user.window.isVisible()
    gate.opened.set()
    user.settle()
    assert user.window.isVisible() == (answer == "Cancel")
    assert lp.Study(path).settings.stemming == (answer == "Cancel")


def test_a_number_that_is_typed_but_not_entered_is_asked_about_on_closing(user):
    user.example("reviews")
    number = user.window.prepare.controls["min_word_length"]
    number.setFocus()
    number.selectAll()
    user.qtbot.keyClicks(number, "4")
    assert not user.window.close()
    assert user.controller.wanted.min_word_length == 4


@pytest.mark.parametrize("way", ["key", "click"])
def test_the_list_of_notices_closes_as_a_menu_does(user, italian_csv, way):
    user.open(italian_csv)
    notices = user.window.status.notices
    user.click(notices)
    assert notices.list.isVisible()
    if way == "key":
        user.qtbot.keyClick(notices.list, Qt.Key.Key_Escape)
    else:
        user.click(notices.list, QPoint(-50, -50))
    assert not notices.list.isVisible()
