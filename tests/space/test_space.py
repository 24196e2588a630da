import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.spatial.distance import cdist

import lsa_port as lp

SHIP = lp.example("ship")
SPACE = lp.lsa(SHIP, 2)


def cosines(one, rows):
    return 1 - cdist([one], rows, "cosine")[0]


def test_the_ship_example_gives_the_textbooks_figures():
    hits = SPACE.search("ship ocean")
    assert list(hits.index) == ["d3", "d2", "d1", "d5", "d4", "d6"]
    assert hits["d2"] == pytest.approx(0.974639, abs=1e-6)
    assert lp.match_words(SHIP, "ship ocean")["d2"] == pytest.approx(0.5)
    assert SPACE.neighbors("Boat")["ocean"] == pytest.approx(0.915575, abs=1e-6)
    assert SPACE.documents_near("ship")["d2"] == pytest.approx(0.880131, abs=1e-6)
    assert SPACE.terms_near("d2")["ship"] == pytest.approx(0.880131, abs=1e-6)
    assert SPACE.neighbors("ship ocean")["boat"] == pytest.approx(0.940828, abs=1e-6)


@given(st.integers(0, 10**6), st.integers(2, 5), st.sampled_from([1e-150, 1, 1e150]))
def test_each_similarity_has_its_own_scaling_at_any_scale(seed, k, scale):
    x = np.random.default_rng(seed).random((8, 6))
    space = lp.lsa(x * scale, 6).truncate(k)
    u, s, vt = np.linalg.svd(x)
    u, s, v = u[:, :k], s[:k], vt[:k].T
    folded = u[0] + 2 * u[3]
    cases = [
        (space.similar_documents(0), space.docs, cosines(v[0] * s, v * s)),
        (space.neighbors("t1"), space.terms, cosines(u[0] * s, u * s)),
        (space.search("t1 t4 t4"), space.docs, cosines(folded, v * s)),
        (space.documents_near("t1"), space.docs, cosines(u[0] * s**0.5, v * s**0.5)),
        (space.neighbors("t1 t4 t4"), space.terms, cosines(folded / s**0.5, u * s**0.5)),
    ]
    for ranking, names, expected in cases:
        assert len(ranking) >= len(names) - 2
        assert ranking.is_monotonic_decreasing
        assert_allclose(ranking, expected[names.get_indexer(ranking.index)], atol=1e-8)


def test_a_query_names_its_unknown_and_ignored_words():
    counts = lp.textmatrix(lp.example("landauer"), stopwords=["the"], stemming=True)
    space = lp.lsa(lp.weight(counts), 2)
    query = space.read_query("The graphs of Komputers")
    assert (query.terms, query.unknown, query.ignored) == (
        ("graph",),
        ("of", "komputers"),
        ("the",),
    )
    assert space.search(query).attrs == {"unknown": ["of", "komputers"], "reason": None}
    assert space.suggest("Komputers") == ["comput"]
    assert space.suggest("Komputers", among=["graph"]) == []


@pytest.mark.parametrize(("text", "reason"), [("zebra", "vocabulary: 'zebra'"), ("?", "no words")])
def test_no_known_word_gives_no_hits_and_the_reason(text, reason):
    for find in (SPACE.search, SPACE.neighbors, lambda text: lp.match_words(SHIP, text)):
        with pytest.warns(lp.LsaWarning, match=reason):
            hits = find(text)
        assert hits.empty
        assert reason in hits.attrs["reason"]


def test_what_the_space_does_not_represent_is_in_no_ranking():
    x = np.zeros((6, 8))
    x[:5, :6], x[5, 6] = SHIP, 0.5
    mixed = np.random.default_rng(0).permutation(8)
    space = lp.lsa(lp.TextMatrix(x, [*SHIP.terms, "island"])[:, mixed], 2)
    assert sorted(space.search("ship", None).index) == list(SHIP.docs)
    assert "island" not in space.neighbors("ship", None)
    assert space.similar_documents("d7").empty
    assert "play no part" in space.search(space.read_query("island")).attrs["reason"]


