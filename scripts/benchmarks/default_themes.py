"""Runs a study's themes beside scikit-learn's topic models, and its map beside two dimensions.

It needs 20 Newsgroups, BANKING77 and the airline tweets. docs/results.md has the results.
"""

import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.decomposition import NMF, LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.metrics import normalized_mutual_info_score
from sklearn.neighbors import NearestNeighbors

import lsa_port as lp

LEAST_NMI = {"20 Newsgroups": 0.68, "BANKING77 test": 0.65, "Reasons": 0.22}
LEAST_SAME_LABEL = {"20 Newsgroups": 0.65, "BANKING77 test": 0.50}
_PEER_WORDS = {"stop_words": "english", "min_df": 2}


def corpora(folder: Path) -> dict[str, pd.DataFrame]:
    """Tables with the columns ``text`` and ``label``."""
    news, questions = (
        pd.read_json(folder / f"{name}.jsonl.gz", lines=True, dtype=False)
        for name in ("20news", "banking77")
    )
    tweets = pd.read_csv(folder / "airline-tweets.csv.gz").rename(columns={"reason": "label"})
    return {
        "20 Newsgroups": news,
        "BANKING77 test": questions[questions["split"] == "test"],
        "Reasons": tweets[tweets["label"].notna() & (tweets["label"] != "Can't Tell")],
    }


def _by_study(texts: list[str], count: int, method: str | None = None) -> np.ndarray:
    with lp.collected_warnings():
        return lp.Study(texts).themes(count, method).assignments.cat.codes.to_numpy()


def _by_nmf(texts: list[str], count: int) -> np.ndarray:
    weights = TfidfVectorizer(**_PEER_WORDS).fit_transform(texts)
    return NMF(count, random_state=0).fit_transform(weights).argmax(axis=1)


def _by_lda(texts: list[str], count: int) -> np.ndarray:
    counts = CountVectorizer(**_PEER_WORDS).fit_transform(texts)
    return LatentDirichletAllocation(count, random_state=0).fit_transform(counts).argmax(axis=1)


TOOLS: dict[str, Callable[[list[str], int], np.ndarray]] = {
    "default": _by_study,
    "kmeans": lambda texts, count: _by_study(texts, count, "kmeans"),
    "scikit-learn NMF": _by_nmf,
    "scikit-learn LDA": _by_lda,
}


def run_themes(folder: Path) -> list[str]:
    """NMI with people's labels, given their number. "other" counts as one more theme."""
    rows = {}
    for name, table in corpora(folder).items():
        for tool, find in TOOLS.items():
            start = time.process_time()
            found = find(table["text"].tolist(), table["label"].nunique())
            seconds = time.process_time() - start
            rows[name, tool] = normalized_mutual_info_score(table["label"], found), seconds
    scores = pd.DataFrame(rows, ["NMI", "CPU seconds"]).T
    print(scores.round(3).to_string(), end="\n\n")
    ours = scores["NMI"].xs("default", level=1)
    return [f"NMI {ours[n]:.3f} on {n}" for n, least in LEAST_NMI.items() if ours[n] < least]


def same_label_share(points: pd.DataFrame, labels: pd.Series) -> float:
    """The mean share of a point's ten nearest that have its label. No point counts as none."""
    is_placed = points.notna().all(axis=1).to_numpy()
    codes = pd.factorize(labels)[0][is_placed]
    nearest = NearestNeighbors(n_neighbors=10).fit(points[is_placed].to_numpy()).kneighbors()[1]
    return float((codes[nearest] == codes[:, None]).mean(axis=1).sum() / len(points))


def run_map(folder: Path) -> list[str]:
    rows = {}
    for name, table in corpora(folder).items():
        with lp.collected_warnings():
            study = lp.Study(table["text"].tolist()).compute()
        start = time.process_time()
        layout, seconds = study.layout(), time.process_time() - start
        flat = study.space.doc_coordinates(unit_length=True).iloc[:, 1:3]
        rows[name] = *(same_label_share(each, table["label"]) for each in (layout, flat)), seconds
    scores = pd.DataFrame(rows, ["layout", "dimensions 2 and 3", "CPU seconds"]).T
    print(scores.round(3).to_string(), end="\n\n")
    ours = scores["layout"]
    return [f"Map {ours[n]:.3f} on {n}" for n, least in LEAST_SAME_LABEL.items() if ours[n] < least]
