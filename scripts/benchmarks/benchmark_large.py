"""Takes a synthetic corpus from a CSV file to a saved space, and searches it. For Linux.

`lsa-port fit` and `lsa-port search` each run in a process of its own, which is watched from here.
"""

import argparse
import json
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import psutil

import benchmark_measuring as measuring
import lsa_port as lp
import synthetic
from benchmark_jobs import QUERY, K, newsgroups
from benchmark_measuring import duration, size

_SECONDS_BETWEEN_SAMPLES = 0.02
_HEADER = ("Stage", "Time", "Resident", "Not from files", "Address space", "Temporary files")
# The command, within limits of memory, and noting when it starts on each stage.
_COMMAND = """
import json, os, resource, sys, time

notes, limits, *arguments = sys.argv[1:]
for kind, most in json.loads(limits).items():
    resource.setrlimit(getattr(resource, kind), (most, most))
# The command sets this itself, but the import of its console comes first here.
os.environ["ARROW_DEFAULT_MEMORY_POOL"] = "system"
from lsa_port.cli import console, main

def progress(self, stage, done, latest=[None]):
    if stage != latest[0]:
        latest[0] = stage
        print(time.time(), stage, file=file, flush=True)

console.Console.progress = progress
with open(notes, "w", encoding="utf-8") as file:
    sys.exit(main(arguments))
"""


class Use(NamedTuple):
    """In bytes. The system can drop resident pages that are not ``anonymous`` at any time."""

    resident: int
    anonymous: int
    addresses: int
    temporary: int


class Run(NamedTuple):
    """The seconds and the peak use of each stage, and what the command printed."""

    stages: dict[str, tuple[float, Use]]
    output: Any

    @property
    def whole(self) -> tuple[float, Use]:
        seconds, uses = zip(*self.stages.values(), strict=True)
        return sum(seconds), _peak(uses)


def watched(arguments: list[Any], folder: Path, limits: dict[str, int]) -> Run:
    notes, output = folder / "stages.txt", folder / "output.json"
    arguments = [notes, json.dumps(limits), *arguments, "--json"]
    command = [sys.executable, "-c", _COMMAND, *map(str, arguments)]
    began, samples = time.time(), []
    with output.open("wb") as file, psutil.Popen(command, stdout=file) as process:
        while process.poll() is None:
            with suppress(psutil.Error, OSError):
                samples.append((time.time(), _use(process)))
            time.sleep(_SECONDS_BETWEEN_SAMPLES)
    if process.returncode:
        raise SystemExit(f"lsa-port {arguments[0]} failed with status {process.returncode}.")
    starts = [line.split(" ", 1) for line in notes.read_text("utf-8").splitlines()]
    starts = [(began, "Starting"), *((float(at), name) for at, name in starts), (time.time(), "")]
    stages: dict[str, tuple[float, Use]] = {}
    for (start, name), (stop, _) in pairwise(starts):
        seconds, use = stages.get(name, (0, Use(0, 0, 0, 0)))
        during = [each for at, each in samples if start <= at < stop + _SECONDS_BETWEEN_SAMPLES]
        stages[name] = seconds + stop - start, _peak([use, *during])
    return Run(stages, json.loads(output.read_bytes()))


def _use(process: psutil.Process) -> Use:
    memory, nameless = process.memory_info(), {}
    for link in Path(f"/proc/{process.pid}/fd").iterdir():
        with suppress(OSError):
            if not (status := link.stat()).st_nlink:
                nameless[status.st_ino] = status.st_size
    return Use(memory.rss, memory.rss - memory.shared, memory.vms, sum(nameless.values()))


def _peak(uses: Any) -> Use:
    return Use(*map(max, zip(*uses, strict=True)))


def _row(name: str, seconds: float, use: Use) -> list[str]:
    return [name, duration(seconds), *map(size, use)]


