"""The first screen, by clicks and keys, against the library's numbers."""

import html
import sys

import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit

import lsa_port as lp
from lsa_port_gui.model.filtering import refit_on
from lsa_port_gui.model.state import Rows
from lsa_port_gui.model.themes import rename


@pytest.fixture
def page(user):
    user.example("reviews")
    return user.page


@pytest.fixture
def themes():
    return lp.Study(lp.example("reviews")).themes()


def listed(page):
    return page.documents.listing.scores.index.tolist()


def select(user, page, *rows):
    for number, row in enumerate(rows):
        place = page.list.visualItemRect(page.list.item(row)).center()
        held = Qt.KeyboardModifier.ControlModifier if number else Qt.KeyboardModifier.NoModifier
        user.qtbot.mouseClick(page.list.viewport(), Qt.MouseButton.LeftButton, held, place)


def open_dated(user, days):
    table = lp.example("reviews").table.assign(day=days * (200 // len(days)))
    lp.write_table(table, user.folder / "dated.csv")
    user.open(user.folder / "dated.csv")
    return user.page


def test_texts_open_on_their_themes_quotes_and_map(user, page, themes):
    pd.testing.assert_frame_equal(page.list.table(), themes.table)
    assert page.map_card.has_content
    select(user, page, 2)
    quoted = themes.quotes(3, 2)["document"].unique().tolist()
    assert listed(page)[: len(quoted)] == quoted
    assert set(listed(page)) == set(themes.documents(2).index)
    found = page.found
    user.menu("More dimensions")
    assert page.found is found


def test_k_and_the_weights_are_shown_only_where_they_change_the_result(user, page):
    def shown():
        return user.window.k_control.isVisible(), user.window.prepare.weights.isVisible()

    assert shown() == (False, False)
    user.go("matrix")
    assert shown() == (False, False)
    user.pick(user.page.kind, "Weighted")
    assert shown() == (False, True)
    user.go("search")
    assert shown() == (True, True)


@pytest.mark.filterwarnings("ignore::lsa_port.LsaWarning")
def test_a_theme_is_edited_by_its_words_and_counted_by_mentions(user):
    texts = ["dirty room"] * 40 + ["cold soup"] * 40 + ["dirty room, cold soup"] * 5
    texts += ["stale bread"] * 2 + ["N/A"] * 3
    pd.DataFrame({"text": texts}).to_csv(path := user.folder / "a.csv", index=False)
    user.open(path)
    page = user.page
    user.type(page.count, 2)
    soup = next(name for name, words in page.found.words.items() if {"cold", "soup"} & set(words))
    select(user, page, page.list.table().index.get_loc(soup))
    assert page.list.table()["size"].tolist()[:2] == [45, 45]

    user.type(page.words.field, "bread")
    assert len(listed(page)) == page.list.table().at[page.list.chosen[0], "size"] == 47
    user.click_row(page.documents, listed(page).index("d81"))
    assert all(name in page.text.note.text() for name in page.found.words)
    user.click(page.figures.buttons["Sentences"])
    assert page.sentences.listing.passages.count("stale bread") == 2
    assert user.exported_script()["themes"].mentions.sum().tolist() == [47, 45]
    user.menu("Table with labels and results", user.folder / "out.csv")
    assert set(page.found.words) <= set(lp.read_table(user.folder / "out.csv").columns)
    page.narrowing.trigger()
    assert len(user.state.rows.names) == 47
    user.click(user.window.status.clear)

    user.click_row(page.words.list, page.words.list.count() - 1)
    assert len(listed(page)) == 45
    user.click(page.edits["Drop"])
    assert len(page.found.words) == 1
    user.click(page.automatic)
    assert page.found.words == lp.Study(path).themes().words


def test_where_no_theme_holds_some_can_be_found_anyway(user):
    user.example("china")
    page = user.go("themes")
    user.click(page.list_card.notice.button)
    assert page.list_card.has_content
    assert page.found.words == lp.Study(lp.example("china")).themes(2, "kmeans").words


def test_edits_are_undone_saved_exported_and_scripted(user, page, themes):
    select(user, page, 1, 3)
    assert not page.edits["Split"].isEnabled()
    user.click(page.edits["Merge"])
    user.click(page.edits["Rename"])
    user.type(user.dialog().findChild(QLineEdit), '<b>It\'s "both"')
    select(user, page, 1)
    user.click(page.edits["Split"])
    edited = themes.merge(1, 3, name='<b>It\'s "both"').split(1)
    assert page.list.table().index.tolist() == edited.table.index.tolist()

    user.controller.change(drop=["hotel"])
    user.settle()
    expected = edited.study.replace(drop=["hotel"]).themes().assignments.tolist()
    assert user.exported_script()["themes"].assignments.tolist() == expected
    user.menu("Documents with results", user.folder / "out.csv")
    assert lp.read_table(user.folder / "out.csv")["theme"].tolist() == expected
    user.menu("Save", user.folder / "work.lsa")
    assert lp.Study(user.folder / "work.lsa").themes().assignments.tolist() == expected
    for _ in range(4):
        user.controller.undo()
        user.settle()
    pd.testing.assert_frame_equal(page.list.table(), themes.table)


def test_k_means_is_the_same_view_and_follows_k(user, page, reviews):
    corpus, _, space = reviews
    user.pick(page.method, "by k-means")
    user.type(page.count, 5)
    expected = lp.kmeans(space, 5)
    assert page.list.table()["size"].tolist() == expected.sizes.tolist()
    assert f"purity {lp.purity(corpus, expected):.2f}" in page.list_card.note.text()
    user.click(page.figures.buttons["Tree"])
    assert sum(map(len, page.tree.drawn)) == 200
    user.click(page.figures.buttons["How many?"])
    user.click(page.curve, user.place_in(page.curve, 8, 130))
    user.type(user.window.k_control.number, 6)
    assert page.list.table()["size"].tolist() == lp.kmeans(space.truncate(6), 8).sizes.tolist()


def test_too_many_themes_are_refused_and_the_old_ones_stay(user):
    user.example("ship")
    page = user.go("themes")
    shown = page.found
    user.type(page.count, 7)
    assert "Cannot make 7 themes" in user.message
    assert page.found is shown


def test_cancelled_themes_can_be_tried_again(user, hold, themes):
    gate = hold("propose_themes")
    user.click(user.window.welcome.examples["reviews"], wait=False)
    user.until(gate.reached.is_set)
    user.click(user.window.status.cancel)
    gate.opened.set()
    user.click(user.page.list_card.notice.button)
    assert user.page.list.table().index.tolist() == themes.table.index.tolist()


def test_the_clusters_of_version_1_open_as_themes(user):
    study = lp.Study(lp.example("reviews"), k=20)
    study.save(user.folder / "old.lsa", notes={"app": {"choices": {"cluster": {"count": 4}}}})
    user.open(user.folder / "old.lsa")
    expected = lp.kmeans(study.space, 4).clusters.factorize()[0].tolist()
    assert user.exported_script()["themes"].assignments.factorize()[0].tolist() == expected
    assert user.message is None


def test_a_click_on_a_group_lists_its_documents(user, page, themes):
    user.click(page.figures.buttons["Groups"])
    user.pick(page.groups.column, "stars")
    user.click(page.groups.figure, user.place_in(page.groups.figure, 3, 1))
    groups = themes.by("stars")
    assert set(listed(page)) == set(groups.documents("4", themes.names[1]))
    user.pick(page.groups.shown, "Means")
    assert page.groups.figure.drawn["mean"].max() == groups.means["mean"].max()
    assert user.exported_script()["groups"].counts.equals(groups.counts)


def test_ambiguous_dates_are_asked_about(user):
    page = open_dated(user, ["3/4/25", "5/4/25"])
    user.click(page.figures.buttons["Over time"])
    assert "two ways" in page.time.cards[page.time.figure].notice.text.text()
    user.pick(page.time.kind, "As 3 April 2025")
    assert str(page.time.found.sizes.index[-1]) == "2025-04-05"
    user.click(page.time.figure, user.place_in(page.time.figure, 0, 0))
    assert set(listed(page)) == set(
        page.time.found.documents("2025-04-03", page.found.table.index[0])
    )
    user.type(page.time.terms, "room, beach")
    assert user.exported_script()["trends"].shares.equals(page.time.found.shares)
    assert page.time.found.shares.index.tolist() == ["room", "beach"]


def test_the_filter_narrows_the_sizes(user, page, themes):
    names = themes.assignments.index[:50]
    user.controller.narrow(Rows.of(names, "the first 50"))
    user.settle()
    assert page.list.table()["size"][themes.names].tolist() == themes.mentions[:50].sum().tolist()
    assert set(listed(page)) <= set(names)


def test_the_report_has_what_was_chosen(user):
    page = open_dated(user, ["2025-04-03", "2025-04-04"])
    user.click(page.report)
    dialog = user.dialog()
    dialog.by.findItems("stars", Qt.MatchFlag.MatchExactly)[0].setCheckState(Qt.CheckState.Checked)
    user.pick(dialog.over, "day")
    user.click(dialog.sections["map"])
    user.chosen_files.append(user.folder / "r.html")
    user.click(dialog.ok)
    text = (user.folder / "r.html").read_text(encoding="utf-8")
    parts = "By stars", "Over time", "Methods", ">Map<", "By topic", "Predicting"
    assert [part in text for part in parts] == [True] * 3 + [False] * 3


@pytest.mark.parametrize("way", ["filter", "all", "refit"])
def test_the_report_says_which_rows_it_covers(user, page, way):
    table = lp.example("reviews").table
    topics = {"food", "room", "staff"}
    rows = Rows.pick(user.state.study, lp.Filter({"topic": sorted(topics)}), "three topics")
    if way == "refit":
        user.controller.change(*refit_on(rows))
    else:
        user.controller.narrow(rows)
    user.settle()
    user.click(page.report)
    if way == "all":
        user.pick(user.dialog().rows, "All 200")
    user.click(user.dialog().sections["map"])
    user.chosen_files.append(user.folder / "r.html")
    user.click(user.dialog().ok)
    text = (user.folder / "r.html").read_text(encoding="utf-8")
    # A quote may be one sentence of a review.
    quoted = {row.topic for row in table.itertuples() if row.review.split(". ")[0] in text}
    is_part = way != "all"
    assert quoted
    assert ("“topic” is “food”" in text, quoted <= topics) == (is_part, is_part)
    assert f">{120 if is_part else 200} documents" in text


def test_long_texts_keep_their_rates_under_a_filter(user):
    texts = lp.example("reviews").texts
    long_texts = [" ".join(texts[start::5] + texts[start : start + 30]) for start in range(10)]
    table = pd.DataFrame({"text": long_texts, "side": ["a", "b"] * 5})
    table.to_csv(path := user.folder / "long.csv", index=False)
    user.open(path, label="None")
    user.controller.narrow(Rows.of(user.state.study.docs[:1], "the first"))
    user.settle()
    rates = user.state.study.themes().rates
    assert len(rates.columns)
    assert user.page.list.table()["rate"].to_dict() == pytest.approx(rates.iloc[0].to_dict())

    user.controller.narrow(Rows.of(user.state.study.docs[:2], "one of each side"))
    user.click(user.page.figures.buttons["Groups"])
    assert user.page.groups.found.estimates[0].to_numpy() == pytest.approx(rates[:2].T.to_numpy())


def test_the_figure_of_groups_scrolls_in_a_small_window(user, page):
    user.window.resize(900, 600)
    user.click(page.figures.buttons["Groups"])
    user.click_row(page.documents, 0)
    figure = page.groups.figure
    assert user.window.height() == 600
    assert figure.height() > len(page.groups.found.shares) * figure.fontMetrics().height()
    assert figure.height() > figure.parentWidget().height()


def test_the_report_on_a_filter_keeps_the_names_of_themes(user, page):
    user.controller.change("Rename", rename(page.list.table().index[0], "My own name"))
    user.settle()
    user.controller.narrow(Rows.of(user.state.space.docs[:150], "the first 150"))
    user.settle()
    user.click(page.report)
    user.chosen_files.append(user.folder / "r.html")
    user.click(user.dialog().ok)
    text = (user.folder / "r.html").read_text(encoding="utf-8")
    assert ">150 documents" in text
    assert "My own name" in text


def test_the_report_names_the_file_and_what_its_reading_left_out(user, italian_csv):
    user.open(italian_csv)
    user.click(user.page.report)
    user.chosen_files.append(user.folder / "r.html")
    user.click(user.dialog().ok)
    text = html.unescape((user.folder / "r.html").read_text(encoding="utf-8"))
    assert "7 documents read from “recensioni.csv”" in text
    assert "Left out row 1 of" in text


def test_other_work_opens_on_the_map_and_no_old_figure_outlasts_its_themes(user, page, hold):
    user.click(page.figures.buttons["Groups"])
    assert page.cards("figure")
    gate = hold("theme_set_for")
    user.controller.change(drop=["room"])
    user.until(gate.reached.is_set)
    assert not page.cards("figure")
    assert not page.all_rows.isEnabled()
    gate.opened.set()
    user.settle()
    assert page.cards("figure")
    user.menu("Landauer's titles")
    user.answer("Discard")
    assert page.figures.current is page.map_card


def test_groups_start_with_a_column_that_is_no_date(user):
    days, texts = ["2025-04-03", "2025-04-04"] * 100, lp.example("reviews").texts
    table = pd.DataFrame({"day": days, "shop": ["a"] * 100 + ["b"] * 100, "text": texts})
    table.to_csv(path := user.folder / "days.csv", index=False)
    user.open(path, label="None")
    user.click(user.page.figures.buttons["Groups"])
    assert user.page.groups.column.value() == "shop"


def test_views_that_ask_for_themes_at_once_share_one_search(user, hold, monkeypatch):
    gate = hold("theme_set_for")
    module, calls = sys.modules["lsa_port.study.themes.result"], []
    held = module.theme_set_for
    monkeypatch.setattr(module, "theme_set_for", lambda *given: calls.append(1) or held(*given))
    user.click(user.window.welcome.examples["reviews"], wait=False)
    user.until(gate.reached.is_set)
    for name in ("documents", "map"):
        user.window.show_page(name)
    user.pause(50)
    gate.opened.set()
    user.settle()
    assert len(calls) == 1


def test_the_bar_of_a_day_lists_first_the_texts_with_the_words_that_rose(user):
    texts = ["thanks crew"] * 50 + ["storm delay"] * 30 + ["thanks crew", "nice seat"] * 40
    texts = [f"{text} {number}" for number, text in enumerate(texts)]
    days = ["2025-04-03"] * 80 + ["2025-04-04"] * 40 + ["2025-04-05"] * 40
    pd.DataFrame({"day": days, "text": texts}).to_csv(path := user.folder / "d.csv", index=False)
    user.open(path, text="text", label="None")
    user.click((page := user.page).figures.buttons["Over time"])
    page.time.figure.draw()
    user.click(page.time.figure, user.place_in(page.time.figure, 0, -1))
    assert page.documents_card.title.text() == "80 in 2025-04-03"
    assert "storm" in page.documents_card.note.text()
    listed = [user.state.corpus.text(name)[:11] for name in page.documents.names]
    assert listed == ["storm delay"] * 30 + ["thanks crew"] * 50


def test_the_chosen_units_are_told_and_too_few_are_not_tested(user):
    texts = lp.example("reviews").texts
    table = pd.DataFrame({"text": texts, "guest": list("abcd") * 50, "shop": ["x", "y"] * 100})
    table.to_csv(path := user.folder / "guests.csv", index=False)
    user.open(path, label="None")
    user.click((page := user.page).figures.buttons["Groups"])
    user.pick(page.groups.column, "shop")
    user.pick(user.window.prepare.unit, "guest")
    (finding,) = (each for each in page.groups.found.records if each.kind == "few_units")
    note = page.groups.cards[page.groups.figure].note.text()
    assert str(finding) in note
    assert str(page.groups.found.units) in note
    assert user.exported_script()["groups"].units.count == 4
