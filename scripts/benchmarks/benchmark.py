"""Runs lsa_port and each peer in turn on the same input, and prints a Markdown table.

It needs 20 Newsgroups and MED. Peers that are not installed are skipped: gensim, and R's lsa and
RSpectra. docs/results.md explains the table.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import benchmark_measuring as measuring
from benchmark_jobs import JOBS, Contender, Inputs, Job
from benchmark_measuring import Memory, Runs, duration, figure, size

_HEADER = ("Job", "Tool", "Time", "Runs", "Memory", "Error", "Time ÷ ours")


class Outcome(NamedTuple):
    seconds: float
    runs: int
    memory: int
    numbers: Any


def measured(contender: Contender, inputs: Inputs, options: argparse.Namespace) -> Outcome | None:
    """How the contender did, or ``None`` if it is not installed."""
    if isinstance(contender.prepare, tuple):
        return _measured_in_r(contender, inputs, options)
    if not measuring.is_installed(contender.package):
        return None
    (runs, numbers, factor), memory = measuring.in_own_process(
        _run, contender.prepare, inputs, options.seconds
    )
    return Outcome(runs.median * factor, len(runs.seconds), memory.growth(runs), numbers)


def _run(prepare: Any, inputs: Inputs, budget: float) -> tuple[Runs, Any, float]:
    work = prepare(inputs)
    runs, result = measuring.repeated(work.run, budget)
    return runs, work.numbers(result), work.factor


def _measured_in_r(
    contender: Contender, inputs: Inputs, options: argparse.Namespace
) -> Outcome | None:
    rscript = shutil.which(options.rscript)
    probe = [rscript, "-e", f"library({contender.package})"]
    if rscript is None or subprocess.run(probe, capture_output=True).returncode:
        return None
    script = Path(__file__).with_name("benchmark_peers.R")
    command = [script, *contender.prepare, inputs.folder, options.seconds, measuring.MOST_RUNS]
    with subprocess.Popen([rscript, *map(str, command)]) as process:
        memory = Memory(process.pid, lambda: process.poll() is not None)
    if process.returncode:
        raise SystemExit(f"{contender.name} failed.")
    times = np.fromfile(inputs.folder / "times.bin")
    runs = Runs(np.diff(times).tolist(), *times[:2])
    numbers = np.fromfile(inputs.folder / "numbers.bin")
    return Outcome(runs.median, len(runs.seconds), memory.growth(runs), numbers)


def rows_of(job: Job, outcomes: list[Outcome | None]) -> Iterator[list[str]]:
    """The table's rows, from the outcomes of lsa_port, the reference and the other peers."""
    ours, reference = outcomes[:2]
    for contender, outcome in zip(job.contenders, outcomes, strict=True):
        names = [job.title if outcome is ours else "", contender.name]
        if outcome is None:
            yield [*names, "not installed", "", "", "", ""]
            continue
        if job.error is None:
            error = ""
        elif outcome is reference:
            error = "reference"
        else:
            error = f"{job.error(outcome.numbers, reference.numbers):.2g}" if reference else ""
        ratio = "" if outcome is ours else f"{figure(outcome.seconds / ours.seconds)}×"
        time, memory = duration(outcome.seconds), size(outcome.memory)
        yield [*names, time, str(outcome.runs), memory, error, ratio]


def import_time() -> float:
    program = (
        "import time; t = time.perf_counter(); import lsa_port; print(time.perf_counter() - t)"
    )
    command = [sys.executable, "-c", program]
    return statistics.median(
        float(subprocess.check_output(command)) for _ in range(measuring.MOST_RUNS)
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_folder", type=Path, help="the folder that holds the corpora")
    parser.add_argument("--only", nargs="+", choices=JOBS, default=JOBS, help="the jobs to run")
    parser.add_argument(
        "--seconds", type=float, default=15, help="a tool gets no further run after this long"
    )
    parser.add_argument("--rscript", default=os.environ.get("LSA_PORT_RSCRIPT", "Rscript"))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        inputs = Inputs(Path(folder))
        inputs.write(options.data_folder)
        rows = (
            row
            for job in map(JOBS.get, options.only)
            for row in rows_of(job, [measured(each, inputs, options) for each in job.contenders])
        )
        measuring.print_table(_HEADER, rows)
    print(f"`import lsa_port` takes {duration(import_time())}.\n\n{measuring.hardware()}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
