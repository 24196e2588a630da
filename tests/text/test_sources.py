import pandas as pd
import pytest

import lsa_port as lp

TEXTS = ["ship sea", "sea wood"]


@pytest.mark.parametrize(
    ("source", "names"),
    [
        (pd.Series(TEXTS, [7, 7]), ["d1", "d2"]),
        (pd.Series(TEXTS, ["a", "b"], "category"), ["a", "b"]),
        (pd.Series([text.split() for text in TEXTS]), ["d1", "d2"]),
        (pd.DataFrame({"stars": [1, 2], "review": TEXTS}, ["a", "b"]), ["a", "b"]),
        (pd.DataFrame({"doc_id": ["a", "b"], "topic": ["x", "y"], "text": TEXTS}), ["a", "b"]),
    ],
)
def test_textmatrix_takes_pandas(source, names):
    assert lp.textmatrix(source).to_pandas().to_dict() == {
        names[0]: {"sea": 1, "ship": 1, "wood": 0},
        names[1]: {"sea": 1, "ship": 0, "wood": 1},
    }


def test_a_missing_text_keeps_its_place():
    with pytest.warns(lp.LsaWarning, match="'d1', 'd2'"):
        assert lp.textmatrix(pd.Series([".", None, "sea"]))["sea"].tolist() == [0, 0, 1]


def test_a_series_of_files_is_read(tmp_path):
    paths = [tmp_path / "a.txt", tmp_path / "b.txt"]
    for path, text in zip(paths, TEXTS, strict=True):
        path.write_text(text)
    for series in (pd.Series(paths), pd.Series(map(str, paths))):
        assert lp.textmatrix(series)["sea"].to_dict() == {"a.txt": 1, "b.txt": 1}
    with pytest.raises(lp.LsaError, match="no file"):
        lp.textmatrix(pd.Series(map(str, [tmp_path / "lost.txt", *paths])))


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (pd.DataFrame({"title": TEXTS, "body": TEXTS}), "'title', 'body'. Choose one"),
        (pd.DataFrame({"d1": [1, 2]}), "TextMatrix"),
        (pd.Series([1, 2]), "numbers"),
        (pd.Series([], dtype=object), "no documents"),
    ],
)
def test_no_column_is_guessed(source, cause):
    with pytest.raises(lp.LsaError, match=cause):
        lp.textmatrix(source)


def test_a_corpus_is_indexed_by_position_name_slice_or_mask():
    corpus = lp.Corpus(TEXTS, ["a", "b"], ["x", "y"])
    assert corpus[0] == corpus["a"] == corpus[-2] == TEXTS[0]
    assert corpus[1:].labels == corpus[[False, True]].labels == corpus[["b"]].labels == ("y",)
    assert list(corpus) == TEXTS
    assert ("a" in corpus, TEXTS[0] in corpus, [] in corpus) == (True, False, False)
    for key in (2, -3, "c", 0.5):
        with pytest.raises(lp.LsaError):
            corpus[key]


def test_warnings_about_files_can_be_shared_without_their_names(tmp_path):
    (tmp_path / "ann.txt").write_bytes("café au lait".encode("cp1252"))
    (tmp_path / "bob.bin").write_bytes(bytes(range(32)) * 9)
    with lp.collected_warnings() as messages:
        lp.textmatrix(tmp_path)
    for name, message in zip(("bob", "ann"), messages, strict=True):
        assert name in message
        assert name not in message.redacted
