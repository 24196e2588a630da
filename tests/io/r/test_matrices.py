"""The fixtures come from real R, by scripts/make_r_fixtures.R."""

import gzip
import json
import os
import struct
import subprocess
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import lsa_port as lp
from lsa_port.io.r import objects
from lsa_port.io.r.writing import write_r_matrix, write_r_space

FIXTURES = Path(__file__).parents[1] / "r_fixtures"
CASES = FIXTURES / "cases.rds"
SHAPES = FIXTURES / "shapes.rds"
COUNTS = pd.DataFrame(
    [[1, 0, 1, 0], [0, 1, 0, 0], [1, 2, 0, 0], [1, 0, 0, 1], [0, 0, 0, 1]],
    ["ship", "boat", "ocean", "wood", "tree"],
    ["d1", "d2", "d3", "d4"],
    dtype=float,
)


def as_dict(m):
    return m.to_pandas().to_dict()


def rds(*integers):
    """An uncompressed .rds whose content is these integers."""
    return b"X\n" + struct.pack(f">{len(integers) + 3}i", 2, 0x030500, 0x020300, *integers)


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("same_*")), ids=lambda path: path.name)
def test_every_form_gives_the_same_counts(path):
    assert as_dict(lp.read_matrix(path)) == COUNTS.to_dict()
    assert as_dict(lp.read(path)) == COUNTS.to_dict()


@pytest.mark.parametrize(
    ("name", "terms", "docs"),
    [
        ("encodings", ["caffè", "Straße"], ["日本", "NA"]),
        ("unmarked", ["caffè", "Straße"], ["d1", "d2"]),
        ("nameless", ["t1", "t2"], ["d1", "d2"]),
        ("numbered", ["7", "100000"], ["1", "2"]),
    ],
)
def test_names(name, terms, docs):
    m = lp.read_matrix(CASES, name=name)
    assert (list(m.terms), list(m.docs), np.asarray(m).tolist()) == (terms, docs, [[1, 3], [2, 4]])


LABELLED = """
    dfm dfm_transposed dfm_dense dfm_sparse dfm_frame dfm_tibble dfm_triplets dfm_tm dtm_transposed
    textmatrix_transposed tidy tidy_reordered table_frame table_of_pairs xtabs cast_sparse_by_term
    term_column_last
"""


@pytest.mark.filterwarnings("ignore:.*names such as 'd1'")
@pytest.mark.parametrize("name", LABELLED.split())
def test_an_object_that_says_which_way_round_it_is(name):
    assert as_dict(lp.read(FIXTURES / "labelled.rds", name=name)) == COUNTS.to_dict()


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("transposed", "rows .* are read as documents, since they have names such as 'd1'"),
        ("transposed_frame", "read as documents"),
        ("cast_sparse", "read as documents"),
        ("nameless_rows", "its columns are words, such as 'ship', and its rows are not"),
        ("unnamed_axes", "terms in 'Var2', documents in 'Var1'"),
        ("unnamed_axes_by_term", "terms in 'Var1', documents in 'Var2'"),
        ("by_book", "terms in 'word', documents in 'book'"),
        ("tf_idf", "counts in 'count'. Not used: 'tf', 'idf', 'tf_idf'"),
    ],
)
def test_where_only_the_names_show_the_way_round_it_is_said(name, message):
    with pytest.warns(lp.LsaWarning, match=message):
        assert as_dict(lp.read(FIXTURES / "guessed.rds", name=name)) == COUNTS.to_dict()


@pytest.mark.filterwarnings("ignore::lsa_port.LsaWarning")
@pytest.mark.parametrize("path", sorted(FIXTURES.glob("csv/*")), ids=lambda path: path.name)
def test_what_r_writes_as_text_is_the_right_way_round(path):
    m = lp.read(path).to_pandas()
    if path.suffix == ".mtx":
        m.index = COUNTS.index
    if path.stem == "nameless_rows":
        m = m.add_prefix("d")
    assert m.to_dict() == COUNTS.to_dict()


def test_the_user_overrules_the_names():
    m = lp.read(FIXTURES / "guessed.rds", name="transposed", docs_in_rows=False)
    assert as_dict(m) == COUNTS.T.to_dict()


