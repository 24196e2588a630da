"""A study computes each stage once for all threads, and owes nothing to what another has fitted."""

import copy
import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from scipy import sparse

import lsa_port as lp
from lsa_port.study import stages
from lsa_port.study.cache import Cache

SOME = lp.example("reviews").subset(range(0, 200, 4))
# Large enough that a fit has only the dimensions that are asked for.
LARGE = lp.TextMatrix(sparse.random(400, 320, 0.05, "csc", random_state=0))
PATIENCE = 30


@pytest.fixture
def fits(monkeypatch):
    """The number of dimensions of each fit that is made."""
    sizes = []

    def counting_lsa(m, size, progress):
        sizes.append(size)
        return lp.lsa(m, size, progress=progress)

    monkeypatch.setattr(stages, "lsa", counting_lsa)
    return sizes


def cancel(stage, done):
    raise lp.Cancelled


def test_four_threads_make_one_fit(fits, monkeypatch):
    study = lp.Study(SOME, k=5).compute("weighted")
    waiting, fit = threading.Semaphore(0), stages.lsa

    def slow_lsa(*arguments, progress):
        for _ in range(3):
            assert waiting.acquire(timeout=PATIENCE)
        return fit(*arguments, progress)

    def ask(_):
        return study.compute(progress=lambda stage, done: waiting.release()).space

    monkeypatch.setattr(stages, "lsa", slow_lsa)
    with ThreadPoolExecutor(4) as pool:
        spaces = list(pool.map(ask, range(4)))
    assert len(fits) == 1
    assert all(space is study.space for space in spaces)


def test_threads_that_ask_for_different_things_get_the_answers_of_one_thread(fits):
    questions = [
        lambda study: study.search('room -"front desk"'),
        lambda study: study.themes().assignments,
        lambda study: study.layout(),
        lambda study: study.replace(k=3).neighbors("room"),
        lambda study: study.doc_freq,
        lambda study: study.terms(),
    ] * 2
    study, alone = lp.Study(SOME), lp.Study(SOME)
    with ThreadPoolExecutor(len(questions)) as pool:
        answers = list(pool.map(lambda ask: ask(study), questions, timeout=PATIENCE))
    assert len(fits) == 1
    assert all(ask(alone).equals(answer) for ask, answer in zip(questions, answers, strict=True))


@pytest.mark.parametrize("error", [lp.Cancelled, MemoryError])
def test_a_waiter_hears_the_work_can_be_cancelled_and_takes_over_after_a_failure(error):
    cache, has_begun, may_end = Cache(), threading.Event(), threading.Event()
    heard = []

    def fail(progress):
        progress("Fitting", 0.5)
        has_begun.set()
        assert may_end.wait(PATIENCE)
        raise error

    def listen(stage, done):
        heard.append((stage, done))
        may_end.set()

    with ThreadPoolExecutor(1) as pool:
        first = pool.submit(cache.get, "key", fail)
        assert has_begun.wait(PATIENCE)
        assert cache.peek("key") is None
        with pytest.raises(lp.Cancelled):
            cache.get("key", lambda progress: "too early", cancel)
        assert cache.get("key", lambda progress: "value", listen) == "value"
        assert isinstance(first.exception(), error)
    assert set(heard) == {("Fitting", 0.5)}


def test_a_progress_callback_may_ask_for_the_stage_that_it_reports_on():
    study, sizes = lp.Study(SOME, k=3), []
    study.compute("weighted", progress=lambda stage, done: sizes.append(study.counts.shape))
    assert set(sizes) == {study.counts.shape}


def test_a_study_owes_nothing_to_a_sibling(tmp_path):
    alone = lp.Study(LARGE, k=20)
    alone.save(tmp_path / "alone.lsa")
    study = lp.Study(LARGE, k=20)
    study.replace(k=120).layout()
    study.replace(k=20).layout()
    study.save(tmp_path / "beside.lsa")
    assert study.full_space.k == 50
    assert np.array_equal(study.space.dk, alone.space.dk)
    assert (tmp_path / "beside.lsa").stat().st_size == (tmp_path / "alone.lsa").stat().st_size


def test_no_k_within_the_full_space_needs_a_fit(fits):
    study = lp.Study(LARGE, k=20)
    assert study.replace(k=30).space.k == 30
    assert study.is_computed
    larger = study.compute().replace(k=120).compute()
    assert larger.full_space.k == 150
    for k in (5, 60, 150):
        assert larger.replace(k=k).is_computed
        assert larger.replace(k=k).full_space is larger.full_space
    assert not larger.replace(k=151).is_computed
    assert fits == [50, 150]


def test_a_loop_over_k_fits_each_size_once(fits):
    study = lp.Study(LARGE)
    for k in range(10, 160, 20):
        assert study.replace(k=k).space.k == k
    assert fits == [50, 100, 150]


@pytest.mark.parametrize("clone", [copy.deepcopy, lambda study: pickle.loads(pickle.dumps(study))])
def test_a_copy_keeps_what_was_computed(clone, fits):
    study = lp.Study(SOME, k=3).compute()
    assert clone(study).replace(k=2).search("room").equals(study.replace(k=2).search("room"))
    assert len(fits) == 1


def test_a_column_is_read_once_until_its_kind_or_its_cells_change():
    study = lp.Study(SOME).code("r1", "x", column="note")
    stars = study.read_column("stars")
    assert study.replace(k=3).read_column("Stars") is stars
    assert study.replace(column_kinds={"stars": "number"}).read_column("stars").kind == "number"
    assert len(study.rows({"note": "x"})) == 1
    assert len(study.code("r5", "x", column="note").rows({"note": "x"})) == 2
    assert study.read_column("review") is not study.read_column("review")
    values = study.column("stars")
    values[:] = "1"
    assert study.column("stars").nunique() > 1
    assert pickle.loads(pickle.dumps(study)).column("stars").equals(study.column("stars"))
