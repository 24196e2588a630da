import pytest
from matplotlib.figure import Figure
from numpy.testing import assert_allclose

import lsa_port as lp

STUDY = lp.Study(lp.example("ship"), k=2)
QUERIES = {"boat": ["d1", "d2", "d3"], "tree": ["d4", "d5"]}


@pytest.fixture
def ax():
    return Figure().subplots()


def test_the_mean_curves(ax):
    result = STUDY.evaluate_search(QUERIES)
    lp.plot.precision_recall(result, ax)
    assert_allclose([line.get_ydata() for line in ax.lines], result.curve.T)


def test_the_sawtooth_and_the_steps_of_one_ranking(ax):
    lp.plot.precision_recall(lp.evaluate_ranking("RNNR", 4), ax)
    teeth, steps = (line.get_xydata() for line in ax.lines)
    assert_allclose(teeth, [(0.25, 1), (0.25, 1 / 3), (0.5, 0.5)])
    assert_allclose(steps, [(0, 1), (0.25, 1), (0.5, 0.5), (1, 0)])


def test_a_ranking_that_lists_nothing_is_drawn_at_zero(ax):
    lp.plot.precision_recall(lp.evaluate_ranking([], ["a"]), ax)
    assert_allclose(ax.lines[1].get_ydata(), 0)
    ax.figure.draw_without_rendering()


def test_the_scores_against_k(ax):
    table = STUDY.evaluate_search_by_k(QUERIES, by="meaning")
    lp.plot.search_by_k(table, ax)
    assert_allclose(ax.lines[0].get_xydata(), table.reset_index())


@pytest.mark.parametrize("count", [1, 2, 5])
def test_a_spectrum_from_the_values_alone(ax, count):
    values = lp.lsa(lp.example("ship"), count).sk
    lp.plot.spectrum(values, ax)
    assert_allclose(ax.lines[0].get_ydata(), values)


@pytest.mark.parametrize("name", ["precision_recall", "search_by_k", "spectrum", "share_kept"])
def test_something_else_is_refused(ax, name):
    with pytest.raises(lp.LsaError):
        getattr(lp.plot, name)(STUDY, ax)
