import numpy as np
import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QApplication, QLabel

import lsa_port as lp
from lsa_port_gui import theme

LEFT, NO_KEY = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


def test_the_ship_example_reads_097_beside_050(user):
    user.example("ship")
    user.type(user.window.k_control.number, 5)
    user.type(user.window.k_control.number, 2)
    user.search("ship ocean")
    rows = user.page.hits.model()
    assert rows.index(1).data() == "d2  0.97  words 0.50"
    assert user.page.hits_card.note.text() == "Cosine in all 2 dimensions"
    user.pick(user.page.ranking, "By words")
    assert list(user.page.hits.listing.scores.index) == ["d1", "d3", "d2"]
    assert rows.index(2).data() == "d2  0.50  meaning 0.97"
    assert_allclose(
        user.page.map.drawn.query / user.state.space.sk, [0.423527, -0.506334], atol=1e-6
    )


def test_completion_suggestions_and_a_query_without_known_words(user):
    user.example("reviews")
    page = user.go("search")
    user.qtbot.keyClicks(page.field, "cold breakf")
    popup = page.field.suggestions.popup()
    user.qtbot.keyClick(popup, Qt.Key.Key_Down)
    user.qtbot.keyClick(popup, Qt.Key.Key_Return)
    assert user.state.choices.search.text == "cold breakfast"

    page.field.clear()
    user.qtbot.keyClicks(page.field, "cold break")
    user.qtbot.keyClick(popup, Qt.Key.Key_Return)
    assert user.state.choices.search.text == "cold break"

    assert user.search("Waitter").empty
    assert "waitter" in page.hits_card.notice.text.text()
    user.click(page.offers.itemAt(0).widget())
    assert page.field.text() == "waiter"
    user.search("")
    assert "Type a few words" in page.hits_card.notice.text.text()


def test_reading_starring_and_more_like_this(user, reviews):
    corpus, _, space = reviews
    user.example("reviews")
    user.pick(user.go("search").ranking, "By meaning")
    hits = user.search("noisy")
    page = user.page
    user.click_row(page.hits, 0)
    assert page.text.view.toPlainText() == corpus.text(hits.index[0])
    assert [mark.cursor.selectedText().lower() for mark in page.text.view.extraSelections()] == [
        "noisy"
    ]

    user.click_row(page.hits, 2, from_right=10)
    refined = space.search("noisy", 50, relevant=[hits.index[2]])
    assert page.hits.listing.scores["meaning"].to_dict() == pytest.approx(refined.to_dict())

    user.click_row(page.hits, 1)
    user.click(page.text.more)
    similar = space.similar_documents(refined.index[1], 50)
    assert page.hits.listing.scores["meaning"].to_dict() == pytest.approx(similar.to_dict())


def test_associate_with_its_measure_and_threshold(user):
    user.example("ship")
    user.search("boat")
    pane = user.page.close_terms
    user.click(pane.associating)
    user.type(pane.controls["threshold"], pane.controls["threshold"].textFromValue(0.5))
    assert pane.table.table()["cosine"].to_dict() == pytest.approx(
        {"ocean": 0.915575, "ship": 0.811764}
    )
    user.pick(pane.controls["in_space"], "in the matrix")
    user.pick(pane.controls["measure"], "Pearson")
    expected = np.corrcoef(lp.example("ship"))[1, 2]
    assert pane.table.table()["pearson"].to_dict() == pytest.approx({"ocean": expected})
    assert user.exported_script()["associated"]["ocean"] == pytest.approx(expected)


