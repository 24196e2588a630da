import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import normalized_mutual_info_score

import lsa_port as lp


def test_the_textbook_example():
    # Manning, Raghavan and Schütze, figure 16.4 and table 16.2.
    labels, clusters = list("xxxxxo" + "xooood" + "xxddd"), [1] * 6 + [2] * 6 + [3] * 5
    assert lp.purity(labels, clusters) == pytest.approx((5 + 4 + 3) / 17)
    assert lp.nmi(labels, clusters) == pytest.approx(0.36, abs=0.005)
    assert lp.cluster_table(labels, clusters).loc[2].to_dict() == {"d": 1, "o": 4, "x": 1}


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=1))
def test_nmi_equals_scikit_learn(pairs):
    labels, clusters = (list(side) for side in zip(*pairs, strict=True))
    expected = normalized_mutual_info_score(labels, clusters)
    assert lp.nmi(labels, clusters) == pytest.approx(expected, abs=1e-9)


def test_labels_are_matched_by_name_and_may_be_missing_or_several():
    clusters = pd.Series({"a": 1, "b": 1, "c": 2, "d": 2})
    assert lp.purity(pd.Series({"a": "x", "c": "y", "b": "x", "d": None}), clusters) == 1
    several = [("x", "y"), ("y",), ("x",), ("z",)]
    assert lp.purity(several, clusters) == 3 / 4
    with pytest.raises(lp.LsaError, match="one label for each"):
        lp.nmi(several, clusters)


@pytest.mark.parametrize(
    ("labels", "clusters", "message"),
    [
        (["x"], [1, 2], "1 labels for 2"),
        ([None, ""], [1, 2], "No document has a label"),
        (None, [1], "needs labels"),
        (["x", "y"], [1, None], "exactly one cluster"),
        (["x"], 1, "as a list"),
    ],
)
def test_bad_input_is_named(labels, clusters, message):
    with pytest.raises(lp.LsaError, match=message):
        lp.purity(labels, clusters)
