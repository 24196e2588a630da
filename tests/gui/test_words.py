"""The Words view, and the menu on a term. The texts are model-written."""

import threading
from itertools import product
from pathlib import Path

import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent, QFontMetrics
from PySide6.QtWidgets import QApplication

import lsa_port as lp
from lsa_port_gui.model.state import Rows
from lsa_port_gui.widgets.concordance import cut_between_words

Key, CTRL = Qt.Key, Qt.KeyboardModifier.ControlModifier


def place_of(table, name):
    index = table.model().index(table.table().index.get_loc(name), 0)
    table.scrollTo(index)
    return table.visualRect(index).center()


def select(user, table, *names):
    for at, name in enumerate(names):
        held = CTRL if at else Qt.KeyboardModifier.NoModifier
        user.qtbot.mouseClick(
            table.viewport(), Qt.MouseButton.LeftButton, held, place_of(table, name)
        )
        user.settle()


def press(user, key, wait=True):
    activate(user)
    user.qtbot.keyClick(user.window.focusWidget(), key)
    if wait:
        user.settle()


def right_click(user, widget, place):
    """The entries of the menu that opens."""
    user.qtbot.mouseClick(widget, Qt.MouseButton.RightButton, pos=place)
    if QApplication.activePopupWidget() is None:
        # It is the window system that turns a right-click into this event.
        event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, widget.mapToGlobal(place))
        QApplication.sendEvent(widget, event)
    menu = QApplication.activePopupWidget()
    return [] if menu is None else [each.text() for each in menu.actions() if each.text()]


def choose(user, text):
    menu = QApplication.activePopupWidget()
    (action,) = (each for each in menu.actions() if each.text() == text)
    user.click(menu, menu.actionGeometry(action).center())


def activate(user):
    """Without a window manager, the keys do not come back after a dialog or a menu."""
    user.window.activateWindow()
    user.until(user.window.isActiveWindow)


def open_texts(user, texts, language="English"):
    pd.DataFrame({"text": texts}).to_csv(path := user.folder / "texts.csv", index=False)
    user.open(path, language=language)
    return user.go("words")


@pytest.fixture
def words(user):
    user.example("reviews")
    activate(user)
    return user.go("words")


@pytest.mark.parametrize("view", ["themes", "dimensions"])
def test_a_row_of_several_terms_has_a_menu_for_each(user, view):
    user.example("reviews")
    page, study = user.go(view), user.state.study
    if view == "themes":
        rows, themes = page.list, study.themes()
        expected = [*(each.text() for each in rows.actions()), *themes.words[themes.names[2]][:10]]
    else:
        rows, row = page.overview, page.overview.table().loc[3]
        expected = f"{row['positive end']}, {row['negative end']}".split(", ")
    place = rows.visualRect(rows.model().index(2, 0)).center()
    assert right_click(user, rows.viewport(), place) == expected
    menu, term = QApplication.activePopupWidget(), expected[-1]
    last = menu.actions()[-1]  # PySide 6.7 drops the submenu with this object.
    drop = next(each for each in last.menu().actions() if each.text())
    drop.trigger()
    menu.close()
    user.settle()
    assert user.controller.undo_name == f"Drop “{term}”"
    assert term not in user.state.space.terms


def test_the_terms_are_the_studys_and_can_be_searched_and_sorted(user, words):
    table, expected = words.terms.table, user.state.study.terms()
    assert table.table()["count"].to_dict() == expected["count"].to_dict()
    header = table.horizontalHeader()
    user.click(header.viewport(), QPoint(8, 8))
    user.type(words.terms.field, "LOUD, rooms")
    found = expected[expected["forms"].str.contains("loud|rooms")].index
    assert sorted(found) in (list(table.table().index), list(table.table().index)[::-1])
    assert words.terms.card.title.text() == f"{len(found)} of {len(expected)} terms"
    assert user.window.focusWidget() is table
    user.type(words.terms.field, "zzz")
    assert not words.terms.card.has_content
    assert not words.terms.buttons["Drop"].isEnabled()


