"""Fits on a Dask cluster of two processes on the loopback address."""

import os

import numpy as np
import psutil
import pytest
from scipy import sparse

import lsa_port as lp
from lsa_port.cli import main
from lsa_port.linalg import cluster, truncated_svd
from lsa_port.linalg.disk_matrix import DiskMatrix

distributed = pytest.importorskip("distributed")

CELLS = sparse.random_array((1200, 1000), density=0.02, format="csc", random_state=0)


@pytest.fixture(scope="module")
def workers():
    options = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    # Dask serves its health pages on every interface unless it is given an address.
    options["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, **options) as local:
        yield local


@pytest.fixture
def client(workers):
    with distributed.Client(workers, set_as_default=False) as connected:
        connected.wait_for_workers(2, timeout=120)
        yield connected


@pytest.fixture(scope="module")
def expected():
    return np.linalg.svd(CELLS.toarray(), compute_uv=False)[:10]


def tasks_done(client):
    return client.run(lambda dask_worker: dask_worker.state.executed_count)


def assert_is_the_svd(found, expected):
    u, s, v, _ = found
    np.testing.assert_allclose(s, expected, rtol=0, atol=1e-9 * s[0])
    assert np.linalg.norm(CELLS @ v - u * s, axis=0).max() <= 1.01e-8 * s[0]
    assert np.linalg.norm(CELLS.T @ u - v * s, axis=0).max() <= 1.01e-8 * s[0]


def test_both_workers_multiply_the_parts(client, expected):
    before = tasks_done(client)
    with lp.on_cluster(client):
        assert_is_the_svd(truncated_svd(DiskMatrix([CELLS]), 10), expected)
    after = tasks_done(client)
    assert all(after[worker] > before[worker] for worker in before)
    truncated_svd(CELLS, 10)
    assert tasks_done(client) == after


def test_the_command_takes_an_address(client, expected, tmp_path):
    source, saved, before = tmp_path / "cells.mtx", tmp_path / "s.lsa", tasks_done(client)
    lp.write_matrix(lp.TextMatrix(CELLS), source)
    address = client.scheduler.address
    assert main(["fit", str(source), "-k", "10", "-o", str(saved), "--cluster", address]) == 0
    np.testing.assert_allclose(lp.load(saved).sk, expected, rtol=1e-9)
    assert tasks_done(client) != before


def test_the_loss_of_a_worker_changes_no_bit(client, expected):
    victims = [psutil.Process(min(client.run(os.getpid).values()))]

    def kill_one(stage, done):
        if done > 0.1 and victims:
            victims.pop().kill()

    with lp.on_cluster(client):
        whole = truncated_svd(CELLS, 10)
        after_loss = truncated_svd(CELLS, 10, progress=kill_one)
    assert not victims
    assert_is_the_svd(after_loss, expected)
    assert all(map(np.array_equal, whole, after_loss))


def test_a_cluster_without_workers_is_named(client, monkeypatch):
    monkeypatch.setattr(cluster, "_SECONDS_FOR_WORKERS", 0.5)
    client.retire_workers(list(client.nthreads()), close_workers=True)
    with lp.on_cluster(client), pytest.raises(lp.LsaError, match="has workers"):
        truncated_svd(CELLS, 10)


@pytest.mark.parametrize("address", ["", "nonsense://nowhere", 3.5])
def test_what_is_no_cluster_is_refused(address):
    with pytest.raises(lp.LsaError, match="cluster"), lp.on_cluster(address):
        pass
