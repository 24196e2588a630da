"""The public labelled corpora that the replications use, as `Corpus` objects.

Each is a gzip'd JSON Lines file in one folder, with the fields ``id``, ``text``, ``label`` or
``labels``, and ``split`` ("train" or "test") where the corpus has a standard one.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

import lsa_port as lp
import reporting

WEBKB_CLASSES = ("course", "faculty", "project", "student")


def arguments(description: str | None) -> argparse.ArgumentParser:
    """A parser that knows ``--out`` and the ``data_folder``."""
    parser = reporting.arguments(description)
    parser.add_argument("data_folder", type=Path, help="the folder that holds the corpora")
    return parser


def newsgroups(folder: Path) -> lp.Corpus:
    """20 Newsgroups by date, collected by Ken Lang: whole posts, with their headers."""
    return _corpus(_records(folder, "20news"), "label")


def reuters(folder: Path, classes: int = 90) -> lp.Corpus:
    """Reuters-21578 ModApte, labelled with its commonest topics among those in both splits.

    As is the custom, stories with none of the 90 such topics are left out.
    """
    records = _records(folder, "reuters21578")
    topics = records.explode("labels").reset_index()
    sizes = pd.crosstab(topics["labels"], topics["split"])
    ranked = sizes[sizes.all(axis=1)]["train"].sort_values(ascending=False, kind="stable").index
    usable, kept = set(ranked), set(ranked[:classes])
    records = records[[not usable.isdisjoint(labels) for labels in records["labels"]]]
    labels = [[label for label in labels if label in kept] for labels in records["labels"]]
    return _corpus(records.assign(labels=labels), "labels")


def webkb(folder: Path) -> lp.Corpus:
    """The usual four classes of CMU's WebKB pages, as HTML without their HTTP headers."""
    records = _records(folder, "webkb")
    records = records[records["label"].isin(WEBKB_CLASSES)]
    headers = r"\A(?:HTTP/.*\n)?(?:[\w-]+:.*\n)+\s*\n"
    return _corpus(
        records.assign(text=records["text"].str.replace(headers, "", regex=True)), "label"
    )


def is_test(corpus: lp.Corpus) -> np.ndarray:
    """Which documents the standard split holds out."""
    return (corpus.table["split"] == "test").to_numpy()


def _records(folder: Path, name: str) -> pd.DataFrame:
    path = folder / f"{name}.jsonl.gz"
    if not path.is_file():
        raise SystemExit(f"There is no {path}. Give the folder that holds the corpora.")
    return pd.read_json(path, lines=True, dtype=False)


def _corpus(records: pd.DataFrame, label: str) -> lp.Corpus:
    return lp.Corpus(records["text"], records["id"], records[label], table=records)
