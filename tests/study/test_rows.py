"""Every result carries the index of the user's rows, and picks the same rows in any other call."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import lsa_port as lp

REVIEWS = lp.example("reviews").table
SIZE = 45
# Three topics. The last rows have no label, so that there is something to predict.
TABLE = REVIEWS[REVIEWS["topic"].isin(["food", "room", "staff"])][:SIZE].reset_index(drop=True)
TABLE = TABLE.astype({"topic": object}).assign(row=range(SIZE), year=[2023, 2024, 2025] * 15)
TABLE.loc[36:, "topic"] = None
OPTIONS = {"text": "review", "label": "topic", "language": "english", "k": 5}
METHOD = "rocchio"

INDEXES = {
    "default": lambda order: pd.RangeIndex(SIZE),
    "filtered": lambda order: pd.Index(np.sort(order) * 2 + (order > 20)),
    "shuffled": pd.Index,
    "repeated": lambda order: pd.Index(order // 2),
    "strings": lambda order: pd.Index([f"guest {at}" for at in order], name="guest"),
    "repeated strings": lambda order: pd.Index([f"guest {at // 2}" for at in order]),
    "dates": lambda order: pd.to_datetime(order, unit="D", origin="2024-01-01").rename("day"),
    "repeated dates": lambda order: pd.to_datetime(order // 2, unit="D", utc=True),
    "two levels": lambda order: pd.MultiIndex.from_arrays(
        [order // 5, order % 5], names=list("ab")
    ),
}

WHOLE_RESULTS = {
    "table": lambda study: study.table()["row"],
    "assignments": lambda study: study.themes(3).assignments,
    "fit": lambda study: study.themes(3).fit,
    "layout": lambda study: study.layout()["x"],
    "column": lambda study: study.column("stars"),
    "predictions": lambda study: study.predictions(METHOD, folds=2)["probability"],
}
PARTIAL_RESULTS = {
    "search": lambda study: study.search("noisy room", 7),
    "similar_documents": lambda study: study.similar_documents(study.docs[-1], 7),
    "rows": lambda study: study.rows({"stars": [1, 2]}),
    "table": lambda study: study.table(where={"stars": 5}),
    "codes": lambda study: study.code({"stars": 1}, "angry").codes(),
    "label_next": lambda study: study.label_next(4, METHOD),
    "evaluation": lambda study: study.evaluate(METHOD, folds=2).labels,
    "theme's documents": lambda study: study.themes(3).documents(0),
    "quotes": lambda study: study.themes(3).quotes(2),
    "group's documents": lambda study: study.by("year").documents("2024"),
    "subset": lambda study: study.subset({"stars": [4, 5]}).index,
}


def index_of(result):
    return result if isinstance(result, pd.Index) else result.index


def study_of(kind, seed=0):
    frame = TABLE.set_axis(INDEXES[kind](np.random.default_rng(seed).permutation(SIZE)))
    return frame, lp.Study(frame, **OPTIONS)


def rows_in(study, which):
    return study.table(where=which)["row"].tolist()


@pytest.fixture(scope="module")
def by_name(tmp_path_factory):
    """The same table from a file, so that its results go by the documents' names."""
    path = tmp_path_factory.mktemp("rows") / "reviews.csv"
    lp.write_table(TABLE, path)
    return lp.Study(path, name=False, **OPTIONS)


@pytest.fixture(scope="module")
def expected(by_name):
    whole = {name: ask(by_name) for name, ask in WHOLE_RESULTS.items()}
    assert all(result.index.equals(by_name.docs) for result in whole.values())
    names = {name: index_of(ask(by_name)) for name, ask in PARTIAL_RESULTS.items()}
    positions = {name: by_name.docs.get_indexer(each) for name, each in names.items()}
    assert all(len(each) and each.min() >= 0 for each in positions.values())
    return whole, positions


