"""Large saved files are mapped. Here every file counts as large."""

import os
import pickle
import shutil
import tracemalloc
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import lsa_port as lp
from lsa_port.core import disk
from lsa_port.core.disk import DiskArray, is_mapped
from lsa_port.io.store import container
from lsa_port.linalg import disk_matrix
from lsa_port.matrix.storage import is_on_disk
from lsa_port.table import storage

VERSION_1 = Path(__file__).with_name("version_1.lsa")
STUDY = lp.Study(lp.example("reviews"), k=20)


@pytest.fixture(params=[True, False] if os.name == "posix" else [False], ids="in place={}".format)
def in_place(request, monkeypatch):
    monkeypatch.setattr(container, "MAPPED_FROM_BYTES", 0)
    monkeypatch.setattr(container, "_MAPS_IN_PLACE", request.param)
    monkeypatch.setattr(disk_matrix, "CELLS_IN_PART", 300)
    return request.param


@pytest.fixture
def path(tmp_path):
    STUDY.save(tmp_path / "large.lsa")
    return tmp_path / "large.lsa"


def content_start(path, member):
    with zipfile.ZipFile(path) as archive:
        return path.read_bytes().index(b"\x93NUMPY", archive.getinfo(member).header_offset)


def test_arrays_are_aligned_and_a_small_file_is_not_mapped(path):
    with zipfile.ZipFile(path) as archive:
        arrays = [name for name in archive.namelist() if name.endswith(".npy")]
    assert {content_start(path, name) % 64 for name in arrays} == {0}
    assert not is_mapped(lp.load(path).tk.to_numpy())


def test_a_mapped_space_answers_as_before(path, in_place):
    space = lp.load(path)
    assert is_mapped(space.tk.to_numpy())
    assert is_mapped(space.truncate(3).dk.to_numpy())
    for each in (space, pickle.loads(pickle.dumps(space))):
        pd.testing.assert_series_equal(each.search("loud"), STUDY.space.search("loud"))
        pd.testing.assert_frame_equal(each.project("loud"), STUDY.space.project("loud"))


@pytest.mark.parametrize("by", ["both", "meaning", "words"])
def test_a_study_with_its_counts_on_disk_answers_as_before(path, in_place, by):
    study = lp.Study(path)
    assert is_on_disk(study.counts.storage)
    for ask in (
        lambda each: each.search("noisy room at night", by=by),
        lambda each: each.search('"room" -loud', None, by=by, relevant=[3, 150]),
        lambda each: each.similar_documents(5, by=by),
    ):
        pd.testing.assert_frame_equal(ask(study), ask(STUDY), rtol=1e-12)
    with pytest.warns(lp.LsaWarning, match="Nothing found"):
        assert study.search("qqq", by=by).empty


@pytest.mark.parametrize("contents", ["all", "space", "words"])
def test_a_study_on_disk_is_saved_as_one_in_memory(path, in_place, contents, monkeypatch):
    monkeypatch.setattr(disk, "fits_in_memory", lambda _: False)
    lp.Study(path).save(from_disk := path.with_name("disk.lsa"), contents)
    monkeypatch.undo()
    STUDY.save(path, contents)
    found, expected = lp.load_work(from_disk), lp.load_work(path)
    pd.testing.assert_frame_equal(found.space.tk, expected.space.tk, check_exact=True)
    if contents == "all":
        assert (found.counts.cells != expected.counts.cells).nnz == 0


def test_texts_on_disk_are_saved_to_be_mapped(tmp_path, in_place, monkeypatch):
    monkeypatch.setattr(storage, "MOST_HELD", 0)
    texts = [*(f" {text} é🙂\n{text}" for text in STUDY.corpus.texts), "short"]
    pd.DataFrame({"text": texts, "n": 1}).to_csv(source := tmp_path / "texts.csv", index=False)
    study = lp.Study(source, text="text", k=5)
    study.save(path := tmp_path / "texts.lsa")
    lp.Study(path).save(path)
    with zipfile.ZipFile(path) as archive:
        assert sum(name.endswith(".text.npy") for name in archive.namelist()) == 1
    opened = lp.Study(path)
    assert list(opened.corpus.texts) == [text.strip() for text in texts]
    assert opened.corpus.table["text"].tolist() == study.corpus.table["text"].tolist()
    pd.testing.assert_frame_equal(opened.search("loud"), study.search("loud"))


def test_version_1_is_mapped_too(in_place, monkeypatch):
    space = lp.load(VERSION_1)
    assert is_mapped(space.tk.to_numpy())
    assert space.tk.to_numpy().flags.aligned
    monkeypatch.undo()
    pd.testing.assert_series_equal(space.search("boat"), lp.load(VERSION_1).search("boat"))


@pytest.mark.parametrize("member", ["space/tk.npy", "space/dk.npy", "counts/data.npy"])
def test_one_changed_bit_is_found(path, in_place, member):
    content = bytearray(path.read_bytes())
    content[content_start(path, member) + 8000] ^= 1
    path.write_bytes(content)
    with pytest.raises(lp.LsaError, match="damaged"):
        lp.Study(path)


def test_saving_over_the_open_file_or_deleting_it(path, in_place):
    study = lp.Study(path)
    study.replace(k=5).save(path)
    assert lp.Study(path).search("loud").index.equals(STUDY.replace(k=5).search("loud").index)
    path.unlink()
    pd.testing.assert_frame_equal(study.search("loud"), STUDY.search("loud"))


def test_a_file_that_is_overwritten_gives_no_wrong_answer(path, in_place):
    study, space = lp.Study(path), lp.load(path)
    space.search("loud")
    shutil.copyfile(VERSION_1, path)
    if not in_place:
        pd.testing.assert_frame_equal(study.search("loud"), STUDY.search("loud"))
        return
    for ask in (
        lambda: study.search("loud"),
        lambda: study.save(path.with_name("other.lsa")),
        lambda: space.similar_documents(0),
        lambda: space.project("loud"),
        lambda: space.tk,
    ):
        with pytest.raises(lp.LsaError, match="overwritten by another program"):
            ask()


def test_no_step_copies_a_mapped_factor(tmp_path, in_place):
    rows, k = 4000, 1000
    factor = DiskArray(np.float64, (k + 1,))
    factor.append(np.random.default_rng(0).normal(size=(rows, k + 1)))
    names = [f"word{number}" for number in range(rows)]
    tracemalloc.start()
    try:
        space = lp.LSASpace(factor.rows()[:, :k], np.ones(k), factor.rows()[:, :k], names, names)
        lp.save(space.truncate(k - 1), tmp_path / "large.lsa")
        space = lp.load(tmp_path / "large.lsa").truncate(k - 2)
        assert {space.search("word7").index[0] for _ in range(5)} == {"word7"}
        space.project("word7")
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak < 8 * rows * k / 4
