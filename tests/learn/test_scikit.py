import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import SelectKBest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC
from sklearn.utils.estimator_checks import check_estimator

import lsa_port as lp
from lsa_port.learn.scikit import LSATransformer, chi_square_scores, mutual_information_scores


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
