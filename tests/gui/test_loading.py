"""Opening files of every kind, also broken ones."""

from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent

import lsa_port as lp

pytestmark = pytest.mark.filterwarnings("ignore::lsa_port.LsaWarning")


def test_a_semicolon_csv_from_picking_columns_to_reopening(user, italian_csv):
    user.open(italian_csv, text="commento", label="stelle", name="codice")
    assert "Windows-1252" in user.message
    corpus = lp.read_corpus(italian_csv, "commento", "stelle", "codice")
    expected = lp.Study(corpus, language="italian").space.search("caffè lento", None).to_dict()
    user.paste(user.go("search").field, "caffè lento")
    user.qtbot.keyClick(user.page.field, Qt.Key.Key_Return)
    assert user.page.hits.listing.scores["meaning"].to_dict() == pytest.approx(expected)

    assert user.window.isWindowModified()
    user.menu("Save", user.folder / "work")
    assert not user.window.isWindowModified()
    settings = user.state.settings
    user.stop()
    italian_csv.unlink()

    user.start()
    assert user.window.files.recent[0] == str(user.folder / "work.lsa")
    user.open(user.folder / "work.lsa")
    page = user.go("search")
    assert (user.state.settings, page.field.text()) == (settings, "caffè lento")
    assert page.hits.listing.scores["meaning"].to_dict() == pytest.approx(expected)
    assert user.state.labels == corpus.labels
    assert user.state.vocabulary.complete("Camer") == ["cameriere"]
    assert user.exported_script()["hits"]["meaning"].to_dict() == pytest.approx(expected)


def test_the_preview_picks_the_sheet_and_the_orientation(user):
    ship = lp.example("ship")
    with pd.ExcelWriter(user.folder / "book.xlsx") as book:
        pd.DataFrame({"notes": list("abcdefghijk")}).to_excel(book, sheet_name="notes", index=False)
        ship.to_pandas().T.to_excel(book, sheet_name="counts")
    user.open(user.folder / "book.xlsx", sheet="counts", docs_in_rows="Documents")
    assert_array_equal(user.state.weighted, ship)
    assert_allclose(user.exported_script()["space"].sk, [2.162501, 1.594382], atol=1e-6)


def test_the_preview_picks_the_encoding_and_cuts_a_file_into_lines(user):
    lines = ["корабль океан", "лодка океан", "дерево лес"]
    (user.folder / "lines.txt").write_bytes("\n".join(lines).encode("cp1251"))
    user.open(user.folder / "lines.txt", encoding="Cyrillic", split="Each line")
    assert list(user.state.corpus.texts) == lines


def test_a_typed_matrix_is_checked_before_it_opens(user):
    user.click(user.window.welcome.typing_button)
    dialog = user.dialog()
    dialog.editor.setPlainText("  d1 d2\nship 1 x\nboat 0 1\nsea 1 1")
    user.until(lambda: "'x'" in dialog.card.notice.text.text())
    assert not dialog.ok.isEnabled()
    dialog.editor.setPlainText("  d1 d2\nship 1 2\nboat 0 1\nsea 1 1")
    user.until(dialog.ok.isEnabled)
    user.click(dialog.ok)
    expected = np.linalg.svd([[1, 2], [0, 1], [1, 1]], compute_uv=False)
    assert_allclose(user.exported_script()["space"].sk, expected)


def test_a_dropped_folder_takes_its_labels_from_subfolders(user):
    for name, text in {"sea/1": "ship ocean", "sea/2": "boat ocean", "land/3": "tree wood"}.items():
        path = user.folder / "texts" / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(user.folder / "texts"))])
    keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    user.window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, data, *keys))
    user.settle()
    user.click(user.dialog().ok)
    assert user.state.labels == ("land", "sea", "sea")


@pytest.mark.parametrize("name", ["space.rds", "words.vec", "bare.lsa", "texts.lsa"])
def test_a_space_from_elsewhere_opens_in_every_view(user, name):
    corpus = lp.example("landauer")
    space, path = lp.lsa(lp.weight(lp.textmatrix(corpus)), 3), user.folder / name
    if name.endswith(".lsa"):
        lp.save(space, path, corpus=corpus if name == "texts.lsa" else None)
    else:
        lp.write_space(space, path)
    user.open(path)
    user.type(user.window.k_control.number, 2)
    user.search("graph")
    expected = space.truncate(2).neighbors("graph", None).to_dict()
    assert user.page.close_terms.table.table()["cosine"].to_dict() == pytest.approx(expected)
    for view in user.views:
        user.go(view)
    assert user.message is None
    assert user.exported_script()["space"].k == 2


