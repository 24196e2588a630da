"""Holds each call to what R's LSAfun returned on its own space, which is with the corpora."""

import json

import numpy as np
import pytest
from numpy.testing import assert_allclose

import lsa_port as lp

COOK = "the cook threw pepper"
STORY = "the cook threw pepper. the soup was hot. the queen played croquet."

pytestmark = pytest.mark.filterwarnings("ignore:Not in the vocabulary")


@pytest.fixture(scope="module")
def folder(corpora):
    if not (corpora / "r-lsafun").is_dir():
        pytest.skip("needs r-lsafun among the corpora")
    return corpora / "r-lsafun"


@pytest.fixture(scope="module")
def w(folder):
    return lp.read_space(folder / "wonderland.rda")


@pytest.fixture(scope="module")
def table(w):
    return w.term_coordinates()


@pytest.fixture(scope="module")
def recorded(folder):
    """The answer to the one call that starts with these characters."""
    answers = json.loads((folder / "recorded.json").read_text("utf-8"))

    def answer(start):
        (found,) = (value for call, value in answers.items() if call.startswith(start))
        return found

    return answer


def assert_equal(ours, theirs):
    assert_allclose(ours, theirs, rtol=0, atol=1e-9)


def assert_same_ranking(ours, theirs):
    """``ours`` goes on past the end of ``theirs``, since tied words come in any order."""
    assert_equal(ours[: len(theirs)], list(theirs.values()))
    assert_equal(ours[list(theirs)], list(theirs.values()))


NUMBERS = {
    "Cosine": lambda w: lp.similarity(w, "king", "queen"),
    'distance("king","queen",method="euclidean"': lambda w: lp.distance(w, "king", "queen"),
    'distance("king","queen",method="city': lambda w: lp.distance(w, "king", "queen", "cityblock"),
    'costring("the': lambda w: lp.similarity(w, COOK, "soup in the kitchen", summed=True),
    'costring("garden': lambda w: lp.similarity(w, "garden", "soup in the kitchen", summed=True),
    "pairwise": lambda w: lp.similarity(w, ["king", "cat"], ["queen", "mouse"], paired=True),
    'plausibility("garden",method="length"': lambda w: np.linalg.norm(
        lp.as_space(w).vector("garden")
    ),
    'plausibility("garden",method="n_density"': lambda w: lp.neighborhood(w, "garden").density,
}


@pytest.mark.parametrize("call", NUMBERS)
def test_numbers(w, recorded, call):
    assert_equal(NUMBERS[call](w), recorded(call))


def test_a_table_stands_for_the_space(table, recorded):
    for call, work in NUMBERS.items():
        assert_equal(work(table), recorded(call))
    assert_same_ranking(lp.neighbors(table, "tea party", 20), recorded('neighbors("tea party"'))


def test_tables(w, recorded):
    assert_equal(lp.similarity(w, ["king", "queen", "cat"]), recorded("multicos(")["values"])
    row = lp.similarity(w, "tea party", ["hatter", "queen", "cat"], summed=True)
    assert_equal([row], recorded("multicostring")["values"])


@pytest.mark.parametrize("text", ["garden", "tea party"])
def test_neighbors(w, recorded, text):
    assert_same_ranking(w.neighbors(w.vector(text), None), recorded(f'neighbors("{text}"'))


@pytest.mark.parametrize(
    ("words", "call", "name"),
    [(["king", "queen", "cat"], '"cat"', "y2"), (["king", "queen"], "n=5", "x_diff")],
)
def test_analogy(w, recorded, words, call, name):
    ours, theirs = w.analogy(*words), recorded(f'analogy("king","queen",{call}')
    assert_same_ranking(ours, theirs[f"{name}_neighbors"])
    assert_equal(ours.attrs["vector"], theirs[f"{name}_vec"])


@pytest.mark.parametrize(
    ("name", "method", "options"),
    [
        ("Add", "add", {}),
        ("WeightAdd", "add", {"a": 1, "b": 2}),
        ("Multiply", "multiply", {}),
        ("Combined", "combine", {"a": 1, "b": 2, "c": 3}),
        ("CConv", "convolve", {}),
        ("Dilation", "dilate", {"stretch": 2}),
    ],
)
def test_composition(w, recorded, name, method, options):
    ours = w.neighbors(lp.compose(w, "white", "rabbit", method, **options), None)
    assert_same_ranking(ours, recorded(f'neighbors(compose("white","rabbit",method="{name}"'))


def test_predication(w, recorded):
    vector = lp.compose(w, "mad", "hatter", "predicate", m=20, k=3)
    assert vector.attrs["neighbors"] == recorded("Predication")["neighbors"]
    assert_same_ranking(w.neighbors(vector), recorded('neighbors(compose("mad"'))


@pytest.mark.parametrize(("call", "options"), [("n=", {"top": 10}), ("threshold", {"z": 3.5})])
def test_density(w, recorded, call, options):
    ours, theirs = lp.neighborhood(w, "garden", **options), recorded(f'SND("garden",{call}')
    assert_same_ranking(ours.neighbors, theirs["neighbors"])
    assert_equal([ours.size, ours.density], [theirs["n_size"], theirs["SND"]])


def test_multiple_choice(w, recorded):
    theirs = recorded("MultipleChoice")
    assert_same_ranking(lp.multiple_choice(w, "tea party", sorted(theirs, reverse=True)), theirs)


def test_coherence(w, recorded):
    ours, theirs = lp.coherence(w, STORY, summed=True), recorded("coherence")
    assert_equal(ours.sentences["to_previous"][1:], theirs["local"])
    assert_equal(ours.overall, theirs["global"])
