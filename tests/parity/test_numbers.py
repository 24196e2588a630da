import pandas as pd
import pytest
from scipy import sparse

import lsa_port as lp
from tests.parity.from_r import R, assert_same, cases, signs_towards

each_matrix = pytest.mark.parametrize("name", R["matrices"])


@pytest.fixture(params=["dense", "sparse"])
def matrix(request):
    def build(name):
        table = R["matrices"][name]
        cells = table.to_numpy() if request.param == "dense" else sparse.csc_array(table.to_numpy())
        return lp.TextMatrix(cells, table.index, table.columns)

    return build


def rule_of(name, *arguments):
    return getattr(lp, name)(*arguments)


@each_matrix
def test_weightings(name, matrix):
    assert len(R["weightings"][name]) == 8
    for weighting, expected in R["weightings"][name].items():
        assert_same(expected, getattr(lp, weighting)(matrix(name)))


@each_matrix
def test_cosine(name, matrix):
    m, r = matrix(name), R["cosine"][name]
    assert_same(r["matrix"], lp.cosine(m))
    assert_same(r["vectors"], lp.cosine(m[:, 0], m[:, 1]))
    assert_same(r["vector_matrix"], lp.cosine(m[:, 1], m))
    assert_same(r["negative"], lp.cosine(m - 1))
    assert_same(r["zero"], lp.cosine(m.to_pandas().assign(zero=0)))


@cases("associate")
def test_associate(case, matrix):
    for term, hits in case["result"].items():
        assert_same(hits, lp.associate(matrix(case["matrix"]), term, threshold=case["threshold"]))


@cases("lsa")
def test_lsa_as_textmatrix_and_fold_in(case, matrix):
    m = matrix(case["matrix"])
    space = lp.lsa(lp.lw_logtf(m) * lp.gw_idf(m), case["dims"])
    signs = signs_towards(case["tk"], space.tk)
    assert_same(case["sk"], space.sk)
    assert_same(case["tk"], space.tk * signs)
    assert_same(case["dk"], space.dk * signs)
    assert_same(case["as_textmatrix"], lp.as_textmatrix(space))
    assert_same(case["fold_in"], lp.fold_in(m[:, :2], space))


@pytest.mark.parametrize("name", R["lsa_rules"])
def test_lsa_with_each_rule(name, matrix):
    for case in R["lsa_rules"][name]:
        assert_same(case["sk"], lp.lsa(matrix(name), rule_of(*case["rule"])).sk)


@cases("dimcalc")
def test_dimcalc(case):
    for entry in case["rules"]:
        assert rule_of(*entry["rule"])(case["s"]) == entry["k"], entry["rule"]


def test_med(corpora):
    """The expected figures are R's, with the abstracts as 1,033 files in the order of their ids."""
    docs = pd.read_json(corpora / "med.jsonl.gz", lines=True)
    m = lp.textmatrix(lp.Corpus(docs.sort_values("id")["text"]))
    assert (m.shape, m.sum(), m.summary()["non-zero cells"]) == ((13_265, 1033), 153_732, 88_533)
    space = lp.lsa(lp.lw_logtf(m) * (1 - lp.entropy(m)))
    assert space.k == 363
    assert_same([23.8612940076, 12.5535154524, 6.4846040707], space.sk[[0, 1, 99]])
