"""Runs the study's default classifier beside scikit-learn, and fails if it misses a figure.

It needs BANKING77, NoReC, the airline tweets and Reuters. docs/results.md has the results.
"""

import argparse
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC

import lsa_port as lp

OURS, BAYES, PLAIN, TUNED = "default", "Naive Bayes", "scikit-learn, plain", "scikit-learn, tuned"
MOST_BEHIND_TUNED = 0.005
MOST_CALIBRATION_ERROR = 0.05
_BINS = 15


def plain_peer() -> Any:
    return make_pipeline(TfidfVectorizer(), LinearSVC(random_state=0))


def tuned_peer() -> Any:
    words = TfidfVectorizer(sublinear_tf=True, ngram_range=(1, 2))
    letters = TfidfVectorizer(sublinear_tf=True, ngram_range=(2, 5), analyzer="char_wb")
    machine = LinearSVC(C=0.5, class_weight="balanced", random_state=0)
    return make_pipeline(make_union(words, letters), machine)


def corpora(folder: Path) -> dict[str, pd.DataFrame]:
    """Tables with the columns ``text``, ``label`` and ``split``."""
    tweets = pd.read_csv(_path(folder, "airline-tweets.csv.gz")).drop_duplicates("text")
    is_test = np.random.default_rng(0).permutation(len(tweets)) < round(0.3 * len(tweets))
    tweets = tweets.assign(label=tweets["sentiment"], split=np.where(is_test, "test", "train"))
    stories = _records(folder, "reuters21578")
    stories = stories[stories["labels"].map(len) == 1].assign(label=lambda t: t["labels"].str[0])
    tables = {
        "BANKING77": _records(folder, "banking77"),
        "NoReC": _records(folder, "norec"),
        "Tweets": tweets,
        "R52": stories[stories.groupby("label")["split"].transform("nunique") == 2],
    }
    return {name: table[["text", "label", "split"]] for name, table in tables.items()}


def calibration_error(probability: np.ndarray, is_right: np.ndarray) -> float:
    """The mean gap between what is claimed and how often it is right, in bins of equal width."""
    bins = np.minimum(probability * _BINS, _BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, probability - is_right)).sum() / len(bins))


def measure(table: pd.DataFrame) -> pd.DataFrame:
    """Each tool's macro F, calibration error and seconds, from the training texts to the labels."""
    train, test = _parts(table)
    tools: dict[str, Callable[..., pd.DataFrame]] = {
        OURS: _by_study,
        BAYES: partial(_by_study, method="naive_bayes"),
        PLAIN: partial(_by_peer, plain_peer()),
        TUNED: partial(_by_peer, tuned_peer()),
    }
    rows = {}
    for tool, predict in tools.items():
        found, seconds = _timed(partial(predict, train, test["text"]))
        error = np.nan
        if "probability" in found:
            claims = found.assign(is_right=found["predicted"] == test["label"])
            claims = claims.dropna(subset="probability")
            error = calibration_error(*claims[["probability", "is_right"]].to_numpy(float).T)
        rows[tool] = _macro_f(test, found), error, seconds
    return pd.DataFrame(rows, ["macro F", "calibration error", "CPU seconds"])


def misses_of(results: dict[str, pd.DataFrame]) -> list[str]:
    """The figures that these results of `measure` do not reach."""
    scores = pd.DataFrame({name: each.loc["macro F"] for name, each in results.items()})
    misses = [
        f"{name}: macro F is {own[OURS]:.3f}, below plain scikit-learn's {own[PLAIN]:.3f}"
        for name, own in scores.items()
        if own[OURS] < own[PLAIN]
    ]
    if (behind := (scores.loc[TUNED] - scores.loc[OURS]).mean()) > MOST_BEHIND_TUNED:
        misses.append(f"Macro F is on average {behind:.3f} below tuned scikit-learn's")
    return misses + [
        f"{name}: the calibration error of {tool} is {error:.3f}"
        for name, each in results.items()
        for tool in (OURS, BAYES)
        if not (error := each.loc["calibration error", tool]) <= MOST_CALIBRATION_ERROR
    ]