@pytest.mark.parametrize("kind", INDEXES)
# A smaller seed is no simpler case, so a failure is not shrunk.
@settings(max_examples=2, deadline=None, derandomize=True, phases=[Phase.generate])
@given(seed=st.integers(0, 1000))
def test_every_result_carries_the_index_and_picks_its_own_rows(expected, kind, seed):
    frame, study = study_of(kind, seed)
    for name, ask in WHOLE_RESULTS.items():
        result, values = ask(study), expected[0][name].tolist()
        pd.testing.assert_index_equal(result.index, frame.index, obj=name)
        assert frame.assign(result=result)["result"].tolist() == values, name
        assert study.table(result.rename("result"))["result"].tolist() == values, name
        assert rows_in(study, result.index) == list(range(SIZE)), name
    for name, ask in PARTIAL_RESULTS.items():
        result, positions = ask(study), expected[1][name].tolist()
        labels = index_of(result)
        assert labels.equals(frame.index[positions]), name
        if frame.index.is_unique:
            assert rows_in(study, labels) == frame.loc[labels, "row"].tolist() == positions, name
            continue
        with pytest.raises(lp.LsaError, match="several rows"):
            study.rows(labels)
        if isinstance(result, pd.DataFrame) and name != "table":
            assert "document" in result, name


@pytest.mark.parametrize("kind", INDEXES)
def test_masks_from_the_frame_and_from_the_corpus_pick_the_same_rows(kind):
    frame, study = study_of(kind)
    low = frame["stars"] <= 2
    masks = [low, study.corpus.table["stars"] <= 2, study.table()["stars"] <= 2]
    masks += [low.to_numpy(), low.tolist(), low.astype(object).where(low)]
    if frame.index.is_unique:
        masks.append(low[::-1])
    else:
        with pytest.raises(lp.LsaError, match="several rows"):
            study.rows(low[::-1])
    for mask in masks:
        assert rows_in(study, mask) == np.flatnonzero(low).tolist()


def test_a_mask_of_the_whole_frame_serves_a_study_of_some_of_its_rows():
    high = REVIEWS[REVIEWS["stars"] > 2].sort_values("review")
    assert lp.Study(high).rows(REVIEWS["stars"] == 4).equals(high.query("stars == 4").index)
    with pytest.raises(lp.LsaError, match="no entry"):
        lp.Study(REVIEWS).rows(high["stars"] == 4)


def test_a_mask_that_is_of_other_rows_is_refused(by_name):
    low = TABLE["stars"] <= 2
    assert rows_in(by_name, low[::-1]) == np.flatnonzero(low).tolist()
    for study in (study_of("dates")[1], by_name.subset(slice(5, None))):
        with pytest.raises(lp.LsaError, match="to_numpy"):
            study.rows(low)


@pytest.mark.parametrize("kind", INDEXES)
def test_a_saved_study_keeps_its_index(kind, tmp_path):
    frame, study = study_of(kind)
    for contents in ("all", "space"):
        study.save(tmp_path / "x.lsa", contents)
        opened = lp.Study(tmp_path / "x.lsa")
        pd.testing.assert_index_equal(opened.index, frame.index, exact=False)
        hits = opened.search("noisy room", by="meaning")
        assert hits.index.equals(study.search("noisy room", by="meaning").index)
        assert opened.table(hits)["score"].count() == len(hits)
        if contents == "all":
            assert opened.search("noisy room").equals(study.search("noisy room"))


