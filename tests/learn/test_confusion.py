import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import confusion_matrix

import lsa_port as lp

from_confusion = lp.Evaluation.from_confusion


@settings(max_examples=25, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from([*"abd", None])), max_size=30))
def test_the_table_alone_gives_what_the_labels_give(pairs):
    whole = lp.evaluate(*zip(("a", "a"), *pairs, strict=True), alpha=0.3)
    for table in (whole.confusion, whole.confusion.T):
        result = from_confusion(table, alpha=0.3)
        assert repr(result) == repr(whole)
        for name in ("confusion", "per_class", "outcomes", "by_fold"):
            pd.testing.assert_frame_equal(getattr(result, name), getattr(whole, name))


def test_the_tables_of_other_libraries():
    true, said = pd.Series(list("aaabbc"), name="true"), pd.Series(list("abbbba"), name="predicted")
    expected = lp.evaluate(true, said).confusion
    assert from_confusion(
        confusion_matrix(true, said), ["a", "b", "c"], rows="true"
    ).confusion.equals(expected)
    assert from_confusion(pd.crosstab(true, said, margins=True)).confusion.equals(expected)


def test_a_vast_table_takes_no_room():
    result = from_confusion([[20, 40], [60, 10**12]])
    assert result.per_class.loc[1].tolist() == pytest.approx([20 / 60, 20 / 80, 2 / 7, 80])
    assert result.documents(2, 2)["documents"].tolist() == [10**12]
    assert result.majority == 2


@pytest.mark.parametrize(
    ("table", "options", "cause"),
    [
        ([1, 2], {}, "rows of numbers"),
        ([[1, 2], [3]], {}, "rows of numbers"),
        ([[0.5, 1], [1, 1]], {}, "cannot be 0.5"),
        ([[np.nan, 1], [1, -1]], {}, "cannot be nan"),
        ([[0]], {}, "no documents"),
        ([[1, 2, 3], [4, 5, 6]], {}, "2 rows and 3 columns"),
        (np.eye(2), {"classes": ["a", "a"]}, "twice"),
        (np.eye(2), {"rows": "gold"}, "predicted"),
        (np.eye(2), {"alpha": 2}, "from 0 to 1"),
        (pd.DataFrame({"yes": [1, 2], "no": [3, 4]}), {}, "same classes"),
    ],
)
def test_bad_tables(table, options, cause):
    with pytest.raises(lp.LsaError, match=cause):
        from_confusion(table, **options)


def test_the_table_comes_back_in_the_order_that_it_was_typed():
    result = from_confusion([[20, 40], [60, 1000]], ["relevant", "other"])
    assert result.confusion.to_numpy().tolist() == [[20, 40], [60, 1000]]
    assert result.per_class["recall"].iloc[0] == 20 / 80
