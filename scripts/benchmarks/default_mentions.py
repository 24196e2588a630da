"""Scores a study's default themes against people's codes, of which a text may have several.

It also drops rows and shuffles words, to see what holds. docs/results.md has the results.
"""

import time
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.decomposition import NMF
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import MultiLabelBinarizer

import lsa_port as lp

LEAST_CODING_SCORE = 0.61
LEAST_F1, MOST_POINTS_OFF = 0.8, 8
SUBJECTS = {
    "Wi-Fi": r"wi-? ?fi|internet",
    "showers": "shower|toilet|bathroom|washroom|restroom",
    "staff": "staff",
}
_ROWS = 2000
_SEED = 2027
_THEMES_FOR_CODE = 3
_SHUFFLES = 5


def coded_sets(folder: Path) -> dict[str, pd.DataFrame]:
    """Tables with the columns ``text`` and ``labels``."""
    absita, anes, questions, titles = (
        pd.read_json(folder / f"{name}.jsonl.gz", lines=True, dtype=False)
        for name in ("absita", "anes", "banking77", "stackoverflow")
    )
    tweets = pd.read_csv(folder / "airline-tweets.csv.gz").rename(columns={"reason": "label"})
    tweets = tweets[tweets["label"].notna() & (tweets["label"] != "Can't Tell")]
    questions = questions[questions["label"].isin(sorted(set(questions["label"]))[::7])]
    tweets, questions, titles = (
        each.assign(labels=[[label] for label in each["label"]])
        for each in (tweets.sample(_ROWS, random_state=_SEED), questions, titles)
    )
    return {
        "ABSITA": absita,
        "ANES": anes,
        "Reasons": tweets,
        "BANKING77, joined": join_texts(questions),
        "StackOverflow, joined": join_texts(titles),
        "ABSITA, joined": join_texts(absita),
    }


def join_texts(table: pd.DataFrame) -> pd.DataFrame:
    """Rows of one to three random texts, with all their labels."""
    random, rows = np.random.default_rng(_SEED), []
    for size in random.integers(1, 4, _ROWS):
        some = table.iloc[random.choice(len(table), size, replace=False)]
        texts = (text.strip() for text in some["text"])
        joined = " ".join(text if text.endswith((".", "?", "!")) else f"{text}." for text in texts)
        rows.append((joined, sorted(set(some["labels"].sum()))))
    return pd.DataFrame(rows, columns=["text", "labels"])


def f1(found: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """For each column of ``found``."""
    return 2 * (truth.astype(int) @ found) / np.maximum(found.sum(axis=0) + truth.sum(), 1)


def coding_score(mentions: np.ndarray, labels: pd.Series) -> float:
    """The mean F₁ on the odd rows of up to three themes for a label, picked on the even rows."""
    binarizer = MultiLabelBinarizer()
    truths = binarizer.fit_transform(labels).T > 0
    scores = []
    for label, truth in zip(binarizer.classes_, truths, strict=True):
        if truth.mean() < 0.02 or label.lower() == "other":
            continue
        found, best = np.zeros((len(truth), 1), bool), 0.0
        for _ in range(_THEMES_FOR_CODE):
            joined = f1((mentions | found)[::2], truth[::2])
            if joined.max(initial=0) > best:
                found, best = found | mentions[:, [joined.argmax()]], joined.max()
        scores.append(f1(found[1::2], truth[1::2])[0])
    return float(np.mean(scores))


def overlap(a: np.ndarray, b: np.ndarray) -> float:
    """The mean Jaccard overlap of a theme with the closest one on the other side."""
    both = a.T.astype(int) @ b
    jaccard = both / (a.sum(axis=0)[:, None] + b.sum(axis=0) - both)
    return float(np.concatenate([jaccard.max(axis=0), jaccard.max(axis=1)]).mean())


def shuffle_words(texts: list[str], seed: int) -> list[str]:
    words = [text.split() for text in texts]
    shuffled = np.random.default_rng(seed).permutation(np.concatenate(words))
    return [" ".join(each) for each in np.split(shuffled, np.cumsum(list(map(len, words)))[:-1])]


def find_mentions(texts: list[str], count: int | None = None) -> np.ndarray:
    with lp.collected_warnings():
        return lp.Study(texts).themes(count).mentions.to_numpy()


def _by_nmf(texts: list[str], count: int) -> np.ndarray:
    """A text has each topic that makes up a quarter of it."""
    weights = TfidfVectorizer(stop_words="english", min_df=2).fit_transform(texts)
    topics = NMF(count, random_state=0).fit_transform(weights)
    return topics > topics.sum(axis=1, keepdims=True) / 4


def run(folder: Path) -> list[str]:
    rows = {}
    for name, table in coded_sets(folder).items():
        texts, start = table["text"].tolist(), time.process_time()
        mentions, seconds = find_mentions(texts), time.process_time() - start
        is_kept = np.random.default_rng(_SEED).random(len(texts)) > 0.05
        rows[name] = {
            "themes": mentions.shape[1],
            "coding score": coding_score(mentions, table["labels"]),
            "with 13 themes": coding_score(find_mentions(texts, 13), table["labels"]),
            "NMF": coding_score(_by_nmf(texts, mentions.shape[1]), table["labels"]),
            "after dropping 5%": overlap(
                mentions[is_kept], find_mentions(table["text"][is_kept].tolist())
            ),
            "shuffles with a theme": sum(
                find_mentions(shuffle_words(texts, seed)).any() for seed in range(_SHUFFLES)
            ),
            "CPU seconds": seconds,
        }
    scores = pd.DataFrame(rows)
    print(scores.assign(mean=scores.mean(axis=1)).round(2).to_string(), end="\n\n")
    mean = scores.loc["coding score"].mean()
    missed = [f"Coding score {mean:.2f}"] if mean < LEAST_CODING_SCORE else []
    return missed + _run_lounges(folder)


def _run_lounges(folder: Path) -> list[str]:
    texts = pd.read_csv(folder / "lounge-reviews.csv.gz")["content"]
    mentions, missed = find_mentions(texts.tolist()), []
    for name, pattern in SUBJECTS.items():
        truth = texts.str.contains(pattern, case=False).to_numpy()
        scores = f1(mentions, truth)
        share = mentions[:, scores.argmax()].mean()
        line = f"Lounges, {name}: F1 {scores.max():.2f}, {share:.0%} against {truth.mean():.0%}"
        print(line)
        if scores.max() < LEAST_F1 or 100 * abs(share - truth.mean()) > MOST_POINTS_OFF:
            missed.append(line)
    return missed
