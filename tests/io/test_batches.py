"""Reading in tiny batches, with the texts on disk, gives what reading at once gives."""

import csv
import gzip
import io
import json
import os
import pickle
import threading
import zipfile
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lsa_port as lp
from lsa_port.core import disk, memory
from lsa_port.io import sources
from lsa_port.io.tables.delimited import records_of
from lsa_port.table import storage
from lsa_port.text import files

LONG = "a text that is too long to be a number"
CELLS = st.sampled_from(
    [
        *("", " ", "1", "2.5", "NA", "x", "Total", "text", "'=1", "#N/A", "2024-01-31", "é, ü"),
        *(LONG, f" {LONG} 7\n", f'é "{LONG}",\n\nand 😀 ', " " * 30, f"{LONG}\r\n{LONG}"),
    ]
)
ROWS = st.lists(st.lists(CELLS, max_size=4), max_size=12)
SIZES = st.integers(1, 80)


@contextmanager
def tiny_batches(size=40):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sources, "BLOCK_BYTES", size)
        patch.setattr(sources, "MOST_UNPACKED_IN_MEMORY", 2 * size)
        patch.setattr(storage, "BATCH_LENGTH", 3 * size)
        patch.setattr(storage, "MOST_HELD", size)
        patch.setattr(storage, "SHORT", 26)
        yield


def contents(corpus):
    table = corpus.table
    if table is None:
        return list(corpus.texts), corpus.names, corpus.labels
    types = [str(each).replace("stored", "object") for each in table.dtypes]
    cells = repr({name: column.tolist() for name, column in table.items()})
    return list(corpus.texts), corpus.names, corpus.labels, types, cells, table.attrs


def outcome(path, **options):
    with lp.collected_warnings() as notes:
        try:
            found = lp.read(path, **options)
        except lp.LsaError as error:
            return str(error)
    return contents(found) if isinstance(found, lp.Corpus) else found.shape, list(map(str, notes))


def assert_same(path, size, **options):
    whole = outcome(path, **options)
    with tiny_batches(size):
        assert outcome(path, **options) == whole


def written(folder, name, data):
    (path := folder / name).write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
    return path


def as_csv(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("batches")


@pytest.fixture
def reviews(tmp_path):
    lp.write_table(lp.example("reviews").table, path := tmp_path / "reviews.csv")
    return path


@settings(max_examples=200)
@given(
    ROWS,
    st.sampled_from([[], ["text"], ["id", "text", "label"], ["title", "abstract", "year", "n"]]),
    st.sampled_from(",;\t"),
    st.sampled_from(["\n", "\r\n", "\r", "\r\r\n"]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from(["a.csv", "a.csv.gz", "a.txt"]),
    SIZES,
)
def test_tables(folder, rows, header, separator, end, encoding, name, size):
    text = as_csv([header, *rows], delimiter=separator, lineterminator=end)
    assert_same(written(folder, name, text.encode(encoding, "replace")), size)


@settings(max_examples=200)
@given(st.lists(st.sampled_from(['"', '""', ",", ", ", "\n", "1", LONG, '\\"', " "])), SIZES)
def test_stray_quotation_marks(folder, pieces, size):
    assert_same(written(folder, "a.csv", ("id,text\n" + "".join(pieces)).encode()), size)


@given(ROWS, st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]))
def test_records_are_those_of_the_csv_module(rows, quoting):
    text = as_csv(filter(None, rows), quoting=quoting, lineterminator="\n").replace("\r", "")
    expected = list(csv.reader(io.StringIO(text)))
    assert [record.cells for record in records_of([text], ",")] == expected


VALUES = CELLS | st.sampled_from([None, 3, 1.5, ["a", "b"], {"id": 1}, "\ud800" + LONG])
RECORDS = st.dictionaries(st.sampled_from(["text", "Text", "label", "id", "user"]), VALUES)


@settings(max_examples=200)
@given(
    st.lists(RECORDS, max_size=8) | ROWS,
    st.sampled_from([None, 1]),
    st.sampled_from(["", "", "", "{", '"open', "7", "]\n{}"]),
    st.booleans(),
    SIZES,
)
def test_json(folder, records, indent, end, is_array, size):
    values = [records] if is_array else records
    text = "".join(json.dumps(each, indent=indent) + "\n" for each in values) + end
    assert_same(written(folder, "a.jsonl", text.encode()), size)


