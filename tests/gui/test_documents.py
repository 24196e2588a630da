"""The Documents view: the user's table, its filter, and labels that are corrected in place."""

import pandas as pd
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QApplication

import lsa_port as lp

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier
CSV = """\
id,text,town,stars,day
a1,The room was loud and the bed was hard,Oslo,1,2024-01-31
a2,Cold soup and stale bread for dinner,Bergen,2,2024-02-01
a3,A quiet room with a soft bed,Oslo,10,2024-02-29
a4,the room was LOUD and the bed was hard,<b>Moss</b>,1,2024-03-01
a5,,Oslo,,2024-03-02
a6,Lovely fresh bread and hot soup,Bergen,5,
"""


@pytest.fixture
def page(user):
    (path := user.folder / "answers.csv").write_text(CSV)
    user.open(path)
    return user.go("documents")


def headings(page):
    return [each.heading for each in page.view.columns]


def cell(page, name, heading):
    return page.view.model().index(page.view.names.get_loc(name), headings(page).index(heading))


def place_of(page, name, heading):
    page.view.scrollTo(index := cell(page, name, heading))
    return page.view.visualRect(index).center()


def click_cell(user, name, heading="text", *modifiers):
    view, place = user.page.view, place_of(user.page, name, heading)
    user.qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, *modifiers, pos=place)


def click_heading(user, heading):
    header, at = user.page.view.horizontalHeader(), headings(user.page).index(heading)
    user.page.view.scrollTo(user.page.view.model().index(0, at))
    user.click(header.viewport(), QPoint(header.sectionViewportPosition(at) + 15, 8))


def choose_entry(user, text, menu=None):
    menu = menu or QApplication.activePopupWidget()
    (action,) = (each for each in menu.actions() if each.text() == text)
    user.click(menu, menu.actionGeometry(action).center())


def use_filter(user, entry):
    user.page.menus.filter_menu.popup(QPoint(50, 50))
    choose_entry(user, entry, user.page.menus.filter_menu)
    return user.dialog()


def right_click(widget, place):
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, place, widget.mapToGlobal(place))
    QApplication.sendEvent(widget, event)


def test_the_whole_table_is_shown_as_typed_and_the_reader_has_the_whole_row(user, page):
    assert set(headings(page)) - {"theme"} == {"id", "text", "town", "stars", "day"}
    assert headings(page)[0] == "text"
    shown = [cell(page, "a4", each).data().strip() for each in ("town", "stars", "day")]
    assert shown == ["<b>Moss</b>", "1", "2024-03-01"]
    click_cell(user, "a3")
    user.qtbot.keyClick(page.view, Key.Key_Down)
    assert page.text.view.toPlainText() == "the room was LOUD and the bed was hard"
    assert " ".join(page.text.fields.toPlainText().split()) == (
        "id: a4 town: <b>Moss</b> stars: 1 day: 2024-03-01"
    )


def test_sorting_keeps_the_selection_and_puts_blanks_last(user, page):
    click_cell(user, "a2")
    orders = []
    for _ in range(3):
        click_heading(user, "stars")
        orders.append("".join(name[1] for name in page.view.names))
        assert page.view.selected.tolist() == ["a2"]
    assert orders == ["142635", "362145", "123456"]


def test_finding_looks_in_every_column_and_narrows_no_other_view(user, page):
    user.type(page.field, "OSL bed")
    assert page.view.names.tolist() == ["a1", "a3"]
    assert (page.card.title.text(), user.state.rows) == ("2 of 6 rows", None)
    use_filter(user, "Only the listed rows")
    assert (user.state.rows.names, page.field.text()) == (("a1", "a3"), "")


def test_conditions_add_up_narrow_a_search_and_come_off_one_by_one(user, page):
    dialog = use_filter(user, "By town…")
    user.pick(dialog.way, "is not")
    user.type(dialog.finder, "berg", wait=False)
    user.click_row(dialog.list, 0)
    user.click(dialog.ok)
    use_filter(user, "Leave out blank texts")
    use_filter(user, "Leave out repeated texts")
    assert page.view.names.tolist() == ["a1", "a3"]
    assert user.window.status.rows.text() == (
        "2 of 6 documents: town is not Bergen; no blank texts; no repeats"
    )
    assert set(user.search("bed bread").index) == {"a1", "a3"}
    user.click(user.go("documents").chips[0])
    user.type(use_filter(user, "By a search…").field, "soups -cold")
    assert page.view.names.tolist() == ["a6"]
    user.type(use_filter(user, "By a search…").field, "zebra")
    assert user.message.startswith("No row meets the filter")
    assert page.view.names.tolist() == ["a6"]