def write_awkward(folder, case):
    if case == "empty folder":
        (folder / case).mkdir()
    elif case == "picture.png":
        (folder / case).write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 4)
    elif case == "cut.lsa":
        lp.save(lp.lsa(lp.example("ship")), folder / case)
        (folder / case).write_bytes((folder / case).read_bytes()[:300])
    elif case == "broken.xlsx":
        (folder / case).write_bytes(b"not a workbook")
    return folder / case


@pytest.mark.parametrize(
    "case", ["empty folder", "picture.png", "cut.lsa", "broken.xlsx", "missing.csv"]
)
def test_a_broken_file_gets_a_plain_message_and_leaves_the_work(user, case):
    user.example("ship")
    before = user.state
    user.menu("Open", write_awkward(user.folder, case))
    message = user.message
    dialog = user.dialog()
    if dialog is not None:
        assert not dialog.ok.isEnabled()
        message = dialog.card.notice.text.text()
        dialog.reject()
    assert message
    assert "Something went wrong" not in message
    assert user.state is before


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        ("text\nsame words\nsame words\n", "all documents are alike"),
        (",a,b\nx,0,0\ny,0,0\n", "is 0"),
    ],
)
def test_data_that_cannot_be_fitted_says_why(user, content, advice):
    (user.folder / "data.csv").write_text(content)
    user.open(user.folder / "data.csv")
    assert advice in user.page.notice.text.text()
    if user.state.corpus is not None:
        user.pick(user.window.prepare.controls["global_weight"], "None")
        assert user.state.space.k == 1
        for view in user.views:
            user.go(view)
        assert list(user.search("words").index) == ["d1", "d2"]


def test_the_preview_takes_the_header_the_separator_joined_columns_and_several_files(user):
    rows = {"a.txt": "fine food|loud bar", "b.txt": "soft bed|cold pool"}
    for name, row in rows.items():
        (user.folder / name).write_text(f"Wave of the survey\ngood|bad\n{row}\n")
    user.window.files.open_path(*(str(user.folder / name) for name in rows))
    user.settle()
    dialog = user.dialog()
    picks = {"kind": "A table with texts", "separator": "Bar", "header": "Row 2"}
    for field, text in (picks | {"text": "good", "label": "file"}).items():
        user.pick(dialog.fields[field], text)
    dialog.fields["more_text"].entries["bad"].trigger()
    user.click(dialog.ok)
    assert user.state.corpus.texts == ("fine food\n\nloud bar", "soft bed\n\ncold pool")
    assert user.state.labels == ("a.txt", "b.txt")
    assert user.exported_script()["study"].corpus.texts == user.state.corpus.texts


@pytest.mark.parametrize("way", ["preview", "notice"])
def test_hidden_rows_are_left_out_until_they_are_asked_for(user, way):
    book, path = openpyxl.Workbook(), user.folder / "answers.xlsx"
    for text in ["text", "the room was dirty", "the soup was cold", "a secret about the soup"]:
        book.active.append([text])
    book.active.row_dimensions[4].hidden = True
    book.save(path)
    if way == "preview":
        user.open(path, include_hidden="Include")
    else:
        user.open(path)
        assert len(user.state.corpus) == 2
        notices = user.window.status.notices
        user.click(notices)
        user.click(notices.links[0])
    assert len(user.state.corpus) == 3
    assert len(user.exported_script()["study"].corpus) == 3


def test_a_table_is_opened_as_sentences_that_keep_their_columns(user):
    path = user.folder / "answers.csv"
    path.write_text("town,text\nOslo,The room was dirty. The soup was cold.\nRome,A fine view.\n")
    user.open(path, text="text", split="Each sentence")
    for study in (user.state.study, user.exported_script()["study"]):
        assert study.table()["town"].tolist() == ["Oslo", "Oslo", "Rome"]


def test_a_column_of_names_in_an_r_table_is_not_taken_for_the_name_of_its_object(user):
    path = Path(__file__).parents[1] / "io" / "r_fixtures" / "texts.RData"
    user.open(path)
    assert list(user.state.corpus.texts) == list(lp.read_corpus(path).texts)
