import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lsa_port as lp
from lsa_port.text.names import made_unique


def test_missing_texts_and_labels_keep_their_place():
    corpus = lp.Corpus(pd.Series(["a", None, np.nan]), labels=[np.int64(1), np.nan, ["x", "y"]])
    assert corpus.texts == ("a", "", "")
    assert corpus.names == ("d1", "d2", "d3")
    assert corpus.labels == (1, None, ("x", "y"))


def test_a_subset_takes_names_labels_and_table_along():
    table = pd.DataFrame({"stars": [5, 1, 3]})
    corpus = lp.Corpus({"a": "A", "b": "B", "c": "C"}, labels=["x", "y", "z"], table=table)
    part = corpus.subset([2, 0])
    assert (part.texts, part.names, part.labels) == (("C", "A"), ("c", "a"), ("z", "x"))
    assert part.table["stars"].tolist() == [3, 5]
    assert corpus.subset([False, True, False]).text("b") == "B"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("one text",), r"Corpus\(\[text\]\)"),
        ((["a", "b"], ["n", "n"]), "these repeat: 'n'"),
        ((["a", "b"], None, ["x"]), "1 labels for 2 documents"),
        (([["a", "b"]],), "Document 1 is a list"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(lp.LsaError, match=message):
        lp.Corpus(*arguments)


@given(st.lists(st.sampled_from(["a", "b", "a (2)", "a (3)", "a (2) (2)"])))
def test_repeats_are_told_apart_and_first_uses_kept(names):
    unique = made_unique(names)
    assert len(set(unique)) == len(names)
    assert all(unique[names.index(name)] == name for name in names)
