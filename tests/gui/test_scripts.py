"""The exported script runs and gives the numbers shown, wherever the work came from."""

import pytest
from numpy.testing import assert_allclose

import lsa_port as lp
from lsa_port_gui.model.choices import Run
from lsa_port_gui.model.searching import Associate

pytestmark = pytest.mark.filterwarnings("ignore::lsa_port.LsaWarning")


def check_script(user):
    user.controller.choose("associate", is_on=True, in_space=False, threshold=0.1)
    hits = user.search("noisy")["meaning"].head(10)
    associated = user.controller.outcome(Associate("noisy", user.state.choices.associate)).result
    if user.state.classes:
        user.click(user.go("classify").start)
    script = user.exported_script()
    assert_allclose(script["space"].sk, user.state.space.sk)
    assert script["hits"]["meaning"].to_dict() == pytest.approx(hits.to_dict())
    assert script["associated"].to_dict() == pytest.approx(associated.to_dict())
    if user.state.classes:
        shown = user.page.runs.table().iloc[0]
        assert shown["macro F"] == pytest.approx(script["run1"].summary()["macro_f"])


@pytest.mark.parametrize("saved", ["more texts", "texts and counts", "counts", "nothing"])
def test_a_space_that_a_script_saved_as_it_is_and_fitted_anew(user, reviews, saved):
    corpus = reviews[0]
    fitted = corpus.subset(range(0, len(corpus), 2))
    counts = lp.textmatrix(fitted, min_word_length=4)
    beside = {
        "more texts": {"corpus": corpus},
        "texts and counts": {"corpus": fitted, "counts": counts},
        "counts": {"counts": counts},
    }.get(saved, {})
    lp.save(lp.lsa(lp.weight(counts, "tf", "idf"), 8), user.folder / "made.lsa", **beside)
    user.open(user.folder / "made.lsa")
    check_script(user)
    if beside:
        user.click(user.window.prepare.refit)
        assert not user.state.is_fixed
        assert_allclose(user.state.space.sk, lp.load(user.folder / "made.lsa").sk)
        check_script(user)
    user.menu("Save", user.folder / "mine.lsa")
    check_script(user)


def test_reopened_work_with_other_labels_and_a_selection(user):
    user.example("reviews")
    user.pick(user.window.prepare.label_column, "stars")
    user.controller.change(best_terms=600)
    user.settle()
    user.menu("Save", user.folder / "work.lsa")
    user.open(user.folder / "work.lsa")
    check_script(user)


def test_a_typed_matrix(user):
    user.menu("Type texts or a matrix")
    user.dialog().editor.setPlainText("noisy 1 0 2\nloud 1 1 1\ncalm 0 3 0")
    user.dialog().accept()
    user.settle()
    check_script(user)


def test_the_script_prints_the_scores_that_the_runs_show(user, capsys):
    user.example("reviews")
    user.click(user.go("classify").start)
    user.exported_script()
    assert f"{user.page.runs.table()['macro F'].iloc[0]:.6f}" in capsys.readouterr().out


def test_failed_and_cancelled_analyses_are_left_out_of_exports(user, hold):
    gate = hold("propose_themes")
    user.click(user.window.welcome.examples["reviews"], wait=False)
    user.until(gate.reached.is_set)
    user.menu("Cancel")
    gate.opened.set()
    user.controller.choose("classify", runs=(Run(folds=1), Run(abstain=True)))
    script = user.exported_script()
    assert {"themes", "wcss", "run1", "run2"} & set(script) == {"run2"}
    assert "left out" in user.message
    user.menu("Documents with results", user.folder / "documents.csv")
    columns = lp.read_table(user.folder / "documents.csv").columns
    assert "predicted (Wording)" in columns
    assert "theme" not in columns
