import numpy as np
import pytest
from matplotlib.colors import to_rgb
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint, Qt

import lsa_port as lp
from lsa_port_gui.dialogs.rows import LabelDialog
from lsa_port_gui.model.coding import label_documents
from lsa_port_gui.model.state import Rows
from lsa_port_gui.model.themes import LayOut, rename, split

LEFT = Qt.MouseButton.LeftButton


@pytest.fixture
def page(user):
    user.example("reviews")
    return user.go("map")


def highlighted(page):
    mask = page.map.drawn._documents.highlighted
    return None if mask is None else set(page.map.drawn.docs.index[mask])


def listed(page):
    return set(page.inspector.documents.listing.scores.index)


def lasso(user, view, corners):
    first, *rest = (user.place_in(view, *corner) for corner in corners)
    user.qtbot.mousePress(view, LEFT, Qt.KeyboardModifier.ShiftModifier, first)
    for corner in rest:
        user.qtbot.mouseMove(view, corner)
    user.qtbot.mouseRelease(view, LEFT, pos=rest[-1])
    user.settle()


def test_texts_open_on_the_layout_and_a_themes_name_lists_its_documents(user, page):
    study, drawn = user.state.study, page.map.drawn
    assert_allclose(drawn.docs, study.layout())
    page.map.draw()
    themes = study.themes()
    assert {each.name for each in drawn.regions.placed} <= set(themes.names) - set(drawn.scattered)
    assert page.map.table()["colour"].tolist() == themes.assignments.tolist()
    name, box = drawn.regions.placed[0][1:]
    middle = page.map.ax.transData.inverted().transform(box.reshape(2, 2).mean(axis=0))
    user.click(page.map, user.place_in(page.map, *middle))
    members = set(themes.assignments.index[themes.assignments == name])
    assert listed(page) == highlighted(page) == members
    assert page.inspector.documents_card.title.text() == f"{len(members)} in {name}"
    user.click(page.map, QPoint(4, 4))
    assert highlighted(page) is None


def test_a_found_term_is_shown_on_the_layout_by_its_documents(user, page):
    user.type(page.finder, "earplugs")
    counts = user.state.counts["earplugs"]
    assert highlighted(page) == set(counts.index[counts > 0])


@pytest.mark.parametrize("kind", ["Similar documents together", "Two dimensions"])
def test_the_lasso_marks_the_documents_of_the_filter_that_it_holds(user, page, kind):
    user.pick(page.kind, kind)
    points = page.map.drawn.docs
    user.window.controller.narrow(Rows.of(points.index[::2], "every other"))
    user.settle()
    assert page.map.drawn.docs.equals(points[::2])
    x = np.sort(points.iloc[::2, 0])
    gap = np.diff(x[20:80]).argmax() + 20
    (left, _), (low, high) = page.map.ax.get_xlim(), page.map.ax.get_ylim()
    right = x[gap : gap + 2].mean()
    lasso(user, page.map, [(right, 0), (right, high), (left, high), (left, low), (right, low)])
    inside = set(points.index[::2][points.iloc[::2, 0] < right])
    assert listed(page) == highlighted(page) == inside
    user.window.set_theme("dark")
    user.settle()
    assert highlighted(page) == inside


@pytest.mark.parametrize("as_label", [False, True])
def test_stars_get_colours_in_order(user, page, as_label):
    if as_label:
        user.window.controller.change(label="stars")
        user.settle()
    user.pick(page.colour, "Colour by stars")
    entries = page.map.drawn.key.entries
    assert [entry.name for entry in entries] == sorted(set(user.state.study.column("stars")))
    red, _, blue = np.transpose([to_rgb(entry.colour) for entry in entries])
    assert (np.diff(blue - red) > 0).all()


def test_the_ship_opens_on_two_dimensions_whose_scales_stay_equal(user):
    user.example("ship")
    page = user.page
    assert page.kind.value() == "dimensions"
    for size in ((1280, 720), (1100, 900)):
        user.window.resize(*size)
        user.settle()
        across, up = np.diff(page.map.ax.transData.transform([(0, 0), (1, 1)]), axis=0)[0]
        assert across == pytest.approx(up)


def test_kmeans_is_stepped_through_to_its_last_round(user):
    user.example("ship")
    page, lessons = user.page, user.page.lessons
    user.pick(page.kind, "k-means, round by round")
    user.type(lessons.clusters, 2)
    rounds = lp.kmeans_rounds(user.state.space.doc_coordinates(dims=(0, 1)), 2)
    assert not lessons.back.isEnabled()
    for number in range(len(rounds)):
        assert_allclose(page.map.ax.collections[0].get_offsets(), rounds.centroids.loc[number])
        if number < len(rounds) - 1:
            user.click(lessons.next)
    assert not lessons.next.isEnabled()
    user.click(lessons.reseed)
    assert page.map.ax.get_title("left").startswith("Seeds")
    user.pick(page.kind, "kNN's boundaries")
    assert "needs labels" in page.card.notice.text.text()


def test_rocchios_centroids_are_the_means_of_the_classes(user, page):
    user.pick(page.kind, "Rocchio's boundaries")
    points = user.state.space.doc_coordinates(dims=(1, 2))
    means = points.groupby(np.array(user.state.labels)).mean()
    assert_allclose(page.map.ax.collections[-1].get_offsets(), means)


def test_a_lasso_becomes_a_label_that_colours_the_same_layout(user, page):
    points = page.map.drawn.docs
    x, y = points.to_numpy().T
    left, right, low, high = x.min(), x.mean(), y.min(), y.max()
    lasso(user, page.map, [(left, low), (right, low), (right, high), (left, high)])
    inside = listed(page)
    user.click(page.inspector.documents.link)
    dialog = user.window.findChild(LabelDialog)
    user.qtbot.keyClicks(dialog.label, "west")
    dialog.keep.setChecked(False)
    dialog.accept()
    user.settle()
    labels = zip(user.state.study.docs, user.state.labels, strict=True)
    assert {name for name, label in labels if label == "west"} == inside == highlighted(page)
    user.pick(page.colour, f"Colour by {user.state.settings.label}")
    assert "west" in page.map.drawn.colors
    assert page.map.drawn.docs.equals(points)


def test_another_k_keeps_the_layout_until_a_new_one_is_asked_for(user, page):
    before, link = page.map.drawn.docs, page.map_layout.link
    assert not link.isVisible()
    user.type(user.window.k_control.number, 5)
    assert page.map.drawn.docs.equals(before)
    assert page.card.note.text() == "Laid out at k = 20."
    assert link.text() == "Redraw for k = 5"
    user.click(link)
    assert_allclose(page.map.drawn.docs, lp.Study(lp.example("reviews"), k=5).layout())
    assert not link.isVisible()
    assert not page.card.note.text()


def test_themes_and_labels_do_not_start_the_layout_again(user, page):
    layout, themes = user.controller.outcome(LayOut(20)), user.state.study.themes()
    user.controller.change("Rename", rename(themes.names[0], "Mine"))
    user.controller.change(*label_documents([user.state.study.docs[0]], "odd", "mood"))
    user.settle()
    assert user.controller.outcome(LayOut(20)) is layout
    user.controller.change("Split", split("Mine", 2))
    user.settle()
    assert user.controller.outcome(LayOut(20)) is layout
    user.controller.change(stemming=False)
    user.settle()
    assert user.controller.outcome(LayOut(20)) is not layout