def test_the_map_answers_hover_click_and_lasso(user):
    user.example("ship")
    page, space = user.page, user.state.space
    view, points = page.map, space.doc_coordinates()
    boat = user.place_in(view, *space.term_coordinates().loc["boat"])
    user.qtbot.mouseMove(view, boat)
    user.until(lambda: view.hovered == ("term", "boat"))
    user.click(view, boat)
    assert page.inspector.terms.table()["cosine"]["ocean"] == pytest.approx(0.915575)
    assert list(page.inspector.documents.listing.scores.index) == ["d2"]
    user.click(view, user.place_in(view, *points.loc["d4"]))
    assert page.inspector.reader.view.toPlainText() == "wood, tree"

    user.click(page.lasso)
    corners = [
        user.place_in(view, x, y) for x, y in [(0.1, 0.1), (1.2, 0.1), (1.2, 1.1), (0.1, 1.1)]
    ]
    user.qtbot.mousePress(view, LEFT, pos=corners[0])
    for corner in corners[1:]:
        user.qtbot.mouseMove(view, corner)
    user.qtbot.mouseRelease(view, LEFT, pos=corners[-1])
    assert list(page.inspector.documents.listing.scores.index) == ["d4", "d5", "d6"]


def test_the_map_follows_its_controls_find_and_the_wheel(user, reviews):
    space = reviews[2]
    user.example("reviews")
    page = user.go("map")
    user.pick(page.kind, "Two dimensions")
    user.pick(page.colour, "Colour by topic")
    user.type(page.axes[1], 5)
    user.click(page.unit_length)
    assert_allclose(page.map.drawn.docs, space.doc_coordinates(True, [1, 4]), atol=1e-8)
    assert [entry.name for entry in page.map.drawn.key.entries][1:] == sorted(
        set(reviews[0].labels)
    )

    named = {placed.name for placed in page.map.drawn.names.placed}
    user.type(page.finder, "Earplugs")
    assert_allclose(np.mean(page.map.ax.get_xlim()), page.map.drawn.terms.loc["earplugs", 1])
    assert {placed.name for placed in page.map.drawn.names.placed} - named > {"earplugs"} - named
    width, here = np.ptp(page.map.ax.get_xlim()), QPointF(200, 200)
    scroll = Qt.MouseButton.NoButton, NO_KEY, Qt.ScrollPhase.NoScrollPhase, False
    QApplication.sendEvent(page.map, QWheelEvent(here, here, QPoint(), QPoint(0, 120), *scroll))
    assert np.ptp(page.map.ax.get_xlim()) == pytest.approx(width / 1.25)


def test_k_follows_the_plot_the_rules_and_the_slider_without_a_refit(user):
    user.example("reviews")
    fit, page = user.state.study.full_space, user.go("k")
    user.click(page.spectrum, user.place_in(page.spectrum, 60, 1))
    assert user.state.space.k == 60
    for figure in (page.spectrum, page.share):
        assert [line.get_xdata()[0] for line in figure.ax.lines if line.get_gid() == "k"] == [60]
    assert f"{fit.frobenius_error()[60]:.4g}" in page.summary.text()
    user.click_row(page.rules, 1)
    assert user.state.space.k == lp.lsa(user.state.weighted, lp.dimcalc_kaiser()).k
    user.qtbot.keyClick(user.window.k_control.slider, Qt.Key.Key_Home)
    user.settle()
    assert (user.state.space.k, user.state.study.full_space) == (1, fit)
    assert "Raise k" in user.go("map").notice.text.text()


def test_the_matrix_view_shows_each_matrix_and_filters_it(user):
    user.example("ship")
    page, space = user.go("matrix"), lp.lsa(lp.example("ship"), 2)
    for kind, expected in {
        "Counts": lp.example("ship"),
        "U (terms)": space.tk,
        "Σ (singular values)": np.diag(space.sk),
        "V (documents)": space.dk,
        "Reconstruction": lp.as_textmatrix(space),
    }.items():
        user.pick(page.kind, kind)
        assert_allclose(page.table.table(), np.asarray(expected), atol=1e-12)
        assert page.heat_card.isVisible()
    user.type(page.row_filter, "SHIP")
    model = page.table.model()
    assert [model.index(0, at).data() for at in (0, 5)] == ["0.848", "-0.076"]
    assert model.rowCount() == 1


def test_dimensions_show_both_poles_and_rotate(user, reviews):
    space = reviews[2]
    user.example("reviews")
    page = user.go("dimensions")
    user.click_row(page.overview, 2)
    poles = space.poles(2, 20).groupby(["pole", "kind"])["name"].agg(list)
    assert list(page.terms["-"].table().index[:5]) == poles["-", "term"][:5]
    assert list(page.documents["+"].listing.scores.index) == poles["+", "document"]
    user.click(page.rotated)
    assert_allclose(page.overview.table()["% of matrix"] / 100, lp.varimax(space).shares_of_matrix)


