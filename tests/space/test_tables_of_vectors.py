"""Tables whose rows are vectors: as the space of a comparison, and as the arguments of cosine."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from sklearn.metrics.pairwise import cosine_similarity

import lsa_port as lp

M = lp.example("ship")
SPACE = lp.lsa(M, 2)
TK, DOCS = SPACE.tk, SPACE.dk * SPACE.sk


@pytest.mark.parametrize(
    "table",
    [
        TK,
        TK.reset_index(),
        lp.TextMatrix(TK.to_numpy(), TK.index),
        {word: row.tolist() for word, row in TK.iterrows()},
    ],
)
def test_the_rows_of_a_table_are_the_vectors(table):
    cosines = pd.DataFrame(cosine_similarity(TK), TK.index, TK.index)
    ship, boat, tree = TK.loc[["ship", "boat", "tree"]].to_numpy()
    assert_allclose(lp.similarity(table, list(TK.index)), cosines)
    assert_allclose(lp.neighbors(table, "boat", None), cosines["boat"].nlargest(5))
    assert_allclose(
        lp.neighborhood(table, "boat", 2).density, cosines["boat"].nlargest(3)[1:].mean()
    )
    assert_allclose(lp.distance(table, "ship", "tree"), np.linalg.norm(ship - tree))
    assert_allclose(lp.compose(table, "ship", "boat"), ship + boat)
    assert_allclose(lp.coherence(table, "Ship. Tree.", summed=True).overall, cosines.ship.tree)
    assert_allclose(lp.multiple_choice(table, "ship", ["tree"]), cosines.ship.tree)
    assert_allclose(lp.score_essays(table, "ship", "tree")["score"], cosines.ship.tree)
    assert len(lp.sample_words(table, "ship", -1, 1, None)) == 4
    assert lp.word_layout(table, ["ship", "boat", "tree"]).shape == (3, 2)
    assert lp.analogy(table, "ship", "tree", "ship").index[0] == "tree"


@pytest.mark.parametrize("table", [TK.T, TK.to_numpy(), TK.assign(kind="noun"), TK * np.nan, {}])
def test_a_table_without_words_and_numbers_is_refused(table):
    with pytest.raises(lp.LsaError):
        lp.as_space(table)


@pytest.mark.parametrize("k", [1, 2, 3])
@pytest.mark.parametrize("form", [list, pd.Series])
def test_cosine_compares_the_rows_of_coordinates(k, form):
    space = lp.lsa(M, k)
    one, two = space.project(form(["ship"])), space.project(form(["boat wood", "tree"]))
    docs, terms = space.doc_coordinates(), space.term_coordinates()
    for a, b in [(one, one), (one, two), (two, two), (two, docs), (docs, one), (terms, docs)]:
        expected = cosine_similarity(a, b).squeeze()
        assert_allclose(lp.cosine(a, b), expected)
        assert_allclose(lp.cosine(a.T, b), expected)
        assert_allclose(lp.cosine(a.T, b.T), expected)
    assert_allclose(lp.cosine(docs), cosine_similarity(docs))
    assert_allclose(lp.cosine(docs.iloc[0], docs), cosine_similarity(docs)[0])


def test_a_single_row_is_a_vector():
    row = lp.query("ship ocean", M.terms).T @ TK @ np.diag(SPACE.sk)
    expected = cosine_similarity(row, DOCS)[0]
    for each in (row, row.to_numpy()):
        assert lp.cosine(each, DOCS.loc["d2"]) == pytest.approx(expected[1])
        assert_allclose(lp.cosine(DOCS.T, each), expected)
    assert_allclose(lp.cosine(row, DOCS), expected)
    assert lp.cosine(M[["ship"], :], M[["ocean"], :]) == pytest.approx(1 / 2)
    with pytest.raises(lp.LsaError, match=r"\.T"):
        lp.cosine(row.to_numpy(), DOCS.to_numpy())


def test_coordinates_beside_a_square_array_are_refused():
    two = SPACE.project(["ship", "tree"])
    with pytest.raises(lp.LsaError):
        lp.cosine(two, two.to_numpy())


def test_what_r_accepts_goes_by_columns():
    assert_allclose(lp.cosine(SPACE.dk), np.eye(2), atol=1e-12)
    assert_allclose(lp.cosine([[1, -2]]), [[1, -1], [-1, 1]])
    assert_allclose(lp.cosine([3], [[1, -2]]), [1, -1])
    assert_allclose(lp.cosine(SPACE.dk[0], SPACE.dk), [1, 0], atol=1e-12)
