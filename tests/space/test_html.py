"""What a notebook shows for a matrix, a space and their results."""

import inspect

import numpy as np
import pytest
from bs4 import BeautifulSoup
from scipy import sparse

import lsa_port as lp

TAG = "<b>ship"
MATRIX = lp.TextMatrix(lp.example("ship"), [TAG, "boat", "ocean", "wood", "tree"])
SPACE = lp.lsa(lp.weight(MATRIX), 2)
RESULTS = [
    MATRIX,
    SPACE,
    SPACE.recipe,
    SPACE.read_query(f"{TAG} boat"),
    lp.varimax(SPACE),
    lp.coherence(SPACE, [f"{TAG} boat", "tree"]),
    lp.neighborhood(SPACE, "boat"),
    lp.evaluate_search({TAG: {"q": ["d1"]}}, {"q": ["d1"]}),
    lp.score_ratings(SPACE, [(TAG, "boat", 3), ("tree", "boat", 1), ("wood", "tree", 2)]),
]


def shown(result):
    return BeautifulSoup(result._repr_html_(), "html.parser")


def cells_of(result):
    return [[cell.text for cell in row(["th", "td"])] for row in shown(result).tbody("tr")]


def test_every_class_is_tried():
    public = (getattr(lp, name) for name in (*lp.matrix.__all__, *lp.space.__all__))
    assert set(filter(inspect.isclass, public)) == set(map(type, RESULTS)) | {lp.RankingEvaluation}


@pytest.mark.parametrize("result", RESULTS, ids=lambda result: type(result).__name__)
def test_a_result_shows_a_table_and_text_stays_text(result):
    page = shown(result)
    assert page.table
    assert TAG in page.text
    assert not page.b


def test_a_rounded_matrix_shows_its_cells():
    rounded = round(lp.as_textmatrix(lp.lsa(lp.example("ship"), 2)), 2)
    assert cells_of(rounded)[0] == ["ship", "0.85", "0.52", "0.28", "0.13", "0.21", "-0.08"]


def test_a_large_matrix_shows_the_terms_that_its_first_documents_hold():
    m = lp.TextMatrix(sparse.coo_array(([7], ([77_776], [2])), shape=(100_000, 100_000)))
    assert cells_of(m)[-1] == ["t77777", "0", "0", "7", *["0"] * 7]
    assert "100,000 terms" in shown(m).text


def test_a_space_shows_its_dimensions():
    # The first two columns of U, and 2.16² and 2.16² + 1.59² over the 10 ones of the matrix.
    assert cells_of(lp.lsa(lp.example("ship"), 2)) == [
        ["0", "2.163", "0.4676", "wood, ocean, ship, tree, boat", ""],
        ["1", "1.594", "0.7218", "tree, wood", "ocean, boat, ship"],
    ]


@pytest.mark.parametrize(
    ("result", "words"),
    [
        (MATRIX[:0], "0 terms"),
        (MATRIX[:, :0], "0 documents"),
        (lp.LSASpace([[1]], [1], np.empty((0, 1)), ["ship"], []), "ship"),
        (lp.coherence(SPACE, "boat"), "needs two sentences"),
        (lp.neighborhood(SPACE, "boat", z=9), "0 terms"),
        (SPACE.read_query("zebra"), "zebra"),
        ((MATRIX + 1).recipe, "refused"),
    ],
)
def test_a_result_with_little_in_it_says_so(result, words):
    assert words in shown(result).text
