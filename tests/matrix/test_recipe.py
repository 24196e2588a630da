import numpy as np
import pytest
from numpy.testing import assert_allclose

import lsa_port as lp
from lsa_port.matrix.conforming import conform_matrix

CORPUS = lp.Corpus(
    [
        "Ships sail the ocean, and ships return to New York",
        "A boat on the ocean, the wide ocean",
        "Wood for ships and wood for boats, boats, boats",
        "Trees give wood; trees grow in New York",
    ]
)
OPTIONS = {"stemming": True, "stopwords": ["the"], "phrases": ["new york"], "ngrams": 2}
COUNTS = lp.textmatrix(CORPUS, **OPTIONS)

WEIGHTINGS = {
    "counts": lambda m: m,
    "R's idiom": lambda m: lp.lw_logtf(m) * lp.gw_idf(m),
    "reversed": lambda m: (1 - lp.entropy(m)) * lp.lw_bintf(m),
    "twice scaled": lambda m: 2 * np.log1p(m) * lp.gw_gfidf(m) / lp.gw_entropy(m),
    "weight": lp.weight,
    "unit counts": lambda m: lp.weight(m, "tf", None),
    "rows dropped before": lambda m: lp.weight(m[::2, :]),
    "rows dropped after": lambda m: lp.weight(m)[::2, :],
    "rows reordered after": lambda m: lp.weight(m, "tf", "idf")[::-1, :],
}


@pytest.mark.parametrize("weighting", WEIGHTINGS.values(), ids=WEIGHTINGS)
def test_the_training_texts_encode_to_the_training_matrix(weighting):
    m = weighting(COUNTS)
    assert_allclose(m.encode(CORPUS), m, atol=1e-15)
    assert_allclose(conform_matrix(COUNTS, m.encoder), m, atol=1e-15)
    assert_allclose(conform_matrix(m, m.encoder), m)
    space = lp.lsa(m, 3)
    assert_allclose(space.project(CORPUS), space.doc_coordinates(), atol=1e-12)


def test_count_bounds_apply_to_documents_but_not_to_queries():
    m = lp.textmatrix(CORPUS, min_doc_freq=2)
    assert_allclose(m.encode(CORPUS), m)
    assert lp.lsa(m, 2).read_query("ships").terms == ("ships",)


def test_weight_is_log_times_one_minus_entropy_at_unit_length():
    x = np.asarray(COUNTS)
    p = x / x.sum(axis=1, keepdims=True)
    entropy = -(p * np.log(np.where(p > 0, p, 1))).sum(axis=1) / np.log(4)
    expected = np.log(x + 1) * (1 - entropy)[:, None]
    assert_allclose(lp.weight(COUNTS), expected / np.linalg.norm(expected, axis=0), atol=1e-15)


@pytest.mark.parametrize(
    "arithmetic",
    [np.sqrt, lambda m: m + m, lambda m: lp.lw_logtf(m * 2), lambda m: lp.weight(m) * 2],
)
def test_raw_text_is_refused_when_the_weighting_is_unknown(arithmetic):
    space = lp.lsa(arithmetic(COUNTS), 2)
    for use in (space.search, space.project):
        with pytest.raises(lp.LsaError, match="cannot be weighted"):
            use("ships")
    assert len(space.neighbors("ship", 3)) == 3
    assert_allclose(space.project(arithmetic(COUNTS)), space.doc_coordinates(), atol=1e-12)


def test_weighting_twice_and_mixing_weightings_are_refused():
    with pytest.raises(lp.LsaError, match="not plain counts"):
        lp.weight(lp.weight(COUNTS))
    with pytest.raises(lp.LsaError, match="weighted on its own"):
        lp.lsa(lp.weight(COUNTS), 2).project(lp.weight(COUNTS[:, :3]))


def test_the_terms_of_an_array_match_in_any_case():
    m = lp.TextMatrix(np.eye(3), ["EPS", "e-mail", "a"])
    assert m.encode("Eps, E-Mail and a eps")[:, 0].tolist() == [2, 1, 1]


def test_identical_documents_weigh_exactly_nothing():
    weighted = lp.weight(lp.textmatrix(lp.Corpus(["same words here"] * 7)))
    assert not np.asarray(weighted).any()
    with pytest.raises(lp.LsaError, match="all documents are alike"):
        lp.lsa(weighted, 1)