def test_keys_drop_one_term_after_another_while_the_fit_runs(user, words, hold):
    table = words.terms.table
    first, second, third = table.table().index[3:6]
    select(user, table, first)
    gate = hold("lsa")
    press(user, Key.Key_Delete, wait=False)
    press(user, Key.Key_Delete, wait=False)
    gate.opened.set()
    user.settle()
    assert user.state.settings.drop == (first, second)
    assert words.terms.selected() == [third]
    assert user.window.focusWidget() is table
    assert user.window.prepare.edits.text() == "2 edits…"
    user.menu(f"Undo Drop “{second}”")
    assert {first, second} & set(table.table().index) == {second}


def test_a_word_that_was_left_out_says_why_and_can_be_kept(user, words):
    user.pick(words.terms.kind, "Left out")
    assert words.terms.table.table().loc["with", "left out"] == "stop word"
    select(user, words.terms.table, "with")
    press(user, Key.Key_K)
    assert "with" in user.state.space.terms
    assert user.controller.undo_name == "Keep “with”"


def test_selected_terms_are_merged_and_the_edit_is_taken_back_later(user, words):
    counts = user.state.study.terms()["count"]
    select(user, words.terms.table, "noisy", "loud")
    press(user, Key.Key_M)
    user.type(user.dialog().into, "din")
    assert words.terms.table.table().loc["din", "count"] == counts["noisy"] + counts["loud"]
    select(user, words.terms.table, "room")
    user.click(words.terms.buttons["Drop"])

    user.click(user.window.prepare.edits)
    edits = words.edits.table
    assert set(edits.table()["words"]) == {"room", "noisy", "loud"}
    select(user, edits, 1, 2)
    user.click(words.edits.buttons["Take back"])
    assert (user.state.settings.drop, user.state.settings.merge) == (("room",), {})
    assert user.exported_script()["study"].settings.drop == ("room",)


def test_a_refused_edit_keeps_the_dialog_and_what_was_typed(user, words):
    select(user, words.terms.table, "room")
    user.click(words.terms.buttons["Make phrase"])
    dialog = user.dialog()
    user.click(dialog.ok)
    assert "two words or more" in dialog.problem.text()
    user.qtbot.keyClicks(dialog.words, "service")
    assert dialog.words.text() == "room service"
    user.qtbot.keyClick(QApplication.activePopupWidget() or dialog.words, Key.Key_Return)
    user.settle()
    assert user.state.settings.phrases == ("room service",)


def test_proposed_phrases_become_terms(user, words):
    user.click(words.tabs.buttons["Phrases"])
    proposed = user.state.study.phrases(None)
    assert list(words.phrases.table.table().index) == list(proposed.index)
    select(user, words.phrases.table, *proposed.index[:2])
    assert len(words.uses.lines.table()) == proposed["count"].iloc[1]
    press(user, Key.Key_P)
    assert {each.replace(" ", "_") for each in proposed.index[:2]} <= set(user.state.space.terms)


def test_the_stop_list_is_shown_edited_and_reset(user, words):
    user.go("map")
    user.click(user.window.prepare.stop_list)
    stop_list = words.stop_list
    assert set(stop_list.table.table().index) == set(lp.stopwords("english"))
    select(user, stop_list.table, "with")
    press(user, Key.Key_Delete)
    user.type(stop_list.field, "room")
    user.click(stop_list.buttons["Add"])
    assert user.state.study.tokenize("with the rooms") == ["with"]
    assert stop_list.table.table().loc["room", "note"] == "yours"

    user.click(stop_list.buttons["Edit all…"])
    user.paste(user.dialog().editor, "the, and\nof")
    user.click(user.dialog().ok)
    assert user.state.settings.stopwords == ("the", "and", "of")
    user.click(stop_list.buttons["Reset"])
    assert user.state.settings.stopwords is True


def test_own_words_are_pasted_and_read_from_a_file(user, words):
    (path := user.folder / "mine.txt").write_text("hotel\nstaff\n")
    user.click(user.window.prepare.edits)
    user.click(words.edits.buttons["Add words…"])
    dialog = user.dialog()
    user.paste(dialog.editor, "3,5; pool")
    user.chosen_files += [user.folder / "missing.txt", path]
    user.click(dialog.from_file)
    assert "missing.txt" in dialog.problem.text()
    user.click(dialog.from_file)
    user.click(dialog.ok)
    assert user.state.settings.drop == ("3,5", "pool", "hotel", "staff")
    assert user.controller.undo_name == "Drop 4 terms"


