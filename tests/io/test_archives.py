import zipfile

import pytest

import lsa_port as lp
from lsa_port.io import archives
from lsa_port.io.archives import explain_read_errors, open_archive


@pytest.fixture
def path(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "texts.zip", "w") as archive:
        archive.writestr("a.txt", "ship ocean")
    return path


def with_directory_byte(content, offset, value):
    at = content.index(b"PK\1\2") + offset
    return content[:at] + bytes([value]) + content[at + 1 :]


def read(path):
    with open_archive(path) as archive, explain_read_errors(path):
        return archive.read("a.txt")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda content: b"", "it is empty"),
        (lambda content: b"ship ocean", "not a zip archive"),
        (lambda content: content[:-30], "cut off or damaged"),
        (lambda content: content.replace(b"ship", b"boat"), "cut off or damaged"),
        (lambda content: content.replace(b"ship", b""), "cut off or damaged"),
        (lambda content: with_directory_byte(content, 8, 1), "password"),
        (lambda content: with_directory_byte(content, 10, 9), "method"),
    ],
)
def test_refusals(path, change, message):
    assert read(path) == b"ship ocean"
    path.write_bytes(change(path.read_bytes()))
    with pytest.raises(lp.LsaError, match=message):
        read(path)


def test_a_missing_file(tmp_path):
    with pytest.raises(lp.LsaError, match="Cannot read"):
        open_archive(tmp_path / "absent.zip")


def test_the_limit_on_the_unpacked_size(path, monkeypatch):
    monkeypatch.setattr(archives, "MAX_UNPACKED_BYTES", 9)
    with pytest.raises(lp.TooLargeError, match="limit"):
        open_archive(path)