@given(
    st.lists(st.sampled_from(["\n", "\r\n", "\r", " ", "é", LONG])),
    st.sampled_from([None, "lines", "paragraphs"]),
    SIZES,
)
def test_a_text_file(folder, pieces, split, size):
    assert_same(written(folder, "a.txt", "".join(pieces).encode()), size, split=split)


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=200), SIZES)
def test_parquet(folder, rows, size):
    pytest.importorskip("pyarrow")
    pd.DataFrame(rows, columns=["text", "label"]).to_parquet(path := folder / "a.parquet")
    assert_same(path, size)


@given(st.lists(ROWS, min_size=2, max_size=3), st.sampled_from(["csv", "txt"]), SIZES)
def test_several_files(folder, tables, ending, size):
    paths = [
        written(folder, f"{at}.{ending}", as_csv([["text", "a", "b", "c"], *rows]).encode())
        for at, rows in enumerate(tables)
    ]
    assert_same(paths, size)


@pytest.mark.parametrize("split", [None, "lines"])
def test_a_folder(tmp_path, split):
    for at in range(9):
        (tmp_path / f"class {at % 2}").mkdir(exist_ok=True)
        (tmp_path / f"class {at % 2}" / f"{at}.txt").write_text(f"{LONG} {at}\n{LONG}")
    assert_same(tmp_path, 40, split=split)
    with tiny_batches():
        assert isinstance(lp.read(tmp_path, split=split).texts, storage.StoredCells)


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe(tmp_path, reviews):
    os.mkfifo(pipe := tmp_path / "pipe")
    threading.Thread(target=pipe.write_bytes, args=[reviews.read_bytes()], daemon=True).start()
    with tiny_batches():
        corpus = lp.read(pipe)
    assert contents(corpus) == contents(lp.read(reviews))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_a_sample_that_ends_within_a_letter_tells_the_encoding(tmp_path, monkeypatch, encoding):
    monkeypatch.setattr("lsa_port.text.files._SAMPLE_BYTES", 200)
    texts = (LONG * 9, *(f"日本語の文{'😀' * count}" for count in range(30)))
    path = written(tmp_path, "a.csv", "\n".join(["text", *texts]).encode(encoding))
    with tiny_batches():
        assert lp.read(path).texts == texts


def test_a_late_byte_decides_the_encoding(tmp_path):
    path = written(tmp_path, "a.csv", f"text\nÃ©\n{LONG * 9}\né\n".encode("cp1252"))
    with tiny_batches(), pytest.warns(lp.LsaWarning, match="Windows-1252"):
        assert lp.read(path).texts == ("Ã©", LONG * 9, "é")
    with tiny_batches(), pytest.raises(lp.LsaError, match="not utf-8 text: invalid cont"):
        lp.read(path, encoding="utf-8")


def test_texts_go_to_disk_only_if_memory_is_short(tmp_path, monkeypatch):
    path = written(tmp_path, "a.csv", b"text\n" + f"{LONG * 99}\n".encode() * 600)
    assert isinstance(lp.read(path).texts, tuple)
    monkeypatch.setattr(memory, "_tightest", lambda: (2**24, ""))
    assert isinstance(lp.read(path).texts, storage.StoredCells)


def test_the_limit_is_on_what_is_read_at_once(tmp_path, monkeypatch):
    records = [{"text": LONG}] * 50
    monkeypatch.setattr(files, "MAX_FILE_BYTES", 1000)
    lines = written(tmp_path, "a.jsonl.gz", "\n".join(map(json.dumps, records)).encode())
    with tiny_batches():
        assert len(lp.read(lines)) == 50
        for indent in (None, 1):
            array = written(tmp_path, "a.json", json.dumps(records, indent=indent).encode())
            with pytest.raises(lp.TooLargeError, match="Save it as CSV, JSON Lines or Parquet"):
                lp.read(array)


def test_a_full_disk_skips_no_file_of_a_folder(tmp_path, monkeypatch):
    def fail(*_):
        with disk._writing():
            raise OSError(28, "No space left on device")

    for at in range(9):
        (tmp_path / f"{at}.txt").write_text(LONG * 9)
    monkeypatch.setattr(disk.DiskArray, "append", fail)
    with tiny_batches(), pytest.raises(lp.TooLargeError, match=r"^This job .* No space left"):
        lp.read(tmp_path)


