import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lsa_port as lp
from lsa_port.learn.selection import select_and_weight

REVIEWS = lp.example("reviews")


@settings(max_examples=15, deadline=None, derandomize=True)
@given(
    least=st.none() | st.integers(1, 3),
    most=st.none() | st.integers(30, 200),
    terms=st.none() | st.integers(1, 3000),
    selection=st.sampled_from(["chi_square", "mutual_information", "tf_idf"]),
    local=st.sampled_from(["tf", "logtf"]),
)
def test_it_is_what_the_separate_functions_give(least, most, terms, selection, local):
    labels = [label if at % 7 else None for at, label in enumerate(REVIEWS.labels)]
    bounds = {"min_glob_freq": least, "max_glob_freq": most}
    counts = lp.textmatrix(REVIEWS, **bounds)
    expected = lp.weight(
        lp.select_terms(counts, labels, terms, selection) if terms else counts, local
    )
    ours = select_and_weight(
        counts, labels, terms=terms, selection=selection, weighting={"local": local}
    )
    pd.testing.assert_frame_equal(ours.to_pandas(), expected.to_pandas(), check_exact=True)
    text = ["A noisy room, but friendly staff"]
    np.testing.assert_array_equal(ours.encode(text), expected.encode(text))


def test_bounds_that_leave_no_term_are_named_as_settings():
    with pytest.raises(lp.LsaError, match="No term is left") as refusal:
        lp.Experiment(counting={"min_glob_freq": 5000}).fit(REVIEWS)
    assert refusal.value.setting == "min_glob_freq"
