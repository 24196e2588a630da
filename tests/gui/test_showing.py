"""What is on show is whole, and belongs to the present work."""

import gc
import sys

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QApplication
from shiboken6 import Shiboken

import lsa_port as lp
from lsa_port_gui.navigation import GROUPS
from lsa_port_gui.widgets.tables import FrameView


def test_larger_text_clips_neither_the_side_panel_nor_a_table(user):
    user.example("reviews")
    table, panel = user.go("k").values, user.window.prepare
    user.window.resize_text(5)
    user.settle()
    assert panel.widget().width() <= panel.viewport().width()
    assert table.columnWidth(1) > table.fontMetrics().horizontalAdvance("0.000") + 8
    assert table.rowHeight(0) >= table.fontMetrics().height() + 8
    width = user.window.width()
    user.go("map")
    assert user.window.width() == width


def test_a_card_without_a_result_drops_the_heading_of_the_last(user, hold):
    user.example("reviews")
    card = user.go("explain").documents_card
    user.click(user.page.query_tab)
    user.click(user.page.accept)
    assert "in the class" in card.title.text()
    gate = hold("explain_class")
    user.click(user.page.grow, wait=False)
    user.until(gate.reached.is_set)
    user.menu("Cancel")
    assert not card.title.text()
    assert card.note.isHidden()
    assert user.page.grow.text() == "Grow the query"


def test_the_reader_follows_the_labels(user):
    user.example("reviews")
    name = user.search("noisy").index[0]
    inspector = user.go("map").inspector
    inspector.inspect("document", name)
    user.pick(user.window.prepare.label_column, "stars")
    stars = user.state.corpus.table["stars"].iloc[user.state.space.docs.get_loc(name)]
    assert inspector.reader.title.text() == f"{name} · {stars}"


def test_the_k_of_the_last_file_is_not_shown_for_the_next(user, hold):
    user.example("ship")
    gate = hold("lsa")
    user.menu("Holiday reviews", wait=False)
    user.until(gate.reached.is_set)
    assert not user.window.k_control.isVisible()


def test_changing_k_does_not_stop_fit_anew(user, hold):
    ship = lp.example("ship")
    lp.save(lp.lsa(ship, 3), user.folder / "made.lsa", counts=ship)
    user.open(user.folder / "made.lsa")
    gate = hold("lsa")
    user.click(user.window.prepare.refit, wait=False)
    user.menu("Fewer dimensions", wait=False)
    gate.opened.set()
    user.settle()
    assert (user.state.is_fixed, user.state.space.k) == (False, 2)


def test_a_table_without_classes_is_not_sent_to_a_missing_control(user):
    (user.folder / "texts.csv").write_text("text\nships cross oceans\n")
    user.open(user.folder / "texts.csv")
    assert user.window.prepare.summary.text() == "1 document, 3 terms"
    assert "open a spreadsheet" in user.go("explain").notice.text.text()


def test_the_preset_selection_leaves_terms_out_of_a_small_vocabulary(user, italian_csv):
    user.open(italian_csv, label="stelle")
    page = user.go("classify")
    user.pick(page.selection, "Best by χ²")
    user.click(page.start)
    (run,) = user.state.choices.classify.runs
    assert run.selection.terms < len(user.state.counts.terms)


def test_no_qt_object_is_left_for_the_collector_to_destroy_on_a_jobs_thread(user):
    def owned_by_python():
        objects = (each for each in gc.get_objects() if issubclass(type(each), QObject))
        return {each for each in objects if Shiboken.isValid(each) and Shiboken.ownedByPython(each)}

    before = owned_by_python()
    user.example("reviews")
    for view in user.views:
        user.go(view)
    user.menu("Write a report")
    assert owned_by_python() - before == set()


def test_an_error_from_c_code_in_a_method_that_qt_calls_does_not_end_the_process(user, monkeypatch):
    user.example("ship")
    table = user.go("k").values
    errors = []
    with monkeypatch.context() as patch:
        patch.setattr(sys, "excepthook", lambda kind, error, trace: errors.append(error))
        patch.setattr(FrameView, "fontMetrics", lambda self: [][0])
        # PySide either passes the error on to its caller, or gives it to the hook.
        try:
            QApplication.sendEvent(table, QEvent(QEvent.Type.FontChange))
        except IndexError as error:
            errors.append(error)
    assert [type(error) for error in errors] == [IndexError]


def test_a_column_headed_0_can_be_the_labels_and_can_be_corrected(user):
    table = lp.example("reviews").table.set_axis([0, 1, 2], axis=1)
    lp.Study(table, text=2, label=False).save(user.folder / "numbered.lsa")
    user.open(user.folder / "numbered.lsa")
    choice = user.window.prepare.label_column
    assert [choice.itemText(at) for at in range(choice.count())] == ["None", "0", "1"]
    user.pick(choice, "0")
    assert choice.currentText() == "0"
    assert user.state.labels == tuple(table[0])

    themes = user.go("themes")
    user.click(themes.figures.buttons["Groups"])
    assert themes.groups.found.column == 0
    assert user.go("coding").column.currentText() == "0"

    documents = user.go("documents")
    user.click_row(documents.view, 0)
    user.click(documents.label)
    assert user.dialog().column.currentText() == "0"
    user.type(user.dialog().label, "other")
    assert user.state.labels == ("other", *table[0][1:])

    user.pick(choice, "None")
    assert user.state.labels is None


def test_the_buttons_lead_to_every_view_and_a_group_keeps_its_last(user):
    user.example("ship")
    navigation = user.window.navigation
    for group, pages in GROUPS.items():
        user.click(navigation.groups[group])
        for page in pages:
            user.click(navigation.tabs[page.name])
            assert type(user.page) is page
    user.click(navigation.groups["Explore"])
    assert type(user.page) is GROUPS["Explore"][-1]


def test_two_columns_of_one_heading_break_no_view(user):
    table = lp.example("reviews").table[::4]
    table = table.assign(more=table["stars"]).rename(columns={"more": "stars"})
    lp.Study(table, text="review", label=False).save(user.folder / "twice.lsa")
    user.open(user.folder / "twice.lsa")
    user.click(user.page.figures.buttons["Groups"])
    for at in range(user.page.groups.column.count()):
        user.pick(user.page.groups.column, user.page.groups.column.itemText(at))
        assert user.page.groups.found is not None
    for view in ("documents", "map", "coding"):
        user.go(view)
    user.menu("Write a report")
    assert user.message is None
