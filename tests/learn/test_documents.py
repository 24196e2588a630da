import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.neighbors import KNeighborsClassifier

import lsa_port as lp

RANDOM = np.random.default_rng(0)
ROWS = pd.DataFrame(RANDOM.uniform(1, 9, (12, 3)), range(100, 112), ["x", "y", "z"])
NEW = pd.DataFrame(RANDOM.uniform(1, 9, (3, 3)), [5, 5, 2], ["x", "y", "z"])
LABELS = pd.Series(list("abc") * 4, ROWS.index)


def by_experiment(x, labels):
    return lp.Experiment("svm", weighting=None).fit(x, labels)


@pytest.mark.parametrize("form", [pd.DataFrame, np.array, sparse.csr_array])
@pytest.mark.parametrize(
    "fit", [lp.naive_bayes, lp.rocchio, lp.knn, lp.svm, lp.decision_tree, by_experiment]
)
def test_rows_give_what_their_transpose_gives(fit, form):
    by_distance = {"metric": "euclidean"} if fit in (lp.rocchio, lp.knn) else {}
    expected = fit(lp.TextMatrix(ROWS.T), LABELS, **by_distance).scores(
        lp.TextMatrix(NEW.to_numpy().T, NEW.columns)
    )
    # The new table is square, so only the way of fitting can tell which way it lies.
    assert np.allclose(fit(form(ROWS), iter(LABELS)).scores(form(NEW)), expected)


def test_a_saved_model_takes_rows_by_column_name_and_keeps_their_index(tmp_path):
    lp.save(lp.knn(ROWS, LABELS, 1, metric="euclidean"), tmp_path / "model.lsa")
    model = lp.load(tmp_path / "model.lsa")
    predicted = model.predict(NEW[["z", "x", "y"]])
    assert predicted.tolist() == KNeighborsClassifier(1).fit(ROWS, LABELS).predict(NEW).tolist()
    assert predicted.index.equals(NEW.index)
    assert model.predict(NEW.iloc[2]).tolist() == [predicted.iloc[2]]
    assert model.explain(ROWS[4:5]).index.tolist() == ["d5"]
    assert "items in rows" in repr(model)


def test_an_experiment_evaluates_rows():
    run = lp.Experiment("knn", {"metric": "euclidean"}, weighting=None)
    by_rows, by_columns = (run.evaluate(x, LABELS, folds=2) for x in (ROWS, ROWS.T))
    assert by_rows.confusion.equals(by_columns.confusion)


def test_where_both_ways_fit_names_decide_or_a_warning_says_which():
    square = pd.DataFrame([[1, 0], [2, 3]], ["p", "q"], ["x", "y"])
    assert lp.knn(square, pd.Series({"q": 1, "p": 2})).terms.tolist() == ["x", "y"]
    assert lp.knn(square, pd.Series({"x": 1, "y": 2})).terms.tolist() == ["p", "q"]
    assert lp.knn(lp.TextMatrix(square), [1, 2]).terms.tolist() == ["p", "q"]
    with pytest.warns(lp.LsaWarning, match="columns are taken"):
        assert lp.knn(square, [1, 2]).terms.tolist() == ["p", "q"]


@pytest.mark.parametrize(
    ("x", "cause"),
    [
        (ROWS[:5].to_numpy(), "12 labels for 3 documents, or for 5"),
        (lp.TextMatrix(ROWS), "12 entries in the labels for 3 documents"),
        (ROWS.assign(kind=LABELS), "'kind' does not hold numbers"),
    ],
)
def test_tables_that_do_not_fit(x, cause):
    with pytest.raises(lp.LsaError, match=cause):
        lp.knn(x, LABELS)


def test_some_rows_find_their_labels_among_those_of_the_whole_table():
    model = lp.knn(ROWS[:5], LABELS[::-1], 1)
    assert model.predict(ROWS[:5]).tolist() == LABELS[:5].tolist()