def test_a_range_of_dates_is_refitted_scripted_and_undone(user, page):
    first = user.state.study
    dialog = use_filter(user, "By day…")
    user.pick(dialog.way, "is between")
    assert dialog.high.placeholderText() == "2024-03-02"
    user.type(dialog.high, "soon")
    assert "not a date" in dialog.problem.text()
    user.type(dialog.high, "2024-02")
    user.click(page.refit)
    assert user.state.space.docs.tolist() == page.view.names.tolist() == ["a1", "a2", "a3"]
    assert user.window.status.rows.text() == "Fitted to 3 documents: day up to 2024-02"
    assert user.exported_script()["space"].docs.tolist() == ["a1", "a2", "a3"]
    user.menu("Undo Refit on 3 rows")
    assert (user.state.study, page.card.title.text()) == (first, "3 of 6 rows")


def test_a_right_click_filters_by_the_cell(user, page):
    right_click(page.view.viewport(), place_of(page, "a1", "town"))
    choose_entry(user, "Leave out “Oslo” in town")
    right_click(page.view.viewport(), place_of(page, "a6", "day"))
    choose_entry(user, "Only “(blank)” in day")
    assert user.state.rows.rule == lp.Filter({"town": {"not": ["Oslo"]}, "day": [None]})
    assert page.view.names.tolist() == ["a6"]


def test_a_right_click_on_a_result_does_not_filter_by_the_column_of_its_name(user):
    table = lp.example("reviews").table[::4].assign(theme=["mine", "yours"] * 25)
    lp.write_table(table, user.folder / "with themes.csv")
    user.open(user.folder / "with themes.csv")
    page, themes = user.go("documents"), user.state.study.themes().assignments
    at = [(each.heading, each.kind) for each in page.view.columns].index(("theme", "result"))
    page.view.scrollTo(index := page.view.model().index(0, at))
    right_click(page.view.viewport(), page.view.visualRect(index).center())
    choose_entry(user, f"Only “{themes.iloc[0]}” in theme")
    assert list(user.state.rows.names) == themes.index[themes == themes.iloc[0]].tolist()


def test_a_label_is_corrected_in_place_and_the_export_keeps_the_original(user, page):
    space = user.state.space
    click_cell(user, "a4", "town")
    user.qtbot.keyClick(page.view, Key.Key_F2)
    editor = page.view.focusWidget()
    user.qtbot.keyClicks(editor, "b")
    assert (editor.text(), editor.selectedText()) == ("bergen", "ergen")
    user.qtbot.keyClick(editor, Key.Key_Return)
    user.settle()
    assert cell(page, "a4", "town (coded)").data() == "Bergen"
    assert page.view.currentIndex() == cell(page, "a5", "town (coded)")
    click_cell(user, "a1", "town (coded)")
    click_cell(user, "a2", "town (coded)", CONTROL)
    user.qtbot.keyClick(page.view, Key.Key_Delete)
    user.settle()
    assert user.state.space is space
    user.menu("Table with labels and results", user.folder / "out.csv")
    table = lp.read_table(user.folder / "out.csv")
    assert table.iloc[:, :5].equals(lp.read_table(user.folder / "answers.csv"))
    assert table["town (coded)"].tolist() == [None, None, "Oslo", "Bergen", "Oslo", "Bergen"]


def test_texts_and_ids_cannot_be_edited(user, page):
    for heading in ("text", "id"):
        click_cell(user, "a1", heading)
        user.qtbot.keyClicks(page.view, "x")
        user.qtbot.keyClick(page.view, Key.Key_Delete)
    user.settle()
    assert user.state.steps == ()


