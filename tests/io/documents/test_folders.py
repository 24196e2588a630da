import errno
import io
import os
import struct
import unicodedata
import zipfile
import zlib

import docx
import pytest

import lsa_port as lp
from lsa_port.core.errors import collected_warnings


def word_file(words):
    document = docx.Document()
    document.add_paragraph(words)
    document.save(buffer := io.BytesIO())
    return buffer.getvalue()


@pytest.fixture(params=["folder", "zip"])
def packed(request, saved, tmp_path):
    def pack(files):
        files = {f"top/{name}": content for name, content in files.items()}
        if request.param == "zip":
            return saved(files, "top.zip")
        for name, content in files.items():
            saved(content, name)
        return tmp_path / "top"

    return pack


def old_zip(stored, content=b"words", extra=b""):
    """A zip with one name in bytes, and without the flag for UTF-8."""
    member = zipfile.ZipInfo("x" * len(stored))
    member.extra = extra
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        archive.writestr(member, content)
    return buffer.getvalue().replace(b"x" * len(stored), stored)


def test_files_of_any_format_side_by_side(packed):
    files = {"a/1.docx": word_file("One"), "a/2.html": "<p>Two", "b/3.txt": "Three"}
    corpus = lp.read_corpus(packed(files))
    assert (corpus.texts, corpus.labels) == (("One", "Two", "Three"), ("a", "a", "b"))


def test_a_file_that_cannot_be_read_is_named(packed):
    source = packed({"a.docx": b"PK cut", "b.txt": "Fine", "c.png": b"\x89PNG"})
    with pytest.warns(lp.LsaWarning, match="a.docx' is cut off.*c.png.*Picture"):
        assert lp.read_corpus(source).texts == ("Fine",)


def test_what_programs_leave_behind_is_no_document(packed):
    others = ["~$a.docx", ".~lock.a.odt#", "__MACOSX/a", "Thumbs.db", "Icon_", "a_files/b.js"]
    others += ["Icon\r"] * (os.name != "nt")
    source = packed({"a.html": "One", "b_files/c.txt": "Two", **dict.fromkeys(others, "words")})
    assert lp.read_corpus(source).texts == ("One", "Two")


def test_names_are_found_as_they_are_typed(packed):
    source = packed({unicodedata.normalize("NFD", "thé/café.txt"): "One", "b/c.txt": "Two"})
    corpus = lp.read_corpus(source)
    assert (corpus.text("café.txt"), corpus.labels) == ("One", ("b", "thé"))


@pytest.mark.parametrize("encoding", ["cp850", "utf-8"])
def test_the_encoding_applies_to_the_names_in_a_zip(saved, encoding):
    path = saved(old_zip("não.txt".encode("cp850"), "pão".encode(encoding)), "a.zip")
    corpus = lp.read_corpus(path, encoding="cp850")
    assert (corpus.names, corpus.texts) == (("não.txt",), ("pão",))


def test_names_in_an_unknown_encoding_are_pointed_out(saved):
    with pytest.warns(lp.LsaWarning, match="encoding='cp850'"):
        assert lp.read_corpus(saved(old_zip(b"gr\x81n.txt"), "a.zip")).names == ("grün.txt",)


def test_utf8_names_without_their_flag(saved):
    assert lp.read_corpus(saved(old_zip("não?.txt".encode()), "a.zip")).names == ("não?.txt",)


@pytest.mark.parametrize(("summed", "expected"), [(b"___.txt", "мир.txt"), (b"old", "___.txt")])
def test_the_unicode_name_field_counts_unless_it_is_stale(saved, summed, expected):
    field = struct.pack("<BL", 1, zlib.crc32(summed)) + "мир.txt".encode()
    extra = struct.pack("<HHB", 0x5455, 1, 0) + struct.pack("<HH", 0x7075, len(field)) + field
    assert lp.read_corpus(saved(old_zip(b"___.txt", extra=extra), "a.zip")).names == (expected,)


@pytest.mark.parametrize(
    "read", [lambda at: lp.read_corpus(at).names, lambda at: lp.textmatrix(at).docs]
)
def test_a_subfolder_that_cannot_be_listed_is_named(saved, monkeypatch, read):
    folder = saved("ship ocean", "top/a.txt").parent
    private = saved("wood", "top/private/b.txt").parent
    scandir = os.scandir

    def refusing(path):
        if os.fspath(path) == str(private):
            raise PermissionError(errno.EACCES, "Permission denied", os.fspath(path))
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    with collected_warnings() as notes:
        assert list(read(folder)) == ["a.txt"]
    assert ["private (Permission denied)" in note for note in notes] == [True]
    with pytest.raises(lp.LsaError, match="Cannot list"):
        read(private)


def test_textmatrix_reads_files_as_r_does_and_points_to_read_corpus(saved):
    saved(word_file("ship"), "top/a.docx")
    folder = saved("<body>wood</body>", "top/b.html").parent
    with pytest.warns(lp.LsaWarning, match="a.docx.*read_corpus"):
        assert set(lp.textmatrix(folder).terms) == {"body", "wood"}


def test_an_encoding_is_advised_only_where_it_can_help(saved):
    with pytest.raises(lp.LsaError, match="format is not known") as refusal:
        lp.read_corpus(saved(bytes(range(256)), "a.qqq"))
    assert refusal.value.setting is None
    with pytest.raises(lp.LsaError, match="encoding='utf-16-le'"):
        lp.read_corpus(saved("Some words", "a.txt", "utf-16-le"))
