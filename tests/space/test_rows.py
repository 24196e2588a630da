"""A space of a Series' texts takes and gives the labels of its rows."""

import pandas as pd
import pytest

import lsa_port as lp

TEXTS = lp.example("reviews").texts[:30]
BY_NAME = lp.lsa(lp.textmatrix(lp.Corpus(TEXTS)), 5)
INDEXES = {
    "reversed": pd.Index(range(29, -1, -1)),
    "filtered": pd.Index(range(0, 60, 2)),
    "dates": pd.date_range("2020-01-01", periods=30),
}


@pytest.mark.parametrize("index", INDEXES.values(), ids=INDEXES)
def test_a_label_picks_its_own_document(index):
    space, label = lp.lsa(lp.textmatrix(pd.Series(TEXTS, index)), 5), index[3]
    same = pd.testing.assert_series_equal
    same(space.similar_documents(label), BY_NAME.similar_documents("d4"))
    same(space.terms_near(label), BY_NAME.terms_near("d4"))
    same(space.search("room", relevant=[label]), BY_NAME.search("room", relevant=["d4"]))
    part = lp.as_textmatrix(space, docs=index[3:5])
    assert part.docs.tolist() == ["d4", "d5"]
    assert part.row_index.equals(index[3:5])


@pytest.mark.parametrize("index", INDEXES.values(), ids=INDEXES)
def test_coordinates_go_beside_the_rows_that_they_came_from(index):
    table = pd.DataFrame({"text": TEXTS}, index)
    space = lp.lsa(lp.textmatrix(table["text"]), 5)
    placed = table.assign(x=space.doc_coordinates()[1], score=lp.varimax(space).docs[0])
    assert placed["x"].tolist() == pytest.approx(BY_NAME.doc_coordinates()[1].tolist())
    assert placed["score"].tolist() == pytest.approx(lp.varimax(BY_NAME).docs[0].tolist())
    assert space.dk.index.equals(space.docs)
