"""Runs every stage on a synthetic corpus, and on one ten times its size."""

import argparse
import statistics
import sys
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import benchmark_measuring as measuring
import lsa_port as lp
import synthetic
from benchmark_jobs import QUERY, K, newsgroups
from benchmark_measuring import duration, figure, size

_QUERIES = (QUERY, "people think", '"the government" -gun')
_WARMING_DOCUMENTS = 400

# Each stage gets the results so far, by the names of their stages.
Stages = dict[str, Callable[[dict[str, Any]], Any]]
STAGES: dict[str, Stages] = {
    "functions": {
        "Counting": lambda made: lp.textmatrix(made["corpus"], min_glob_freq=2),
        "Weighting": lambda made: lp.lw_logtf(made["Counting"]) * lp.gw_idf(made["Counting"]),
        "Fitting": lambda made: lp.lsa(made["Weighting"], K),
        "Selection": lambda made: lp.select_terms(made["Counting"], made["corpus"].labels, 1000),
        "Naive Bayes": lambda made: lp.naive_bayes(made["Counting"], made["corpus"].labels),
        "k-means": lambda made: lp.kmeans(made["Fitting"], 20),
    },
    "study": {
        "A study": lambda made: lp.Study(made["corpus"], k=K).compute(),
        "First searches": lambda made: list(map(made["A study"].search, _QUERIES)),
        "Later searches": lambda made: list(map(made["A study"].search, _QUERIES)),
        "Themes": lambda made: made["A study"].themes(15).study,
        "Layout": lambda made: made["Themes"].layout(),
        "Report": lambda made: made["Themes"].report(made["folder"] / "report.html"),
    },
}


class Cost(NamedTuple):
    seconds: float
    allocated: int


def costs(corpus: lp.Corpus, stages: Stages, budget: float) -> dict[str, Cost]:
    """A study keeps its results, so each run starts again from the corpus."""
    runs: list[list[float]] = []
    while not runs or (len(runs) < measuring.MOST_RUNS and sum(map(sum, runs)) < budget):
        runs.append(list(_each(corpus, stages, _seconds)))
    # Tracing slows the work, so it has a run of its own.
    allocated = list(_each(corpus, stages, _allocated))
    seconds = map(statistics.median, zip(*runs, strict=True))
    return dict(zip(stages, map(Cost, seconds, allocated), strict=True))


def _each(corpus: lp.Corpus, stages: Stages, measure: Callable[..., Any]) -> Iterator[Any]:
    with tempfile.TemporaryDirectory() as folder, lp.collected_warnings():
        made = {"corpus": corpus, "folder": Path(folder)}
        for name, stage in stages.items():
            made[name], cost = measure(stage, made)
            yield cost


def _seconds(stage: Callable[[Any], Any], made: Any) -> tuple[Any, float]:
    start = time.perf_counter()
    return stage(made), time.perf_counter() - start


def _allocated(stage: Callable[[Any], Any], made: Any) -> tuple[Any, int]:
    tracemalloc.start()
    try:
        return stage(made), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def _run(options: argparse.Namespace, group: str, times: int) -> dict[str, Cost]:
    real = newsgroups(options.data_folder)
    rows = synthetic.answers if options.repeats else synthetic.posts
    # Loads the libraries that are imported on first use.
    list(_each(_sample(real, _WARMING_DOCUMENTS), STAGES[group], _seconds))
    corpus = synthetic.as_corpus(rows(_sample(real, options.documents), times * options.documents))
    return costs(corpus, STAGES[group], options.seconds)


def _sample(real: lp.Corpus, count: int) -> lp.Corpus:
    """Spread over all the groups, so that both sizes have as many classes."""
    count = min(count, len(real))
    return real.subset([at * len(real) // count for at in range(count)])


def _rows(options: argparse.Namespace) -> Iterator[list[str]]:
    for group in options.only:
        small, large = (measuring.in_own_process(_run, options, group, n)[0] for n in (1, 10))
        for name in small:
            seconds, allocated = zip(small[name], large[name], strict=True)
            yield [name, *_with_ratio(duration, *seconds), *_with_ratio(size, *allocated)]


def _with_ratio(shown: Callable[[float], str], small: float, large: float) -> list[str]:
    return [shown(small), shown(large), figure(large / small)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_folder", type=Path, help="the folder that holds the corpora")
    parser.add_argument("--documents", type=int, default=18_846, help="in the smaller corpus")
    parser.add_argument("--repeats", action="store_true", help="short answers, much repeated")
    parser.add_argument("--only", nargs="+", choices=STAGES, default=list(STAGES))
    parser.add_argument("--seconds", type=float, default=20, help="no further run after this long")
    options = parser.parse_args()
    header = ("Stage", "Time, 1×", "Time, 10×", "Ratio", "Memory, 1×", "Memory, 10×", "Ratio")
    measuring.print_table(header, _rows(options))
    print(f"1× is {options.documents:,} documents.\n\n{measuring.hardware()}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
