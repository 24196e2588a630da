"""Two pandas objects are matched by their indexes, or refused."""

import numpy as np
import pandas as pd
import pytest

import lsa_port as lp
from lsa_port.table.rows import match_documents, match_rows

DAYS = pd.date_range("2024-01-01", periods=3)
INDEXES = {
    "integers": pd.Index([7, 3, 5]),
    "strings": pd.Index(["b", "a", "c"]),
    "mixed": pd.Index([1, "1", 2.5]),
    "with NaN": pd.Index([1.0, np.nan, 2.0]),
    "with NA": pd.Index([1, None, 2], dtype="Int64"),
    "two levels": pd.MultiIndex.from_tuples([("a", 1), ("a", 2), ("b", 1)]),
    "two levels with NaN": pd.MultiIndex.from_tuples([("a", 1), ("a", np.nan), ("b", 1)]),
    "dates": DAYS,
    "dates with NaT": pd.DatetimeIndex(["2024-01-01", None, "2024-01-03"]),
    "periods": DAYS.to_period("D"),
    "categories": pd.CategoricalIndex(["b", "a", "c"]),
    "overlapping intervals": pd.IntervalIndex.from_tuples([(0, 2), (1, 3), (2, 4)]),
}


@pytest.mark.parametrize("index", INDEXES.values(), ids=INDEXES)
def test_rows_are_found_in_any_order_and_among_others(index):
    assert match_rows(index, index, "x").tolist() == [0, 1, 2]
    assert match_rows(index[[2, 0, 1]], index, "x").tolist() == [1, 2, 0]
    assert match_rows(index, index[[2, 1]], "x").tolist() == [2, 1]
    with pytest.raises(lp.LsaError, match="no entry"):
        match_rows(index[[0, 2]], index, "x")
    with pytest.raises(lp.LsaError, match="several rows"):
        match_rows(index[[0, 1, 1, 2]], index, "x")


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        (pd.Index([2.0, 1.0]), pd.RangeIndex(1, 3)),
        (pd.Index([None, 1], dtype="Int64"), pd.Index([1.0, np.nan])),
        (pd.Index(["b", "a"], dtype=object), pd.CategoricalIndex(["a", "b"])),
        (DAYS[[1, 0]].as_unit("s"), DAYS[:2].as_unit("ns")),
        (DAYS[[1, 0]].tz_localize("UTC"), DAYS[:2].tz_localize("UTC").tz_convert("Asia/Tokyo")),
        (INDEXES["two levels"][[1, 0]].to_flat_index(), INDEXES["two levels"][:2]),
    ],
)
def test_equal_labels_match_whatever_their_dtypes(given, wanted):
    assert match_rows(given, wanted, "x").tolist() == [1, 0]


@pytest.mark.parametrize(
    ("given", "wanted"),
    [
        (pd.Index(["0", "1", "2"]), pd.RangeIndex(3)),
        (DAYS.astype(str), DAYS),
        (DAYS, DAYS.astype(str)),
        (DAYS.tz_localize("UTC"), DAYS),
        (pd.Index(["a", "b"]), INDEXES["two levels"]),
        (pd.RangeIndex(3), INDEXES["strings"]),
    ],
)
def test_labels_that_only_look_alike_are_refused(given, wanted):
    with pytest.raises(lp.LsaError, match="no entry"):
        match_rows(given, wanted, "x")


def test_labels_that_repeat_match_only_in_the_same_order():
    index = pd.Index([1, 1, 2])
    assert match_rows(index.copy(), index, "x").tolist() == [0, 1, 2]
    assert match_rows(index, pd.Index([2]), "x").tolist() == [2]
    with pytest.raises(lp.LsaError, match="several rows"):
        match_rows(index[::-1], index, "x")


def corpus_under(index):
    frame = pd.DataFrame({"text": ["a b", "c d", "e f"], "n": [10, 20, 30]}, index)
    return frame, lp.corpus_from_table(frame, "text", name=False)


@pytest.mark.parametrize("index", INDEXES.values(), ids=INDEXES)
def test_results_are_added_by_index_or_by_name(index):
    frame, corpus = corpus_under(index)
    by_name = pd.Series([30, 10], ["d3", "d1"], name="by name")
    table = lp.add_columns(
        corpus, frame["n"].iloc[::-1].rename("all"), frame["n"].iloc[1:], by_name
    )
    assert table.index.equals(index)
    assert table["all"].tolist() == [10, 20, 30]
    assert table["n (2)"].tolist() == [pd.NA, 20, 30]
    assert table["by name"].tolist() == [10, pd.NA, 30]


def test_a_result_is_never_added_by_position():
    for corpus in (corpus_under([7, 3, 5])[1], lp.Corpus(["a", "b", "c"])):
        with pytest.raises(lp.LsaError, match="matched by"):
            lp.add_columns(corpus, pd.Series([1, 2, 3]))
    table = lp.add_columns(corpus_under([2, 0, 1])[1], pd.Series([1, 2, 3]))
    assert table["value"].tolist() == [3, 1, 2]


def test_where_labels_repeat_a_part_needs_the_names():
    frame, corpus = corpus_under([1, 1, 2])
    assert lp.add_columns(corpus, frame["n"].rename("m"))["m"].tolist() == [10, 20, 30]
    with pytest.raises(lp.LsaError, match="several rows"):
        lp.add_columns(corpus, frame["n"].iloc[1:])
    hits = pd.DataFrame({"score": [0.5], "document": ["d2"]}, [1])
    assert lp.add_columns(corpus, hits)["score"].fillna(0).tolist() == [0, 0.5, 0]


def test_only_a_frame_gives_a_row_index(tmp_path):
    frame, corpus = corpus_under([7, 3, 5])
    frame.to_csv(tmp_path / "a.csv", index=False)
    assert corpus.row_index.tolist() == [7, 3, 5]
    assert lp.read_corpus(tmp_path / "a.csv").row_index is None


@pytest.mark.parametrize("index", INDEXES.values(), ids=INDEXES)
def test_a_partial_index_may_lack_some_documents_but_not_all(index):
    names = ["x", "y", "z"]
    assert match_documents(index[[2, 0]], names, index, "x", partial=True).tolist() == [1, -1, 0]
    by_name = match_documents(pd.Index(["z"]), names, index, "x", partial=True)
    assert by_name.tolist() == [-1, -1, 0]
    with pytest.raises(lp.LsaError, match="no entry for any"):
        match_documents(pd.Index(["other"]), names, index, "x", partial=True)
