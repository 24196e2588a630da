"""Documents remember the rows that they came in, and pandas objects are matched to them."""

import numpy as np
import pandas as pd
import pytest

import lsa_port as lp
from lsa_port.table.rows import match_documents

INDEXES = {
    "range": pd.RangeIndex(4),
    "filtered": pd.Index([1, 4, 6, 9]),
    "shuffled": pd.Index([2, 0, 3, 1]),
    "string": pd.Index(["w", "x", "y", "z"], name="id"),
    "date": pd.date_range("2020-01-01", periods=4),
    "levels": pd.MultiIndex.from_product([["a", "b"], [1, 2]]),
}


@pytest.fixture(params=INDEXES)
def frame(request):
    texts = ["ship sea", "ship wood", "tree wood", "tree sea"]
    return pd.DataFrame({"text": texts, "stars": [1, 2, 3, 4]}, INDEXES[request.param])


def test_counting_passes_the_index_on(frame):
    matrices = [
        lp.textmatrix(frame),
        lp.textmatrix(frame.text),
        lp.textmatrix(frame.text, vocabulary=["sea", "wood"]),
        lp.count_corpus(lp.Corpus(frame.text), lp.StudyTokenizer()),
        lp.tm_matrix(frame.text),
        lp.quanteda_matrix(frame),
        lp.example("ship").encode(frame.text),
    ]
    for m in matrices:
        pd.testing.assert_index_equal(m.row_index, frame.index)


def test_derived_matrices_keep_the_index(frame):
    m = lp.textmatrix(frame)
    derived = [
        lp.weight(m),
        lp.lw_logtf(m) * lp.gw_idf(m),
        lp.weight_tfidf(m),
        lp.trim_terms(m, 2),
        lp.TextMatrix(m),
        m + 1,
        m[:2],
        m.over(m.terms[::-1]),
    ]
    for each in derived:
        pd.testing.assert_index_equal(each.row_index, frame.index)
    assert m[:, [3, 0]].row_index.equals(frame.index[[3, 0]])
    assert m[:, :1].join(m[:, 1:]).row_index.equals(frame.index)
    assert m.join(m.encode(["ship"])).row_index is None
    assert m.T.row_index is None


def test_masks_and_indexes_pick_the_same_rows_in_any_order(frame):
    corpus = lp.Corpus(frame.text, labels=frame.stars[::-1], table=frame[::-1])
    assert corpus.labels == (1, 2, 3, 4)
    pd.testing.assert_frame_equal(corpus.table, frame)
    m, mask = lp.textmatrix(corpus), frame.stars > 2
    by_name = pd.Series(mask.to_numpy(), corpus.names)
    for which in (mask, mask[::-1], by_name[::-1], corpus.table.stars > 2, frame.index[2:]):
        assert corpus.subset(which).texts == ("tree wood", "tree sea")
        assert corpus[which].row_index.equals(frame.index[2:])
        assert tuple(m[:, which].docs) == corpus.names[2:]


def test_a_mask_over_other_rows_is_refused(frame):
    mask = pd.Series([True, False, True, False], [10, 11, 12, 13])
    with pytest.raises(lp.LsaError, match="index"):
        lp.Corpus(frame.text).subset(mask)
    with pytest.raises(lp.LsaError, match="index"):
        lp.textmatrix(frame)[:, mask]


def test_a_repeated_index_matches_only_itself():
    texts = pd.Series(["ship", "sea", "wood"], [0, 1, 1])
    assert lp.Corpus(texts).subset(texts == "sea").texts == ("sea",)
    with pytest.raises(lp.LsaError, match="several rows"):
        lp.Corpus(texts).subset((texts == "sea")[::-1])


def test_documents_without_an_index_are_matched_by_name_or_else_by_position():
    def order(given):
        return match_documents(pd.Index(given), ["a", "b"], None, "the labels").tolist()

    assert order(["c", "b", "a"]) == [2, 1]
    assert order([1, 0]) == [0, 1]
    for given in (["b", "c"], [0, 1, 2]):
        with pytest.raises(lp.LsaError, match="the labels"):
            order(given)


def test_a_row_index_can_be_given():
    corpus = lp.Corpus(["ship", "sea"], labels=pd.Series({7: "b", 5: "a"}), row_index=[5, 7])
    assert corpus.labels == ("a", "b")
    assert corpus.with_row_index(None).row_index is None
    with pytest.raises(lp.LsaError) as error:
        lp.TextMatrix(np.eye(2), row_index=[1, 2, 3])
    assert error.value.setting == "row_index"


@pytest.mark.parametrize("names", [None, ["x", "y", "z"]])
def test_a_mask_of_a_sorted_table_picks_its_rows(names):
    table = pd.DataFrame({"text": ["good", "bad", "fair"], "stars": [5, 1, 3]})
    by_stars = table.sort_values("stars")
    corpus = lp.Corpus(list(table.text), names, table=table)
    assert corpus.row_index is None
    assert corpus.subset(by_stars.stars > 3).texts == ("good",)
    assert corpus[1:].subset(corpus[1:].table.stars[::-1] > 1).texts == ("fair",)

    corpus = lp.Corpus(list(by_stars.text), names, table=by_stars)
    for rows in (by_stars, by_stars[::-1], corpus.table):
        assert corpus.subset(rows.stars > 3).texts == ("good",)


def test_a_corpus_takes_the_index_of_its_table_and_finds_a_text_by_it():
    table = pd.DataFrame({"text": ["bad", "good"]}, [2, 1])
    corpus = lp.Corpus(list(table.text), table=table)
    assert corpus.row_index.tolist() == [2, 1]
    assert [corpus.text(2), corpus.text("d2"), corpus[0]] == ["bad", "good", "bad"]
    for other in (corpus, lp.Corpus(["bad", "good"])):
        with pytest.raises(lp.UnknownNameError):
            other.text(0)
