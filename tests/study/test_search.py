"""Search by meaning and words together, its operators, and its limits on rows."""

import math
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import lsa_port as lp
from lsa_port.matrix.word_index import WordIndex
from lsa_port.study.queries import read_operators

REVIEWS = lp.Study(lp.example("reviews"), k=20)
DESKS = [
    "The front desk was rude",
    "Both front desks were kind",
    "A desk in front of the window",
    "We sat in front. Desk lamps were broken",
    "The front-desk staff helped",
    "A pool in front",
    "Desk and chair",
    "To be or not to be",
]


def found(study, query, **options):
    with lp.collected_warnings():
        return set(study.search(query, None, **options).index)


def test_bm25_is_the_textbook_formula():
    counts = np.array([[2.0, 0, 1], [1, 1, 0], [3, 0, 1]])
    idf = math.log(1 + (3 - 2 + 0.5) / (2 + 0.5))
    expected = [
        idf * n / (n + 1.5 * (0.5 + 0.5 * size / 3)) for n, size in [(2, 6), (0, 1), (1, 2)]
    ]
    assert_allclose(WordIndex(lp.TextMatrix(counts)).bm25(np.array([0]), np.ones(1)), expected)
    assert_allclose(WordIndex(lp.TextMatrix(counts)).burstiness(np.arange(3)), [1.5, 1, 2])


def test_the_columns_are_the_two_cosines_whatever_ranks_the_hits():
    meaning = REVIEWS.space.search("noisy room", None)
    words = lp.match_words(REVIEWS.weighted, "noisy room", None)
    assert REVIEWS.search("noisy room").attrs["by"] == "both"
    for by in REVIEWS.rankings:
        hits = REVIEWS.search("noisy room", None, by=by)
        assert hits["score"].is_monotonic_decreasing
        assert_allclose(hits["meaning"], meaning[hits.index])
        assert_allclose(hits["words"], words.reindex(hits.index, fill_value=0))
        assert by == "both" or hits["score"].equals(hits[by])
        assert REVIEWS.search("noisy room", 3, by=by).equals(hits[:3])


def test_the_one_document_with_a_rare_word_comes_first():
    rare = REVIEWS.doc_freq.index[REVIEWS.doc_freq == 1][::6]
    for term in rare:
        assert REVIEWS.search(term, 1).index[0] == REVIEWS.counts[term].idxmax(), term


def test_documents_in_other_words_follow_those_with_the_word():
    hits = REVIEWS.search("loud", 12)
    others = hits.index[hits["words"] == 0]
    assert any("noisy" in REVIEWS.corpus.text(name) for name in others)


def test_words_find_a_document_that_the_space_does_not_reach():
    study = lp.Study(["ship ocean", "ship ocean boat", "ship boat", "zebra", ""], k=1)
    assert found(study, "zebra", by="meaning") == set()
    assert found(study, "zebra") == {"d4"}
    assert "do not reach" in study.similar_documents("d4", by="meaning").attrs["reason"]
    assert "is empty" in study.similar_documents("d5").attrs["reason"]


def test_stars_pull_the_query():
    before = REVIEWS.search("cold", None)
    star = before.index[3]
    like = REVIEWS.similar_documents(star, 5).index
    after = REVIEWS.search("cold", None, relevant=[star])
    assert after.index[0] == star
    assert after["score"][like].mean() > before["score"][like].mean()
    assert_allclose(
        after["meaning"], REVIEWS.space.search("cold", None, relevant=[star])[after.index]
    )


@pytest.mark.parametrize(
    ("typed", "required", "excluded"),
    [
        ('rude "front desk" -pool', ["front desk"], ["pool"]),
        ("“front desk”, -“sea view”", ["front desk"], ["sea view"]),
        ("„kalte Suppe“ « vue mer » 喜欢“咖啡”", ["kalte Suppe", "vue mer", "咖啡"], []),
        ("-pool, -check-in -#fail -été", [], ["pool", "check-in", "#fail", "été"]),
        ('a 5" nail in the "front desk"', ["front desk"], []),
        ("well-kept - cheap -- near —sea –view --really", [], []),
        ("-5 degrees, -.5 or -3rd", [], []),
        ("the room -a small one- was cold", [], []),
        ("the room -tiny-, was cold", [], []),
        ('he said "never again', [], []),
        ('12" and 14" pans ""', [], []),
        ('a "pasted" text\n-with a list', [], []),
        ('a "pasted" -text' + " word" * 30, [], []),
    ],
)
def test_what_is_an_operator(typed, required, excluded):
    operators = read_operators(typed)
    assert (list(operators.required), list(operators.excluded)) == (required, excluded)
    assert required or excluded or operators.text == typed


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"word_rules": "r"},
        {"phrases": ["front desk"]},
        {"ngrams": 2},
        {"ngrams": (2, 2)},
        {"min_docs": 2},
        {"drop": ["desk"]},
    ],
    ids=str,
)
@pytest.mark.filterwarnings("ignore:No term is left")
def test_operators_go_by_the_texts_under_any_settings(settings):
    study = lp.Study(DESKS, language="english", **settings)
    assert found(study, '"front desk"') == {"d1", "d2", "d5"}
    assert found(study, '"Front Desks" -rude', by="words") == {"d2", "d5"}
    assert found(study, '"in front" -desks') == {"d6"}
    assert found(study, '"desk" -"front desk" -the') == {"d4", "d7"}
    assert found(study, '"to be or not"', by="meaning") == {"d8"}
    assert found(study, '"front. desk lamps"') == {"d4"}
    assert found(study, '"front zebra"') == set()