@pytest.mark.parametrize("contents", ["all", "space"])
@pytest.mark.parametrize("kind", ["shuffled", "repeated strings"])
def test_a_study_by_name_gives_names_and_still_saves_its_index(kind, contents, tmp_path):
    frame, study = study_of(kind)
    study.save(tmp_path / "x.lsa", contents)
    named = lp.Study(tmp_path / "x.lsa").with_document_names()
    assert named.is_computed
    named = named.replace(k=3).themes(3).study.add({"new": "Noisy room"}, refit=False)
    assert "new" in named.search("noisy room", None).index
    assert named.folded.tolist() == ["new"]
    assert named.rows([0, named.docs[3]]).tolist() == named.docs[[0, 3]].tolist()
    assert named.themes().assignments.index.equals(named.docs)
    named.save(tmp_path / "y.lsa")
    assert lp.Study(tmp_path / "y.lsa").index[:SIZE].equals(frame.index)
    if contents == "all":
        part = named.code(0, "x").subset(slice(10, SIZE))
        assert part.evaluate(METHOD, folds=2).labels.index.isin(named.docs).all()
        part.save(tmp_path / "z.lsa")
        assert lp.Study(tmp_path / "z.lsa").index.equals(frame.index[10:])


def test_the_most_doubtful_row_of_a_filtered_frame_is_the_one_that_is_coded():
    frame = TABLE[TABLE["stars"] > 1]
    study = lp.Study(frame, **OPTIONS)
    doubtful = study.label_next(5)
    coded = study.code(doubtful.index[0], "room")
    assert coded.codes()[["label", "was"]].to_dict("index") == {
        doubtful.index[0]: {"label": "room", "was": None}
    }
    assert frame.loc[doubtful.index[0], "review"] == doubtful["text"].iloc[0]


def test_themes_go_into_a_sorted_frame(by_name):
    frame = TABLE.sort_values("review")
    study = lp.Study(frame, **OPTIONS)
    themes = study.themes(3)
    for table in (frame, study.table(), TABLE):
        found = table.assign(theme=themes.assignments).loc[frame.index, "theme"]
        assert found.tolist() == themes.assignments.tolist()
    assert by_name.table().assign(theme=by_name.themes(3).assignments)["theme"].notna().all()


def test_labels_in_another_order_are_matched_by_index():
    labels = REVIEWS["topic"]
    assert lp.evaluate(labels, labels[::-1]).accuracy == 1
    study = lp.Study(REVIEWS[5:], label=False).code(lp.Filter(), labels[::-1], "copy")
    assert list(study.labels) == labels[5:].tolist()


def test_an_integer_is_a_label_if_the_index_has_integers_and_otherwise_a_position():
    study = lp.Study(TABLE[10:][::-1], **OPTIONS)
    assert rows_in(study, [10, np.int64(44)]) == [10, 44]
    assert rows_in(study, {11, 40}) == [40, 11]
    assert rows_in(study, ["d1", 12]) == [44, 12]
    assert rows_in(study, slice(2)) == [44, 43]
    assert study.similar_documents(44).equals(study.similar_documents("d1"))
    assert study.terms_near(44).equals(study.terms_near("d1"))
    assert study.search("room", relevant=[44]).equals(study.search("room", relevant=["d1"]))
    tested = study.evaluate(METHOD, test=[10, 11, 12]).labels
    assert sorted(tested.index) == [10, 11, 12]
    for absent in (0, -1):
        with pytest.raises(lp.UnknownNameError, match=rf"study\.docs\[{absent}\]"):
            study.rows(absent)
    for kind in ("strings", "dates", "two levels"):
        frame, other = study_of(kind)
        assert rows_in(other, [0, -1]) == [0, SIZE - 1]
        assert rows_in(other, frame.index[3]) == [3]


def test_a_label_wins_over_a_name():
    frame = pd.DataFrame(
        {"text": ["a ship", "a boat"], "id": ["b", "a"], "row": [0, 1]}, ["a", "b"]
    )
    study = lp.Study(frame, text="text", name="id", language=None)
    assert rows_in(study, "a") == [0]
    assert rows_in(study, lp.Filter(names="a")) == [1]
    assert study.code(lp.Filter(), frame["text"][::-1], "copy").labels == ("a ship", "a boat")