@pytest.fixture
def both(reviews):
    with tiny_batches():
        on_disk = lp.read(reviews)
    assert isinstance(on_disk.texts, storage.StoredCells)
    return on_disk, lp.read(reviews)


def test_texts_on_disk_are_a_sequence(both):
    lazy, texts = (each.texts for each in both)
    assert lazy == texts == lazy
    assert lazy != texts[::-1]
    assert (lazy[-1], lazy[np.int64(3)], lazy[9:2:-2]) == (texts[-1], texts[3], texts[9:2:-2])
    assert pickle.loads(pickle.dumps(both[0])).texts == texts
    assert lp.detect_language(lazy) == "english"
    with pytest.raises(IndexError):
        lazy[len(texts)]


@pytest.mark.parametrize(
    "use",
    [
        lambda table: table["review"].str.upper(),
        lambda table: table[table["review"].str.contains("room")]["review"],
        lambda table: table["review"] == table["review"][3],
        lambda table: table["review"] + "!",
        lambda table: table["review"].map(len),
        lambda table: table["review"].astype(str),
        lambda table: table["review"].value_counts().sort_index().index,
        lambda table: table["review"].reindex([2, -5, 0]).fillna("none"),
        lambda table: table["review"].where(table["stars"] > 2, "low"),
        lambda table: table.sort_values("review", kind="stable")["stars"],
        lambda table: table.drop_duplicates("review")["review"],
        lambda table: table.groupby("topic")["review"].first(),
        lambda table: table.iloc[4],
        lambda table: pd.concat([table, table.astype(object)])["review"],
        lambda table: [table.to_csv()],
    ],
)
def test_a_column_on_disk_acts_as_one_in_memory(both, use):
    assert list(use(both[0].table)) == list(use(both[1].table))


def test_a_change_to_the_table_leaves_the_corpus_alone(both):
    table = both[0].table
    table.loc[0, "review"] = "changed"
    assert table["review"][:2].tolist() == ["changed", both[1].texts[1]]
    assert contents(both[0]) == contents(both[1])


def test_a_study_leaves_its_texts_on_disk(both, reviews):
    def changed(corpus):
        study = lp.Study(corpus, k=5).replace(label="stars")
        return study.subset(corpus.table["stars"] > 1).add(reviews)

    lazy, held = map(changed, both)
    assert isinstance(lazy.corpus.texts, storage.StoredCells)
    assert lazy.corpus.table["review"].dtype == "stored"
    assert contents(lazy.corpus) == contents(held.corpus)
    pd.testing.assert_frame_equal(lazy.search("noisy room"), held.search("noisy room"))


@given(st.lists(RECORDS, max_size=8), SIZES)
def test_saving_and_opening(folder, records, size):
    lines = "\n".join(map(json.dumps, [{"text": f" {LONG * 3} ship"}, {"text": "ship"}, *records]))
    path, saved = written(folder, "a.jsonl", lines.encode()), folder / "a.lsa"
    with lp.collected_warnings():
        expected = contents(lp.read(path, text="text"))
        with tiny_batches(size):
            corpus = lp.read(path, text="text")
            lp.save(lp.lsa(lp.textmatrix(corpus), 1), saved, corpus=corpus)
            on_disk = lp.load_work(saved).corpus
    assert isinstance(on_disk.texts, storage.StoredCells)
    assert contents(on_disk) == contents(lp.load_work(saved).corpus) == expected


def test_texts_that_are_a_column_without_its_spaces_are_saved_once(tmp_path):
    corpus = lp.read(written(tmp_path, "a.csv", b"id,text\n1, red ship \n2,\n3,red boat\n"))
    with lp.collected_warnings():
        lp.Study(corpus, k=1, min_docs=1).save(saved := tmp_path / "a.lsa")
    with zipfile.ZipFile(saved) as archive:
        assert sum(b"red ship" in archive.read(name) for name in archive.namelist()) == 1
    assert contents(lp.Study(saved).corpus) == contents(corpus)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32"])
@pytest.mark.parametrize("letters", ["привет", "😊", "咖啡", "مرحبا "])
def test_the_sample_of_a_long_line_ends_between_letters(folder, monkeypatch, encoding, letters):
    monkeypatch.setattr(files, "_SAMPLE_BYTES", 200)
    for lead in range(4):
        text = "x" * lead + letters * 200 + "."
        with tiny_batches():
            assert lp.read(written(folder, "a.txt", text.encode(encoding))).texts[0] == text
