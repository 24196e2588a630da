import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.figure import Figure
from sklearn.metrics import precision_recall_fscore_support

import lsa_port as lp


def from_confusion(rows):
    pairs = [(true, said) for (said, true), n in np.ndenumerate(rows) for _ in range(n)]
    return lp.evaluate(*zip(*pairs, strict=True))


def test_two_classes():
    result = from_confusion([[150, 50], [100, 200]])
    assert result.accuracy == 0.7
    assert result.per_class.loc[0, ["precision", "recall"]].tolist() == [0.75, 0.6]
    assert result.outcomes.loc[0].tolist() == [150, 50, 100, 200]


def test_three_classes():
    rows = [[8, 10, 1], [5, 60, 50], [3, 30, 200]]
    result = from_confusion(rows)
    assert result.confusion.to_numpy().tolist() == rows
    assert (result.confusion.index.name, result.confusion.columns.name) == ("predicted", "true")
    assert np.allclose(result.per_class["precision"], [0.421053, 0.521739, 0.858369])
    assert np.allclose(result.per_class["recall"], [0.5, 0.6, 0.796813])
    assert np.allclose([result.macro["precision"], result.micro["precision"]], [0.600387, 0.730245])
    assert len(result.documents(1, 2)) == 50
    assert len(result.misclassified) == 99


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1), st.floats(0.1, 0.9))
def test_scores_equal_scikit_learn(pairs, alpha):
    true, said = zip(*pairs, strict=True)
    result = lp.evaluate(true, said, alpha=alpha)
    for average in ("micro", "macro"):
        theirs = precision_recall_fscore_support(
            true, said, beta=(1 / alpha - 1) ** 0.5, average=average, zero_division=0
        )
        assert np.allclose(getattr(result, average), theirs[:3])
        assert result.summary()[f"{average}_f"] == pytest.approx(theirs[2])


def test_several_labels():
    result = lp.evaluate([["a", "b"], ["b"], [], None], [("b", "a"), ("a",), (), ("a",)])
    assert result.accuracy == pytest.approx(2 / 3)
    assert result.confusion.to_numpy().tolist() == [[1, 1, 0, 1], [1, 0, 1, 1]]
    assert result.documents("b", "fn").index.tolist() == ["d2"]


def test_named_labels_are_matched_by_name():
    corpus = lp.Corpus({"x": "", "y": ""}, labels=["a", "b"])
    assert lp.evaluate(corpus, pd.Series({"y": "b", "x": "a"})).accuracy == 1


@pytest.mark.parametrize(
    ("true", "said", "message"),
    [
        (["a"], ["a", "b"], "1 true labels for 2"),
        ([None], ["a"], "No document has a true label"),
        ([1, 2], ["1", "2"], "both as text"),
    ],
)
def test_refusals(true, said, message):
    with pytest.raises(lp.LsaError, match=message):
        lp.evaluate(true, said)


@given(st.lists(st.integers(1, 40), min_size=1, max_size=6), st.integers(0, 9))
def test_every_part_has_its_share_of_each_class(sizes, seed):
    labels = pd.Series([*np.repeat(np.arange(len(sizes) + 1), [10, *sizes]), None])
    parts = lp.stratified_split(labels, 0.2, 0.1, seed=seed)
    table = pd.crosstab(labels, parts)
    assert parts.iloc[-1] is None
    assert (table["train"] > 0).all()
    assert (abs(table["test"] - 0.2 * table.sum(axis=1)) <= 1).all()
    assert (abs(table["development"] - 0.1 * table.sum(axis=1)) <= 1).all()


def test_a_part_of_a_corpus_meets_the_predictions_for_its_bare_texts():
    part = lp.Corpus(["aa", "bb", "cc"], labels=["x", "y", "z"]).subset([1, 2])
    assert lp.evaluate(part, pd.Series(["y", "z"], ["d1", "d2"])).accuracy == 1


def test_keys_and_headings_are_not_taken_for_labels():
    by_key, table = {"a": "x", "b": "y"}, pd.DataFrame({"a": [1, 2], "b": [1, 2]})
    for judge in (lp.evaluate, lp.purity, lambda _, labels: lp.stratified_split(labels)):
        with pytest.raises(lp.LsaError, match="as a list"):
            judge(["x", "y"], table)
    for judge in (lp.evaluate, lp.purity):
        with pytest.raises(lp.LsaError):
            judge(["x", "y"], by_key)
    labels = dict(zip("abcd", "xxyy", strict=True))
    assert lp.stratified_split(labels, 0.5).equals(lp.stratified_split(pd.Series(labels), 0.5))


def test_a_document_without_a_label_is_a_miss_with_a_row_of_its_own():
    result = lp.evaluate(["a", "a", "b", "b"], ["a", None, "b", "a"])
    assert result.accuracy == 0.5
    assert result.per_class.loc["a", ["precision", "recall"]].tolist() == [0.5, 0.5]
    assert result.confusion.to_dict("index") == {
        "a": {"a": 1, "b": 1},
        "b": {"a": 0, "b": 1},
        "(no label)": {"a": 1, "b": 0},
    }
    assert list(result.documents("(no label)", "a").index) == ["d2"]
    assert list(result.without_label.index) == ["d2"]
    assert lp.plot.confusion_matrix(result, Figure().subplots()).shape == (3, 2)


def test_the_repr_leads_with_macro_f_and_names_the_baseline_and_classes_never_found():
    result = lp.evaluate(list("aaabbc"), list("aaabab"))
    # Always "a": its precision is 1/2 and its recall 1, so F is 2/3; the other two have 0.
    assert result.baseline.to_dict() == pytest.approx(
        {"macro_f": 2 / 9, "accuracy": 0.5, "micro_f": 0.5}
    )
    assert (result.majority, list(result.never_found)) == ("a", ["c"])
    assert result.summary().index[0] == "macro_f"
    assert repr(result) == (
        "<Evaluation: 6 documents, macro F 0.452, accuracy 0.667, micro F 0.667; "
        "majority baseline: macro F 0.222, accuracy 0.500; never found: 'c'>"
    )


def test_labels_that_a_study_would_merge_are_warned_of():
    with pytest.warns(lp.LsaWarning, match="letter case or spacing"):
        assert lp.evaluate(["Good", "good ", "bad"], ["Good", "Good", "bad"]).accuracy == 2 / 3