def test_an_unclear_way_round_is_said():
    with pytest.warns(lp.LsaWarning, match="look more like words.*docs_in_rows=True"):
        assert list(lp.read(SHAPES, name="unclear").terms) == ["Emma", "Persuasion"]


@pytest.mark.parametrize(
    ("name", "terms", "docs", "cells"),
    [
        ("years", ["1984", "2001"], ["a", "b"], [[1, 3], [2, 4]]),
        ("year_column", ["ship", "boat"], ["1984", "100000"], [[1, 2], [3, 4]]),
        ("spelled_out", ["99999", "100000"], ["1e+05", "x"], [[1, 3], [2, 4]]),
        ("numbered_documents", ["x", "y"], ["1", "7"], [[1, 3], [2, 0]]),
        ("dense_symmetric", ["t1", "t2"], ["d1", "d2"], [[1, 2], [2, 3]]),
        ("dense_triangle", ["t1", "t2"], ["d1", "d2"], [[1, 0], [2, 3]]),
        ("diagonal", ["t1", "t2"], ["d1", "d2"], [[2, 0], [0, 3]]),
        ("identity", ["t1", "t2"], ["d1", "d2"], [[1, 0], [0, 1]]),
    ],
)
def test_numbers_as_names_and_special_shapes(name, terms, docs, cells):
    m = lp.read(SHAPES, name=name)
    assert (list(m.terms), list(m.docs), np.asarray(m).tolist()) == (terms, docs, cells)


def test_na_in_a_long_table_is_located():
    with pytest.raises(lp.LsaError, match=r"row 2 of 'shapes.rds', 'document' is NA"):
        lp.read(SHAPES, name="long_with_na")


@pytest.mark.parametrize("file", ["same_workspace.rda", "same_matrix.rds", "same_bzip2.rds"])
@pytest.mark.parametrize("name", [".RData", "counts.dat"])
def test_an_r_file_is_known_under_any_name(tmp_path, file, name):
    (tmp_path / name).write_bytes((FIXTURES / file).read_bytes())
    assert as_dict(lp.read(tmp_path / name)) == COUNTS.to_dict()


def test_documents_in_the_rows_are_turned_only_once():
    for form, expected in [("dtm", COUNTS), ("matrix", COUNTS.T), ("data_frame", COUNTS.T)]:
        m = lp.read_matrix(FIXTURES / f"same_{form}.rds", docs_in_rows=True)
        assert as_dict(m) == expected.to_dict()


def test_repeated_names_are_kept_apart_with_a_warning():
    with pytest.warns(lp.LsaWarning, match="terms occur more than once.*'a'"):
        m = lp.read_matrix(CASES, name="repeated")
    assert as_dict(m)["d1"] == {"a": 1, "a (2)": 2}


def test_missing_names_are_filled_with_a_warning():
    with pytest.warns(lp.LsaWarning, match="have no name, and are called '(t2|d1)'"):
        m = lp.read_matrix(CASES, name="missing")
    assert (list(m.terms), list(m.docs)) == (["a", "t2"], ["d1", "b"])


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("logical", COUNTS > 0),
        ("pattern", COUNTS > 0),
        ("symmetric", [[1, 2], [2, 0]]),
        ("unit_triangle", [[1, 5], [0, 1]]),
    ],
)
def test_cells_that_r_leaves_implicit(name, cells):
    np.testing.assert_array_equal(lp.read_matrix(CASES, name=name), cells)


@pytest.mark.parametrize("name", ["na_double", "na_integer", "na_sparse", "na_frame"])
def test_na_is_reported_by_row_and_column(name):
    with pytest.raises(lp.LsaError, match="row 'ocean' and column 'd2' is NA"):
        lp.read_matrix(CASES, name=name)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("empty", "0 rows"),
        ("letters", "other than numbers"),
        ("cube", "2 × 2 × 2"),
        ("vector", "a vector of numbers"),
        ("mixed_frame", r"not numbers \('kind'\)"),
        ("absent", "has no object 'absent'. It has 'encodings'"),
    ],
)
def test_what_is_no_matrix_is_named(name, message):
    with pytest.raises(lp.LsaError, match=message):
        lp.read_matrix(CASES, name=name)


