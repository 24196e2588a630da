import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import mutual_info_score

import lsa_port as lp

TEXTS = ["Kyoto Osaka Taiwan", "Japan Kyoto", "Taipei Taiwan", "Macao Taiwan Shanghai", "London"]
LABELS = ["Japan", "Japan", "other", "other", "other"]


@pytest.fixture
def cities():
    return lp.textmatrix(lp.Corpus(TEXTS))


@pytest.mark.parametrize(
    ("cells", "chi_square", "information"),
    [
        ((49, 27652, 141, 774106), 284.286318, 0.000110536),
        ((2, 0, 0, 3), 5, 0.970951),
        ((1, 2, 1, 1), 0.138889, 0.019973),
        ((8, 2, 2, 8), 7.2, 0.278072),
        ((4, 6, 0, 0), 0, 0),
        ((0, 0, 4, 6), 0, 0),
    ],
)
def test_worked_tables(cells, chi_square, information):
    table = lp.Contingency(*cells)
    assert table.chi_square == pytest.approx(chi_square, abs=1e-6)
    assert table.mutual_information == pytest.approx(information, rel=1e-5)


def test_export_and_poultry():
    table = lp.Contingency(49, 27652, 141, 774106)
    assert table.expected.loc["present", "in class"] == pytest.approx(6.563, abs=1e-3)
    assert table.observed.loc["absent", "in class"] == 141
    assert table.yates_chi_square == pytest.approx(277.626762, abs=1e-6)
    assert (table.direction, table.low_expected) == (1, False)


@pytest.mark.parametrize("counts", [(8, 2, 2, 8), (5, 5, 5, 5), (49, 141, 27652, 774106)])
def test_the_p_value_is_that_of_scipy(counts):
    table = lp.Contingency(*counts)
    assert table.p_value == pytest.approx(stats.chi2.sf(table.chi_square, 1), rel=1e-9, abs=0)


@given(st.tuples(*[st.integers(0, 40)] * 4))
def test_a_table_agrees_with_scipy_and_scikit_learn(cells):
    observed = np.reshape(cells, (2, 2)) + np.eye(2, dtype=int)
    table = lp.Contingency(*observed.ravel())
    plain = stats.chi2_contingency(observed, correction=False)
    assert table.chi_square == pytest.approx(plain.statistic)
    assert table.p_value == pytest.approx(plain.pvalue)
    assert table.low_expected == (plain.expected_freq.min() < 5)
    assert table.yates_chi_square == pytest.approx(stats.chi2_contingency(observed).statistic)
    assert table.fisher_p_value == pytest.approx(stats.fisher_exact(observed).pvalue)
    nats = mutual_info_score(None, None, contingency=observed)
    assert table.mutual_information == pytest.approx(nats / np.log(2), abs=1e-12)


@pytest.mark.parametrize("cells", [(-1, 2, 3, 4), (0.5, 2, 3, 4), (0, 0, 0, 0), (np.nan, 1, 1, 1)])
def test_a_table_counts_documents(cells):
    with pytest.raises(lp.LsaError, match="documents"):
        lp.Contingency(*cells)


def test_the_cities(cities):
    assert lp.chi_square(cities, LABELS).loc["kyoto", "Japan"] == pytest.approx(5)
    bits = lp.mutual_information(cities, LABELS)["Japan"]
    assert bits[["kyoto", "taiwan"]].tolist() == pytest.approx([0.970951, 0.019973], abs=1e-6)
    assert lp.contingency(cities, LABELS, "taiwan", "Japan") == lp.Contingency(1, 2, 1, 1)


@given(st.integers(0, 1000), st.booleans())
def test_every_score_is_that_of_its_table(seed, multi_label):
    random = np.random.default_rng(seed)
    counts = random.poisson(random.uniform(0, 2, (5, 1)), (5, 12))
    counts[0], counts[1] = 0, 1
    labels = ["a", "b", None, *random.choice(list("abc"), 9)]
    if multi_label:
        labels[3:5] = ("a", "c"), ()
    m = lp.TextMatrix(counts)
    chi, bits = lp.chi_square(m, labels), lp.mutual_information(m, labels)
    yates = lp.chi_square(m, labels, yates=True)
    for label in chi.columns:
        rows = lp.term_table(m, labels, label, exact=True)
        for term, row in zip(m.terms, counts, strict=True):
            pairs = [(n > 0, label in x) for n, x in zip(row, labels, strict=True) if x is not None]
            table = lp.Contingency(*map(pairs.count, [(1, 1), (1, 0), (0, 1), (0, 0)]))
            assert chi.loc[term, label] == rows.loc[term, "chi_square"] == table.chi_square
            assert bits.loc[term, label] == pytest.approx(table.mutual_information)
            assert yates.loc[term, label] == table.yates_chi_square
            assert rows.loc[term, "p_value"] == pytest.approx(table.fisher_p_value)
            assert rows.loc[term, "direction"] == table.direction


def test_the_table_of_a_class(cities):
    table = lp.term_table(cities, LABELS, "other")
    kyoto = table.iloc[0]
    assert (kyoto.name, kyoto["direction"], kyoto["elsewhere"]) == ("kyoto", -1, 2)
    assert kyoto["expected"] == pytest.approx(2 * 3 / 5)
    assert kyoto["p_value"] == pytest.approx(stats.fisher_exact([[0, 2], [3, 0]]).pvalue)
    by_chi_square = lp.term_table(cities, LABELS, "other", exact=False).iloc[0]
    assert by_chi_square["q_value"] == pytest.approx(stats.chi2.sf(5, 1) * len(table))
    assert table.loc["taiwan", "tf_idf"] == pytest.approx(2 * lp.gw_idf(cities)["taiwan"])
    assert table["low_expected"].all()


