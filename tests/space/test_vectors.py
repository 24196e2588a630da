"""Vectors of words and texts, and what is asked of them, against plain calculations."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import lsa_port as lp


def unit(vector):
    return vector / np.linalg.norm(vector)


def cosines(rows, vector):
    return rows @ unit(np.asarray(vector)) / np.linalg.norm(rows, axis=1)


def assert_same(ours, expected):
    assert_allclose(ours, expected[ours.index], atol=1e-12)
    assert_allclose(ours, expected.nlargest(len(ours)), atol=1e-12)


def test_a_text_is_the_sum_of_its_rows_without_weights(titles, rows):
    assert_allclose(titles.vector("graph"), rows.loc["graph"])
    expected = 2 * rows.loc["graph"] + rows.loc["user"]
    assert_allclose(titles.vector("The Graph of a user graph"), expected)


def test_a_vector_needs_no_known_weighting():
    space = lp.lsa(lp.example("ship") + 1, 2)
    assert_allclose(space.vector("ship boat"), space.term_coordinates()[:2].sum())


def test_unknown_words_are_told_of(titles):
    with pytest.warns(lp.LsaWarning, match="'zebra'"):
        assert_allclose(titles.vector("graph zebra"), titles.vector("graph"))
    with pytest.raises(lp.UnknownNameError, match="Did you mean 'graph'"):
        titles.vector("grapf")


@given(st.integers(-250, 250), st.sampled_from([pd.Series, np.array, list]))
def test_a_words_vector_of_any_length_stands_for_the_word(titles, power, form):
    vector = form(titles.vector("survey") * 10.0**power)
    assert_same(titles.search(vector, None), titles.search("survey", None))
    assert_same(titles.neighbors(vector, None).drop("survey"), titles.neighbors("survey", None))
    others = ["user", "graph minors"]
    assert_allclose(*(lp.similarity(titles, each, others) for each in (vector, "survey")))


def test_a_series_is_read_by_the_numbers_of_its_dimensions(titles):
    vector = titles.vector("survey")
    assert titles.neighbors(vector.sort_values()).equals(titles.neighbors(vector))


def test_a_place_among_the_documents_finds_what_its_text_finds(titles):
    place = titles.project("graph minors").iloc[0]
    assert_same(titles.similar_documents(place, None), titles.search("graph minors", None))


def test_a_zero_vector_finds_nothing(titles):
    for ranking in (titles.search, titles.neighbors, titles.similar_documents):
        with pytest.warns(lp.LsaWarning, match="vector is zero"):
            assert ranking(np.zeros(5)).empty


def test_summed_texts_meet_as_their_vectors_do(titles):
    a, b = "user interface", "graph minors survey"
    expected = unit(titles.vector(a)) @ unit(titles.vector(b))
    assert lp.similarity(titles, a, b, summed=True) == pytest.approx(expected)
    assert lp.similarity(titles, titles.vector(a), titles.vector(b)) == pytest.approx(expected)
    assert lp.coherence(titles, [a, b], summed=True).overall == pytest.approx(expected)
    assert abs(lp.similarity(titles, a, b) - expected) > 0.005


def test_lists_may_mix_vectors_with_words_and_keep_their_names(titles, rows):
    expected = lp.similarity(titles, ["user", "graph"])
    vector = titles.vector("graph")
    pd.testing.assert_frame_equal(lp.similarity(titles, ["user", vector]), expected)
    assert_allclose(lp.similarity(titles, rows.loc[["user", "graph"]]), expected)
    assert list(lp.similarity(titles, "user", {"mine": vector}).index) == ["mine"]
    query, column = titles.read_query("user"), pd.Series([vector, "user"], [7, 8])
    assert_allclose(lp.similarity(titles, query, column)[[8, 7]], expected["user"])


@pytest.mark.parametrize(("metric", "order"), [("euclidean", 2), ("cityblock", 1)])
def test_distances(titles, rows, metric, order):
    vectors = {"user": rows.loc["user"], "graph graph": 2 * rows.loc["graph"]}
    apart = np.linalg.norm(np.subtract(*vectors.values()), order)
    assert lp.distance(titles, *vectors, metric) == pytest.approx(apart)
    assert_allclose(lp.distance(titles, list(vectors), metric=metric), [[0, apart], [apart, 0]])
    pairs = lp.distance(titles, [3 * rows.loc["user"]] * 2, ["user", [0] * 5], metric, paired=True)
    assert_allclose(pairs, np.linalg.norm(rows.loc["user"], order) * np.array([2, 3]))


def test_an_unknown_word_has_no_distance(titles):
    with pytest.warns(lp.LsaWarning, match="'zebra'"):
        assert lp.distance(titles, "user", ["zebra", "graph"]).isna().tolist() == [True, False]


def test_analogy(titles, rows):
    a, b, c = (unit(rows.loc[word]) for word in ("user", "system", "graph"))
    assert_same(titles.analogy("user", "system", "graph"), cosines(rows, b - a + c))
    assert_same(titles.analogy("user", "system"), cosines(rows, b - a))
    others = cosines(rows, b - a + c).drop(["user", "system", "graph"])
    assert_same(titles.analogy("user", "system", "graph", None, with_given=False), others)


def convolution(u, v):
    """``p_i = Σ_j u_j v_(i−j)``, with i and j from 1, and round the end."""
    k = len(u)
    return [sum(u[j - 1] * v[(i - j - 1) % k] for j in range(1, k + 1)) for i in range(1, k + 1)]


@pytest.mark.parametrize(
    ("method", "options", "formula"),
    [
        ("add", {}, lambda u, v: u + v),
        ("add", {"a": 2, "b": -3}, lambda u, v: 2 * u - 3 * v),
        ("add", {"unit_length": True}, lambda u, v: unit(u) + unit(v)),
        ("multiply", {}, lambda u, v: u * v),
        ("combine", {"b": 2, "c": 3}, lambda u, v: u + 2 * v + 3 * u * v),
        ("convolve", {}, convolution),
        ("dilate", {"stretch": 4}, lambda u, v: (u @ u) * v + 3 * (u @ v) * u),
    ],
)
def test_composition(titles, rows, method, options, formula):
    expected = formula(*rows.loc[["user", "graph"]].to_numpy())
    assert_allclose(lp.compose(titles, "user", "graph", method, **options), expected, atol=1e-15)


def test_predication_adds_the_predicates_neighbours_that_suit_the_argument():
    degrees = {"run": 0, "race": 10, "flow": -20, "leak": -30, "river": -80, "lake": -75}
    angles = np.radians(list(degrees.values()))
    vectors = np.column_stack([np.cos(angles), np.sin(angles)])
    space = lp.LSASpace(vectors, [1, 1], np.empty((0, 2)), degrees, [])
    result = lp.compose(space, "run", "river", "predicate", m=2, k=1)
    assert result.attrs["neighbors"] == ["flow"]
    assert_allclose(result, vectors[[0, 2, 4]].sum(axis=0))


def test_density_by_count_and_by_z(titles, rows):
    others = cosines(rows, rows.loc["graph"]).drop("graph")
    assert lp.neighborhood(titles, "graph", 4).density == pytest.approx(others.nlargest(4).mean())
    far_out = others[(others - others.mean()) / others.std() > 1.5]
    found = lp.neighborhood(titles, "graph", z=1.5)
    assert (found.size, found.density) == (len(far_out), pytest.approx(far_out.mean()))
    none = lp.neighborhood(titles, "graph", z=99)
    assert none.size == 0
    assert np.isnan(none.density)


def test_multiple_choice_ranks_whole_choices_and_puts_the_unknown_last(titles, rows):
    long = "the user interface" + " and so on" * 9
    with pytest.warns(lp.LsaWarning, match="'zebra'"):
        ranked = lp.multiple_choice(titles, "graph", ["zebra", long, "minors"], summed=True)
    assert ranked.index.tolist() == ["minors", long, "zebra"]
    assert ranked[long] == pytest.approx(cosines(rows, titles.vector(long))["graph"])


@given(st.integers(0, 99))
def test_draws_lie_in_the_band_and_follow_the_seed(titles, rows, seed):
    drawn = lp.sample_words(titles, "graph", -0.1, 0.3, 3, seed=seed)
    assert drawn.index.nunique() == 3
    assert cosines(rows, rows.loc["graph"])[drawn.index].between(-0.1, 0.3).all()
    assert drawn.equals(lp.sample_words(titles, "graph", -0.1, 0.3, 3, seed=seed))


def test_every_word_in_the_band_can_be_drawn(titles, rows):
    others = cosines(rows, rows.loc["graph"]).drop("graph")
    band = set(others.index[others >= 0.5])
    firsts = {lp.sample_words(titles, "graph", 0.5, 1, 1, seed=seed).index[0] for seed in range(60)}
    assert firsts == band
    with pytest.warns(lp.LsaWarning, match=f"Only {len(band)} "):
        assert set(lp.sample_words(titles, "graph", 0.5, 1, 99).index) == band


def test_pca_is_scikit_learns(titles, rows):
    from sklearn.decomposition import PCA

    pca = PCA(2)
    expected = pca.fit_transform(rows.apply(unit, axis=1))
    layout = lp.word_layout(titles, list(titles.terms))
    assert_allclose(abs(layout), abs(expected), atol=1e-12)
    assert_allclose(layout.attrs["shares"], pca.explained_variance_ratio_)


def test_mds_is_the_pca_of_the_squared_distances(titles):
    from sklearn.decomposition import KernelPCA

    squares = (1 - lp.similarity(titles, list(titles.terms)).to_numpy()) ** 2
    expected = KernelPCA(2, kernel="precomputed").fit_transform(-squares / 2)
    layout = lp.word_layout(titles, list(titles.terms), "mds")
    assert_allclose(abs(layout), abs(expected), atol=1e-12)


@pytest.mark.parametrize("way", ["summed", "as_texts"])
def test_a_whole_pca_of_texts_keeps_their_cosines(titles, way):
    texts = ["user", "graph minors", "user survey"]
    points = lp.word_layout(titles, texts, summed=way == "summed").to_numpy()
    squares = np.square(points[:, None] - points).sum(axis=2)
    assert_allclose(1 - squares / 2, lp.similarity(titles, texts, **{way: True}), atol=1e-12)


@pytest.mark.parametrize("method", ["pca", "mds"])
def test_a_layout_of_one_word_twice_is_a_point(titles, method):
    assert lp.word_layout(titles, ["user", "user"], method, 3).to_numpy().tolist() == [[0] * 3] * 2


@pytest.mark.parametrize(
    ("work", "message"),
    [
        (lambda s: s.neighbors([1, 2]), "has 5 numbers, and this one has 2"),
        (lambda s: s.search([1, 2, 3, 4, np.nan]), "finite"),
        (lambda s: s.search(s.project("user")), "similar_documents"),
        (lambda s: s.vector("the"), "stop words"),
        (lambda s: s.vector(["user", "graph"]), "not a list"),
        (lambda s: s.analogy("user", np.zeros(5)), "vector is zero"),
        (lambda s: lp.similarity(s, "a", "b", summed=True, as_texts=True), "Choose one"),
        (lambda s: lp.distance(s, "user", "graph", "cosine"), "^metric is"),
        (lambda s: lp.compose("user", "graph", s), "space goes first"),
        (lambda s: lp.compose(s, "user", "graph", "Add"), "^method is"),
        (lambda s: lp.compose(s, "user", "graph", c=2), "c does not apply to 'add'"),
        (lambda s: lp.compose(s, "user", "graph", a="2"), "finite number"),
        (lambda s: lp.compose(s, "user", "graph", "predicate", m=2), "cannot be above 2"),
        (lambda s: lp.neighborhood(s, "user", 3, z=2), "not both"),
        (lambda s: lp.sample_words(s, "user", 0.5, 0.2), "lower first"),
        (lambda s: lp.multiple_choice(s, "zebra", ["user"]), "question has no place"),
        (lambda s: lp.multiple_choice(s, "user", ["zebra"]), "No choice"),
        (lambda s: lp.multiple_choice(s, "user", "graph"), "list of choices"),
        (lambda s: lp.word_layout(s, ["user"]), "needs two"),
        (lambda s: lp.word_layout(s, ["user", "graph"], "tsne"), "^method is"),
        (lambda s: s.with_exponent(-1), "^exponent is"),
        (lambda s: s.with_exponent(1e9), "out of the range"),
    ],
)
def test_bad_input_is_named(titles, work, message):
    with pytest.raises(lp.LsaError, match=message):
        work(titles)
