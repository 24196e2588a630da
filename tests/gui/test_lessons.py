"""A student's exercises, by clicks and keys, against the textbook's numbers."""

import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

import lsa_port as lp
from lsa_port_gui.model.sources import typed_source

NEW_TEXT = "Chinese Chinese Chinese Tokyo Japan"
# Manning, Raghavan and Schütze, example 13.1.
PRODUCTS = [3 / 4 * (3 / 7) ** 3 * (1 / 14) ** 2, 1 / 4 * (2 / 9) ** 5]
TYPED = {
    "texts": "Chinese Beijing Chinese\nChinese Chinese Shanghai\nChinese Macao\n"
    "Tokyo Japan Chinese",
    "matrix": "Chinese 2 2 1 1\nBeijing 1 0 0 0\nShanghai 0 1 0 0\nMacao 0 0 1 0\n"
    "Tokyo 0 0 0 1\nJapan 0 0 0 1",
}


def type_in_focus(user, text):
    for letter in text:
        key = Qt.Key.Key_Return if letter == "\n" else letter
        user.qtbot.keyClick(QApplication.focusWidget(), key)
        user.pause(0)
    user.settle()


def open_typed(user, text, labels):
    user.click(user.window.welcome.typing_button)
    user.dialog().editor.setPlainText(text)
    user.dialog().accept()
    user.settle()
    user.window.activateWindow()
    if user.page.name == "matrix":
        view = user.page.table
        first = view.model().index(view.model().rowCount() - 1, 0)
    else:
        view = user.page.view
        first = view.model().index(0, 1)
    user.click(view.viewport(), view.visualRect(first).center())
    type_in_focus(user, "".join(f"{label}\n" for label in labels))


@pytest.mark.parametrize("kind", TYPED)
def test_typed_work_is_labelled_in_place_and_gives_the_textbooks_numbers(user, kind):
    labels = ("China", "China", "China", "other")
    open_typed(user, TYPED[kind], labels)
    assert user.state.labels == labels
    user.controller.undo()
    assert user.state.labels == (*labels[:3], None)
    user.controller.redo()

    user.click(user.page.lesson_buttons["explain"])
    terms = user.page.terms
    user.click_row(terms.table, terms.table.table().index.str.lower().get_loc("macao"))
    assert_allclose(terms.observed.table(), [[1, 0], [2, 1]])
    assert_allclose(terms.expected.table(), [[0.75, 0.25], [2.25, 0.75]])

    user.click(user.window.navigation.tabs["classify"])
    type_in_focus(user, NEW_TEXT)
    trial = user.page.trial
    user.until(
        lambda: trial.reasons_card.has_content and user.state.choices.classify.text == NEW_TEXT
    )
    assert trial.chances.table().at["China", "probability"] == pytest.approx(0.689759, abs=1e-6)
    assert user.message is None

    script = user.exported_script()
    assert_allclose(script["calculation"].loc["(product)", ["China", "other"]], PRODUCTS)
    assert script["contingency"].chi_square == pytest.approx(4 / 9)
    user.menu("Save", user.folder / "work.lsa")
    assert lp.Study(user.folder / "work.lsa").labels == labels


@pytest.mark.filterwarnings("ignore::lsa_port.LsaWarning")
def test_two_documents_are_too_few_to_test_and_are_just_trained_on(user):
    open_typed(user, "a b b\na c\nb", ["x", "y"])
    user.click(user.page.lesson_buttons["classify"])
    user.paste(user.page.trial.editor, "b")
    # The term b has (2 + 1) / (3 + 3) in x, and 1 / (2 + 3) in y.
    assert user.page.trial.chances.table().at["x", "probability"] == pytest.approx(5 / 7)
    user.paste(user.page.trial.editor, "zebra")
    assert "calculation" not in user.exported_script()
    user.click(user.go("coding").train)
    assert user.page.labels.table()["predicted"].tolist() == [1, 0]


def test_the_japan_and_china_examples_open_on_their_lessons(user):
    user.example("japan")
    terms = user.page.terms
    assert_allclose(terms.observed.table(), [[2, 0], [0, 3]])
    assert_allclose(terms.table.table().loc["kyoto", ["χ²", "MI"]].tolist(), [5, 0.970951], 1e-5)
    user.menu("China")
    steps = user.page.trial.reasons.table()
    assert_allclose(steps.loc["(product)", ["China", "other"]].astype(float), PRODUCTS, 1e-5)


@pytest.mark.parametrize(
    ("typed", "texts", "labels"),
    [
        ("I paid 5 euros\n\nIt cost 6 euros", ["I paid 5 euros", "It cost 6 euros"], None),
        ("cheap pills\tspam\nsee you soon", ["cheap pills", "see you soon"], ("spam", None)),
    ],
)
def test_typed_lines_are_texts_with_any_label_after_a_tab(typed, texts, labels):
    corpus = typed_source(typed, None).run(None, None)
    assert (list(corpus.texts), corpus.labels) == (texts, labels)


def test_documents_are_drawn_on_two_terms_beside_the_space(user):
    user.example("ship")
    page = user.page
    user.pick(page.kind, "Two terms and the space")
    user.type(page.two_terms, "ship zebra")
    assert not page.term_axes_card.has_content
    user.type(page.two_terms, "ship boat")
    on_terms, in_space = page.term_axes.drawn
    assert_allclose(on_terms.docs.iloc[:3], [[1, 0], [0, 1], [1, 0]])
    assert_allclose(in_space.docs, user.state.space.doc_coordinates(dims=(0, 1)))


def test_a_table_of_labelled_points_opens_and_reaches_the_script(user):
    (path := user.folder / "points.csv").write_text("x;y;side\n1;1;a\n2;1;a\n5;5;b\n6;7;b\n")
    user.open(path, label="side")
    for study in (user.state.study, user.exported_script()["study"]):
        assert study.points.to_numpy().tolist() == [[1, 1], [2, 1], [5, 5], [6, 7]]
        assert study.labels == ("a", "a", "b", "b")
