"""More documents, refitted or folded in."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lsa_port as lp

REVIEWS = lp.example("reviews").table


@pytest.fixture
def files(tmp_path):
    lp.write_table(REVIEWS[:150], tmp_path / "january.csv")
    later = REVIEWS[150:].rename(columns=str.upper).assign(town="Oslo")
    lp.write_table(later.iloc[:, ::-1], tmp_path / "february.xlsx")
    return tmp_path / "january.csv", tmp_path / "february.xlsx"


def test_a_refit_is_the_study_of_all_the_rows(files):
    study = lp.Study(files[0], label="topic", k=10).add(files[1])
    whole = lp.Study(REVIEWS, label="topic", k=10)
    assert np.allclose(study.space.dk, whole.space.dk)
    assert (study.labels, study.corpus.names) == (whole.labels, whole.corpus.names)
    table = study.table()
    assert table[list(REVIEWS)].to_dict("list") == REVIEWS.to_dict("list")
    assert table["file"].tolist() == ["january.csv"] * 150 + ["february.xlsx"] * 50
    assert table["town"].tolist() == [None] * 150 + ["Oslo"] * 50
    assert study.folded.empty
    again = study.add(files[1]).table()
    assert list(again) == list(table)
    assert again["file"].iloc[-1] == "february.xlsx (2)"
    with pytest.raises(lp.LsaError, match="also the input"):
        study.export("table", files[1])


def test_folded_documents_are_found_marked_saved_and_taken_in_by_a_refit(files, tmp_path):
    first = lp.Study(files[0], label="topic", k=10)
    study = first.add(files[1], refit=False)
    assert study.is_computed
    assert np.array_equal(study.space.tk, first.space.tk)
    places = study.space.doc_coordinates().to_numpy()
    assert np.allclose(places[:150], first.space.doc_coordinates())
    assert np.allclose(places[150:], first.space.project(REVIEWS["review"][150:]))
    assert study.table()["folded in"].tolist() == [False] * 150 + [True] * 50
    for by in study.rankings:
        assert study.search(REVIEWS["review"][170], 1, by=by).index[0] == "d171"
    study.save(tmp_path / "both.lsa")
    again = lp.Study(tmp_path / "both.lsa")
    assert again.folded.equals(study.folded)
    # On Windows the last bit differs.
    pd.testing.assert_frame_equal(again.search("loud"), study.search("loud"), rtol=0, atol=1e-12)
    assert again.refit().folded.empty
    assert np.allclose(again.refit().space.sk, lp.Study(REVIEWS, k=10).space.sk)
    assert len(again.predictions("rocchio")) == 200


@settings(max_examples=12)
@given(
    st.fixed_dictionaries(
        {},
        optional={
            "k": st.sampled_from([3, 20]),
            "stemming": st.just(False),
            "min_docs": st.just(3),
            "best_terms": st.just(30),
            "global_weight": st.just("idf"),
        },
    )
)
def test_folding_in_and_changing_the_settings_go_in_any_order(changes):
    first = lp.Study(REVIEWS[:40], label="topic")
    with lp.collected_warnings():
        one = first.replace(**changes).add(REVIEWS[40:60], refit=False)
        other = first.add(REVIEWS[40:50], False).add(REVIEWS[50:60], False).replace(**changes)
        assert other.space.folded.equals(one.docs[one.folded])
    assert np.allclose(one.space.dk, other.space.dk)
    assert np.allclose(one.weighted, other.weighted)
    assert one.largest_k == other.largest_k <= 40


def test_codes_go_on_and_a_corrected_column_takes_the_new_rows_own_labels(files):
    study = lp.Study(files[0], label="topic").code("d1", "other").code("d2", "x", column="mine")
    study = study.add(files[1]).code("d200", "last")
    assert study.labels == ("other", *REVIEWS["topic"][1:-1], "last")
    assert study.coded_columns == {"topic (coded)": "topic", "mine": None}


def test_cells_that_arrive_in_a_column_of_codes_are_the_users_own():
    study = lp.Study(["a ship", "a boat"]).code("d1", "big", column="size")
    study = study.add(pd.DataFrame({"text": ["a raft"], "size": ["tiny"]})).code("d3", "small")
    assert study.table()["size"].tolist() == ["big", None, "tiny"]
    assert study.labels == ("big", None, "small")


def test_texts_and_labels_under_other_headings():
    study = lp.Study(REVIEWS[:20], label="topic")
    other = pd.DataFrame({"comment": ["The lift was very slow"], "kind": ["lift"]}, [20])
    with pytest.warns(lp.LsaWarning, match="'comment' gives the texts"):
        assert study.add(other).labels[-1] is None
    row = study.add(other, text="comment", label="kind").table().iloc[-1]
    assert row[["review", "topic"]].tolist() == ["The lift was very slow", "lift"]
    with pytest.raises(lp.LsaError, match="Rename one"):
        study.add(other.assign(review="x"), text="comment")


def test_folders_keep_their_labels_and_a_taken_name_gets_a_number(tmp_path):
    for path in ("one/sea/a.txt", "one/land/b.txt", "two/sea/a.txt", "two/air/c.txt"):
        (tmp_path / path).parent.mkdir(parents=True)
        (tmp_path / path).write_text(f"A text from {path}")
    with pytest.warns(lp.LsaWarning, match="were taken"):
        study = lp.Study(tmp_path / "one").add(tmp_path / "two")
    table = study.table()
    assert study.labels == ("land", "sea", "air", "sea")
    assert table["file"].tolist() == ["one", "one", "two", "two"]
    assert table["name"].tolist() == study.docs.tolist()
    assert table["text"].tolist() == list(study.corpus.texts)


def test_the_types_of_columns_stay():
    size = pd.Categorical(["small", "big"], ["small", "big"], ordered=True)
    frame = pd.DataFrame({"text": ["a boat", "a ship"], "size": size, 7: [1, 2]})
    frame["day"] = pd.to_datetime(["2024-01-01", "2024-01-02"])
    table = lp.Study(frame).add(frame[1:].set_axis([2])).table()
    assert table["size"].dtype == frame["size"].dtype
    assert (table["day"].dtype.kind, table[7].tolist()) == ("M", [1, 2, 2])


def test_a_matrix_keeps_new_terms_for_its_refit(tmp_path):
    more = lp.TextMatrix([[1], [2]], ["boat", "raft"], ["new"])
    first = lp.Study(lp.example("ship"), k=2)
    study = first.add(more, refit=False)
    study.save(tmp_path / "ship.lsa")
    for each in (study, lp.Study(tmp_path / "ship.lsa")):
        assert np.allclose(each.space.dk.loc["new"], first.space.tk.loc["boat"] / first.space.sk)
        assert "raft" not in each.replace(local="logtf").space.terms
        assert each.refit().counts["raft", "new"] == 2


@pytest.mark.parametrize("contents", ["space", "words"])
def test_a_space_without_its_texts_takes_documents_only_by_folding_in(contents, tmp_path):
    lp.Study(lp.example("reviews"), k=10).save(tmp_path / "shared.lsa", contents)
    study = lp.Study(tmp_path / "shared.lsa")
    with pytest.raises(lp.LsaError, match="refit=False"):
        study.add(["A loud room"])
    study = study.add({"new": "A loud room", "other": "Cold soup"}, refit=False)
    assert study.search("A loud room", 1).index[0] == "new"
    assert study.folded.tolist() == ["new", "other"]


def test_documents_of_unknown_words_alone_are_named():
    study = lp.Study(["a ship", "a boat"])
    with pytest.warns(lp.LsaWarning, match="no term of the space.*'d3'"):
        study.add(["a zebra", "ships"], refit=False)
    with pytest.raises(lp.LsaError, match="no matrix"):
        study.add(lp.example("ship"))
    with pytest.raises(lp.LsaError, match="no option 'k'"):
        study.add(["a zebra"], k=2)


def test_the_terms_of_a_study_with_folded_documents_are_those_of_its_space():
    study = lp.Study(["a ship", "a boat", "the boat"], language="english")
    study = study.add(["ships, ships and a zebra"], refit=False)
    assert study.terms()["count"].to_dict() == {"ship": 3, "boat": 2}
    assert study.terms(left_out=True).at["zebra", "left_out"] == "new since the fit"


def test_folding_in_changes_neither_the_fitted_matrix_nor_the_names_of_themes():
    study = lp.Study(lp.example("reviews"))
    more = study.add(["The soup, the soup and the dessert"] * 60, refit=False)
    assert more.fitted_matrix.to_pandas().equals(study.weighted.to_pandas())
    assert set(more.themes().names) == set(study.themes().names)


def test_rows_keep_the_name_of_their_file_after_saving(tmp_path):
    (tmp_path / "first.csv").write_text("text\nThe soup was cold\nThe room was cold\n")
    lp.Study(tmp_path / "first.csv").save(tmp_path / "work.lsa")
    assert lp.Study(tmp_path / "work.lsa").add(["A cold bed"]).table()["file"]["d1"] == "first.csv"


@pytest.mark.parametrize("refit", [True, False])
def test_a_reference_that_the_study_has_is_not_added_again(refit, tmp_path):
    texts = lp.example("reviews").texts
    for name, numbers in (("a", range(30)), ("b", range(20, 40))):
        records = (
            f"TY  - JOUR\nTI  - T{n}\nAB  - {texts[n]}\nDO  - 10.1/{n}\nER  - \n" for n in numbers
        )
        (tmp_path / f"{name}.ris").write_text("".join(records), encoding="utf-8")
    lp.Study(tmp_path / "a.ris").save(tmp_path / "a.lsa")
    with lp.collected_warnings() as notes:
        study = lp.Study(tmp_path / "a.lsa").add(tmp_path / "b.ris", refit)
        assert study.table()["title"].tolist() == [f"T{n}" for n in range(40)]
        assert any("already has, 10 in all" in note for note in notes)
        with pytest.raises(lp.LsaError, match="already has all"):
            study.add(tmp_path / "b.ris", refit)


def test_added_files_that_are_split_are_units_of_their_own(tmp_path):
    reviews = iter(lp.example("reviews").texts)
    for folder in ("a", "b"):
        (tmp_path / folder).mkdir()
        for name in ("0.txt", "1.txt"):
            (tmp_path / folder / name).write_text(f"{next(reviews)}\n\n{next(reviews)}", "utf-8")
    with lp.collected_warnings():
        study = lp.Study(tmp_path / "a", split="paragraphs").add(tmp_path / "b", split="paragraphs")
    assert study.units().codes.tolist() == [0, 0, 1, 1, 2, 2, 3, 3]