def test_several_candidates_are_listed():
    path = FIXTURES / "several.RData"
    with pytest.raises(lp.LsaError, match=r"more than one matrix: 'm', 'doubled'\."):
        lp.read_matrix(path)
    with pytest.raises(lp.LsaError, match=r"'m', 'doubled', 'space'\."):
        lp.read(path)
    with pytest.raises(lp.LsaError, match="'train', 'test'"):
        lp.read(FIXTURES / "list.rds")
    assert as_dict(lp.read(path, name="doubled")) == (2 * COUNTS).to_dict()
    assert lp.read_space(path).k == lp.read(path, name="space").k == 2


def test_a_space_from_r_folds_in_as_in_r():
    folded = lp.fold_in(lp.TextMatrix(COUNTS), lp.read(FIXTURES / "space.rds"))
    expected = lp.read_matrix(FIXTURES / "folded.rds")
    np.testing.assert_allclose(folded[list(expected.terms)], expected, atol=1e-12)
    with pytest.raises(lp.LsaError, match="is no matrix: it is of class LSAspace"):
        lp.read_matrix(FIXTURES / "space.rds")


@pytest.mark.parametrize("file", ["same_matrix.rds", "same_data_frame.rds", "same_dgC.rds"])
def test_a_plain_matrix_is_a_space_of_words(file):
    space = lp.read_space(FIXTURES / file)
    np.testing.assert_array_equal(space.term_coordinates(), COUNTS)
    assert space.docs.empty
    assert space.neighbors("boat", 1).to_dict() == {"ocean": pytest.approx(2 / 5**0.5)}


def test_a_space_of_words_needs_words():
    with pytest.raises(lp.LsaError, match="row names"):
        lp.read_space(CASES, name="nameless")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "not a file from R"),
        (b"term,d1\nship,1\n", "not a file from R"),
        (gzip.compress(b"term,d1\n"), "not a file from R"),
        (b"\x28\xb5\x2f\xfd....", "zstd"),
        (rds(19, 2**31 - 1), "damaged"),
        (rds(*[19, 1] * 500, 254), "200 levels"),
    ],
    ids=range(6),
)
def test_foreign_and_lying_files(tmp_path, content, message):
    (path := tmp_path / "x.rds").write_bytes(content)
    with pytest.raises(lp.LsaError, match=message):
        lp.read(path)


@pytest.mark.parametrize(("limit", "value"), [("MAX_FILE_BYTES", 1000), ("MAX_OBJECTS", 100)])
def test_limits(monkeypatch, limit, value):
    monkeypatch.setattr(objects, limit, value)
    with pytest.raises(lp.TooLargeError, match="limit"):
        lp.read(FIXTURES / "same_cluttered.RData")


@pytest.mark.parametrize("form", ["matrix", "xz", "bzip2", "uncompressed", "native"])
def test_a_file_cut_anywhere_is_refused(tmp_path, form):
    whole, path = (FIXTURES / f"same_{form}.rds").read_bytes(), tmp_path / "cut.rds"
    for end in range(0, len(whole), 3):
        path.write_bytes(whole[:end])
        with pytest.raises(lp.LsaError):
            lp.read(path)


@pytest.mark.filterwarnings("ignore::lsa_port.LsaWarning")
@pytest.mark.parametrize(
    "file",
    [
        "same_dgC",
        "same_dtm",
        "same_factor_column",
        "space",
        "texts_vcorpus",
        "texts_quanteda",
        "texts_tibble",
    ],
)
@given(place=st.floats(0, 1, exclude_max=True), byte=st.integers(0, 255))
def test_a_changed_byte_gives_a_result_or_a_clear_error(tmp_path_factory, file, place, byte):
    content = bytearray(gzip.decompress((FIXTURES / f"{file}.rds").read_bytes()))
    content[int(place * len(content))] = byte
    (path := tmp_path_factory.getbasetemp() / "changed.rds").write_bytes(content)
    with suppress(lp.LsaError):
        assert isinstance(lp.read(path), lp.TextMatrix | lp.LSASpace | lp.Corpus)


NAMES = st.lists(
    st.text(st.characters(codec="utf-8", exclude_characters="\0"), min_size=1),
    min_size=1,
    max_size=5,
    unique=True,
)


