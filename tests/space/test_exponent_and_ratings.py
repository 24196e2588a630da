"""An exponent on the singular values, and the score that tells whether it helps."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats

import lsa_port as lp

TEXTS = list(lp.example("landauer").texts)
RATINGS = pd.DataFrame(
    [
        ("graph", "minors", 9),
        ("user", "interface", 7),
        ("user", "graph", 1),
        ("survey", "trees", 1),
        ("system", "zebra", 2),
        ("human", "computer", 5),
        ("human", "user", None),
    ],
    list("abcdefg"),
    ["one", "other", "mean"],
)


@given(st.floats(0, 3))
def test_terms_documents_and_new_texts_all_take_the_exponent(titles, p):
    space = titles.with_exponent(2).with_exponent(p)
    assert_allclose(space.vector("user"), titles.tk.loc["user"] * titles.sk**p)
    assert_allclose(space.doc_coordinates(), titles.dk * titles.sk**p)
    assert_allclose(space.project(TEXTS), space.doc_coordinates(), atol=1e-12)
    assert_allclose(space.add(TEXTS).dk[9:], titles.dk, atol=1e-12)
    among_texts = lp.similarity(space, TEXTS, as_texts=True)
    assert_allclose(among_texts, lp.cosine(space.doc_coordinates().T), atol=1e-12)
    words = space.term_coordinates().loc[["user", "graph"]]
    assert lp.similarity(space, "user", "graph") == pytest.approx(lp.cosine(words.T).iloc[0, 1])
    assert space.search(TEXTS[3], 1).iloc[0] == pytest.approx(1)
    assert_allclose(space.search(space.vector("user")), space.search("user"), atol=1e-12)


def test_the_fit_is_untouched(titles):
    space = titles.with_exponent(0.5)
    assert space.share_kept().equals(titles.share_kept())
    assert_allclose(lp.as_textmatrix(space), lp.as_textmatrix(titles))
    assert space.with_exponent(1).sk.tolist() == titles.sk.tolist()


def test_the_exponent_survives_truncating_and_saving(titles, tmp_path):
    lp.save(titles.with_exponent(0.5).truncate(3), tmp_path / "root.lsa")
    space = lp.load(tmp_path / "root.lsa")
    assert "exponent 0.5" in repr(space)
    assert_allclose(space.project(TEXTS), (titles.dk * titles.sk**0.5).iloc[:, :3], atol=1e-12)


def test_a_dimension_that_says_nothing_stays_silent():
    with pytest.warns(lp.LsaWarning, match="rank 1"):
        space = lp.lsa(np.ones((2, 2)), 2)
    assert space.with_exponent(0).sk.tolist() == [1, 0]


def test_a_classifier_places_new_texts_as_the_space_does(titles):
    model = lp.knn(titles.with_exponent(6), titles.docs, 1)
    assert model.predict(TEXTS).tolist() == titles.docs.tolist()


def test_the_correlations_are_scipys_over_the_pairs_that_are_covered(titles):
    result = lp.score_ratings(titles, RATINGS)
    known = RATINGS.drop(["e", "g"])
    cosines = [lp.similarity(titles, a, b) for a, b in zip(known.one, known.other, strict=True)]
    assert result.spearman == pytest.approx(stats.spearmanr(cosines, known["mean"])[0])
    assert result.pearson == pytest.approx(stats.pearsonr(cosines, known["mean"])[0])
    assert (result.scored, result.rated, result.coverage) == (5, 6, 5 / 6)
    assert result.unknown == ("zebra",)
    assert result.pairs.index[result.pairs["cosine"].isna()].tolist() == ["e"]


def test_columns_are_chosen_by_name_and_ratings_may_be_text(titles):
    table = RATINGS.assign(mean=["9", "7", "1", "1", "2", "5", ""], n=13).iloc[:, ::-1]
    result = lp.score_ratings(titles, table, ["one", "other", "mean"])
    assert result.spearman == lp.score_ratings(titles, RATINGS).spearman


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ratings.csv"], "read_table"),
        ([RATINGS.assign(n=1)], "three columns"),
        ([RATINGS, ["one", "other", "maen"]], "Did you mean 'mean'"),
        ([RATINGS.iloc[:, ::-1]], "'graph' is not a number"),
        ([RATINGS[3:6]], "can score 2 of the 3"),
        ([RATINGS.assign(mean=1)], "same rating"),
    ],
)
def test_bad_ratings_are_named(titles, arguments, message):
    with pytest.raises(lp.LsaError, match=message):
        lp.score_ratings(titles, *arguments)