def test_neighbours_can_be_limited_to_some_terms():
    everyone = SPACE.neighbors("boat", None)
    assert SPACE.neighbors("boat", among=["tree", "boat", "ship"]).equals(
        everyone[["ship", "tree"]]
    )
    assert list(SPACE.terms_near("d2", among=SHIP.sum(axis=1) > 2).index) == ["wood"]


def test_relevant_documents_pull_the_query_halfway():
    units = SPACE.doc_coordinates(unit_length=True)
    query = SPACE.project("boat").iloc[0]
    expected = cosines(query / np.linalg.norm(query) + units.loc["d6"], units)
    assert_allclose(SPACE.search("boat", relevant=["d6"])[SPACE.docs], expected)


def test_error_and_share_equal_those_of_the_reconstruction():
    x = np.asarray(SHIP)
    for k in range(1, 6):
        error = np.linalg.norm(x - np.asarray(lp.as_textmatrix(lp.lsa(SHIP, k))))
        assert SPACE.frobenius_error()[k] == pytest.approx(error, abs=1e-12)
        assert SPACE.share_kept()[k] == pytest.approx(1 - error**2 / (x**2).sum())


def test_poles_list_both_ends_of_a_dimension():
    names = SPACE.poles(1, top=2).groupby(["pole", "kind"])["name"].agg(list).to_dict()
    assert names == {
        ("+", "term"): ["tree", "wood"],
        ("+", "document"): ["d4", "d6"],
        ("-", "term"): ["ocean", "boat"],
        ("-", "document"): ["d2", "d1"],
    }
    assert set(SPACE.poles(0)["pole"]) == {"+"}


def test_unit_length_is_taken_before_the_dimensions():
    space = lp.lsa(SHIP, 4)
    full = space.term_coordinates().to_numpy()
    expected = (full / np.linalg.norm(full, axis=1, keepdims=True))[:, 1:3]
    assert_allclose(space.term_coordinates(True, [1, 2]), expected)


def test_a_space_cannot_be_changed_or_grown():
    with pytest.raises(ValueError, match="read-only"):
        SPACE.sk[0] = 0
    with pytest.raises(ValueError, match="read-only"):
        SPACE.tk.to_numpy()[0, 0] = 0
    with pytest.raises(lp.LsaError, match=r"largest k .* is 2"):
        SPACE.truncate(3)


def test_dense_results_that_cannot_fit_are_refused_with_the_way_out():
    m = lp.TextMatrix(sparse.eye_array(400_000))
    column = np.ones((400_000, 1))
    space = lp.LSASpace(column, [1.0], column, m.terms, m.docs)
    for job, instead in [
        (lambda: lp.as_textmatrix(space), "space.search"),
        (lambda: lp.fold_in(m, space), "space.project"),
        (lambda: lp.cosine(m), "similar_documents"),
        (lambda: lp.lsa(m), "dims=100"),
    ]:
        with pytest.raises(lp.TooLargeError, match=instead):
            job()


def test_an_island_is_in_no_ranking_once_its_dimension_is_cut_off():
    rng = np.random.default_rng(0)
    mainland = sparse.random_array((3000, 1200), density=0.01, random_state=rng)
    values = np.linalg.svd(mainland.toarray(), compute_uv=False)
    island = np.full((2, 2), (values[30] + values[31]) / 4)
    space = lp.lsa(sparse.block_diag([mainland, island]), 40)
    assert space.search("t3001", 2).tolist() == pytest.approx([1, 1])
    smaller = space.truncate(31)
    assert not smaller.dk.to_numpy()[-2:].any()
    assert len(smaller.search("t1", None)) == 1200


@pytest.mark.parametrize(
    ("slip", "advice"),
    [
        (lambda: lp.lsa(SHIP, lp.dimcalc_kaiser), r"dims=dimcalc_kaiser\(\)"),
        (lambda: lp.lsa(SHIP, "2"), "must be a number"),
        (lambda: lp.associate(SHIP, "ship", threshold=None), "threshold is a number"),
    ],
)
def test_ordinary_slips_are_explained(slip, advice):
    with pytest.raises(lp.LsaError, match=advice):
        slip()