def test_a_repeated_label_is_refused_only_where_it_is_ambiguous():
    study = lp.Study(TABLE[:3].set_axis([7, 7, 1]), **OPTIONS | {"k": 2})
    assert rows_in(study, 1) == [2]
    with pytest.raises(lp.LsaError, match=r"several rows.*reset_index"):
        study.code(7, "x")
    with pytest.raises(lp.LsaError, match="several rows"):
        study.code(lp.Filter(), pd.Series({7: "x", 1: "y"}))
    hits = study.search(TABLE["review"][1], 1)
    assert rows_in(study, hits["document"]) == [1]
    assert study.table(hits)["score"].notna().tolist() == [False, True, False]


def test_the_uses_of_a_word_carry_the_index():
    frame, study = study_of("shuffled")
    uses = study.concordance("room")
    assert len(uses)
    assert frame.loc[uses.index, "review"].str.contains("room", case=False).all()


def test_a_matrix_of_numbers_has_its_documents_in_columns():
    study = lp.Study(lp.example("ship").to_pandas())
    assert study.index.equals(study.docs)


@pytest.mark.parametrize("refit", [True, False])
@pytest.mark.parametrize("kind", INDEXES)
def test_added_rows_keep_an_index_that_continues_the_studys(kind, refit):
    frame, _ = study_of(kind)
    study = lp.Study(frame[:30], **OPTIONS).add(frame[30:], refit)
    assert study.index.equals(frame.index)
    assert study.folded.equals(frame.index[SIZE if refit else 30 :])
    assert study.predictions(METHOD, folds=2).index.equals(frame.index)


@pytest.mark.parametrize("refit", [True, False])
@pytest.mark.parametrize(
    ("kind", "label"),
    [("shuffled", SIZE), ("strings", "new"), ("dates", "new"), ("two levels", "new")],
)
def test_plain_texts_are_numbered_on_or_named(kind, label, refit, tmp_path):
    frame, study = study_of(kind)
    study = study.add({"new": "Noisy room"}, refit)
    study.save(tmp_path / "x.lsa")
    for each in (study, lp.Study(tmp_path / "x.lsa")):
        assert each.index.tolist() == [*frame.index, label]
        assert label in each.search("noisy room", None).index
        assert each.table(where=label)["review"].tolist() == ["Noisy room"]
        assert rows_in(each, frame.index[[4, 2]]) == [4, 2]
        assert frame.assign(found=each.table()["row"])["found"].tolist() == list(range(SIZE))


def test_rows_whose_labels_are_taken_are_numbered_on_with_a_warning(by_name):
    with pytest.warns(lp.LsaWarning, match="labelled '45', '46'"):
        study = lp.Study(TABLE, **OPTIONS).add(TABLE[:2])
    assert study.index.tolist() == list(range(SIZE + 2))
    more = by_name.add(TABLE[:2].set_axis([7, 7]))
    assert more.index.equals(more.docs)


@pytest.mark.parametrize(
    ("kind", "headings"),
    [("shuffled", []), ("strings", ["guest"]), ("dates", ["day"]), ("two levels", ["a", "b"])],
)
def test_an_export_has_the_index_unless_that_is_only_row_numbers(kind, headings, tmp_path):
    _, study = study_of(kind)
    hits = study.search("noisy room", 3)["score"]
    study.export("documents", tmp_path / "out.csv", hits)
    written = pd.read_csv(tmp_path / "out.csv")
    assert list(written)[: len(headings) + 5] == [*headings, *TABLE]
    assert written["score"].nlargest(3).index.tolist() == rows_in(study, hits.index)


