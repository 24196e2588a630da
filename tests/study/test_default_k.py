"""The k of a study that was given none, and the terms that it lists as neighbours."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lsa_port as lp
from lsa_port.linalg import factors

ANSWERS = ["tasty"] * 4 + ["cold soup"] * 3 + ["kind waiter"] * 3 + ["dirty"] * 2 + ["pricey"]


def test_many_copies_of_few_texts_need_no_whole_spectrum(monkeypatch):
    rng = np.random.default_rng(0)
    posts = [" ".join(f"w{n}" for n in rng.integers(3000, size=20)) for _ in range(150)]
    monkeypatch.delattr(factors, "_gram_matrix")
    study = lp.Study(posts * 8, language=None)
    values = np.linalg.svd(np.asarray(study.weighted[:, :150]), compute_uv=False)
    assert study.space.k == pytest.approx(lp.dimcalc_share()(values), abs=5)


def test_it_is_the_share_rule_where_that_loses_nothing():
    for name in ("ship", "landauer", "reviews"):
        study = lp.Study(lp.example(name))
        assert study.space.k == lp.lsa(study.weighted).k


@given(st.lists(st.integers(1, 5), min_size=2, max_size=8))
def test_unrelated_answers_all_stay_apart(copies):
    texts = [f"answer{n}" for n, count in enumerate(copies) for _ in range(count)]
    places = lp.Study(texts, language=None).space.doc_coordinates(unit_length=True).to_numpy()
    assert np.allclose(places @ places.T, np.equal.outer(texts, texts))


@pytest.mark.filterwarnings("ignore:No term is left")
def test_an_empty_document_is_told_from_one_that_the_space_misses(tmp_path):
    study = lp.Study([*ANSWERS, ""], k=4)
    study.save(tmp_path / "all.lsa")
    for space in (study.space, lp.Study(tmp_path / "all.lsa").space):
        with lp.collected_warnings() as said:
            lp.kmeans(space, 3).assign(["pricey", "", "tasty"])
        assert [(text.split(",")[0], text.split(": ")[1]) for text in said] == [
            ("These are empty", "'d14'."),
            ("These have terms", "'d13'."),
            ("These are empty", "'d2'."),
            ("These have terms", "'d1'."),
        ]
        with pytest.raises(lp.LsaError, match="outside the 4 dimensions of the space: 'd13'"):
            lp.kmeans(space, 5)
    with pytest.warns(lp.LsaWarning, match="are empty, or lie outside"):
        lp.kmeans(lp.load(tmp_path / "all.lsa"), 3)


@pytest.mark.parametrize(("documents", "least"), [(9, 1), (60, 2), (100, 3), (1000, 5)])
def test_a_neighbour_needs_more_evidence_in_a_larger_corpus(documents, least):
    texts = [f"common{n % 12} common{n % 5} pair{n // 2} once{n} only{n}" for n in range(documents)]
    study = lp.Study(texts, k=5, language=None)
    listed = study.neighbors("common1", None).index
    assert study.neighbor_min_docs == least
    assert set(listed) == set(study.doc_freq.index[study.doc_freq >= least]) - {"common1"}
