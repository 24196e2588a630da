"""Labels by hand: where they go, what is shared, and that no cell of the user's is lost."""

import csv

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

import lsa_port as lp

CSV = """\
id,answer,topic,stars
007,The room was loud,room,1
008,Cold soup and stale bread,food,2
009,A quiet room,,5
010,Lovely fresh bread, food ,5
011,The soup was hot,#N/A,
"""


@pytest.fixture
def study(tmp_path):
    (path := tmp_path / "answers.csv").write_text(CSV)
    return lp.Study(path, text="answer", label="topic")


def test_a_new_column_needs_no_fit_and_leaves_the_labels_in_use(study):
    coded = study.compute().code(["007", "009"], "noise", column="problem")
    assert coded.table()["problem"].tolist() == ["noise", None, "noise", None, None]
    assert coded.is_computed
    assert (coded.space, coded.counts, coded.labels) == (study.space, study.counts, study.labels)
    assert coded.replace(label="problem").labels == ("noise", None, "noise", None, None)
    assert "problem" not in study.table()


def test_corrections_stand_in_an_added_column_and_the_export_keeps_every_cell(study, tmp_path):
    coded = study.code("009", "room").code("008", None).code("011", "food", column="TOPIC")
    assert coded.labels == ("room", None, "room", "food", "food")
    assert coded.settings.label == "topic (coded)"
    assert coded.coded_columns == {"topic (coded)": "topic"}
    assert coded.replace(label="topic").labels == study.labels
    assert coded.replace(label="topic").code("007", "room").labels == coded.labels
    coded.export("table", tmp_path / "out.csv")
    rows = csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert [row[:-1] for row in rows] == list(csv.reader(CSV.splitlines()))
    assert lp.Study(tmp_path / "out.csv", label="topic (coded)").labels == coded.labels
    assert coded.codes()[["label", "was"]].T.to_dict("list") == {
        "008": [None, "food"],
        "009": ["room", None],
        "011": ["food", None],
    }


def test_a_reopened_export_is_the_users_own(study, tmp_path):
    study.code("009", "room").export("table", tmp_path / "out.csv")
    again = lp.Study(tmp_path / "out.csv", label="topic (coded)").code("009", "other")
    assert again.table().iloc[2, -2:].to_dict() == {
        "topic (coded)": "room",
        "topic (coded) (2)": "other",
    }


def test_the_texts_themselves_are_never_overwritten(study):
    coded = study.code("007", "x", column="answer")
    assert coded.corpus.texts == study.corpus.texts
    assert coded.table()["answer"].equals(study.table()["answer"])


def test_a_label_takes_the_type_that_the_column_has_for_it(study):
    assert study.replace(label="stars").code("007", 5).labels == ("5", "2", "5", "5", None)
    frame = pd.DataFrame({"text": ["a ship", "a boat", "a tree"], "stars": [1, 2, 2]})
    assert lp.Study(frame, label="stars").code(0, "2").labels == (2, 2, 2)


@pytest.mark.parametrize("labels", [None, ["craft", "craft", "plant"]])
@pytest.mark.parametrize("texts", [["a ship", "a boat", "a tree"], [["A"], ["A", "b"], ["c"]]])
def test_texts_without_a_table_get_one(texts, labels, tmp_path):
    study = lp.Study(lp.Corpus(texts, labels=labels))
    coded = study.code("d2", "small")
    first, _, last = labels or [None] * 3
    assert coded.labels == (first, "small", last)
    assert coded.counts is study.counts
    assert coded.table()["label"].tolist() == (labels or [None, "small", None])
    coded.save(tmp_path / "coded.lsa")
    again = lp.Study(tmp_path / "coded.lsa")
    assert again.code("d1", "big").labels == ("big", "small", last)
    assert again.refit().counts.terms.equals(study.counts.terms)


def test_a_series_gives_each_document_its_own_label_and_a_list_several(study):
    found = pd.Series({"011": "b", "007": "a", "008": "c"})
    assert study.code(["007", "011"], found, "x").table()["x"].dropna().tolist() == ["a", "b"]
    assert study.code("009", ["room", "noise"]).labels[2] == ("room", "noise")
    with pytest.raises(lp.LsaError, match="no entry for '009'"):
        study.code("009", found)


def test_labels_that_choose_the_terms_are_fitted_anew():
    study = lp.Study(lp.example("reviews"), best_terms=20, k=5).compute()
    assert study.code(0, "x", column="other").space is study.space
    coded = study.code({"stars": 1}, "angry")
    table = study.table()
    table.loc[table["stars"] == 1, "topic"] = "angry"
    expected = lp.Study(table, best_terms=20, k=5)
    assert coded.counts is study.counts
    assert coded.space.terms.equals(expected.space.terms)
    assert not coded.space.terms.equals(study.space.terms)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("nobody", "x"), "no document 'nobody'"),
        (("007", "#N/A"), "stands for no answer"),
        (("007", "x", " "), "needs a name"),
        (("007", {"a": 1}), "a word or a number"),
    ],
)
def test_bad_input_is_refused(study, arguments, message):
    with pytest.raises(lp.LsaError, match=message):
        study.code(*arguments)


