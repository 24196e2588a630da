import pickle

import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.decomposition import TruncatedSVD
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import check_estimator

import lsa_port as lp
from lsa_port.learn.scikit import (
    LSATransformer,
    TextVectorizer,
    chi_square_scores,
    mutual_information_scores,
)


def test_the_transformer_is_an_estimator():
    results = check_estimator(LSATransformer(2), on_skip=None)
    assert sum(result["status"] == "passed" for result in results) > 30


def test_the_transformer_gives_the_coordinates_of_the_space():
    counts = np.random.default_rng(0).poisson(1, (9, 6))
    coordinates = LSATransformer(3).fit_transform(counts.T)
    assert np.allclose(coordinates, lp.lsa(counts, 3).doc_coordinates())


@pytest.mark.parametrize(
    ("score", "expected"), [(chi_square_scores, 7.2), (mutual_information_scores, 0.278072)]
)
def test_scores_are_those_of_the_two_by_two_table(score, expected):
    holds, inside = np.repeat([1, 1, 0, 0], [8, 2, 2, 8]), np.repeat([1, 0, 1, 0], [8, 2, 2, 8])
    assert np.allclose(score(holds[:, None], inside), expected)
    assert np.allclose(score(holds[:, None], np.column_stack([inside, 1 - inside])), expected)


def test_a_grid_search_over_a_pipeline():
    texts = [f"{word} w{at} w{at + 1}" for at in range(10) for word in ("ship boat", "tree wood")]
    steps = CountVectorizer(), SelectKBest(chi_square_scores), LSATransformer(), LinearSVC()
    grid = {"selectkbest__k": [4, 8], "lsatransformer__n_components": [2, 3]}
    search = GridSearchCV(make_pipeline(*steps), grid, cv=2).fit(texts, ["sea", "forest"] * 10)
    assert search.predict(["a boat", "wood"]).tolist() == ["sea", "forest"]


@pytest.mark.parametrize("form", [np.array, sparse.csr_array])
def test_variances_and_the_way_back_are_those_of_truncated_svd(form):
    X = form(np.random.default_rng(0).poisson(1, (9, 6)).astype(float))
    ours, theirs = LSATransformer(3).fit(X), TruncatedSVD(3, algorithm="arpack").fit(X)
    assert np.allclose(ours.explained_variance_ratio_, theirs.explained_variance_ratio_)
    assert np.allclose(*(each.inverse_transform(each.transform(X)) for each in (ours, theirs)))
    with pytest.raises(lp.LsaError, match="6 columns for 3"):
        ours.inverse_transform(np.ones((1, 6)))


def test_rows_that_do_not_vary_explain_nothing():
    assert LSATransformer(1).fit(np.ones((3, 2))).explained_variance_ratio_.tolist() == [0]


REVIEWS = lp.example("reviews")


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"language": "de", "stopwords": ["the"], "ngrams": 2, "min_docs": 2},
        {"language": None, "local": "tf", "global_weight": "idf", "unit_length": False},
        {"stemming": False, "stopwords": False, "max_docs": 50},
    ],
)
def test_the_vectorizer_gives_the_matrix_of_a_study(settings):
    train, new = REVIEWS[:150], REVIEWS[150:].texts
    expected = lp.Study(train, **settings).weighted
    vectorizer = clone(TextVectorizer(**settings))
    assert np.allclose(vectorizer.fit_transform(train.texts).toarray(), expected.T)
    vectorizer = pickle.loads(pickle.dumps(vectorizer))
    assert vectorizer.get_feature_names_out().tolist() == expected.terms.tolist()
    assert np.allclose(vectorizer.transform(new).toarray(), expected.encode(new).T)


def test_the_vectorizer_counts_with_any_tokenizer():
    expected = lp.tm_matrix(REVIEWS, ["removePunctuation"])
    plain = {"local": "tf", "global_weight": None, "unit_length": False}
    vectorizer = clone(TextVectorizer(tokenizer=expected.recipe.tokenizer, **plain))
    counts = vectorizer.fit_transform(REVIEWS).toarray()
    assert np.array_equal(counts[:, expected.terms.map(vectorizer.vocabulary_)], expected.T)
    with pytest.raises(lp.LsaError, match="stemming cannot apply"):
        vectorizer.set_params(stemming=False).fit(REVIEWS)


@pytest.mark.parametrize("column", ["review", ["review"]])
def test_a_grid_search_from_a_table_of_texts(column):
    table = REVIEWS.table[:90]
    table.loc[0, "review"] = None
    texts = make_column_transformer((TextVectorizer(), column))
    grid = {"columntransformer__textvectorizer__stemming": [True, False]}
    search = GridSearchCV(make_pipeline(texts, LinearSVC()), grid, cv=2, error_score="raise")
    search.fit(table, table["topic"])
    assert search.predict(table[:1].assign(review="Cold soup, stale bread")).tolist() == ["food"]
    assert "textvectorizer__room" in search.best_estimator_[0].get_feature_names_out()


def test_the_vectorizer_refuses_one_text_and_use_before_fitting():
    with pytest.raises(lp.LsaError, match="one text"):
        TextVectorizer().fit("one text")
    with pytest.raises(NotFittedError):
        TextVectorizer().transform(["a text"])
