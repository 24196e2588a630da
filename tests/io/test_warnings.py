"""A reader's warning may end up in a report, so it marks all that it quotes of the user's data."""

import json
import zipfile

import pytest
from xlsxwriter import Workbook

import lsa_port as lp

PAPER = "TY  - JOUR\nTI  - secret\nAU  - secret\nPY  - 2020\n"
MATRIX_MARKET = "%%MatrixMarket matrix coordinate real general\n2 2 3\n1 1 1\n1 1 2\n2 2 1\n"


def write_workbook(path):
    with Workbook(path) as book:
        for name in ("secret one", "secret two"):
            book.add_worksheet(name).write_column(0, 0, ["text", "an answer", "another answer"])


def write_zip(path):
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("secretX.txt", "a letter")
        archive.writestr("secret too.txt", "another letter")
        archive.writestr("secret.csv", "text\nan answer\n")
        archive.writestr("secret.docx", "no zip")
    # This makes a name that is not UTF-8.
    path.write_bytes(path.read_bytes().replace(b"secretX", b"secret\x82"))


CASES = {
    "sheets": ("xlsx", write_workbook, {}, ["longest sheet"]),
    "zip": ("zip", write_zip, {}, ["are encoded", "were left out", "Skipped files"]),
    "json": (
        "json",
        json.dumps({"secret a": [{"text": "an answer"}] * 2, "secret b": [{"n": 1}]}),
        {},
        ["other lists"],
    ),
    "iramuteq": ("txt", "secret\n**** *sex_f\nan answer\n", {}, ["above the first"]),
    "ris": ("ris", f"{PAPER}ER  - \n{PAPER}", {}, ["more than once", "cut off"]),
    "bibtex": ("bib", "@book{secret, title = {x\n@book{b, title = {y}}\n", {}, ["lack a brace"]),
    "matrix market": ("mtx", MATRIX_MARKET, {}, ["are numbered", "added up"]),
    "names": ("csv", ",a,b\nsecret,1,2\nsecret,0,1\n,1,1\n", {}, ["no name", "more than once"]),
    "file names": ("csv", ",ab,cd\nsecret.txt,1,2\nsecrets.txt,0,1\n", {}, ["names such as"]),
    "ids": ("csv", ",secret,secrets\nR7,1,2\nR9,0,1\n", {}, ["columns are words"]),
    "capitals": ("csv", ",secret,secrets\nSecret,1,2\nSecrets,0,1\n", {}, ["more like words"]),
    "heading": ("csv", "doc_id,a,b\nx,1,2\ny,0,1\n", {"docs_in_rows": False}, ["are headed"]),
    "vectors": ("vec", "2 2\nsecret 0.1 0.2\nsecret 0.3 0.4\n", {}, ["more than once"]),
    "binary vectors": ("bin", b"1 1\nsecret\xc3 \0\0\x80\x3f", {}, ["broken letters"]),
}


@pytest.mark.parametrize(("suffix", "content", "options", "said"), CASES.values(), ids=CASES)
def test_a_redacted_warning_quotes_nothing(tmp_path, suffix, content, options, said):
    path = tmp_path / f"secret.{suffix}"
    if callable(content):
        content(path)
    else:
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
    with lp.collected_warnings() as notes:
        lp.read(path, **options)
    assert all("secret" in note for note in notes)
    redacted = " ".join(note.redacted for note in notes)
    assert [words for words in said if words not in redacted] == []
    assert "secret" not in redacted.lower()
    assert "'" not in redacted.replace("file's", "")