def test_dates_that_are_the_labels_stay_periods():
    frame = pd.DataFrame({"text": "a ship", "day": pd.date_range("2024-01-01", periods=90)})
    study = lp.Study(frame, label="day", language=None)
    assert study.code(0, "x", column="other").labels == study.labels
    assert len(study.classes) < 20


def test_the_copy_of_a_hidden_column_does_not_give_it_away(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "staff.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_column(0, 0, ["text", "A loud room", "Cold soup"])
        sheet.write_column(0, 1, ["health", "asthma", "diabetes"])
        sheet.set_column(1, 1, options={"hidden": True})
    with lp.collected_warnings():
        study = lp.Study(tmp_path / "staff.xlsx", text="text").code(0, "none", column="health")
        study.export("table", tmp_path / "out.csv")
    assert "diabetes" in study.table()["health (coded)"].tolist()
    assert "diabetes" not in (tmp_path / "out.csv").read_text()


def test_a_matrix_takes_labels_and_keeps_them(tmp_path):
    ship = lp.Study(lp.example("ship"))
    study = ship.code(["d1", "d2", "d3"], "sea").code(["d4", "d5"], "land", column="label")
    labels = ("sea", "sea", "sea", "land", "land", None)
    assert ship.labels is None
    study.save(tmp_path / "ship.lsa")
    for each in (study, lp.Study(tmp_path / "ship.lsa"), study.edit_cell("boat", "d1", 2)):
        assert each.labels == tuple(each.table()["label"]) == labels
        assert each.predictions("rocchio").loc["d6", "predicted"] == "land"
    assert study.subset(["d3", "d4"]).labels == labels[2:4]
    assert study.add(["ship boat"]).labels == (*labels, None)
    assert study.contingency("ship", "sea") == lp.Contingency(2, 0, 1, 2)
    assert set(study.replace(best_terms=3).space.terms) == {"ship", "ocean", "wood"}
    with pytest.raises(lp.LsaError):
        study.code("d1", "x", column="second")


@given(
    st.lists(
        st.tuples(
            st.lists(st.integers(0, 3)),
            st.sampled_from(["a", "b", "=1+1", None]),
            st.sampled_from(["own", "new"]),
        ),
        min_size=1,
        max_size=6,
    )
)
def test_any_coding_is_that_of_plain_lists_and_its_codes_repeat_it(steps):
    own = ["a", None, "c", "a"]
    frame = pd.DataFrame({"text": ["ship", "boat", "tree", "wood"], "own": own}, dtype=object)
    study = first = lp.Study(frame, label="own", language=None)
    expected = {"own": list(own), "new": [None] * 4}
    for rows, label, column in steps:
        study = study.code(rows, label, column)
        for row in rows:
            expected[column][row] = label
    assert list(study.labels) == expected["own"]
    assert list(study.table().get("new", [None] * 4)) == expected["new"]
    assert study.table()[["text", "own"]].equals(frame)
    for name, (column, label, _) in study.codes().iterrows():
        first = first.code(name, label, study.coded_columns[column] or column)
    assert first.labels == study.labels


def test_an_edited_cell_gives_the_space_of_the_edited_matrix():
    ship = lp.example("ship")
    for m in (ship, lp.TextMatrix(np.asarray(ship), ship.terms, ship.docs)):
        study = lp.Study(m, k=2)
        edited = study.edit_cell("boat", "d1", 0.1).edit_cell(0, 0, 0)
        expected = np.array(ship)
        expected[:2, 0] = 0, 0.1
        assert np.array_equal(edited.counts, expected)
        assert np.allclose(edited.space.sk, np.linalg.svd(expected)[1][:2])
        assert study.counts["boat", "d1"] == 0
    with pytest.raises(lp.LsaError, match="holds a number"):
        study.edit_cell(0, 0, np.nan)
    with pytest.raises(lp.LsaError, match="follow from its texts"):
        lp.Study(["a ship"]).edit_cell(0, 0, 1)


def test_a_column_of_corrections_is_of_the_kind_that_was_given_to_its_original():
    frame = pd.DataFrame({"text": "a ship", "decks": ["1", "2", "3", "4", "5", "6"]})
    study = lp.Study(frame, text="text", label="decks", column_kinds={"decks": "category"})
    coded = study.code(0, "none")
    assert coded.labels == ("none", "2", "3", "4", "5", "6")
    assert coded.codes()[["label", "was"]].to_numpy().tolist() == [["none", "1"]]


def test_a_label_in_another_spelling_is_no_new_class_and_no_correction(study):
    coded = study.code(["007", "009"], "ROOM")
    assert coded.labels == ("room", "food", "room", "food", None)
    assert coded.codes().index.tolist() == ["009"]
    assert coded.find_class(" Room") == "room"
