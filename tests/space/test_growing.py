"""Joining matrices by documents, and adding folded-in documents to a space."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from numpy.testing import assert_allclose

import lsa_port as lp

NEW = {"survey": "a survey of graph minors", "users": "user response time", "blank": "zebra"}


@pytest.fixture
def counts():
    return lp.textmatrix(lp.example("landauer"), stopwords=lp.stopwords())


@pytest.fixture
def space(counts):
    return lp.lsa(lp.weight(counts), 4)


@given(arrays(float, (4, 6), elements=st.sampled_from([0, 0, 1, 2])), st.integers(0, 6))
def test_joining_undoes_cutting_whatever_the_order_of_the_terms(cells, at):
    m = lp.TextMatrix(cells)
    pd.testing.assert_frame_equal(m[:, :at].join(m[::-1, at:]).to_pandas(), m.to_pandas())


def test_joined_counts_are_those_of_all_the_texts():
    texts = ["ship ocean ship", "boat ocean", "wood tree", "ship wood"]
    parts = [lp.textmatrix(lp.Corpus(part)) for part in (texts[:2], texts[2:3], texts[3:])]
    joined, whole = parts[0].join(*parts[1:]), lp.textmatrix(lp.Corpus(texts))
    pd.testing.assert_frame_equal(joined.to_pandas(), whole.to_pandas(), check_like=True)
    assert joined.encode("Trees and a TREE")["tree", 0] == 1


def test_rows_without_names_are_joined_by_position():
    m = lp.example("ship").join([1, 2, 3, 4, 5])
    assert m[:, "d7"].tolist() == [1, 2, 3, 4, 5]
    with pytest.raises(lp.LsaError, match="5 term names for 2"):
        m.join([1, 2])


def test_a_taken_name_gets_a_number_and_keeps_its_triples():
    first, second = (lp.TextMatrix([[n]], ["ship"], ["log"]) for n in (1, 2))
    lp.set_triple(second, "log", "year", "1851")
    with pytest.warns(lp.LsaWarning, match="'log'"):
        m = first.join(second)
    assert m["ship"].to_dict() == {"log": 1, "log (2)": 2}
    assert (lp.get_triple(m, "log", "year"), lp.get_triple(m, "log (2)", "year")) == ([], ["1851"])


def test_default_names_pass_over_those_that_are_taken():
    m = lp.TextMatrix([[1, 2]], docs=["d1", "d3"])
    assert m.join([[3, 4]]).docs.tolist() == ["d1", "d3", "d4", "d5"]


def test_matrices_join_only_if_they_were_weighted_alike(counts):
    weighted = lp.weight(counts)
    joined = weighted.join(weighted.encode(NEW))
    assert_allclose(joined.encode(NEW), joined[:, list(NEW)])
    for other in (counts, lp.weight(counts[:, :5])):
        with pytest.raises(lp.LsaError, match="not weighted alike"):
            weighted.join(other)


def test_counts_that_were_made_differently_refuse_raw_text():
    plain, stemmed = (lp.textmatrix(lp.Corpus(["ships sail"]), stemming=on) for on in (False, True))
    with pytest.raises(lp.LsaError, match="counted in different ways"):
        plain.join(stemmed).encode("ships")


def test_a_reconstruction_joins_what_was_folded_in(counts):
    space = lp.lsa(counts, 2)
    both = lp.as_textmatrix(space).join(lp.fold_in(counts.encode(NEW), space))
    assert_allclose(both, lp.as_textmatrix(space.add(NEW)), atol=1e-12)


def test_added_documents_lie_where_they_are_projected(space):
    grown = space.add(NEW)
    assert grown.docs.tolist() == [*space.docs, *NEW]
    assert grown.folded.tolist() == list(NEW)
    assert_allclose(grown.doc_coordinates().loc[list(NEW)], space.project(NEW))
    assert (len(space.docs), len(space.folded)) == (9, 0)


def test_a_fitted_document_that_is_added_again_lies_on_itself(space):
    grown = space.add(list(lp.example("landauer").texts))
    assert_allclose(grown.dk[9:], space.dk, atol=1e-12)


def test_rankings_find_added_documents_even_after_an_earlier_search(space):
    before = space.search(NEW["users"], top=None)
    grown = space.add(NEW)
    after = grown.search(NEW["users"], top=None)
    assert after["users"] == pytest.approx(1)
    assert "blank" not in after
    assert_allclose(after[before.index], before)
    assert "survey" in grown.documents_near("minors", top=4)
    assert_allclose(grown.similar_documents("users", None)[before.index], before)


def test_the_figures_of_the_fit_stay(counts):
    # All nine values are known, which leaves an error of exactly 0 at the end.
    space = lp.lsa(counts, 9)
    grown = space.add(NEW).add(["graph"])
    assert grown.share_kept().equals(space.share_kept())
    assert grown.frobenius_error().equals(space.frobenius_error())
    assert grown.without_folded().dk.equals(space.dk)
    assert "13 documents (4 folded in)" in repr(grown)


def test_truncating_and_adding_commute(space):
    one, other = space.add(NEW).truncate(2), space.truncate(2).add(NEW)
    assert_allclose(one.dk, other.dk)
    assert one.folded.tolist() == list(NEW)


def test_a_dimension_that_says_nothing_holds_no_added_document():
    with pytest.warns(lp.LsaWarning, match="rank 1"):
        space = lp.lsa(lp.TextMatrix([[1, 1], [1, 1]], ["ship", "sea"]), 2)
    assert_allclose(space.add("ship").dk.loc["d3"], [0.5**1.5, 0])


def test_the_mark_is_saved(space, tmp_path):
    grown = space.add(NEW)
    lp.save(grown, tmp_path / "grown.lsa")
    opened = lp.load(tmp_path / "grown.lsa")
    assert opened.folded.tolist() == list(NEW)
    assert opened.dk.equals(grown.dk)
    assert opened.share_kept().equals(space.share_kept())


def test_word_vectors_take_documents_and_can_then_be_searched():
    words = lp.LSASpace([[1, 0], [0, 2]], [1, 1], np.empty((0, 2)), ["ship", "tree"], [])
    assert words.add(["ship ship", "tree"]).search("tree").to_dict() == {"d2": 1, "d1": 0}


def test_no_more_documents_are_folded_than_there_are():
    with pytest.raises(lp.LsaError, match="from 0 to 1"):
        lp.LSASpace([[1]], [1], [[1]], ["ship"], ["d1"], folded=2)


def test_a_query_on_the_scale_of_dk():
    space = lp.lsa(lp.example("ship"), 2)
    place = space.project("ship ocean", like_dk=True).to_numpy()[0]
    assert_allclose(place, space.tk.loc[["ship", "ocean"]].sum() / space.sk)
    # By hand, from factors with two decimals: (0.43, 0.51).
    assert_allclose(abs(place), [(0.44 + 0.48) / 2.16, (0.30 + 0.51) / 1.59], atol=0.005)


def test_a_word_is_in_a_space_if_it_stands_for_a_term():
    m = lp.textmatrix(lp.Corpus(["lungs breathe", "the heart"]), stemming=True, stopwords=["the"])
    for space in (lp.lsa(m, 2), lp.lsa(m + 1, 2)):
        assert all(word in space for word in ("lung", "Lungs", "breath"))
        assert not any(word in space for word in ("liver", "the", "the lung", "lung heart", "", 0))
