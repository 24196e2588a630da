"""Times work in a process of its own, watches its memory from outside, and prints the results."""

import io
import multiprocessing
import os
import platform
import re
import statistics
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from lsa_port.linalg import thread_count

MOST_RUNS = 5

_SECONDS_BETWEEN_SAMPLES = 0.01
_PACKAGES = ("numpy", "scipy", "pandas", "scikit-learn", "gensim")


class Runs(NamedTuple):
    """The ``seconds`` of each run. The first one ``began`` and ``ended`` at these clock times."""

    seconds: list[float]
    began: float
    ended: float

    @property
    def median(self) -> float:
        return statistics.median(self.seconds)


class Memory:
    """The resident bytes of a process over time, sampled until it ``is_done``."""

    def __init__(self, pid: int, is_done: Callable[[], bool]) -> None:
        process = psutil.Process(pid)
        self._samples = []
        while not is_done():
            try:
                self._samples.append((process.memory_info().rss, time.time()))
            except psutil.NoSuchProcess:
                break
            time.sleep(_SECONDS_BETWEEN_SAMPLES)

    def peak(self, runs: Runs) -> int:
        """The most that the process held during the first run."""
        during = [size for size, at in self._samples if runs.began <= at <= runs.ended]
        return max([self._before(runs), *during])

    def growth(self, runs: Runs) -> int:
        """The `peak`, less what the process held just before."""
        return self.peak(runs) - self._before(runs)

    def _before(self, runs: Runs) -> int:
        return next(size for size, at in reversed(self._samples) if at < runs.began)


def repeated(work: Callable[[], Any], budget: float) -> tuple[Runs, Any]:
    """Run ``work`` once, and again while under `MOST_RUNS` and ``budget`` seconds in all."""
    # Lets the watcher see the memory at rest, and the threads of earlier work fall idle.
    time.sleep(0.1)
    seconds, ends, began = [], [], time.time()
    while not seconds or (len(seconds) < MOST_RUNS and sum(seconds) < budget):
        result = None
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
        ends.append(time.time())
    return Runs(seconds, began, ends[0]), result


def in_own_process(function: Callable[..., Any], *arguments: Any) -> tuple[Any, Memory]:
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        pid = pool.submit(os.getpid).result()
        outcome = pool.submit(function, *arguments)
        memory = Memory(pid, outcome.done)
        return outcome.result(), memory


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print a Markdown table, each row as soon as it is known."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Redirected output on Windows is not UTF-8.
        sys.stdout.reconfigure(errors="replace")
    for part in ([header, ["---"] * len(header)], rows):
        for row in part:
            print(f"| {' | '.join(row)} |", flush=True)
    print()


def hardware() -> str:
    cpu_file = Path("/proc/cpuinfo")
    named = cpu_file.exists() and re.search(r"model name\s*: (.*)", cpu_file.read_text())
    return (
        f"{named[1] if named else platform.processor()}, {thread_count()} threads, "
        f"{psutil.virtual_memory().total / 1e9:.0f} GB, {platform.system()}. "
        f"Python {platform.python_version()}, "
        f"{', '.join(f'{name} {version(name)}' for name in _PACKAGES if is_installed(name))}."
    )


def is_installed(package: str) -> bool:
    try:
        return bool(version(package))
    except PackageNotFoundError:
        return False


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.2g} ms" if seconds < 0.01 else f"{figure(seconds)} s"


def size(count: float) -> str:
    return f"{count / 1e9:.1f} GB" if count >= 1e9 else f"{count / 1e6:.0f} MB"


def figure(value: float) -> str:
    return f"{value:,.{2 if value < 1 else 1 if value < 20 else 0}f}"