def test_the_concordance_sorts_by_either_side_and_reads_a_line(user, words):
    select(user, words.terms.table, "room")
    lines, uses = words.uses.lines, user.state.study.concordance("room", 90)
    assert lines.table()["right"].tolist() == uses["right"].tolist()
    header = lines.horizontalHeader()
    for column, side in ((1, "left"), (3, "right")):
        user.click(header.viewport(), QPoint(header.sectionViewportPosition(column) + 30, 8))
        expected = lp.sort_concordance(uses, side)
        assert lines.table()[side].tolist() == expected[side].tolist()
    user.click_row(lines, 2)
    assert words.uses.reader.name == expected["document"].iloc[2]
    assert user.exported_script()["uses"].equals(expected)
    user.type(words.uses.field, "zebra crossing")
    assert "no “zebra crossing” in the texts" in words.uses.card.notice.text.text()


def test_the_first_uses_of_a_common_word_can_be_read_while_the_rest_are_found(
    user, words, monkeypatch
):
    real, go_on = lp.Study.concordance, threading.Event()

    def held(study, *arguments, top, progress, **options):
        while top is None and not go_on.wait(0.002):
            progress("Held", 0.5)
        return real(study, *arguments, top=top, **options)

    uses = user.state.study.concordance("the")
    monkeypatch.setattr(lp.Study, "concordance", held)
    monkeypatch.setattr("lsa_port_gui.pages.views.words._FIRST_LINES", 40)
    user.pick(words.uses.order, "By the word after")
    user.type(words.uses.field, "the", wait=False)
    title, lines = words.uses.card.title, words.uses.lines
    user.until(lambda: title.text() == "The first 40 uses of “the”")
    user.click(lines.viewport(), lines.visualRect(lines.model().index(9, 1)).center(), wait=False)
    clicked = lines.table().iloc[9]
    go_on.set()
    user.settle()
    assert title.text() == f"{len(uses)} uses of “the” in {uses['row'].nunique()} documents"
    assert lines.table().iloc[lines.currentIndex().row()].equals(clicked)


def test_the_reader_goes_to_the_very_use_that_was_clicked(user):
    text = "😀 A ship came. " + "The sea was calm.\n" * 200 + "At last the  Ships\nsailed."
    words = open_texts(user, [text, "The trees of the wood", "A wood by the sea"])
    user.type(words.uses.field, "ship")
    user.click_row(words.uses.lines, 1)
    view = words.uses.reader.view
    assert view.textCursor().selectedText() == "Ships"
    assert view.viewport().rect().contains(view.cursorRect().center())


@pytest.mark.filterwarnings("ignore:Glyph")
@pytest.mark.parametrize(
    ("texts", "word", "is_mirrored"),
    [
        (["שתיתי קפה טוב בבוקר", "WiFi חלש אבל קפה מצוין", "החדר היה נקי"], "קפה", True),
        (["我喜欢喝咖啡和茶", "这里的咖啡很好", "房间很干净"], "咖啡", False),
    ],
)
def test_what_comes_before_the_word_is_where_its_readers_start(user, texts, word, is_mirrored):
    words = open_texts(user, texts, "None")
    select(user, words.terms.table, word)
    lines = words.uses.lines
    before, after = (lines.visualRect(lines.model().index(0, at)).x() for at in (1, 3))
    assert (before > after) == is_mirrored
    assert lines.table()["left"].iloc[0] == texts[0].partition(word)[0].strip()


def test_the_views_follow_the_filter(user, words):
    study = user.state.study
    names = list(study.subset({"stars": [1, 2]}).corpus.names)
    select(user, words.terms.table, "room")
    user.controller.narrow(Rows.of(names, "few stars"))
    user.settle()
    counts = study.counts[:, names].sum(axis=1)
    assert words.terms.table.table()["count"].to_dict() == counts[counts > 0].to_dict()
    assert len(words.uses.lines.table()) == counts["room"]
    hits = user.search("noisy room")
    assert list(hits.index) == list(study.search("noisy room", 50, where=names).index)
    assert set(user.page.map.drawn.docs.index) == set(names)
    page = user.go("explain")
    label = page.label.value()
    labels = study.subset(names).labels
    expected = lp.term_table(study.counts[:, names], labels, label)["chi_square"].max()
    assert page.terms.table.table()["χ²"].iloc[0] == pytest.approx(expected)
    assert page.terms.observed.table().to_numpy().sum() == len(names)
    user.click(page.query_tab)
    user.click(page.accept)
    assert set(page.documents.listing.scores.index) <= set(names)
    script = user.exported_script()
    assert list(script["hits"].index) == list(hits.index[:10])
    assert len(script["uses"]) == counts["room"]
    user.controller.narrow(Rows.of(names[:1], "one review"))
    assert "fewer than two classes" in page.notice.text.text()


