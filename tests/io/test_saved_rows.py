"""A ``.lsa`` file keeps the index of the DataFrame or Series that the documents came in."""

import datetime as dt
import json
import uuid
import zipfile

import numpy as np
import pandas as pd
import pytest
from dateutil import tz

import lsa_port as lp

TEXTS = ["ship and boat", "boat on the ocean", "wood of a tree", "a ship of wood"]
# The clocks in Rome went back between the second and the third.
MOMENTS = pd.date_range("2020-10-24 23:30", periods=4, freq="h", tz="UTC", name="sent")
INDEXES = {
    "default": pd.RangeIndex(4),
    "range": pd.RangeIndex(10, 2, -2, name="row"),
    "integers": pd.Index([7, 2, 2**40, -1], name=0),
    "small integers": pd.Index([7, 2, 3, 1], "uint8"),
    "nullable": pd.Index([1, None, 3, 2], "Int64"),
    "floats": pd.Index([0.5, np.nan, 2.0, np.inf]),
    "booleans": pd.Index([True, False, True, True]),
    "strings": pd.Index(["b", "a", "é🙂", "d" * 100], name="id"),
    "objects": pd.Index(["b", "a", "c", "d"], object),
    "mixed": pd.Index([1, "1", None, dt.date(2020, 1, 1)]),
    "repeated": pd.Index([3, 3, 1, 3]),
    "repeated strings": pd.Index(["a", "a", "b", "a"]),
    "dates": pd.to_datetime(["2020-01-02", None, "1900-01-01", "2020-01-02"]),
    "time zone": MOMENTS.tz_convert("Europe/Rome"),
    "offset": MOMENTS.tz_convert(dt.timezone(dt.timedelta(hours=5, minutes=30))).as_unit("s"),
    "periods": pd.period_range("2020-01", periods=4, freq="M"),
    "durations": pd.to_timedelta([1, 3, 2, 5], "D"),
    "intervals": pd.interval_range(0, 4),
    "categories": pd.CategoricalIndex(["b", "a", None, "b"], ["z", "b", "a"], True, name="kind"),
    "tuples": pd.Index([(1, "a"), (1, "b"), (2, "a"), (2, "b")], tupleize_cols=False),
    "one level": pd.MultiIndex.from_arrays([[4, 3, 2, 1]], names=["only"]),
    "levels": pd.MultiIndex.from_arrays(
        [
            ["x", "x", "y", None],
            MOMENTS[[1, 2, 2, 0]].tz_convert("CET"),
            pd.Categorical([1, 2, 1, 2]),
        ],
        names=["who", None, ("a", 1)],
    ),
}


def save_all(index, path):
    corpus = lp.Corpus(pd.Series(TEXTS, index))
    counts = lp.textmatrix(corpus)
    lp.save(lp.lsa(counts, 2), path, corpus=corpus, counts=counts)
    return path


@pytest.mark.parametrize("index", INDEXES.values(), ids=INDEXES)
def test_the_index_comes_back_with_its_type_and_names(index, tmp_path):
    work = lp.load_work(save_all(index, tmp_path / "rows.lsa"))
    for each in (work.corpus, work.counts, work.space, lp.load(tmp_path / "rows.lsa")):
        pd.testing.assert_index_equal(each.row_index, index, exact=True)


def test_a_space_and_counts_keep_it_without_a_corpus(tmp_path):
    counts = lp.textmatrix(pd.Series(TEXTS, [9, 4, 4, 1]))
    lp.save(lp.lsa(counts, 2), tmp_path / "rows.lsa", counts=counts)
    work = lp.load_work(tmp_path / "rows.lsa")
    assert work.space.row_index.tolist() == work.counts.row_index.tolist() == [9, 4, 4, 1]


def test_texts_without_an_index_get_none(tmp_path):
    corpus = lp.Corpus(TEXTS)
    counts = lp.textmatrix(corpus)
    lp.save(lp.lsa(counts, 2), tmp_path / "rows.lsa", corpus=corpus, counts=counts)
    work = lp.load_work(tmp_path / "rows.lsa")
    assert [each.row_index for each in (work.corpus, work.counts, work.space)] == [None] * 3


def test_a_file_of_words_has_no_trace_of_the_index(tmp_path):
    table = lp.example("reviews").table
    table.index = [f"patient{at // 2}" for at in range(len(table))]
    lp.Study(table, text="review", k=5).save(tmp_path / "words.lsa", "words")
    with zipfile.ZipFile(tmp_path / "words.lsa") as archive:
        content = b"".join(map(archive.read, archive.namelist()))
    assert b"patient1" not in content
    assert b"row_index" not in content


def test_a_time_zone_without_a_name_becomes_utc(tmp_path):
    index = MOMENTS.tz_convert(tz.gettz("Europe/Rome"))
    found = lp.load(save_all(index, tmp_path / "rows.lsa")).row_index
    pd.testing.assert_index_equal(found, MOMENTS)


def test_an_index_that_cannot_be_saved_is_left_out_with_a_warning(tmp_path):
    with pytest.warns(lp.LsaWarning, match="index.*UUID"):
        save_all([uuid.UUID(int=at) for at in range(4)], tmp_path / "rows.lsa")
    work = lp.load_work(tmp_path / "rows.lsa")
    assert (work.corpus.row_index, list(work.corpus.texts)) == (None, TEXTS)


@pytest.mark.parametrize("holder", ["space", "counts", "corpus"])
@pytest.mark.parametrize(
    "change",
    [
        lambda _: None,
        lambda _: {"names": [None], "range": [0, 5, 1]},
        lambda _: {"names": [None], "range": [0, 10**30, 1]},
        lambda _: {"names": [None], "range": [0, 4, 0]},
        lambda _: {"names": [None], "range": [0, "4", 1]},
        lambda _: {"names": [], "range": [0, 4, 1]},
        lambda index: index | {"levels": []},
        lambda index: index | {"levels": [3, 4, 5]},
        lambda index: index | {"is_multi": False},
        lambda index: index | {"names": ["one"]},
        lambda index: index | {"names": [{"list": []}] * 3},
        lambda index: index | {"levels": [{"array": "space/sk.npy"}] * 3},
        lambda index: index | {"levels": [{"array": "gone.npy"}] * 3},
        lambda index: index | {"levels": [{"values": "space/docs.jsonl", "dtype": "Int64"}] * 3},
    ],
)
def test_a_damaged_index_is_refused(holder, change, tmp_path):
    with zipfile.ZipFile(save_all(INDEXES["levels"], tmp_path / "rows.lsa")) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members["manifest.json"])
    record = manifest["content"][holder]
    record["row_index"] = change(record["row_index"])
    with zipfile.ZipFile(tmp_path / "damaged.lsa", "w") as archive:
        for name, content in (members | {"manifest.json": json.dumps(manifest)}).items():
            archive.writestr(name, content)
    with pytest.raises(lp.LsaError, match="cut off or damaged"):
        lp.load_work(tmp_path / "damaged.lsa")


@pytest.mark.parametrize("index", INDEXES.values(), ids=INDEXES)
def test_read_corpus_keeps_the_index_of_a_frame_or_a_series(index):
    texts = pd.Series(TEXTS, index, name="text")
    for source in (texts, texts.to_frame()):
        pd.testing.assert_index_equal(lp.read_corpus(source).row_index, index, exact=True)
