"""The memory guard, under the limits of a process and of a container."""

import subprocess
import sys
from types import SimpleNamespace

import psutil
import pytest
from scipy import sparse

import lsa_port as lp
from lsa_port.core import memory

MB = 10**6
V1, V2 = "sys/fs/cgroup/memory", "sys/fs/cgroup"


@pytest.fixture
def machine(tmp_path, monkeypatch):
    """Writes the files of a system that has 8 GB free."""
    monkeypatch.setattr(memory, "_ROOT", tmp_path)
    monkeypatch.setattr(memory, "_left_to_process", list)
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=8000 * MB))

    def write(groups, files):
        for name, content in {"proc/self/cgroup": groups, **files}.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(f"{content}\n")

    return write


def version_2(folder, limit, used):
    return {f"{V2}/{folder}/memory.max": limit, f"{V2}/{folder}/memory.current": used}


def version_1(limit, used):
    return {f"{V1}/memory.limit_in_bytes": limit, f"{V1}/memory.usage_in_bytes": used}


@pytest.mark.parametrize(
    ("groups", "files", "free"),
    [
        ("0::/", version_2(".", 500 * MB, 100 * MB), 400),
        ("0::/", version_2(".", "max", 100 * MB), 8000),
        ("0::/", version_2(".", 500 * MB, 600 * MB), 0),
        ("0::/a/b", version_2("a/b", 900 * MB, 0) | version_2("a", 700 * MB, 400 * MB), 300),
        ("0::/a", version_2("other", MB, 0), 8000),
        (
            "0::/",
            version_2(".", 500 * MB, 450 * MB)
            | {f"{V2}/memory.stat": f"anon 1\nactive_file {100 * MB}\ninactive_file {50 * MB}"},
            200,
        ),
        ("5:cpu:/\n4:memory:/docker/abc\n0::/", version_1(500 * MB, 200 * MB), 300),
        ("4:hugetlb,memory:/", version_1(2**63 - 4096, 200 * MB), 8000),
        (
            "4:memory:/",
            version_1(500 * MB, 500 * MB)
            | {f"{V1}/memory.stat": f"inactive_file 1\ntotal_inactive_file {70 * MB}"},
            70,
        ),
        ("nonsense", version_2(".", "", ""), 8000),
    ],
)
def test_the_tightest_limit_holds(machine, groups, files, free):
    machine(groups, files)
    assert memory._tightest()[0] == free * MB


def test_a_refusal_names_the_container(machine):
    machine("0::/", version_2(".", 500 * MB, 100 * MB))
    memory.require_floats(49 * MB, "This", "")
    with pytest.raises(lp.TooLargeError, match=r"1\.6 GB .* 400 MB is free within .* container"):
        memory.require_floats(200 * MB, "This", "")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux holds a process to these limits")
def test_a_fit_beyond_the_limits_of_the_process_is_refused():
    script = """
import resource, psutil, lsa_port as lp
from scipy import sparse
m = lp.TextMatrix(sparse.eye_array(40_000))
for kind, used in ((resource.RLIMIT_AS, "vms"), (resource.RLIMIT_DATA, "data")):
    before = resource.getrlimit(kind)
    resource.setrlimit(kind, (getattr(psutil.Process().memory_info(), used) + 2**28, before[1]))
    try:
        lp.lsa(m, 1000)
    except lp.TooLargeError as error:
        print(error)
    resource.setrlimit(kind, before)
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert done.stdout.count("within the limit of this process") == 2


@pytest.mark.parametrize(("left", "threads"), [(50, 1), (300, 2), (9000, 4)])
def test_threads_take_only_the_addresses_that_the_job_leaves(monkeypatch, left, threads):
    # Beside a job of 100 MB, each further thread reserves 113 MB.
    monkeypatch.setattr(memory, "_left_to_process", lambda: [(left * MB, "")])
    assert memory.threads_that_fit(4, 100 * MB) == threads


def test_memory_that_runs_out_in_the_solver_is_a_refusal(monkeypatch):
    def fail(*_):
        raise MemoryError

    monkeypatch.setattr("lsa_port.linalg.svd._make_tall", fail)
    with pytest.raises(lp.TooLargeError, match="memory ran out"):
        lp.lsa(lp.example("ship"), 2)


def test_the_search_in_double_precision_is_refused_before_it_starts(monkeypatch):
    # The quick search takes 8 × 20,000 × (32 + 132 + 20) = 29 MB, and the careful one 75 MB.
    monkeypatch.setattr(memory, "_tightest", lambda: (50 * MB, ""))
    with pytest.raises(lp.TooLargeError, match=r"needs 7\d MB"):
        lp.lsa(sparse.eye_array(20_000), 20)
