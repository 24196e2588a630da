import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import lsa_port as lp

SHIP = lp.lsa(lp.example("ship"), 2)
texts = st.lists(st.sampled_from(list(SHIP.terms)), min_size=1, max_size=3).map(" ".join)


@pytest.mark.parametrize(
    ("a", "b", "cosine"),
    [
        ("boat", "ocean", 0.915575),
        ("BOAT!", "Ship", 0.811764),
        ("boat", "ship\nocean", 0.940828),
        ("Ship, ocean.", "boat ocean", 0.974639),
    ],
)
def test_the_worked_ship_figures(a, b, cosine):
    assert lp.similarity(SHIP, a, b) == pytest.approx(cosine, abs=1e-6)


@given(st.lists(st.tuples(texts, texts), min_size=1, max_size=4))
def test_every_shape_gives_the_cosine_of_the_pair_alone(pairs):
    left, right = zip(*pairs, strict=True)
    alone = np.array([[lp.similarity(SHIP, b, a) for b in right] for a in left])
    assert_allclose(lp.similarity(SHIP, left, right), alone, atol=1e-12)
    assert_allclose(lp.similarity(SHIP, left, right, paired=True), np.diag(alone), atol=1e-12)
    assert_allclose(lp.similarity(SHIP, left[0], right), alone[0], atol=1e-12)
    assert_allclose(lp.similarity(SHIP, left, right[0]), alone[:, 0], atol=1e-12)
    assert_allclose(np.diag(lp.similarity(SHIP, left)), 1)


def test_texts_follow_the_recipe_and_keep_their_names():
    corpus = lp.example("landauer")
    space = lp.lsa(lp.weight(lp.textmatrix(corpus, stemming=True)), 3)
    table = lp.similarity(space, corpus, as_texts=True)
    pd.testing.assert_frame_equal(table, lp.cosine(space.doc_coordinates().T))
    assert lp.similarity(space, "Computers", "user") == pytest.approx(
        space.neighbors("computer", None)["user"]
    )
    assert lp.similarity(space, "tree", ["graph", "graph"]).index.tolist() == ["graph", "graph (2)"]
    assert lp.similarity(space, "tree", {"one": "graph"}).index.tolist() == ["one"]


def test_a_word_space_adds_up_its_vectors():
    space = lp.LSASpace([[1, 0], [0, 2], [3, 4]], [1, 1], np.empty((0, 2)), ["US", "us", "we"], [])
    assert lp.similarity(space, "US", "us") == 0
    assert lp.similarity(space, "We, us", "US") == pytest.approx(3 / np.hypot(3, 6))
    assert lp.coherence(space, "We. Us!").overall == pytest.approx(4 / 5)
    assert lp.score_essays(space, "we", "us")["score"].item() == pytest.approx(4 / 5)


def test_unknown_words_are_named():
    assert lp.similarity(SHIP, "red ship", ["old boat"]).attrs == {
        "unknown": ["red", "old"],
        "reason": None,
    }
    with pytest.warns(lp.LsaWarning, match="left out: 'red'"):
        assert lp.similarity(SHIP, "red ship", "boat") == pytest.approx(0.811764, abs=1e-6)
    with pytest.warns(lp.LsaWarning, match="Not in the vocabulary: 'zebra'"):
        cosines = lp.similarity(SHIP, "ship", ["zebra", "boat", ""])
    assert cosines.isna().tolist() == [True, False, True]
    assert "'(empty)'" in cosines.attrs["reason"]


def test_coherence_steps_over_a_sentence_without_a_place():
    result = lp.coherence(SHIP, "SHIP OCEAN. Hello!\n\nBoat\nocean? Wood, tree")
    points = SHIP.project(["ship ocean", "boat ocean", "wood tree"]).to_numpy()
    units = points / np.linalg.norm(points, axis=1, keepdims=True)
    local = [0.974639, units[1] @ units[2]]
    assert_allclose(result.sentences["to_previous"], [np.nan, np.nan, *local], atol=1e-6)
    assert result.sentences.loc[4, "to_rest"] == pytest.approx(
        lp.cosine(units[2], units[:2].sum(0))
    )
    assert result.overall == pytest.approx(np.mean(local), abs=1e-6)
    assert result.unknown == ("hello",)