def test_p_is_exact_only_where_expected_counts_are_low_and_q_is_never_below_it():
    reviews = lp.example("reviews")
    counts = lp.textmatrix(reviews)
    table = lp.term_table(counts, reviews, "food")
    assert (table["q_value"] >= table["p_value"]).all()
    for is_low, terms in table.groupby("low_expected"):
        cell = lp.contingency(counts, reviews, terms.index[0], "food")
        expected = cell.fisher_p_value if is_low else cell.p_value
        assert terms["p_value"].iloc[0] == pytest.approx(expected)
    assert table["low_expected"].nunique() == 2


def test_named_labels_are_matched_by_name(cities):
    backwards = pd.Series(LABELS, cities.docs)[::-1]
    assert lp.chi_square(cities, backwards).equals(lp.chi_square(cities, LABELS))


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        (["a"] * 5, "one class"),
        ([None] * 5, "no labels"),
        (["a", "b"], "2 labels for 5"),
        (None, "needs labels"),
        ([1, "1", 2, 2, 2], "both as text"),
    ],
)
def test_bad_labels(cities, labels, message):
    with pytest.raises(lp.LsaError, match=message):
        lp.chi_square(cities, labels)


def test_names_are_not_classes():
    with pytest.raises(lp.TooLargeError, match="5,001 different labels"):
        lp.chi_square(np.ones((1, 5001)), range(5001))


SELECTABLE = lp.TextMatrix(
    [
        [1, 1, 1, 1, 1, 1, 1, 1],
        [1, 1, 1, 0, 0, 0, 0, 0],
        [1, 1, 1, 0, 0, 0, 0, 0],
        [0, 0, 0, 0, 0, 0, 0, 1],
        [0, 0, 0, 0, 9, 1, 0, 0],
    ],
    terms=["the", "hong", "kong", "rare", "some"],
)


@pytest.mark.parametrize(
    ("n", "options", "terms"),
    [
        (2, {}, ["rare", "hong"]),
        (2, {"combine": "mean"}, ["hong", "kong"]),
        (1, {"combine": "per_class"}, ["hong", "some", "rare"]),
        (3, {"combine": "mean", "max_overlap": 0.9}, ["hong", "some", "rare"]),
        (1, {"method": "document_frequency", "combine": "overall"}, ["the"]),
        (1, {"method": "occurrences"}, ["some"]),
        (2, {"method": "tf_idf", "combine": "overall"}, ["some", "the"]),
        (99, {"method": "mutual_information"}, ["hong", "kong", "rare", "some", "the"]),
    ],
)
def test_selection(n, options, terms):
    selected = lp.select_terms(SELECTABLE, list("aaaabbbc"), n, **options)
    assert selected.terms.tolist() == terms
    assert np.array_equal(selected, SELECTABLE[terms])


def test_redundant_terms_are_skipped_as_a_plain_loop_would():
    random = np.random.default_rng(0)
    m, labels = lp.TextMatrix(random.random((700, 14)) < 0.4), ["a", "b"] * 7
    chosen = []
    for row in np.asarray(lp.select_terms(m, labels, 700)):
        if all(row @ other / max(row.sum(), other.sum(), 1) < 0.8 for other in chosen):
            chosen.append(row)
    assert np.array_equal(lp.select_terms(m, labels, 700, max_overlap=0.8), chosen)


@pytest.mark.parametrize(
    "options", [{"n": 0}, {"method": "chi"}, {"combine": "overall"}, {"max_overlap": 2}]
)
def test_bad_selections(cities, options):
    with pytest.raises(lp.LsaError):
        lp.select_terms(cities, LABELS, **{"n": 2, **options})


def test_the_table_gives_the_highest_critical_value_that_is_exceeded():
    # χ² is 20, 7.2 and 0. The critical values are R's qchisq(c(0.999, 0.99), 1).
    counts = lp.TextMatrix([[1] * 10 + [0] * 10, [1] * 8 + [0] * 10 + [1] * 2, [1, 0] * 10])
    table = lp.term_table(counts, ["a"] * 10 + ["b"] * 10, "a")
    np.testing.assert_allclose(table["critical"], [10.827566, 6.634897, np.nan], atol=1e-6)
    np.testing.assert_array_equal(table["level"], [0.001, 0.01, np.nan])


def test_critical_values_are_those_of_the_published_table():
    # Manning, Raghavan and Schütze, table 13.6.
    levels = lp.Contingency(8, 2, 2, 8).critical_values
    published = {0.1: 2.71, 0.05: 3.84, 0.01: 6.63, 0.005: 7.88, 0.001: 10.83}
    assert levels["critical"].round(2).to_dict() == published
    assert levels["exceeds"].tolist() == [value < 7.2 for value in published.values()]


def test_they_are_printed_beside_the_statistic():
    printed = str(lp.Contingency(8, 2, 2, 8))
    assert "χ² = 7.20, significant at 0.01." in printed
    assert "6.63 at 0.01, 7.88 at 0.005, 10.83 at 0.001" in printed
    assert "Fisher" not in printed
    assert "not significant" in str(lp.Contingency(5, 5, 5, 5))
    # Two of the six ways to draw two of four documents are as extreme.
    assert "Fisher's exact p = 0.333" in str(lp.Contingency(2, 0, 0, 2))