def test_search_hits_become_a_label_and_uses_lead_to_their_rows(user, words):
    select(user, words.terms.table, "noisy")
    names = tuple(words.uses.lines.table().index.unique())
    user.click(words.uses.documents)
    assert (user.page.name, user.state.picked.names) == ("documents", names)
    hits = user.search("noisy").index
    user.click(user.page.hits.link)
    dialog = user.dialog()
    user.type(dialog.label, "din")
    labels = pd.Series(user.state.labels, user.state.space.docs)
    assert set(labels.index[labels == "din"]) == set(hits[:10])


def test_a_right_click_on_a_close_term_drops_it_or_shows_it_in_context(user):
    user.example("reviews")
    user.search("noisy")
    table = user.page.close_terms.table
    first, second = table.table().index[1:3]
    assert f"Keep “{first}”" not in right_click(user, table.viewport(), place_of(table, first))
    choose(user, f"Drop “{first}”")
    assert first not in user.state.space.terms
    assert user.state.choices.search.text == "noisy"
    right_click(user, table.viewport(), place_of(table, second))
    choose(user, f"Show “{second}” in context")
    assert f"of “{second}” in " in user.page.uses.card.title.text()


def test_a_right_click_in_a_text_acts_on_its_word_or_its_selection(user):
    words = open_texts(user, ["😀😀 the Front desk was off", "The front desks are slow", "A desk"])
    user.type(words.uses.field, "desk")
    user.click_row(words.uses.lines, 0)
    view = words.uses.reader.view
    cursor = view.textCursor()
    cursor.setPosition(len("//// the Front desk was o"))
    place = view.cursorRect(cursor).center()
    right_click(user, view.viewport(), place)
    choose(user, "Keep “off”")
    right_click(user, view.viewport(), place)
    choose(user, "Take back keep “off”")
    view.moveCursor(cursor.MoveOperation.Start)
    assert view.find("Front desk")
    right_click(user, view.viewport(), view.cursorRect().center() - QPoint(5, 0))
    choose(user, "Make a phrase of “Front desk”")
    assert user.state.settings.keep == ()
    assert user.state.counts["front_desk"].sum() == 2


def test_the_menu_is_on_the_terms_of_the_map_the_dimensions_the_matrix_and_the_bars(user):
    user.example("landauer")
    figure = user.go("map").map
    place = user.place_in(figure, *figure.drawn.terms.loc["trees"])
    assert "Drop “trees”" in right_click(user, figure, place)
    choose(user, "Drop “trees”")
    assert right_click(user, figure, QPoint(1, 1)) == []

    table = user.go("dimensions").terms["+"]
    term = table.table().index[0]
    right_click(user, table.viewport(), place_of(table, term))
    choose(user, f"Drop “{term}”")

    page = user.go("matrix")
    first = user.state.counts.terms[0]
    right_click(user, page.table.verticalHeader().viewport(), QPoint(8, 8))
    choose(user, f"Drop “{first}”")
    user.pick(page.kind, "V (documents)")
    assert right_click(user, page.table.viewport(), QPoint(8, 8)) == []

    bars = user.go("explain").terms.bars
    best = bars.drawn[0]
    right_click(user, bars, user.place_in(bars, 0.01, 0))
    choose(user, f"Drop “{best}”")
    assert user.state.settings.drop == ("trees", term, first, best)


def test_a_matrix_lists_its_terms_and_offers_no_edit(user):
    user.example("ship")
    words = user.go("words")
    table = words.terms.table
    assert table.table()["docs"]["wood"] == 3
    assert right_click(user, table.viewport(), place_of(table, "wood")) == [
        *("Search for “wood”", "Copy “wood”")
    ]
    choose(user, "Copy “wood”")
    assert QApplication.clipboard().text() == "wood"
    assert not any(button.isEnabled() for button in words.terms.buttons.values())