@pytest.mark.filterwarnings("ignore:No term is left")
def test_selected_rows_are_labelled_and_earlier_labels_are_left(user, page):
    click_cell(user, "a1")
    click_cell(user, "a4", "text", CONTROL)
    user.click(page.label)
    user.type(user.dialog().column.lineEdit(), "problem")
    user.type(user.dialog().label, "noise")
    assert user.state.settings.label == "problem"
    page.view.selectAll()
    user.click(page.label)
    assert user.dialog().ok.text() == "Label 4 documents"
    user.type(user.dialog().label, "=none")
    assert user.state.labels == ("noise", "=none", "=none", "noise", "=none", "=none")
    assert user.exported_script()["study"].labels == user.state.labels


def test_the_first_hits_of_a_search_are_labelled_and_shown_in_the_table(user):
    user.example("reviews")
    hits = user.search("loud").index
    user.click(user.page.hits.link)
    dialog = user.dialog()
    assert (dialog.count.value(), dialog.column.currentText()) == (10, "topic")
    dialog.column.setEditText("problem")
    dialog.count.setValue(3)
    user.type(dialog.label, "noise")
    assert set(user.state.study.codes().index) == set(hits[:3])
    assert user.state.settings.label == "problem"
    assert user.exported_script()["study"].labels == user.state.labels
    right_click(user.page.hits.viewport(), QPoint(30, 10))
    choose_entry(user, "Show the list in Documents")
    assert user.page.view.names.equals(hits)
    user.click(user.page.chips[0])
    assert len(user.page.view.names) == 200


def test_themes_and_predictions_stand_beside_the_table_also_after_a_correction(user):
    user.example("reviews")
    user.click(user.go("classify").start)
    page, study = user.go("documents"), user.state.study
    expected = study.evaluate().labels["predicted"], study.themes().assignments
    click_cell(user, "r3", "topic")
    user.qtbot.keyClick(page.view, Key.Key_Delete)
    user.settle()
    table = page.view.table().set_axis(study.docs)
    assert table["predicted"].tolist() == expected[0].tolist()
    assert table["theme"].tolist() == expected[1].tolist()
    assert pd.isna(table.at["r3", "topic (coded)"])


def test_a_matrix_has_rows_to_read_and_to_label(user):
    user.example("ship")
    page = user.go("documents")
    user.click_row(page.view, 3)
    assert page.text.view.toPlainText() == "wood, tree"
    assert page.label.isVisible()


def test_themes_become_a_column_of_labels(user):
    user.example("reviews")
    header = (page := user.go("documents")).view.horizontalHeader()
    place = header.sectionViewportPosition(headings(page).index("theme"))
    right_click(header.viewport(), QPoint(place + 15, 8))
    choose_entry(user, "Copy into a column of labels…")
    user.type(user.dialog().name, "subject")
    assert list(user.state.labels) == user.state.study.themes().assignments.tolist()
    assert user.exported_script()["study"].labels == user.state.labels


def test_dates_and_ratings_in_words_sort_in_their_own_order(user):
    days, ratings = ["02.01.2024", "31.12.2023", "13.02.2024"], ["Neutral", "Agree", "Disagree"]
    table = {"text": ["a big ship", "a small boat", "a big tree"], "day": days, "view": ratings}
    lp.write_table(pd.DataFrame(table), user.folder / "days.csv")
    user.open(user.folder / "days.csv")
    page = user.go("documents")
    for heading, order in (("day", ["d2", "d1", "d3"]), ("view", ["d3", "d1", "d2"])):
        click_heading(user, heading)
        assert page.view.names.tolist() == order


def test_texts_on_disk_are_found_sorted_and_listed(user, monkeypatch):
    monkeypatch.setattr("lsa_port.table.storage.MOST_HELD", 0)
    texts = [f"{start} {'sails over the wide ocean ' * 4}" for start in ("Whom", "boat", "A whom")]
    pd.DataFrame({"text": texts, "n": [1, 2, 3]}).to_csv(user.folder / "t.csv", index=False)
    user.open(user.folder / "t.csv")
    assert not isinstance(user.state.corpus.texts, tuple)
    page = user.go("documents")
    user.type(page.field, "WHOM ocean")
    assert list(page.view.names) == ["d1", "d3"]
    page.view.horizontalHeader().setSortIndicator(0, Qt.SortOrder.AscendingOrder)
    assert list(page.view.names) == ["d3", "d1"]
    user.search("boat")
    assert user.page.hits.table()["start"]["d2"] == texts[1].strip()
