"""How often groups and dates that were given at random are marked, and how often intervals hold.

python scripts/benchmarks/false_findings.py DATA [RUNS]

A run is false if `Study.by` or `Study.over` marks or states anything at all. The themes are
mentions of common words, so that they owe nothing to the method that finds themes.
"""

import sys
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy import sparse

import lsa_port as lp
from lsa_port.learn.design import Design
from lsa_port.study.statistics import compare_means

IN_TWEETS = "bag delay cancel thank hour service help plane gate phone seat wifi".split()  # noqa: SIM905
IN_SPEECHES = "war peace god law nation freedom people government world union tax slave".split()  # noqa: SIM905
TWEETS = 1000
LONG = 5000
MEANS_IN_A_RUN = 5


def label_at_random(table: pd.DataFrame, owners: np.ndarray, random: Generator) -> pd.DataFrame:
    """The rows of each owner get one group of three, and one day of twelve."""
    count = owners.max() + 1
    groups, days = (random.permutation(count)[owners] % steps for steps in (3, 12))
    when = pd.Timestamp(2025, 3, 1) + pd.to_timedelta(days, "D")
    return table.assign(group=np.array(list("abc"))[groups], day=when).reset_index(drop=True)


def tweets(texts: pd.Series, copies: Callable[[Generator], np.ndarray], random: Generator):
    owners = np.repeat(np.arange(TWEETS), copies(random))
    sample = texts.sample(TWEETS, random_state=random).to_frame()
    return label_at_random(sample.iloc[owners], owners, random), IN_TWEETS


def speeches(parts: pd.DataFrame, files: int, is_by_file: bool, random: Generator):
    chosen = parts[parts["speaker"].isin(random.choice(parts["speaker"].unique(), files, False))]
    owners = pd.factorize(chosen["speaker"])[0] if is_by_file else np.arange(len(chosen))
    return label_at_random(chosen, owners, random), IN_SPEECHES


def whole_speeches(corpus: lp.Corpus, random: Generator):
    table = pd.DataFrame({"text": list(corpus.texts)})
    return label_at_random(table, np.arange(len(table)), random), IN_SPEECHES


def respondents(texts: pd.Series, random: Generator):
    """People who keep to one subject, some of whom write far more than others."""
    sizes = np.ceil(random.lognormal(1, 1, 150)).astype(int)
    owners = np.repeat(np.arange(len(sizes)), sizes)
    habits = np.array(IN_TWEETS)[random.integers(0, len(IN_TWEETS), len(sizes))][owners]
    habits = np.where(random.random(len(owners)) < 0.7, habits, "")
    sample = texts.sample(len(owners), random_state=random) + " " + habits
    return label_at_random(sample.to_frame().assign(speaker=owners), owners, random), IN_TWEETS


def is_anything_found(table: pd.DataFrame, words: list[str]) -> bool:
    study = lp.Study(table, text="text", label=False, language="english")
    lower = table["text"].str.lower()
    themes = pd.DataFrame({word: lower.str.contains(word) for word in words})
    groups = study.by("group", themes)
    if lower.str.len().median() > LONG:
        trends = study.over("day", terms=words, period="day")
    else:
        trends = study.over("day", themes, period="day")
    is_marked = groups.marks.any(axis=None) or trends.marks.any(axis=None)
    return bool(is_marked or len(groups.terms) or (trends.changes["trend"] != "").any())


def coverage(draw: Callable, truth: float, is_rating: bool, runs: int) -> str:
    random, shown, held = np.random.default_rng(0), 0, 0
    for _ in range(runs):
        values = np.asarray(draw(random), float)
        members, design = (
            sparse.csr_array(np.ones((1, len(values)))),
            Design(np.arange(len(values))),
        )
        means = compare_means(members, values, design, is_rating)
        shown += not np.isnan(means.low[0])
        held += means.low[0] <= truth <= means.high[0]
    return f"shown in {shown} of {runs}, and held in {held}"


def main(folder: Path, runs: int) -> None:
    warnings.simplefilter("ignore", lp.LsaWarning)
    airline = pd.read_csv(folder / "airline-tweets.csv.gz")
    texts, retweets = airline["text"].drop_duplicates(), airline["retweets"].to_numpy()
    whole = lp.read_corpus(folder / "inaugural.zip")
    parts = lp.read_corpus(folder / "inaugural.zip", split="sentences").table
    parts = parts.rename(columns={"file": "speaker"})[["speaker", "text"]]
    cases = {
        "Independent tweets": partial(tweets, texts, lambda _: 1),
        "2% of them 20 times": partial(tweets, texts, lambda r: 1 + 19 * (r.random(TWEETS) < 0.02)),
        "Every row twice": partial(tweets, texts, lambda _: 2),
        "150 people with unequal numbers of rows": partial(respondents, texts),
        "58 whole speeches, by rates": partial(whole_speeches, whole),
        "24 speeches in sentences": partial(speeches, parts, 24, True),
        "6 speeches, labels by sentence": partial(speeches, parts, 6, False),
    }
    for name, case in cases.items():
        found = sum(is_anything_found(*case(np.random.default_rng(run))) for run in range(runs))
        print(f"{name}: {found} of {runs} runs have a false finding", flush=True)

    stars, top_heavy = np.arange(1, 6), np.array([0.05, 0.03, 0.05, 0.14, 0.73])
    trials = {
        "30 lognormal": (lambda r: r.lognormal(0, 1, 30), np.exp(0.5), False),
        "30 lognormal, σ = 0.5": (lambda r: r.lognormal(0, 0.5, 30), np.exp(0.125), False),
        "30 lognormal, plus 100": (lambda r: 100 + r.lognormal(0, 1, 30), 100 + np.exp(0.5), False),
        "10 exponential": (lambda r: r.exponential(1, 10), 1, False),
        "100 lognormal": (lambda r: r.lognormal(0, 1, 100), np.exp(0.5), False),
        "1,000 lognormal": (lambda r: r.lognormal(0, 1, 1000), np.exp(0.5), False),
        "30 normal": (lambda r: r.normal(50, 10, 30), 50, False),
        "100 tweets' retweets": (lambda r: r.choice(retweets, 100), retweets.mean(), True),
        "1,000 tweets' retweets": (lambda r: r.choice(retweets, 1000), retweets.mean(), True),
        "3,000 tweets' retweets": (lambda r: r.choice(retweets, 3000), retweets.mean(), True),
        "30 even ratings": (lambda r: r.choice(stars, 30), 3, True),
        "30 ratings, mostly 5": (
            lambda r: r.choice(stars, 30, p=top_heavy),
            stars @ top_heavy,
            True,
        ),
    }
    for name, trial in trials.items():
        print(f"The mean of {name}: {coverage(*trial, MEANS_IN_A_RUN * runs)}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]) if len(sys.argv) > 2 else 200)