def test_compare_gives_the_librarys_numbers(user, reviews):
    space = reviews[2]
    user.example("reviews")
    page = user.go("compare")
    user.paste(page.editors["items"], "noisy\nloud\nA cheap zorble room")
    expected = lp.similarity(space, ["noisy", "loud", "A cheap zorble room"])
    assert_allclose(page.table.table(), expected, atol=1e-8)
    assert "zorble" in page.note.text()

    text = "The room was noisy. We could not sleep. Breakfast was tasty."
    user.pick(page.mode, "Coherence of a text")
    user.paste(page.editors["text"], text)
    assert page.figure_card.title.text() == f"Coherence {lp.coherence(space, text).overall:.2f}"

    user.pick(page.mode, "Essays against model answers")
    user.paste(page.editors["essays"], "Thin walls,\nno sleep.\n\nFresh fish.")
    user.paste(page.editors["answers"], "A loud night")
    scores = lp.score_essays(space, ["Thin walls,\nno sleep.", "Fresh fish."], ["A loud night"])
    assert_allclose(page.table.table()["score"], scores["score"], atol=1e-8)
    script = user.exported_script()
    assert_allclose(script["score_essays"]["score"], scores["score"], atol=1e-8)
    assert_allclose(script["similarity"], expected, atol=1e-8)


def test_markup_and_formulas_show_as_typed(user):
    names = ["<b>one</b>", r"$\oops{$", "a&b"]
    corpus = lp.Corpus(["😀 <i>ship</i> $x$", "ship boat", "boat tree"], names, labels=names)
    lp.save(lp.lsa(lp.textmatrix(corpus), 2), user.folder / "&work.lsa", corpus=corpus)
    user.open(user.folder / "&work.lsa")
    assert set(names) <= {placed.name for placed in user.go("map").map.drawn.names.placed}
    hits = user.search("ship <u>")
    user.click_row(user.page.hits, list(hits.index).index(names[0]))
    reader = user.page.text
    assert reader.view.toPlainText() == corpus.texts[0]
    assert [mark.cursor.selectedText() for mark in reader.view.extraSelections()] == ["ship"]
    assert "&lt;b&gt;one" in reader.title.toolTip()
    worded = [each for each in user.window.findChildren(QLabel) if "<" in each.text()]
    assert {each.textFormat() for each in worded} == {Qt.TextFormat.PlainText}


def test_plots_follow_the_theme_and_the_layout_fits_and_is_remembered(user):
    user.example("reviews")
    user.menu("Dark")
    dark = theme.THEMES["dark"].card
    assert user.page.map.grab().toImage().pixelColor(2, 2).name() == dark
    for view in user.views:
        user.go(view)
    needed = user.window.minimumSizeHint()
    assert needed.width() <= 1280
    assert needed.height() <= 720
    user.menu("Side panel")
    user.window.close()
    user.stop()
    theme.apply("light", 0)
    user.start()
    assert (theme.current().card, user.window.prepare.isHidden()) == (dark, True)


def test_a_large_corpus_lists_only_common_terms_and_the_script_agrees(user):
    lines = [f"{'ship ocean' if at % 2 else 'tree wood'} green rare{at}" for at in range(1200)]
    (user.folder / "lines.txt").write_text("\n".join(lines))
    user.open(user.folder / "lines.txt", split="Each line")
    user.search("ship")
    pane = user.page.close_terms
    assert "2 or more documents" in pane.card.note.text()
    assert set(pane.table.table().index) == {"ocean", "tree", "wood"}
    assert list(user.exported_script()["terms"].index) == list(pane.table.table().index)


def test_new_marks_look_the_same_as_after_a_full_redraw(user):
    user.example("reviews")
    user.search("waiter")
    user.search("cheap")
    quick = user.page.map.grab().toImage()
    user.page.map.draw()
    assert user.page.map.grab().toImage() == quick
