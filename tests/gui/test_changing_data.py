"""Added documents, edited cells, filters and runs, as shown, as saved and in the script."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

import lsa_port as lp
from lsa_port_gui.model.calls import Edit
from lsa_port_gui.model.state import Rows

pytestmark = pytest.mark.filterwarnings("ignore::lsa_port.LsaWarning")


def check_kept(user):
    shown = user.state.study
    script = user.exported_script()["study"]
    user.menu("Save as", user.folder / "kept.lsa")
    for study in (script, lp.Study(user.folder / "kept.lsa")):
        assert (list(study.folded), study.labels) == (list(shown.folded), shown.labels)
        assert_allclose(study.space.doc_coordinates(), shown.space.doc_coordinates(), atol=1e-9)


def type_cell(user, row, column, text):
    table = user.page.table
    table.setCurrentIndex(table.model().index(row, column))
    user.qtbot.keyClick(table, text[0])
    (field,) = (each for each in table.findChildren(QLineEdit) if each.isVisible())
    user.qtbot.keyClicks(field, text[1:])
    user.qtbot.keyClick(field, Qt.Key.Key_Return)
    user.settle()


@pytest.mark.parametrize("answer", ["Yes", "No"])
def test_documents_are_fitted_together_or_folded_in(user, reviews, answer):
    table = reviews[0].table
    lp.write_table(table[:150], user.folder / "first.csv")
    lp.write_table(table[150:], user.folder / "more.csv")
    user.open(user.folder / "first.csv", label="stars")
    user.controller.change(k=10)
    before = user.state.space
    user.menu("Add documents", user.folder / "more.csv")
    assert user.dialog().fields["label"].value() == "stars"
    user.click(user.dialog().ok)
    user.answer(answer)
    assert list(user.state.labels) == table["stars"].map(str).tolist()
    whole = lp.Study(table, text="review", k=10).space
    assert_allclose(user.state.space.sk, (whole if answer == "Yes" else before).sk)
    assert ("50 folded in" in user.window.status.rows.text()) == (answer == "No")
    user.controller.change(stemming=False, k=6)
    user.settle()
    check_kept(user)
    if answer == "No":
        user.menu("Fit anew")
        assert not len(user.state.study.folded)
        check_kept(user)
    while user.controller.undo_name not in (None, "Set k to 10"):
        user.controller.undo()
    assert user.state.space is before


def test_a_matrix_is_added_to_a_matrix(user):
    user.example("ship")
    (user.folder / "more.csv").write_text("term,d7,d8\nship,1,0\nwood,2,1\n")
    user.menu("Add documents", user.folder / "more.csv")
    user.click(user.dialog().ok)
    user.answer("Yes")
    assert user.state.counts["wood", "d7"] == 2
    check_kept(user)


def test_a_cell_is_corrected_in_place(user):
    user.example("ship")
    cells = np.array(lp.example("ship"), float)
    table = user.go("matrix").table
    type_cell(user, 1, 0, "2,5")
    cells[1, 0] = 2.5
    assert_allclose(table.table(), cells)
    assert (table.currentIndex().row(), table.currentIndex().column()) == (1, 0)
    assert_allclose(user.state.space.sk, np.linalg.svd(cells)[1][: user.state.space.k])
    check_kept(user)
    for odd in ("x", "1,000", "1e999"):
        type_cell(user, 2, 2, odd)
        assert user.window.error.isVisible()
        assert_allclose(table.table(), cells)
    user.menu("Undo Set “boat” in d1 to 2.5")
    assert_allclose(table.table(), lp.example("ship"))


def test_the_matrix_shows_the_rows_in_use(user):
    user.example("ship")
    page = user.go("matrix")
    user.controller.narrow(Rows.of(["d2", "d5"], "two"))
    assert_allclose(page.table.table(), np.asarray(lp.example("ship"))[:, [1, 4]])
    user.pick(page.kind, "V (documents)")
    assert_allclose(page.table.table(), user.state.space.dk.loc[["d2", "d5"]])


def test_the_counts_of_texts_cannot_be_edited(user):
    user.example("landauer")
    model = user.go("matrix").table.model()
    assert not model.flags(model.index(0, 0)) & Qt.ItemFlag.ItemIsEditable


def test_a_filter_follows_the_codes_and_is_saved(user):
    user.example("reviews")
    change, rule = user.controller.change, lp.Filter({"problem": "noise"})
    change("Code", Edit.call("code", ["r1"], "noise", column="problem"))
    user.settle()
    user.controller.narrow(Rows.pick(user.state.study, rule, "problem is noise"))
    change("Code", Edit.call("code", pd.Index(["r7"]), "noise", column="problem"))
    user.settle()
    assert user.state.rows.names == ("r1", "r7")
    assert list(user.exported_script()["rows"]) == ["r1", "r7"]
    user.menu("Save", user.folder / "work.lsa")
    user.controller.undo()
    user.controller.undo()
    user.settle()
    assert user.state.rows is None
    user.open(user.folder / "work.lsa")
    user.answer("Discard")
    assert (user.state.rows.names, user.state.rows.filter) == (("r1", "r7"), rule)
    user.controller.change("Refit", Edit.call("subset", lp.Filter({"stars": [1, 2]})))
    user.settle()
    check_kept(user)


def test_a_run_keeps_its_settings_in_the_view_the_file_and_the_script(user):
    user.example("reviews")
    page = user.go("classify")
    user.pick(page.method, "Naive Bayes")
    user.click(page.start)
    changes = {"stopwords": False, "drop": ["room"]}
    user.controller.change(**changes)
    user.settle()
    user.click(page.start)
    study = lp.Study(lp.example("reviews"))
    expected = [
        each.evaluate("naive_bayes").summary()["macro_f"]
        for each in (study, study.replace(**changes))
    ]
    assert expected[0] != expected[1]
    user.menu("Save", user.folder / "work.lsa")
    user.open(user.folder / "work.lsa")
    shown = user.go("classify").runs.table()
    assert shown["macro F"].tolist() == pytest.approx(expected)
    assert shown["unlike now"].tolist() == ["Stop words: on; Drop: without “room”", ""]
    script = user.exported_script()
    assert [script[run].summary()["macro_f"] for run in ("run1", "run2")] == pytest.approx(expected)
    user.click_row(page.runs, 0)
    user.click(page.restore)
    assert (user.state.settings.stopwords, user.state.settings.drop) == (True, ())


def test_a_view_that_needs_labels_offers_their_columns(user):
    user.example("reviews")
    user.controller.change(label=False)
    user.click(user.go("classify").notice.choices["stars"])
    assert user.page.body.isVisible()
    assert user.state.settings.label == "stars"


def test_a_notice_links_to_its_documents_and_goes_with_its_cause(user):
    user.example("landauer")
    controls = user.window.k_control.mapTo(user.window, user.window.k_control.pos())
    user.controller.change(drop=["graph", "trees", "minors"])
    user.settle()
    assert user.message == "No term is left in these documents, so they match nothing."
    assert user.window.k_control.mapTo(user.window, user.window.k_control.pos()) == controls
    notices = user.window.status.notices
    user.click(notices)
    user.click(notices.links[0])
    counts = user.state.counts
    assert list(user.page.view.names) == list(counts.docs[np.asarray(counts).sum(axis=0) == 0])
    user.controller.undo()
    assert user.message is None


def test_notices_outlast_a_fold_in_and_link_to_the_added_rows(user, italian_csv):
    user.open(italian_csv)
    before = {each for each in user.controller.notices if each.documents}
    assert [each.documents for each in before] == [("d3",)]
    more = user.folder / "more.csv"
    pd.DataFrame({"commento": ["pizza", "zzz"]}).to_csv(more, index=False)
    user.controller.change("Fold in", Edit.call("add", str(more), refit=False))
    user.settle()
    (new,) = {each for each in user.controller.notices if each.documents} - before
    assert before <= set(user.controller.notices)
    assert (new.documents, "d9" in new.text) == (("d9",), False)
    assert set(user.state.corpus.table["file"]) == {"recensioni.csv", "more.csv"}
