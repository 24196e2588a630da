import io
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from matplotlib.transforms import Bbox
from numpy.testing import assert_allclose

import lsa_port as lp


def names_after_drawing(drawn, ax):
    ax.figure.canvas.draw()
    boxes = [Bbox.from_extents(placed.box) for placed in drawn.names.placed]
    assert not any(a.fully_overlaps(b) for a, b in combinations(boxes, 2))
    return {placed.name for placed in drawn.names.placed}


def test_the_ship_map_names_every_point_at_its_place(ax):
    space = lp.lsa(lp.example("ship"), 2)
    drawn = lp.plot.space_map(space, ax, "ship ocean")
    points = {line.get_marker(): line.get_xydata() for line in ax.lines}
    assert_allclose(points["o"], space.tk * space.sk)
    assert_allclose(points["D"], space.dk * space.sk)
    assert_allclose(points["^"][0] / space.sk, [0.423527, -0.506334], atol=1e-6)
    assert names_after_drawing(drawn, ax) == {*space.terms, *space.docs, "“ship ocean”"}


def test_terms_at_one_point_are_all_named(ax):
    space = lp.lsa(lp.textmatrix(lp.example("landauer")), 2)
    assert names_after_drawing(lp.plot.space_map(space, ax), ax) == {*space.terms, *space.docs}


def test_marked_points_are_ringed_and_named_even_in_the_middle_of_a_crowd(ax):
    space = lp.lsa(np.random.default_rng(0).normal(size=(900, 200)), 3)
    central = (space.term_coordinates() ** 2).sum(axis=1).idxmin()
    drawn = lp.plot.space_map(space, ax, most_names=5)
    drawn.mark(docs=["d1"])
    drawn.mark(terms=[central], docs=["d7"])
    assert {central, "d7"} < names_after_drawing(drawn, ax)
    assert "d1" not in names_after_drawing(drawn, ax)
    assert_allclose(ax.lines[-1].get_xydata()[0], drawn.docs.loc["d7"])


def test_names_on_a_crowded_map_never_overlap_and_refill_on_zoom(ax):
    space = lp.lsa(np.random.default_rng(0).normal(size=(6000, 20)), 2)
    drawn = lp.plot.space_map(space, ax, docs=False)
    before = names_after_drawing(drawn, ax)
    assert np.hypot(drawn.terms[0], drawn.terms[1]).idxmax() in before
    size = ax.lines[0].get_markersize()
    ax.set(xlim=(-0.3, 0.3), ylim=(-0.3, 0.3))
    after = names_after_drawing(drawn, ax)
    assert ax.lines[0].get_markersize() > size
    assert min(len(before), len(after)) > 20
    assert not before & after


@pytest.mark.parametrize("kind", ["png", "svg", "pdf"])
def test_names_and_labels_show_as_typed(ax, kind):
    m = lp.TextMatrix([[2, 0], [1, 1], [0, 3]], [r"$\broken{$", "<b>", "x"])
    drawn = lp.plot.space_map(lp.lsa(m, 2), ax, labels=["_hidden", r"$\oops$"])
    ax.figure.savefig(io.BytesIO(), format=kind)
    assert r"$\broken{$" in [placed.name for placed in drawn.names.placed]
    assert {"_hidden", r"$\oops$"} < {entry.name for entry in drawn.key.entries}


def test_the_spectrum_shows_values_curvature_and_knees(ax):
    s = [30, 18, 15, 14.5, 12, 11.8, 11, 10.9, 10, 9.9]
    panel = lp.plot.spectrum(lp.lsa(np.diag(s), 3), ax)
    assert_allclose(ax.lines[0].get_ydata(), s)
    assert_allclose(panel.lines[0].get_ydata(), lp.curvature(s))
    assert "knees: 3, 5, 7" in [text.get_text() for text in ax.get_legend().get_texts()]
    lp.plot.move_k(ax, 6)
    moved = [line for each in (ax, panel) for line in each.lines if line.get_gid() == "k"]
    assert [line.get_xdata()[0] for line in moved] == [6, 6]


@pytest.mark.parametrize("is_in_grid", [True, False])
def test_the_curvature_has_a_panel_of_its_own_in_the_room_that_was_given(is_in_grid):
    figure = Figure()
    ax = figure.subplots(2, 2)[0, 1] if is_in_grid else figure.add_axes((0.5, 0.5, 0.4, 0.4))
    room = ax.get_position().frozen()
    panel = lp.plot.spectrum(lp.lsa(lp.example("ship"), 2), ax)
    assert panel.get_position().y1 < ax.get_position().y0
    assert_allclose(Bbox.union([ax.get_position(), panel.get_position()]).extents, room.extents)


def test_the_share_kept_ends_at_one(ax):
    lp.plot.share_kept(lp.lsa(np.diag([4.0, 3.0]), 1), ax)
    assert_allclose(ax.lines[0].get_xydata(), [[1, 16 / 25], [2, 1]])


def test_the_largest_classes_never_share_a_colour(ax):
    labels = [*"abcdefghij", *"ai" * 3]
    space = lp.lsa(np.random.default_rng(0).random((5, len(labels))), 2)
    drawn = lp.plot.space_map(space, ax, labels=labels)
    colours = {entry.name: entry.colour for entry in drawn.key.entries}
    assert colours["a"] != colours["i"]


def test_the_angles_on_the_ship_map_are_true(ax):
    space = lp.lsa(lp.example("ship"), 2)
    drawn = lp.plot.space_map(space, ax)
    ax.figure.canvas.draw()
    a, b = ax.transData.transform(drawn.docs.loc[["d2", "d4"]]) - ax.transData.transform((0, 0))
    rows = space.doc_coordinates(unit_length=True)
    assert a @ b / np.hypot(*a) / np.hypot(*b) == pytest.approx(rows.loc["d2"] @ rows.loc["d4"])


def test_lists_of_terms_and_documents_are_all_that_is_drawn(ax):
    space = lp.lsa(lp.example("ship"), 2)
    drawn = lp.plot.space_map(space, ax, terms=["wood", "ship"], docs=["d3"])
    assert names_after_drawing(drawn, ax) == {"wood", "ship", "d3"}
    assert_allclose(drawn.terms.loc["wood"], space.term_coordinates().loc["wood"])
    with pytest.raises(lp.LsaError, match="shop"):
        lp.plot.space_map(space, ax, terms=["shop"])


def test_labels_and_marks_go_by_the_index_of_the_texts(ax):
    texts = pd.Series(["ship boat", "ship ocean", "wood tree"], [2, 0, 1])
    space = lp.lsa(lp.textmatrix(texts), 2)
    labels = pd.Series([*"abc"], texts.index).sort_index()
    for given in (labels, pd.Series([*"abc"], space.docs)[::-1]):
        ax.clear()
        drawn = lp.plot.space_map(space, ax, labels=given, terms=False)
        assert ax.lines[0].coloring.codes.tolist() == [0, 1, 2]
    drawn.highlight(pd.Index([2]))
    assert ax.lines[0].highlighted.tolist() == [True, False, False]
    drawn.mark(docs=pd.Index([2]))
    assert drawn.names.first[0].names == [space.docs[0]]


def test_sorted_labels_are_refused_for_texts_that_had_no_index(ax):
    space = lp.lsa(lp.textmatrix(lp.Corpus(["ship boat", "ship ocean", "wood tree"])), 2)
    with pytest.raises(lp.LsaError, match="index"):
        lp.plot.space_map(space, ax, labels=pd.Series([*"cab"]).sort_values())
