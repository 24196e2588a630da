"""A study's evaluation of its own search."""

import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pandas.testing import assert_frame_equal

import lsa_port as lp

TEXTS = ["ship ocean wood", "boat ocean", "ship", "wood tree", "wood", "tree"]


@pytest.fixture(scope="module")
def study():
    reviews = lp.example("reviews")
    # Repeated texts tie in every ranking.
    return lp.Study([*reviews.texts, *reviews.texts[:40]], k=12)


@pytest.fixture(scope="module")
def queries(study):
    texts = ["cold soup", "noisy room -night", '"front desk" rude', "breakfast coffee"]
    return {text: list(study.docs[at::3]) for at, text in enumerate(texts)}


def test_it_scores_the_lists_that_search_gives(study, queries):
    lists = {
        by: {text: study.search(text, None, by=by, snippet_width=None) for text in queries}
        for by in study.rankings
    }
    ours, expected = study.evaluate_search(queries), lp.evaluate_search(lists, queries)
    assert_frame_equal(ours.by_query, expected.by_query)
    assert_frame_equal(ours.curve, expected.curve)
    assert_frame_equal(*(each.query("cold soup", "words").table for each in (ours, expected)))


def test_each_k_is_scored_as_a_study_of_that_k(study, queries):
    table = study.evaluate_search_by_k(queries, k=[20, 3], measure="R@7")
    assert table.index.tolist() == [3, 20]
    for k, row in table.iterrows():
        assert_allclose(row, study.replace(k=k).evaluate_search(queries, at=7).means["R@7"])


def test_k_ends_at_the_rank():
    study, queries = lp.Study(lp.example("ship")), {"boat": ["d1", "d2", "d3"]}
    assert study.evaluate_search_by_k(queries).index.tolist() == [1, 2, 3, 4, 5]
    with pytest.warns(lp.LsaWarning):
        assert study.evaluate_search_by_k(queries, k=[2, 50]).index.tolist() == [2, 5]


def test_what_cannot_be_scored_is_named():
    queries = {"boat": ["d2", "lost"], "tree": [], "zebra": ["d1"]}
    with lp.collected_warnings() as warnings:
        result = lp.Study(TEXTS).evaluate_search(queries, by="words")
    assert result.by_query.loc["words", "AP"].to_dict() == {"boat": 0.5, "zebra": 0}
    assert (result.unknown, result.unjudged, len(warnings)) == (("lost",), ("tree",), 3)


NUMBERED = pd.DataFrame({"id": range(1, 7), "text": TEXTS})


@pytest.mark.parametrize(
    ("source", "relevant", "is_warned"),
    [
        (NUMBERED, ["2", "002"], False),
        (NUMBERED, [2.0], True),
        (NUMBERED, NUMBERED["text"].str.contains("boat"), False),
        (pd.Series(TEXTS, range(11, 17)), ["12"], False),
        (pd.Series(TEXTS), [1], False),
        (pd.Series(TEXTS), pd.Series(TEXTS).str.contains("boat"), False),
        (TEXTS, [1], True),
        ({f"memo {n}, draft": text for n, text in enumerate(TEXTS)}, "memo 1, draft", False),
    ],
)
def test_the_second_document_is_found_by_its_id(source, relevant, is_warned):
    study = lp.Study(source)
    with lp.collected_warnings() as warnings:
        result = study.evaluate_search({"boat": relevant}, by="words")
    assert (result.means.loc["words", "MAP"], bool(warnings)) == (1, is_warned)


@pytest.mark.parametrize("relevant", [["2"], [2, 6], ["other"]])
def test_ids_are_not_taken_for_the_numbers_of_rows(relevant):
    with pytest.raises(lp.LsaError) as refused:
        lp.Study(pd.Series(TEXTS)).evaluate_search({"boat": relevant})
    assert refused.value.setting == "judgements"


@pytest.mark.parametrize("option", [{"by": "lsa"}, {"k": [0]}, {"k": []}, {"measure": "P@0"}])
def test_a_bad_option_is_named(study, queries, option):
    with pytest.raises(lp.LsaError) as refused:
        study.evaluate_search_by_k(queries, **option)
    assert [refused.value.setting] == list(option)


@pytest.mark.filterwarnings("ignore::lsa_port.LsaWarning")
@pytest.mark.parametrize(
    ("name", "expected"), [("med", [0.708, 0.688, 0.644]), ("cisi", [0.205, 0.227, 0.230])]
)
def test_the_reference_figures(corpora, name, expected):
    """They are those of a plain NumPy script, with another English stop list and no stems."""
    study = lp.Study(corpora / f"{name}.jsonl.gz", stemming=False, k=200)
    queries = corpora / f"{name}.queries.jsonl.gz"
    table = study.evaluate_search_by_k(queries, k=[50, 100, 200], by="meaning")
    assert_allclose(table["meaning"], expected, atol=0.003)
