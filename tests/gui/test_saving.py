import pytest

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
    user.click(user.window.prepare.weighting["unit_length"], wait=False)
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
    user.click_row(user.page.by_lsa, 0, from_right=12)
    assert user.controller.has_unsaved_work


def open_with(user, stored):
    corpus = lp.example("reviews").subset(range(0, 200, 8))
    path = user.folder / "odd.lsa"
    space = lp.lsa(lp.weight(lp.textmatrix(corpus)), 4)
    lp.save(space, path, corpus=corpus, settings={"app": stored})
    user.open(path)


@pytest.mark.parametrize(
    "stored",
    [
        {"default_k": "two"},
        {"settings": {"k": -3}},
        {"settings": {"label_column": "gone"}},
        {"settings": {"preparation": {"min_word_length": 10**30}}},
        {"choices": {"associate": {"measure": "taste"}}},
        {"choices": {"dimensions": {"dimension": -9}}},
        {"choices": {"classify": {"runs": [{"method": "guess"}]}}},
    ],
)
def test_impossible_settings_are_dropped_and_the_space_is_kept(user, stored):
    open_with(user, stored)
    assert "without its settings" in user.message
    assert user.state.is_fixed
    assert user.state.space.k == 4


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
    open_with(user, {"settings": {"k": many}, "default_k": many, "choices": choices})
    for view in user.views:
        assert user.go(view).body.isVisible()
    assert user.exported_script()["space"].k == user.state.space.k
    assert not caplog.records
