"""The Coding view: label with the keyboard, train, review, train again, export."""

import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication

import lsa_port as lp
from lsa_port_gui.model.state import Rows

Key, CONTROL = Qt.Key, Qt.KeyboardModifier.ControlModifier
REVIEWS = lp.example("reviews").table
TOPICS = {f"d{row + 1}": topic for row, topic in enumerate(REVIEWS["topic"])}


@pytest.fixture
def page(user):
    lp.write_table(REVIEWS[["review"]], user.folder / "reviews.csv")
    user.open(user.folder / "reviews.csv")
    user.window.activateWindow()
    return user.go("coding")


def press(user, *keys):
    """Each key goes to whatever has the focus, and none waits for the one before."""
    for key in keys:
        user.qtbot.keyClick(user.window.focusWidget(), key)


def label_truly(user, count):
    page, given = user.page, {}
    for _ in range(count):
        topic = given[page.review.name] = TOPICS[page.review.name]
        keys = list(page.keys.buttons)
        press(user, *([str(keys.index(topic) + 1)] if topic in keys else [*topic, Key.Key_Return]))
    return given


def labels_of(user):
    pairs = zip(user.state.study.docs, user.state.labels, strict=True)
    return {name: label for name, label in pairs if label is not None}


def test_label_train_review_train_again_and_export(user, page):
    space, given = user.state.space, label_truly(user, 40)
    user.qtbot.keyClick(page.keys, Key.Key_Return, CONTROL)
    user.until(lambda: page.review.order == "doubtful")
    assert labels_of(user) == given
    assert page.count.text() == "40 of 200 labelled"
    doubtful = user.state.study.label_next(None)
    assert page.review.names[1:].equals(doubtful.index.drop(page.review.name))

    press(user, Key.Key_Right)
    name = page.review.name
    assert page.text.view.toPlainText() == doubtful.at[name, "text"]
    press(user, Key.Key_Return)
    given |= {name: doubtful.at[name, "predicted"]} | label_truly(user, 5)
    user.settle()
    user.click(page.train)
    assert "of 46 labelled" in page.labels_card.note.text()
    assert not page.train.isEnabled()

    given |= label_truly(user, 1)
    user.settle()
    user.chosen_files.append(user.folder / "out.xlsx")
    user.click(page.export)
    table = lp.read_table(user.folder / "out.xlsx").set_axis(list(TOPICS))
    predicted = user.state.study.predictions()["predicted"]
    assert table["label"].dropna().to_dict() == given
    assert table["predicted"].tolist() == predicted.tolist()
    assert table["label or predicted"].to_dict() == predicted.to_dict() | given
    assert user.exported_script()["predictions"]["predicted"].equals(predicted)
    assert user.state.space is space


def test_going_back_clearing_and_undoing(user, page):
    first, second, third = page.review.names[:3]
    press(user, *"zoo", Key.Key_Return, *"art", Key.Key_Return, Key.Key_Left, "1")
    user.settle()
    assert list(page.keys.buttons) == ["zoo", "art"]
    assert (labels_of(user), page.review.name) == ({first: "zoo", second: "zoo"}, third)
    user.qtbot.keyClick(page.keys, Key.Key_Z, CONTROL)
    user.settle()
    assert (labels_of(user)[second], page.review.name) == ("art", second)
    assert page.keys.buttons["art"].isChecked()
    press(user, Key.Key_Delete, Key.Key_Space, "Z", Key.Key_Return)
    user.settle()
    assert labels_of(user) == {first: "zoo", third: "zoo"}


def test_a_key_that_is_held_labels_one_document(user, page):
    press(user, "a", Key.Key_Return, "1")
    held = QKeyEvent(QEvent.Type.KeyPress, Key.Key_1, Qt.KeyboardModifier.NoModifier, "1", True)
    QApplication.sendEvent(page.keys, held)
    user.settle()
    assert len(labels_of(user)) == 2


def test_a_planted_mistake_is_listed_for_review_and_corrected(user):
    table = REVIEWS.copy()
    table.loc[2, "topic"] = "staff"
    lp.write_table(table, user.folder / "reviews.csv")
    user.open(user.folder / "reviews.csv")
    user.controller.change(label="topic")
    user.click((page := user.go("coding")).train)
    assert page.review.order == "mistaken"
    found = user.state.study.predictions()
    wrong = found["probability"][found["predicted"].to_numpy() != table["topic"].to_numpy()]
    assert page.review.names.tolist() == wrong.sort_values(ascending=False).index.tolist()
    place = page.review.names.get_loc("d3")
    user.click_row(page.queue, place)
    press(user, Key.Key_Return)
    user.settle()
    assert user.state.study.codes().loc["d3"].tolist() == ["topic (coded)", "food", "staff"]
    assert (page.review.order, page.review.at) == ("mistaken", place + 1)


def test_a_new_column_for_the_filtered_rows_is_saved(user):
    user.example("reviews")
    user.controller.narrow(Rows.of(["r5", "r9"], "two"))
    page = user.go("coding")
    user.click(page.new_column)
    user.type(user.dialog().name, "Topic")
    assert "already" in user.dialog().note.text()
    user.type(user.dialog().name, "mood")
    user.click(page.text.view.viewport())
    press(user, *"glad", Key.Key_Return)
    user.click(page.keys.buttons["glad"])
    assert page.review.name is None
    user.menu("Save", user.folder / "work.lsa")
    assert lp.Study(user.folder / "work.lsa").codes()["label"].to_dict() == {
        "r5": "glad",
        "r9": "glad",
    }


def test_several_labels_are_switched_on_and_off(user):
    rows = [("a ship at sea", '["sea", "craft"]'), ("a tree", '["land"]'), ("a boat", "null")]
    lines = (f'{{"text": "{text}", "labels": {labels}}}' for text, labels in rows)
    (user.folder / "tags.jsonl").write_text("\n".join(lines))
    user.open(user.folder / "tags.jsonl")
    user.go("coding")
    for key in "3212":
        press(user, key)
    user.settle()
    assert user.state.labels == (("sea", "craft"), ("land",), ("sea", "craft"))


def test_labels_that_are_digits_have_their_own_keys_and_escape_drops_what_is_typed(user, page):
    names = page.review.names
    press(user, "0", Key.Key_Return, "1", Key.Key_Return, "x", Key.Key_Escape, "1", "0")
    user.settle()
    assert labels_of(user) == dict(zip(names, "0110", strict=False))


def test_the_same_file_opened_again_starts_afresh(user, page):
    first = page.review.name
    press(user, "a", Key.Key_Return)
    user.menu("Save", user.folder / "work.lsa")
    user.open(user.folder / "reviews.csv")
    assert user.go("coding").review.name == first
    assert (page.keys.buttons, page.text.isVisible()) == ({}, True)
