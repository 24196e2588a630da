import pandas as pd
import pytest
from numpy.testing import assert_allclose

import lsa_port as lp
from lsa_port_gui.model.calls import Edit
from lsa_port_gui.model.exports import WHOLE_WORK, Snapshot


def test_labels_give_the_score_against_k_and_the_fewest_dimensions_that_do(user):
    user.example("reviews")
    page = user.go("k")
    scores = user.state.study.curve("rocchio", over="k")["macro_f"]
    assert_allclose(page.scores.ax.lines[0].get_ydata(), scores)
    enough = min(k for k, score in scores.items() if score >= scores.max() - 0.01)
    knee = lp.knee_candidates(user.state.study.full_space.sk, prominent=True)[0]
    assert page.purposes.table()["k"].to_dict() == {"Overview": knee, "Labels": enough}
    user.click_row(page.purposes, 1)
    assert user.state.space.k == enough
    assert [line.get_xdata()[0] for line in page.scores.ax.lines if line.get_gid()] == [enough]


def test_folded_in_documents_move_none_of_the_rules(user, monkeypatch):
    # As for a large corpus, the fit then lacks singular values that the rules need.
    monkeypatch.setattr("lsa_port.study.stages._ALL_DIMENSIONS_UP_TO", 10)
    user.example("reviews")
    page, weighted = user.go("k"), user.state.weighted
    before = page.rules.table()["k"].to_dict()
    assert before["Share"] == lp.lsa(weighted, lp.dimcalc_share()).k
    more = ["The room was loud and the soup cold"] * 150
    user.controller.change("Fold in", Edit.call("add", more, refit=False))
    user.settle()
    assert len(user.state.study.folded) == 150
    assert page.rules.table()["k"].to_dict() == before
    assert not page.compute.isVisible()


def test_without_labels_there_is_no_score(user):
    user.example("ship")
    assert not user.go("k").scores_card.isVisible()


def test_topics_have_one_end_and_shares_of_the_whole_matrix(user):
    user.example("reviews")
    user.window.controller.change(k=6)
    page = user.go("dimensions")
    user.click(page.rotated)
    table, kept = page.overview.table(), user.state.space.share_kept()[6]
    assert list(table.columns) == ["% of matrix", "terms"]
    assert_allclose(table["% of matrix"].sum(), 100 * kept)
    assert f"{kept:.0%}" in page.overview_card.note.text()
    assert not page.terms["-"].isVisible()
    user.click(page.rotated)
    assert page.terms["-"].isVisible()


@pytest.mark.parametrize("what", ["documents", "terms"])
def test_with_topics_on_the_exports_hold_the_rotated_scores(user, tmp_path, what):
    user.example("reviews")
    user.window.controller.change(k=4)
    user.click(user.go("dimensions").rotated)
    WHOLE_WORK[what].write(Snapshot(user.state, {}), str(tmp_path / "t.csv"), lambda *_: None)
    written, rotation = pd.read_csv(tmp_path / "t.csv"), lp.varimax(user.state.space)
    expected = rotation.docs if what == "documents" else rotation.terms
    assert_allclose(written[["topic1", "topic2", "topic3", "topic4"]], expected, atol=1e-9)
    assert "dim1" not in written