@pytest.mark.parametrize(
    "index",
    [
        pd.Index([np.nan, 0.5, 1, 2, 3, 4]),
        pd.Index([None, 5, 4, 3, 2, 1], dtype="Int64"),
        pd.CategoricalIndex([9, 8, 7, 6, 5, 4]),
        pd.period_range("2020", periods=6, freq="M"),
        pd.Index(["a", "b", "c", 2, 1, 0]),
    ],
    ids=lambda index: str(index.dtype),
)
def test_a_less_usual_index_picks_its_own_rows_also_after_adding_and_saving(index, tmp_path):
    study = lp.Study(TABLE[:6].set_axis(index), **OPTIONS | {"k": 2})
    study.add(["Noisy room"]).save(tmp_path / "x.lsa")
    for each in (study, lp.Study(tmp_path / "x.lsa")):
        assert rows_in(each, index[[4, 0, 2]]) == [4, 0, 2]


def test_a_list_has_no_row_numbers_to_match_a_sorted_series_by():
    frame = TABLE.sort_values("stars")
    study = lp.Study(list(frame["review"]), language="english")
    with pytest.raises(lp.LsaError, match="to_numpy"):
        study.rows(frame["stars"] > 3)
    mask = frame["stars"].reset_index(drop=True) > 3
    assert study.rows(mask).equals(study.rows(mask.to_numpy()))


@pytest.mark.parametrize("kind", ["shuffled", "strings", "repeated"])
def test_a_filter_takes_labels_of_the_index_for_names(kind):
    frame, study = study_of(kind)
    wanted = lp.Filter(names=frame.index[[3, 8]])
    assert rows_in(study, wanted) == frame["row"][frame.index.isin(wanted.names)].tolist()
    assert lp.Filter(**wanted.to_dict()) == wanted


def test_a_filter_takes_no_positions():
    with pytest.raises(lp.LsaError) as error:
        lp.Study(list(TABLE["review"])).rows(lp.Filter(names=[3]))
    assert error.value.setting == "names"


def test_an_added_text_does_not_take_the_label_of_a_row_that_was_filtered_out(tmp_path):
    study = lp.Study(TABLE.iloc[[0, 2, 5, 7]], text="review", label=False).add(["a lost bag"])
    assert study.index.tolist() == [0, 2, 5, 7, study.docs[-1]]
    assert rows_in(study, 7) == [7]
    study.save(tmp_path / "added.lsa")
    assert lp.Study(tmp_path / "added.lsa").index.equals(study.index)


def test_the_column_of_names_is_not_taken_for_labels_that_are_spelt_alike():
    labels = [f"d{number}" for number in range(SIZE - 1, 0, -1)]
    study = lp.Study(TABLE.set_axis([*labels, "d1"]), **OPTIONS)
    hits = study.search(TABLE["review"][4], 1)
    assert rows_in(study, hits["document"]) == [4]


def test_an_index_that_gave_the_names_is_exported_once(tmp_path):
    frame = TABLE.set_axis([f"x{at}" for at in range(SIZE)])
    lp.Study(frame, **OPTIONS).export("table", tmp_path / "out.csv")
    assert pd.read_csv(tmp_path / "out.csv").iloc[0].tolist().count("x0") == 1


def test_naming_the_documents_index_leaves_the_study_alone():
    study = lp.Study(TABLE, **OPTIONS)
    study.docs.name = "mine"
    assert study.docs.name is None


def test_the_numbers_of_a_files_rows_are_not_taken_for_those_of_a_subset(tmp_path):
    lp.write_table(lp.example("reviews").table, tmp_path / "reviews.csv")
    study = lp.Study(tmp_path / "reviews.csv", text="review", label="topic")
    whole = study.corpus.table
    reordered = study.subset(study.table().sort_values("stars").index)
    for pick in (reordered.rows, reordered.corpus.subset):
        with pytest.raises(lp.LsaError):
            pick(whole["topic"] == "food")
    own_mask = reordered.corpus.table["topic"] == "food"
    assert set(reordered.table(where=own_mask)["topic"]) == {"food"}
    assert set(reordered.corpus.subset(own_mask).labels) == {"food"}

    food = study.subset({"topic": "food"}).corpus.table
    beside = study.table(food["stars"].rename("again")).dropna(subset="again")
    assert set(beside["topic"]) == {"food"}
