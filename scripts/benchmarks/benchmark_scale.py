"""Runs every stage on a synthetic corpus the size of 20 Newsgroups, and on one ten times that.

A synthetic post is the first half of a real post and the second half of another from the same
group, with two made-up words, so that the vocabulary grows with the corpus.
"""

import argparse
import sys
import tracemalloc
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import benchmark_measuring as measuring
import lsa_port as lp
from benchmark_jobs import newsgroups
from benchmark_measuring import Runs, duration, figure, size

MILLION = 1_000_000
K = 100

# Each stage gets the results so far, by the names of their stages.
_STAGES: dict[str, Callable[[dict[str, Any]], Any]] = {
    "Counting": lambda made: lp.textmatrix(made["corpus"], min_glob_freq=2),
    "Weighting": lambda made: lp.lw_logtf(made["Counting"]) * lp.gw_idf(made["Counting"]),
    "Fitting": lambda made: lp.lsa(made["Weighting"], K),
    "Selection": lambda made: lp.select_terms(made["Counting"], made["corpus"].labels, 1000),
    "Naive Bayes": lambda made: lp.naive_bayes(made["Counting"], made["corpus"].labels),
    "k-means": lambda made: lp.kmeans(made["Fitting"], 20),
}


class Stage(NamedTuple):
    runs: Runs
    allocated: int | None


def synthetic(real: lp.Corpus, documents: int) -> lp.Corpus:
    rng = np.random.default_rng(0)
    labels = np.array(real.labels)
    firsts = np.arange(documents) % len(real)
    seconds = np.empty_like(firsts)
    for label in np.unique(labels):
        posts, is_wanted = np.flatnonzero(labels == label), (labels == label)[firsts]
        seconds[is_wanted] = rng.choice(posts, is_wanted.sum())
    cuts = [text.rfind(" ", 0, len(text) // 2) + 1 for text in real.texts]
    made_up = rng.integers(documents, size=(documents, 2))
    texts = (
        f"{real.texts[a][: cuts[a]]}{real.texts[b][cuts[b] :]} word{x} word{y}"
        for a, b, (x, y) in zip(firsts, seconds, made_up, strict=True)
    )
    return lp.Corpus(texts, labels=[real.labels[at] for at in firsts])


def _run(folder: Path, documents: int, budget: float) -> tuple[dict[str, Stage], str]:
    """Every stage's runs, and a description of the matrix. Without a budget, just one run."""
    made = {"corpus": synthetic(newsgroups(folder), documents)}
    stages = {}
    for name, stage in _STAGES.items():
        allocated = None
        if budget:
            # Tracing slows the work, so it has a run of its own.
            tracemalloc.start()
            stage(made)
            allocated = tracemalloc.get_traced_memory()[1]
            tracemalloc.stop()
        runs, made[name] = measuring.repeated(lambda stage=stage: stage(made), budget)
        stages[name] = Stage(runs, allocated)
    m = made["Counting"]
    return stages, f"{m.shape[0]:,} terms × {m.shape[1]:,} documents with {m.cells.nnz:,} cells"


def compare_sizes(folder: Path, budget: float) -> None:
    documents = len(newsgroups(folder))
    (small, small_shape), _ = measuring.in_own_process(_run, folder, documents, budget)
    (large, large_shape), memory = measuring.in_own_process(_run, folder, 10 * documents, budget)
    rows = []
    for name in _STAGES:
        seconds = small[name].runs.median, large[name].runs.median
        allocated = small[name].allocated, large[name].allocated
        rows.append([name, *_with_ratio(duration, *seconds), *_with_ratio(size, *allocated)])
    header = ("Stage", "Time, 1×", "Time, 10×", "Ratio", "Memory, 1×", "Memory, 10×", "Ratio")
    measuring.print_table(header, rows)
    peak = max(memory.peak(stage.runs) for stage in large.values())
    print(f"1× is {small_shape}.\n10× is {large_shape}.")
    print(f"At 10× the whole process, with the texts and every result, peaks at {size(peak)}.\n")


def _with_ratio(shown: Callable[[float], str], small: float, large: float) -> list[str]:
    return [shown(small), shown(large), figure(large / small)]


def try_a_million(folder: Path) -> None:
    (stages, shape), memory = measuring.in_own_process(_run, folder, MILLION, 0)
    rows = [
        [name, duration(runs.median), size(memory.growth(runs)), size(memory.peak(runs))]
        for name, (runs, _) in stages.items()
    ]
    measuring.print_table(("Stage", "Time", "Memory", "The whole process"), rows)
    print(f"That is {shape}.\n")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_folder", type=Path, help="the folder that holds the corpora")
    parser.add_argument("--million", action="store_true", help="run a million documents instead")
    options = parser.parse_args()
    if options.million:
        try_a_million(options.data_folder)
    else:
        compare_sizes(options.data_folder, budget=20)
    print(measuring.hardware())
    return 0


if __name__ == "__main__":
    sys.exit(main())
