"""A long LAPACK call runs in a process of its own, where it can be stopped."""

import sys
import threading

import numpy as np
import psutil
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

import lsa_port as lp
from lsa_port.core.progress import silent
from lsa_port.linalg import lapack, svd
from lsa_port.linalg.operator import Meter

SPARSE = sparse.random_array((1500, 400), density=0.02, random_state=np.random.default_rng(0))


@pytest.fixture(autouse=True)
def _every_call_is_long(monkeypatch):
    monkeypatch.setattr(lapack, "_LONG", 0)
    monkeypatch.setattr(lapack, "_SECONDS_BETWEEN_REPORTS", 0.001)


@pytest.mark.parametrize("m", [SPARSE, SPARSE.toarray()], ids=["sparse", "dense"])
def test_the_numbers_are_the_same(m):
    values, space = np.linalg.svd(SPARSE.toarray(), compute_uv=False), lp.lsa(m)
    assert_allclose(space.sk, values[: lp.dimcalc_share()(values)])
    assert_allclose(SPARSE @ space.dk.to_numpy(), space.tk * space.sk, atol=1e-9)


@pytest.mark.parametrize("stop", [lp.Cancelled, KeyboardInterrupt])
def test_stopping_leaves_no_process_and_no_thread(stop):
    before = set(psutil.Process().children()), threading.enumerate()

    def stop_once_it_runs(stage, done):
        if set(psutil.Process().children()) - before[0]:
            raise stop

    with pytest.raises(stop):
        lp.lsa(SPARSE, progress=stop_once_it_runs)
    assert (set(psutil.Process().children()), threading.enumerate()) == before


def test_an_error_comes_back():
    with pytest.raises(np.linalg.LinAlgError, match="positive definite"):
        lapack.call_lapack("cholesky", -np.eye(3), Meter(silent))


def test_a_process_that_dies_is_an_error(monkeypatch, tmp_path):
    (tmp_path / "worker.py").write_text("")
    monkeypatch.setattr(lapack, "_WORKER", tmp_path / "worker.py")
    with pytest.raises(lp.ConvergenceError, match="process was ended"):
        lp.lsa(SPARSE)


def test_without_a_python_to_start_the_call_is_made_here(monkeypatch):
    monkeypatch.setattr(sys, "executable", "")
    assert_allclose(lapack.call_lapack("eigvalsh", np.diag([1.0, 2]), Meter(silent)), [1, 2])


def test_minutes_of_work_are_announced_before_they_start(monkeypatch):
    monkeypatch.setattr(svd, "_MINUTES", 400**3)
    monkeypatch.delattr(svd, "gram_values")
    # In these tests a warning is an error, so nothing after it runs.
    with pytest.raises(lp.LsaWarning, match=r"all 400 singular values.*dims=100"):
        lp.lsa(SPARSE)