def run(folder: Path) -> list[str]:
    """Print the figures, and give those that are missed."""
    results = {name: measure(table) for name, table in corpora(folder).items()}
    for figure, digits in (("macro F", 3), ("calibration error", 3), ("CPU seconds", 1)):
        table = pd.DataFrame({name: each.loc[figure] for name, each in results.items()}).dropna()
        print(table.rename_axis(columns=figure).round(digits), end="\n\n")
    return misses_of(results)


def labelling_gain(table: pd.DataFrame, first: int, step: int, rounds: int) -> pd.Series:
    """Macro F after some rounds of labelling by `label_next` and at random, over three seeds."""
    train, test = _parts(table)
    train, scores = train.reset_index(drop=True), []
    for seed in range(3):
        shuffled = np.random.default_rng(seed).permutation(len(train))
        chosen = shuffled[:first].tolist()
        for _ in range(rounds):
            known = train.assign(label=train["label"].where(train.index.isin(chosen)))
            with lp.collected_warnings():
                chosen += _study(known).label_next(step).index.tolist()
        picks = {"label_next": chosen, "at random": shuffled[: len(chosen)]}
        found = {way: _by_study(train.loc[rows], test["text"]) for way, rows in picks.items()}
        scores.append({way: _macro_f(test, each) for way, each in found.items()})
    return pd.DataFrame(scores).mean()


def five_folds(table: pd.DataFrame) -> pd.DataFrame:
    """Each tool's macro F and seconds for five folds of all the documents."""
    folds, rows = StratifiedKFold(5, shuffle=True, random_state=0), {}
    result, seconds = _timed(lambda: _study(table).evaluate())
    rows[OURS] = result.macro["f"], seconds
    for tool, peer in ((PLAIN, plain_peer()), (TUNED, tuned_peer())):
        job = partial(cross_val_predict, peer, table["text"], table["label"], cv=folds)
        predicted, seconds = _timed(job)
        rows[tool] = f1_score(table["label"], predicted, average="macro"), seconds
    return pd.DataFrame(rows, ["macro F", "CPU seconds"]).T


def _study(table: pd.DataFrame) -> lp.Study:
    return lp.Study(table[["text", "label"]], text="text", label="label")


def _by_study(train: pd.DataFrame, texts: pd.Series, **options: Any) -> pd.DataFrame:
    with lp.collected_warnings():
        return _study(train).classifier(**options).predictions(texts)


def _by_peer(peer: Any, train: pd.DataFrame, texts: pd.Series) -> pd.DataFrame:
    predicted = peer.fit(train["text"], train["label"]).predict(texts)
    return pd.DataFrame({"predicted": predicted}, texts.index)


def _macro_f(test: pd.DataFrame, found: pd.DataFrame) -> float:
    """By scikit-learn, over the true classes. A text that got no label is a miss."""
    predicted, classes = found["predicted"].fillna(""), test["label"].unique()
    return f1_score(test["label"], predicted, labels=classes, average="macro", zero_division=0)


def _timed(job: Callable[[], Any]) -> tuple[Any, float]:
    start = time.process_time()
    return job(), time.process_time() - start


def _parts(table: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
    return table[table["split"] != "test"], table[table["split"] == "test"]


def _records(folder: Path, name: str) -> pd.DataFrame:
    return pd.read_json(_path(folder, f"{name}.jsonl.gz"), lines=True, dtype=False)


def _path(folder: Path, name: str) -> Path:
    if not (path := Path(folder) / name).is_file():
        raise FileNotFoundError(f"There is no {path}. Give the folder that holds the corpora.")
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_folder", type=Path, help="the folder that holds the corpora")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--labelling", action="store_true", help="try label_next instead")
    instead.add_argument("--folds", action="store_true", help="time 20 Newsgroups instead")
    options = parser.parse_args()
    if not options.data_folder.is_dir():
        parser.error(f"There is no folder {options.data_folder}.")
    if options.labelling:
        tables = corpora(options.data_folder)
        gains = {name: labelling_gain(table, 400, 100, 4) for name, table in tables.items()}
        print(pd.DataFrame(gains).round(3))
    elif options.folds:
        print(five_folds(_records(options.data_folder, "20news")).round(3))
    elif misses := run(options.data_folder):
        raise SystemExit("\n".join(misses))


if __name__ == "__main__":
    main()
