import numpy as np
import pandas as pd
import pytest
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

import lsa_port as lp
from lsa_port.plot.style import colours

COUNTS = lp.TextMatrix([[1, 2, 1, 0, 0, 0], [0, 0, 1, 1, 2, 3], [1] * 6], ["$a_$", "b", "c"])
LABELS = ["$x^$"] * 3 + ["y"] * 3


@pytest.fixture(params=["white", "#1b1e25"])
def ax(request):
    figure = Figure(layout="constrained")
    yield figure.add_subplot(facecolor=request.param)
    figure.draw_without_rendering()


def test_bars_show_the_best_terms_and_their_direction(ax):
    terms = lp.plot.term_scores(lp.term_table(COUNTS, LABELS, "y"), ax, top=2)
    assert terms.tolist() == [label.get_text() for label in ax.get_yticklabels()] == ["$a_$", "b"]
    assert [bar.get_width() for bar in ax.patches] == [6, 3]
    fills = [bar.get_facecolor()[:3] for bar in ax.patches]
    assert fills == [to_rgb(colours(ax).document), to_rgb(colours(ax).term)]


def test_curves_are_drawn_by_name(ax):
    curve = lp.Experiment().curve(COUNTS, LABELS, values=[1, 3], folds=3)
    lp.plot.score_curve({"$a_$": curve, "_b": curve}, ax, measure="macro_f")
    assert np.array_equal(ax.lines[0].get_xydata(), curve["macro_f"].reset_index())
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["$a_$", "_b"]


def test_a_curve_of_one_point(ax):
    lp.plot.score_curve(lp.Experiment("knn").curve(COUNTS, LABELS, over="k", values=[2]), ax)
    assert ax.get_xlabel() == "Dimensions (k)"


def test_each_count_stands_in_its_cell(ax):
    lp.plot.confusion_matrix(lp.evaluate(LABELS, ["$x^$"] * 2 + ["y"] * 4), ax)
    cells = {text.get_position(): text.get_text() for text in ax.texts}
    assert cells == {(0, 0): "2", (0, 1): "1", (1, 0): "0", (1, 1): "3"}
    assert (ax.get_xlabel(), ax.get_ylabel()) == ("True class", "Predicted class")


def test_only_the_largest_classes_are_drawn(ax):
    labels = [("a",), ("b", "c"), ("c",), ("b",)]
    shown = lp.plot.confusion_matrix(lp.evaluate(labels, labels[::-1]), ax, most=2)
    assert (shown.index.tolist(), shown.columns.tolist()) == (["b", "c"], ["tp", "fp", "fn"])
    assert "2 largest of 3" in ax.get_ylabel()


def test_the_legend_leaves_a_narrow_figure_to_the_bars():
    ax = Figure((2.4, 5), layout="constrained").subplots()
    lp.plot.term_scores(lp.term_table(COUNTS, LABELS, "y"), ax)
    ax.figure.draw_without_rendering()
    assert ax.get_position().width > 0.6
    assert ax.figure.bbox.contains(*ax.get_legend().get_window_extent().max)


@pytest.mark.parametrize(("by", "lines"), [("chi_square", [6.63, 10.83]), ("occurrences", [])])
def test_lines_mark_the_critical_values(by, lines):
    ax = Figure().subplots()
    lp.plot.term_scores(lp.Study(lp.example("reviews")).class_terms("food"), ax, by=by)
    assert [round(line.get_xdata()[0], 2) for line in ax.lines] == lines


@pytest.mark.parametrize(("largest", "lines"), [(50, 2), (200, 1), (5000, 0)])
def test_critical_lines_keep_clear_of_the_axis(largest, lines):
    table = pd.DataFrame({"chi_square": [largest, 20.0], "direction": 1}, ["a", "b"])
    lp.plot.term_scores(table, ax := Figure().subplots())
    assert len(ax.lines) == lines
    assert ax.get_legend().get_texts()[-1].get_text() == "all have p < 0.001"
