import gzip
from pathlib import Path

import numpy as np
import pytest
import scipy.io
from hypothesis import given
from hypothesis import strategies as st

import lsa_port as lp

BANNER = "%%MatrixMarket matrix coordinate integer general\n"
FIRST = lp.TextMatrix([[1, 0], [0, 2]], ["ship", "boat"], ["a", "b"])
SECOND = lp.TextMatrix([[3]], ["tree"], ["c"])

unnamed = pytest.mark.filterwarnings("ignore:.*are numbered")


def parts(m):
    return list(m.terms), list(m.docs), np.asarray(m).tolist()


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def test_names_from_the_files_beside_it(saved):
    path = saved(BANNER + "% a comment\n2 3 2\n1 1 4\n2 3 2.5", "m.mtx")
    saved("\ufeffNA\r\n007\r\n", "m.terms.txt")
    with pytest.warns(lp.LsaWarning, match="m.docs.txt"):
        assert parts(lp.read(path)) == (["NA", "007"], ["d1", "d2", "d3"], [[4, 0, 0], [0, 0, 2.5]])
    saved("a\nb\n", "docs.txt")
    with pytest.raises(lp.LsaError, match=r"2 names.*3 documents"):
        lp.read(path)
    saved("x\ny\nz\n", "m.terms.txt")
    assert lp.read(path, docs_in_rows=True)["z", "b"] == 2.5
    with pytest.warns(lp.LsaWarning, match="read as documents, since only then do the lists"):
        assert lp.read(path)["z", "b"] == 2.5


@unnamed
@pytest.mark.parametrize("name", ["m.mm", "m.txt", "m.csv", "m", "m.dat", "M.MTX", "m.mm.gz"])
def test_it_is_known_by_its_banner(saved, name):
    content = (BANNER + "1 2 1\n1 2 3\n").encode()
    path = saved(gzip.compress(content) if name.endswith(".gz") else content, name)
    assert lp.file_kind(path) == "matrix"
    assert np.asarray(lp.read(path)).tolist() == [[0, 3]]


@unnamed
@pytest.mark.parametrize(
    ("kind", "body", "cells"),
    [
        ("coordinate unsigned-integer general", "%\n2 2 1\n2 1 3", [[0, 0], [3, 0]]),
        ("Coordinate DOUBLE General", "\r\n2 2 1\r\n2\t1\t-.5E1\r\n", [[0, 0], [-5, 0]]),
        ("coordinate pattern general", "2 2 1\n1 2", [[0, 1], [0, 0]]),
        ("coordinate pattern symmetric", "2 2 1\n2 1", [[0, 1], [1, 0]]),
        ("coordinate real symmetric", "2 2 2\n1 1 1\n2 1 3", [[1, 3], [3, 0]]),
        ("coordinate real skew-symmetric", "2 2 1\n2 1 3", [[0, -3], [3, 0]]),
        ("coordinate real general", "1 2 0", [[0, 0]]),
        ("array integer general", "2 2\n1\n2\n3\n4", [[1, 3], [2, 4]]),
        ("array real symmetric", "2 2\n1\n2\n3", [[1, 2], [2, 3]]),
    ],
)
def test_every_usual_kind(saved, kind, body, cells):
    m = lp.read(saved(f"%%MatrixMarket matrix {kind}\n{body}", "m.mtx"))
    assert np.asarray(m).tolist() == cells


@unnamed
def test_gensim_has_a_row_for_each_document(saved):
    sizes = "2 3 2".ljust(50)
    path = saved(f"%%MatrixMarket matrix coordinate real general\n{sizes}\n1 1 4\n2 3 1\n", "c.mm")
    with pytest.warns(lp.LsaWarning, match="read as documents, since gensim wrote it"):
        assert np.asarray(lp.read(path)).tolist() == [[4, 0], [0, 0], [0, 1]]
    assert lp.read(path, docs_in_rows=False).shape == (2, 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("term,d1\nship,1\n", "does not start with"),
        (BANNER + "% a\n2 2 1\n1 1 2,5\n", "Line 4.*2,5"),
        (BANNER + "2 2 2\n1 1 2\n", "Cannot read"),
        (BANNER + "2 2 1\n3 1 2\n", "Cannot read"),
        (BANNER + "2 2 1\n1 1 2 7\n", "Line 3"),
        (BANNER + "0 0 0\n", "is empty"),
        (BANNER + "2 2 99999999999\n1 1 2\n", "too short"),
        (BANNER + "2 99999999999 1\n1 1 2\n", "limit"),
        (BANNER.replace("integer", "complex") + "1 1 1\n1 1 2 1\n", "complex numbers"),
    ],
)
def test_broken_files(saved, text, message):
    with pytest.raises(lp.LsaError, match=message):
        lp.read_matrix(saved(text, "m.mtx"))