WORDS = st.lists(st.sampled_from(["ship", "sea", "the", "wood", "of"]), min_size=1, max_size=3)


@given(st.lists(st.lists(WORDS, max_size=3), min_size=1, max_size=6), WORDS, WORDS)
def test_operators_agree_with_a_search_of_the_strings(documents, wanted, unwanted):
    texts = ["ship boat", *(". ".join(map(" ".join, sentences)) for sentences in documents)]
    wanted, unwanted = " ".join(wanted), " ".join(unwanted)
    expected = {
        f"d{n}" for n, text in enumerate(texts, 1) if wanted in text and unwanted not in text
    }
    study = lp.Study(texts, language="english", global_weight="idf")
    assert found(study, f'"{wanted}" -"{unwanted}"') == expected


def test_an_excluded_word_adds_nothing_to_the_query_and_no_hit_is_explained():
    study = lp.Study(DESKS)
    hits = study.search("desk -rude")
    assert hits.equals(study.search("desk", without="rude"))
    assert (hits.attrs["terms"], hits.attrs["excluded"]) == (["desk"], ["rude"])
    assert "d1" in study.search(study.space.read_query("desk -rude")).index
    with pytest.warns(lp.LsaWarning, match="No hit holds 'pool desk'"):
        assert study.search('"pool desk"').empty


def test_operators_on_a_matrix():
    study = lp.Study(lp.example("ship"))
    assert found(study, "ship -wood") == {"d2", "d3", "d6"}
    with pytest.warns(lp.LsaWarning, match="in any order"):
        assert list(study.search('"ocean ship"').index) == ["d1"]


def test_rows_are_chosen_in_any_way_and_keep_their_scores():
    table, everything = REVIEWS.corpus.table, REVIEWS.search("cold", None)
    mask = ((table["topic"] == "food") & (table["stars"] <= 2)).to_numpy()
    names = REVIEWS.space.docs[mask]
    by_column = {"Topic": "FOOD", "stars": [1.0, "2"]}
    for where in (mask, pd.Series(mask), list(names), np.flatnonzero(mask), by_column):
        hits = REVIEWS.search("cold", 4, where=where)
        assert hits.equals(everything[everything.index.isin(names)][:4])
    assert set(REVIEWS.similar_documents(0, where=mask).index) <= set(names)


@pytest.mark.parametrize(
    ("study", "where", "cause"),
    [
        (REVIEWS, {"mood": "x"}, "no column 'mood'"),
        (REVIEWS, {"topic": "fod"}, "No row has 'fod' in 'topic'. It holds .*'food'"),
        (lp.Study(DESKS), {"topic": "food"}, "no table"),
        (REVIEWS, [True, False], "2 entries for 200"),
    ],
)
def test_rows_that_cannot_be_found(study, where, cause):
    with pytest.raises(lp.LsaError, match=cause):
        study.search("desk", where=where)


def test_a_saved_study_gives_the_same_hits_and_a_bare_space_says_what_it_lacks(tmp_path):
    REVIEWS.save(tmp_path / "all.lsa")
    REVIEWS.save(tmp_path / "bare.lsa", "space")
    for query in ("noisy room", '"walls" -"thin walls"'):
        assert lp.Study(tmp_path / "all.lsa").search(query).equals(REVIEWS.search(query))
    bare = lp.Study(tmp_path / "bare.lsa")
    hits = bare.search("noisy room")
    assert hits["score"].equals(REVIEWS.search("noisy room", by="meaning")["score"])
    assert "meaning alone" in hits.attrs["note"]
    for query, options in (("room -noisy", {}), ("room", {"by": "both"})):
        with pytest.raises(lp.LsaError, match="without its texts or counts"):
            bare.search(query, **options)


def test_which_matrices_can_be_ranked_by_both():
    ship = lp.example("ship")
    assert lp.Study(ship).search("ship ocean", by="both").index[0] == "d1"
    assert lp.Study(ship, global_weight="idf").rankings[0] == "both"
    with pytest.raises(lp.LsaError, match="not counts"):
        lp.Study(lp.weight(ship)).search("ship", by="both")


def test_the_index_serves_every_k():
    REVIEWS.search("room")
    assert REVIEWS.replace(k=5)._stages.known("word_index") is REVIEWS._stages.known("word_index")


@pytest.mark.parametrize("use", ["Cherries and plums", "<b>plums</b>, cherries", "a cherry"])
def test_the_snippet_of_a_long_text_is_where_its_terms_are(use):
    filler = "Plumbers say nothing of note here. " * 100
    study = lp.Study([f"{filler}{use}. {filler}", "a plum", "other words"], language="english")
    shown = study.search("cherry plum").loc["d1", "snippet"]
    assert re.fullmatch(rf"….+ {re.sub('<.*?>', ' ?', use)}\. .+…", shown)
    assert len(shown) <= 162


def test_words_find_a_term_that_weighs_nothing():
    assert found(lp.Study(["ship ocean", "ship tree"]), "ship") == {"d1", "d2"}


def test_a_term_that_looks_like_an_operator_and_a_contraction_in_a_phrase():
    assert lp.Study(lp.Corpus([["-ing", "go"], ["stay"]])).search("-ing").index[0] == "d1"
    study = lp.Study(["We didn't sleep", "I did not sleep", "I did sleep"], language="english")
    assert found(study, '"didn’t sleep"') == {"d1", "d2"}