def test_other_classes_terms_can_be_seen_without_losing_a_query(user):
    user.example("reviews")
    page = user.go("explain")
    assert user.window.width() == 1280
    user.pick(page.label, "price")
    user.click(page.query_tab)
    user.click(page.accept)
    grown = user.state.choices.explain
    user.click(page.terms_tab)
    user.pick(page.label, "food")
    user.click(page.query_tab)
    assert (user.state.choices.explain, page.label.value()) == (grown, "price")


def test_a_file_of_the_first_release_names_its_labels_and_drops_a_stem(user):
    user.open(Path(__file__).parents[1] / "study" / "version_1" / "app_defaults.lsa")
    labels = user.window.prepare.label_column
    assert [labels.itemText(at) for at in range(labels.count())] == ["topic", "None", "stars"]
    words = user.go("words")
    select(user, words.terms.table, "room")
    assert not words.terms.buttons["Merge…"].isEnabled()
    user.click(words.terms.buttons["Drop"])
    assert "room" not in user.state.space.terms


@pytest.mark.parametrize(
    ("text", "side", "room_for", "expected"),
    [
        ("they lost my suitcase again", "ElideRight", "they lost my suit…", "they lost my…"),
        ("they lost my suitcase again", "ElideLeft", "…case again", "…again"),
        ("they lost it", "ElideLeft", "they lost it all", "they lost it"),
    ],
)
def test_a_line_of_context_is_cut_between_words(qapp, text, side, room_for, expected):
    metrics = QFontMetrics(qapp.font())
    width = metrics.horizontalAdvance(room_for)
    assert cut_between_words(metrics, text, Qt.TextElideMode[side], width) == expected


def test_a_right_click_on_a_word_of_a_snippet_or_a_cell_acts_on_it(user):
    open_texts(user, ["😀😀 Elephants roam the desk", "The front desks are slow", "A desk"])
    user.search("elephants")
    hits, metrics = user.page.hits, user.page.hits.fontMetrics()
    word = metrics.horizontalAdvance("😀😀 Elephants ro")
    row = hits.visualRect(hits.model().index(0, 0))
    entries = right_click(user, hits.viewport(), QPoint(4 + word, 8 + 3 * metrics.height() // 2))
    assert "Show the list in Documents" in entries
    choose(user, "Drop “roam”")
    assert user.state.settings.drop == ("roam",)
    entries = right_click(user, hits.viewport(), row.topRight() + QPoint(-60, 30))
    assert not any("Drop" in entry for entry in entries)
    QApplication.activePopupWidget().close()

    table = user.go("documents").view
    cell = table.visualRect(table.model().index(1, 0))
    place = QPoint(cell.left() + metrics.horizontalAdvance("The fro"), cell.center().y())
    assert "More like this" in right_click(user, table.viewport(), place)
    choose(user, "Drop “front”")
    assert user.state.settings.drop == ("roam", "front")


def test_a_long_list_is_dropped_on_another_thread_as_one_step(user, monkeypatch):
    words = ["".join(letters) + "x" for letters in product("bcdfghjklm", repeat=3)]
    page = open_texts(user, [" ".join([*words, "ship"]), "ship ocean", "ship boat"])
    threads, real = [], lp.Study.drop_terms
    monkeypatch.setattr(
        lp.Study, "drop_terms", lambda *given: threads.append(threading.get_ident()) or real(*given)
    )
    page.terms.editor.drop(words)
    assert user.controller.has_unsaved_work
    user.settle()
    assert threads != [threading.get_ident()]
    assert sorted(user.state.space.terms) == ["boat", "ocean", "ship"]
    assert user.exported_script()["study"].settings.drop == tuple(words)
    user.menu("Undo Drop 1,000 terms")
    assert len(user.state.space.terms) == 1003


def test_a_search_among_the_terms_starts_at_its_first_row(user):
    user.example("reviews")
    terms = user.go("words").terms
    terms.table.scrollToBottom()
    terms.field.setText("e")
    user.until(lambda: " of " in terms.card.title.text())
    assert terms.table.rowAt(0) == 0