def fit_and_search(source: Path, folder: Path, limits: dict[str, int], with_texts: bool) -> None:
    saved = folder / "space.lsa"
    options = ["--text", "text", "-k", K, "-o", saved, *["--with-texts"] * with_texts]
    fit = watched(["fit", source, *options], folder, limits)
    rows = [_row(name, *cost) for name, cost in fit.stages.items()]
    rows.append(_row("All of `lsa-port fit`", *fit.whole))
    search = watched(["search", saved, QUERY], folder, limits)
    measuring.print_table(_HEADER, [*rows, _row("Then `lsa-port search`", *search.whole)])
    print(
        f"That is {fit.output['terms']:,} terms × {fit.output['documents']:,} documents, from "
        f"{size(source.stat().st_size)} of CSV to a file of {size(saved.stat().st_size)}.\n"
    )


def beside_gensim(source: Path, folder: Path) -> None:
    """Both start from the study's weighted matrix. gensim streams it from disk."""
    rows, exact = [], None
    for name, fit in (("lsa_port", _our_fit), ("gensim `LsiModel`, streamed", _gensim_fit)):
        (runs, values), memory = measuring.in_own_process(fit, source, folder)
        error = "reference" if exact is None else f"{abs(values / exact - 1).max():.2g}"
        exact = values if exact is None else exact
        rows.append([name, duration(runs.median), size(memory.growth(runs)), error])
    measuring.print_table(("Fit", "Time", "Memory", "Error"), rows)


def _our_fit(source: Path, folder: Path) -> tuple[measuring.Runs, np.ndarray]:
    weighted = lp.Study(source, text="text").weighted
    runs, space = measuring.repeated(lambda: lp.lsa(weighted, K), 0)
    cells = weighted.cells
    cells.data.tofile(folder / "values.bin")
    cells.indices.astype(np.int32, copy=False).tofile(folder / "rows.bin")
    np.savez(folder / "shape.npz", terms=cells.shape[0], sizes=np.diff(cells.indptr))
    return runs, space.sk


def _gensim_fit(_: Path, folder: Path) -> tuple[measuring.Runs, np.ndarray]:
    from gensim.models import LsiModel
    from gensim.utils import FakeDict

    shape = dict(np.load(folder / "shape.npz"))

    def documents() -> Iterator[list[tuple[int, float]]]:
        with (folder / "rows.bin").open("rb") as rows, (folder / "values.bin").open("rb") as values:
            for count in shape["sizes"]:
                own = np.frombuffer(rows.read(4 * count), np.int32).tolist()
                yield list(zip(own, np.frombuffer(values.read(8 * count)).tolist(), strict=True))

    words = FakeDict(int(shape["terms"]))
    runs, model = measuring.repeated(lambda: LsiModel(documents(), K, words, random_seed=0), 0)
    return runs, model.projection.s


def _source(options: argparse.Namespace, folder: Path) -> Path:
    count, pool = options.documents, options.pool or options.documents
    path = (options.keep or folder) / (f"{count}.csv" if pool == count else f"{count}-{pool}.csv")
    if not path.exists():
        synthetic.write_csv(synthetic.posts(newsgroups(options.data_folder), count, pool), path)
    return path


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("data_folder", type=Path, help="the folder that holds the corpora")
    add("--documents", type=int, default=1_000_000)
    add("--pool", type=int, help="of made-up words (default: as many as documents)")
    add("--limit", type=float, metavar="GB", help="of address space, as by ulimit -v")
    add("--data-limit", type=float, metavar="GB", help="of all but mapped files, as by ulimit -d")
    add("--with-texts", action="store_true", help="save and search the texts and counts too")
    add("--gensim", action="store_true", help="instead, compare the fit alone with gensim's")
    add("--keep", type=Path, metavar="FOLDER", help="keep the CSV file here, to use it again")
    options = parser.parse_args()
    # /tmp may be in memory.
    with tempfile.TemporaryDirectory(dir=options.keep or "/var/tmp") as name:
        source = _source(options, folder := Path(name))
        if options.gensim:
            beside_gensim(source, folder)
        else:
            given = {"RLIMIT_AS": options.limit, "RLIMIT_DATA": options.data_limit}
            limits = {kind: int(most * 1e9) for kind, most in given.items() if most}
            fit_and_search(source, folder, limits, options.with_texts)
    print(measuring.hardware())
    return 0


if __name__ == "__main__":
    sys.exit(main())