def test_one_sentence_has_no_coherence_and_says_why():
    result = lp.coherence(SHIP, "A ship on the ocean.")
    assert result.overall is None
    assert "two sentences" in result.reason
    assert len(result.sentences) == 1


def test_essays_score_their_mean_cosine_with_the_answers():
    answers = {"sea": "boat ocean", "forest": "wood tree"}
    with pytest.warns(lp.LsaWarning, match="'blank'"):
        scores = lp.score_essays(SHIP, {"good": "ship ocean waves", "blank": None}, answers)
    cosines = SHIP.search("ship ocean", None)[["d2", "d4"]]
    expected = [pytest.approx(cosines.mean()), pytest.approx(cosines["d2"]), "sea", "waves"]
    assert scores.drop(columns="length").loc["good"].tolist() == expected
    assert scores.loc["blank"].tolist() == [0, 0, 0, "", ""]


def test_length_tells_how_much_an_essay_says():
    essays, answers = ["ship ocean", "ship ocean " * 3], ["boat ocean", "wood wood tree"]
    scores = lp.score_essays(SHIP, essays, answers)
    own, theirs = (np.linalg.norm(SHIP.project(texts), axis=1) for texts in (essays, answers))
    assert_allclose(scores["length"], own / theirs.mean())
    assert scores["score"].iloc[0] == pytest.approx(scores["score"].iloc[1])


@pytest.mark.parametrize(
    ("work", "message"),
    [
        (lambda: lp.similarity(SHIP, "ship"), "second word"),
        (lambda: lp.similarity(SHIP, []), "list is empty"),
        (lambda: lp.similarity("ship", "boat", SHIP), "space goes first"),
        (lambda: lp.similarity(SHIP, ["ship"], ["boat"] * 2, paired=True), "same length"),
        (lambda: lp.coherence(SHIP, " ... "), "no words"),
        (lambda: lp.score_essays(SHIP, ["ship"], ["zebra"]), "model answer 'zebra'"),
    ],
)
def test_bad_input_is_named(work, message):
    with pytest.raises(lp.LsaError, match=message):
        work()


@pytest.mark.parametrize(
    ("weighted", "documented", "of_stop_words"),
    [
        (lambda m: m * lp.gw_entropy(m), [0.69, 0.19, 0.56, 0.23, 0.27], 0.88),
        (lp.weight, [0.10, -0.01, 0.13, 0.07, 0.18], 0.41),
    ],
)
def test_agreement_with_people_is_as_the_manual_says(corpora, weighted, documented, of_stop_words):
    training, counts, marks = (
        lp.data(f"corpus_{name}", corpora / "r-lsa") for name in ("training", "essays", "scores")
    )
    essays = {
        name: " ".join(np.repeat(counts.terms, counts[:, name].astype(int))) for name in counts.docs
    }
    answers = [essays.pop(name) for name in counts.docs if "golden" in name]
    is_stop = training.terms.isin(lp.stopwords("german"))
    spaces = [lp.lsa(weighted(m)) for m in (training, training[~is_stop], training[is_stop])]
    whole, *parts = (lp.score_essays(space, essays, answers) for space in spaces)
    scores = [each["score"] for each in (whole, *parts)]
    scores += [whole["length"], whole["score"] * whole["length"]]
    agreement = [each.corr(marks.iloc[:, 0], method="spearman") for each in scores]
    assert_allclose(agreement, documented, atol=0.005)
    empty = "der die und der die werden von eine ist der die und das in zu"
    score = lp.score_essays(spaces[0], empty, answers)["score"].item()
    assert score == pytest.approx(of_stop_words, abs=0.005)
