"""Figures, tables and the whole work, as files and on the clipboard."""

import pytest
from numpy.testing import assert_allclose
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

import lsa_port as lp


def use_card_menu(user, card, entry, *files):
    user.chosen_files += files
    next(action for action in card.menu.actions() if action.text() == entry).trigger()
    user.settle()


@pytest.mark.parametrize(
    ("suffix", "start"), [("png", b"\x89PNG"), ("svg", b"<?xml"), ("pdf", b"%PDF")]
)
def test_a_figure_exports_in_each_format(user, suffix, start):
    user.example("ship")
    use_card_menu(user, user.page.card, "Export…", user.folder / f"map.{suffix}")
    assert (user.folder / f"map.{suffix}").read_bytes().startswith(start)


def test_a_figure_is_printed_on_white_with_its_title_whatever_the_window(user):
    user.example("ship")
    card, path = user.go("matrix").heat_card, user.folder / "heat.png"
    for theme, width in (("dark", 1100), ("light", 1280)):
        user.window.set_theme(theme)
        user.window.resize(width, 720)
        use_card_menu(user, card, "Export…", path)
        picture = QImage(str(path))
        assert [round(2.54 * dots / 300, 1) for dots in picture.size().toTuple()] == [16, 12]
        assert picture.pixelColor(0, 0).name() == "#ffffff"
    use_card_menu(user, card, "Export…", user.folder / "heat.svg")
    drawing = (user.folder / "heat.svg").read_text("utf-8")
    assert "Heat map" in drawing
    assert "Ships and trees · All 6 documents" in drawing
    assert "k = 2" not in drawing


def test_a_figure_gives_its_numbers_as_a_table(user):
    user.example("ship")
    use_card_menu(user, user.page.card, "Export its data…", user.folder / "map.xlsx")
    table = lp.read_table(user.folder / "map.xlsx").set_index("name")
    space = user.state.space
    assert_allclose(table.loc[space.docs, ["x", "y"]], space.doc_coordinates())
    assert set(table.loc[space.terms, "kind"]) == {"term"}
    use_card_menu(user, user.go("matrix").heat_card, "Export its data…", user.folder / "m.csv")
    assert_allclose(lp.read_matrix(user.folder / "m.csv"), lp.example("ship"))


def test_a_table_is_copied_and_exported_in_the_order_shown(user):
    user.example("ship")
    hits = user.search("ship ocean")
    for name in ("hits.csv", "hits.xlsx"):
        use_card_menu(user, user.page.hits_card, "Export…", user.folder / name)
        assert_allclose(lp.read_table(user.folder / name)[["meaning", "words"]], hits)

    pane = user.page.close_terms
    header = pane.table.horizontalHeader()
    user.click(header.viewport())
    use_card_menu(user, pane.card, "Copy")
    copied = [line.split("\t")[0] for line in QApplication.clipboard().text().splitlines()]
    assert copied == ["term", "boat", "tree", "wood"]
    use_card_menu(user, user.page.map_card, "Copy")
    assert not QApplication.clipboard().image().isNull()

    table = user.go("matrix").table
    user.click_row(table, 2)
    user.qtbot.keyClick(table, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QApplication.clipboard().text().split() == ["d1", "ocean", "1"]


def test_the_whole_work_exports(user, reviews):
    corpus, counts, space = reviews
    user.example("reviews")
    user.menu("Documents with results", user.folder / "documents.xlsx")
    table = lp.read_table(user.folder / "documents.xlsx")
    assert table["stars"].tolist() == corpus.table["stars"].tolist()
    assert_allclose(table["dim20"], space.doc_coordinates()[19], atol=1e-8)
    user.menu("Matrix of counts", user.folder / "counts.mtx")
    assert_allclose(lp.read_matrix(user.folder / "counts.mtx"), counts)
    user.menu("Space for R or word2vec", user.folder / "space.rds")
    assert_allclose(lp.read_space(user.folder / "space.rds").sk, space.sk)


def test_a_name_without_an_ending_never_replaces_a_file_unasked(user):
    user.example("ship")
    (user.folder / "work.lsa").write_text("precious")
    user.menu("Save", user.folder / "work")
    assert (user.folder / "work.lsa").read_text() == "precious"


def test_typed_text_stays_text_in_the_script(user):
    user.example("ship")
    query = "ship'''\"); raise SystemExit # \\"
    hits = user.search(query)
    script = user.exported_script()
    assert script["query"] == query
    assert_allclose(script["hits"]["meaning"], hits["meaning"])


def test_a_matrix_too_large_for_a_table_is_sent_to_a_sparse_format(user, monkeypatch):
    monkeypatch.setattr("lsa_port_gui.model.exports.MOST_EXPORTED_CELLS", 29)
    user.example("ship")
    user.menu("Matrix of counts", user.folder / "counts.csv")
    assert "Matrix Market" in user.message
    assert not (user.folder / "counts.csv").exists()


def test_a_matrix_market_export_spares_a_file_that_only_looks_like_its_names(user):
    user.example("ship")
    (user.folder / "m.terms.txt").write_text("precious")
    user.menu("Matrix of counts", user.folder / "m.mtx")
    assert "m.terms.txt" in user.message
    assert (user.folder / "m.terms.txt").read_text() == "precious"
