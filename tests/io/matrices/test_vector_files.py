import gzip
import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lsa_port as lp
from lsa_port.io.matrices import word_vectors

WORDS = ["the", '"', '"hello', "'s", "'+", ",", "#", "NA", "007", "città", "a\xa0b", "\x85", 'end"']
VECTORS = np.arange(-13, 26).reshape(-1, 3) / 8
GLOVE = "".join(
    f"{word} {' '.join(map(str, row))}\n" for word, row in zip(WORDS, VECTORS, strict=True)
)
WORD2VEC = f"{len(WORDS)} 3\n{GLOVE}"


def binary(words=WORDS, vectors=VECTORS, end=b"\n"):
    records = (
        (word.encode() if isinstance(word, str) else word)
        + b" "
        + struct.pack(f"<{len(row)}f", *row)
        + end
        for word, row in zip(words, vectors, strict=True)
    )
    return b"%d %d\n" % np.shape(vectors) + b"".join(records)


def parts(space):
    return list(space.terms), space.term_coordinates().to_numpy().tolist()


FILES = {
    "glove.txt": GLOVE,
    "glove.vec": GLOVE,
    "glove.6B.3d": GLOVE.rstrip("\n"),
    "glove.txt.gz": gzip.compress(GLOVE.encode()),
    "windows.txt": "\ufeff" + GLOVE.replace("\n", "\r\n\r\n"),
    "old_mac.txt": GLOVE.replace("\n", "\r"),
    "utf16.txt": GLOVE.encode("utf-16"),
    "decomposed.txt": GLOVE.replace("à", "a\u0300"),
    "fasttext.vec": WORD2VEC.replace("\n", " \n"),
    "tabs.txt": WORD2VEC.replace(" ", "\t"),
    "text.bin": WORD2VEC,
    "original.bin": binary(),
    "gensim.bin": binary(end=b""),
    "packed.bin.gz": gzip.compress(binary()),
    "binary.vec": binary(),
    "binary.w2v": binary(),
}


@pytest.mark.parametrize("block", [7, 2**22])
@pytest.mark.parametrize("name", FILES)
def test_each_word_is_read_as_written(saved, monkeypatch, name, block):
    monkeypatch.setattr(word_vectors, "_BLOCK_BYTES", block)
    path = saved(FILES[name], name)
    space = lp.read(path)
    assert parts(space) == (WORDS, VECTORS.tolist())
    assert (list(space.docs), list(space.sk)) == ([], [1, 1, 1])
    assert parts(lp.read_space(path, max_words=2)) == (WORDS[:2], VECTORS[:2].tolist())


words = st.text(
    st.characters(codec="utf-8", exclude_categories=["Cc", "Zs", "M", "Lo"]), min_size=1
)


@given(
    st.dictionaries(
        words.filter(lambda word: word.isascii() or word.islower()).map(lambda word: f"a{word}"),
        st.tuples(*[st.floats(width=32, allow_nan=False, allow_infinity=False)] * 2),
        min_size=1,
    )
)
def test_text_and_binary_agree(tmp_path_factory, vectors):
    folder = tmp_path_factory.getbasetemp()
    (folder / "v.bin").write_bytes(binary(vectors, list(vectors.values())))
    space = lp.read(folder / "v.bin")
    assert parts(space)[1] == list(map(list, vectors.values()))
    lp.write_space(space, folder / "v.vec")
    assert parts(lp.read(folder / "v.vec"))[1] == parts(space)[1]


def test_a_word_may_hold_spaces(saved):
    path = saved("a 0.5 1\nb 1 2\n. . . 3 4\nc 5 6\n", "glove.txt")
    assert list(lp.read(path).terms) == ["a", "b", ". . .", "c"]


def test_both_spellings_of_an_accent_are_kept(saved):
    path = saved("à 0.5 1\na\u0300 1 2\n", "glove.txt")
    assert list(lp.read(path).terms) == ["à", "a\u0300"]


def test_glove_as_a_matrix_loses_no_line(saved):
    assert list(lp.read_matrix(saved(GLOVE, "glove.txt")).terms) == WORDS


def test_vectors_in_a_table(saved):
    path = saved(';V1;V2\n"""";1,234;-1\nNA;0,5;2\n', "a.csv")
    assert parts(lp.read_space(path)) == (['"', "NA"], [[1.234, -1], [0.5, 2]])
    assert parts(lp.read_space(path, max_words=1)) == (['"'], [[1.234, -1]])


def test_a_word_that_was_cut_within_a_letter(saved):
    path = saved(binary([b"caf\xc3", "più"], [[1], [2]]), "a.bin")
    with pytest.warns(lp.LsaWarning, match="broken letters"):
        assert list(lp.read(path).terms) == ["caf\ufffd", "più"]


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("3 2\na 1 2\nb 3 4\n", "a.vec", "announces 3 words.*has 2"),
        ("1 2\na 1 2\nb 3 4\n", "a.vec", "announces 1 words.*has more"),
        ("2 2\na 1 2\nb 3\n", "a.vec", "Line 3"),
        ("2 2\na 1 2\nb 3 nan\n", "a.vec", "Line 3"),
        ("1 2 3\n4 5 6\n", "a.vec", "no words"),
        (GLOVE + "\nx 1 2 3 4\n", "a.txt", "Line 15.*'x 1'"),
        (GLOVE + "x 1,5 2 3\n", "a.txt", "Line 14.*decimal points"),
        (GLOVE + "x\n", "a.txt", "Line 14"),
        (binary()[:-5], "a.bin", "cut off"),
        (gzip.compress(binary())[:-12], "a.bin.gz", "cut off"),
        (binary(["a"], [[np.nan]]), "a.bin", "vector of 'a'"),
        (b"\0\1\2", "a.bin", "does not start as binary word2vec"),
        (b"\xba\x16\x4f\x2f\x0c\0\0\0", "cc.bin", r"fastText.*\.vec"),
        (b"\x80\x04\x95\0\0\0\0\0\0\0\0\x8c\x0dgensim.models", "a.model", "save_word2vec_format"),
    ],
    ids=range(14),
)
def test_broken_and_foreign_files(saved, content, name, message):
    with pytest.raises(lp.LsaError, match=message):
        lp.read_space(saved(content, name))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"999999999 3\na \0\0\0\0", "limit of 5,000,000 words.*max_words"),
        (b"1 999999999\na \0\0\0\0", "999,999,999 dimensions"),
        (b"4000000 50000\na \0\0\0\0", "GB of memory.*max_words"),
        (GLOVE + "x" * 20_000, "bytes in a line"),
    ],
    ids=range(4),
)
def test_limits(saved, content, message):
    with pytest.raises(lp.TooLargeError, match=message):
        lp.read_space(saved(content, "a.dat"))


def test_the_first_words_of_a_file_that_is_over_the_limit(saved, monkeypatch):
    monkeypatch.setattr(word_vectors, "MAX_WORDS", 10)
    path = saved(gzip.compress(GLOVE.encode()), "glove.txt.gz")
    with pytest.raises(lp.TooLargeError, match="10 words") as caught:
        lp.read_space(path)
    assert caught.value.setting == "max_words"
    assert list(lp.read_space(path, max_words=10).terms) == WORDS[:10]