@given(NAMES, NAMES)
def test_a_written_matrix_reads_back(tmp_path_factory, terms, docs):
    m = lp.TextMatrix(np.random.default_rng(0).normal(size=(len(terms), len(docs))), terms, docs)
    write_r_matrix(m, path := tmp_path_factory.getbasetemp() / "m.rds")
    pd.testing.assert_frame_equal(lp.read_matrix(path).to_pandas(), m.to_pandas(), check_exact=True)


@pytest.mark.parametrize("k", [1, 3])
def test_a_written_space_reads_back_and_has_the_same_bytes_each_time(tmp_path, k):
    space = lp.lsa(lp.example("ship"), 3).truncate(k)
    for name in ("a.rds", "b.rds"):
        write_r_space(space, tmp_path / name)
    back = lp.read_space(tmp_path / "a.rds")
    assert back.tk.equals(space.tk)
    assert back.doc_coordinates().equals(space.doc_coordinates())
    assert (tmp_path / "a.rds").read_bytes() == (tmp_path / "b.rds").read_bytes()


def test_a_written_space_of_words_keeps_its_coordinates(tmp_path):
    space = lp.LSASpace([[1, 2], [3, 4]], [2, 1], np.empty((0, 2)), ["a", "b"], [])
    write_r_space(space, path := tmp_path / "words.rds")
    assert lp.read_space(path).term_coordinates().to_numpy().tolist() == [[2, 2], [6, 4]]


def test_what_r_cannot_hold_is_refused(tmp_path):
    with pytest.raises(lp.TooLargeError, match="mtx"):
        write_r_matrix(sparse.eye_array(20_000), tmp_path / "m.rds")
    with pytest.raises(lp.LsaError, match="cannot hold the name"):
        write_r_matrix(lp.TextMatrix([[1]], ["a\0b"]), tmp_path / "m.rds")
    assert not list(tmp_path.iterdir())


IN_R = """
suppressMessages(library(lsa))
m <- readRDS("m.rds"); space <- readRDS("space.rds"); words <- readRDS("words.rds")
invisible(capture.output(print(m), summary(m)))
cat(jsonlite::toJSON(digits = I(17), list(
  terms = lapply(rownames(m), utf8ToInt),
  folded = unclass(fold_in(m, space))[, ],
  rebuilt = unclass(as.textmatrix(space))[, ],
  cosines = cosine(m),
  weighted = unclass(lw_logtf(m) * gw_idf(m))[, ],
  sk = lsa(m, 2)$sk,
  words = words
)))
"""


@pytest.mark.skipif(
    not os.environ.get("LSA_PORT_RSCRIPT"),
    reason="needs R with lsa and jsonlite: set LSA_PORT_RSCRIPT to its Rscript",
)
def test_real_r_works_with_what_we_write(tmp_path):
    m = lp.TextMatrix(COUNTS, ["ship", "caffè", "日本", "NA", "a b"])
    space = lp.lsa(m, 2)
    write_r_matrix(m, tmp_path / "m.rds")
    write_r_space(space, tmp_path / "space.rds")
    words = lp.LSASpace(space.tk, space.sk, np.empty((0, 2)), m.terms, [])
    write_r_space(words, tmp_path / "words.rds")
    (tmp_path / "check.R").write_text(IN_R)
    command = [os.environ["LSA_PORT_RSCRIPT"], "check.R"]
    in_r = json.loads(subprocess.check_output(command, cwd=tmp_path))
    assert ["".join(map(chr, codes)) for codes in in_r["terms"]] == list(m.terms)
    ours = {
        "folded": lp.fold_in(m, space),
        "rebuilt": lp.as_textmatrix(space),
        "cosines": lp.cosine(m),
        "weighted": lp.lw_logtf(m) * lp.gw_idf(m),
        "sk": space.sk,
        "words": space.term_coordinates(),
    }
    for key, values in ours.items():
        np.testing.assert_allclose(in_r[key], values, atol=1e-12, err_msg=key)


def test_the_triples_that_r_set_are_read():
    m = lp.read_matrix(Path(__file__).parents[1] / "r_fixtures" / "triples.rds")
    assert lp.get_triple(m).to_numpy().tolist() == [["d1", "topic", "sea"], ["d2", "by", "me"]]