names = st.sampled_from(["\ufeff", "\ufeffa", " a ", "%PDF-", "a\u0300", "\1\1\1"]) | st.text(
    st.characters(codec="utf-8", exclude_characters="\r\n"), min_size=1
)


@given(st.lists(names, min_size=1, max_size=3, unique=True), names)
def test_names_come_back_exactly(tmp_path_factory, terms, doc):
    m = lp.TextMatrix(np.ones((len(terms), 1)), terms, [doc])
    lp.write_matrix(m, path := tmp_path_factory.getbasetemp() / "names.mtx")
    assert parts(lp.read(path)) == parts(m)


def test_an_export_can_be_written_again(tmp_path):
    for m in (FIRST, FIRST, SECOND, FIRST):
        lp.write_matrix(m, path := tmp_path / "x.mtx")
        assert parts(lp.read(path)) == parts(m)
        np.testing.assert_array_equal(scipy.io.mmread(path).toarray(), m)
    assert sorted(contents(tmp_path)) == ["x.docs.txt", "x.mtx", "x.terms.txt"]


@pytest.mark.parametrize("name", ["x.docs.txt", "x.terms.txt"])
@pytest.mark.parametrize("matrix", ["none", "ours", "another program's"])
def test_a_file_that_the_user_did_not_name_is_not_replaced(tmp_path, name, matrix):
    if matrix == "ours":
        lp.write_matrix(FIRST, tmp_path / "x.mtx")
    elif matrix != "none":
        (tmp_path / "x.mtx").write_text(BANNER + "2 2 0\n")
    (tmp_path / name).write_text("my first text\nmy second text\n")
    before = contents(tmp_path)
    with pytest.raises(lp.LsaError, match=f"would replace '{name}'"):
        lp.write_matrix(SECOND, tmp_path / "x.mtx")
    assert contents(tmp_path) == before


def test_the_users_own_list_stays_theirs_even_if_it_once_fitted(tmp_path):
    (tmp_path / "x.terms.txt").write_bytes(b"ship\nboat\n")
    lp.write_matrix(FIRST, tmp_path / "x.mtx")
    assert parts(lp.read(tmp_path / "x.mtx")) == parts(FIRST)
    with pytest.raises(lp.LsaError, match="would replace"):
        lp.write_matrix(SECOND, tmp_path / "x.mtx")


@pytest.mark.parametrize("kept", ["x.docs.txt", "x.mtx", "."])
def test_an_input_is_not_replaced_even_if_we_wrote_it(tmp_path, kept):
    lp.write_matrix(FIRST, tmp_path / "x.mtx")
    before = contents(tmp_path)
    with pytest.raises(lp.LsaError, match="is an input"):
        lp.write_matrix(SECOND, tmp_path / "x.mtx", keep=tmp_path / kept)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("exists", [False, True])
@pytest.mark.parametrize("failing", ["x.terms.txt", "x.docs.txt", "x.mtx"])
def test_a_failure_leaves_the_files_as_they_were(tmp_path, monkeypatch, exists, failing):
    if exists:
        lp.write_matrix(FIRST, tmp_path / "x.mtx")
    before, replace = contents(tmp_path), Path.replace

    def replace_unless_open(path, target):
        if target.name == failing:
            raise PermissionError(13, "It is open in another program")
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", replace_unless_open)
    with pytest.raises(lp.LsaError, match=f"{failing}.*open in another program"):
        lp.write_matrix(SECOND, tmp_path / "x.mtx")
    assert contents(tmp_path) == before
