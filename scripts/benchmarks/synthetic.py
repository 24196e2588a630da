"""Corpora of any size, made from a real one."""

import csv
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import lsa_port as lp

_DIFFERENT_ANSWERS = 500
_WORDS_IN_ANSWER = 12


def posts(real: lp.Corpus, documents: int, pool: int | None = None) -> Iterator[tuple[str, str]]:
    """Texts and labels: the first half of a real post and the second half of another of its group.

    Each has two of a ``pool`` of made-up words, by default as many as there are documents, so that
    the vocabulary grows with the corpus.
    """
    rng = np.random.default_rng(0)
    texts, labels = list(real.texts), np.array(real.labels)
    firsts = np.arange(documents) % len(real)
    seconds = np.empty_like(firsts)
    for label in np.unique(labels):
        group, is_wanted = np.flatnonzero(labels == label), (labels == label)[firsts]
        seconds[is_wanted] = rng.choice(group, is_wanted.sum())
    cuts = [text.rfind(" ", 0, len(text) // 2) + 1 for text in texts]
    made_up = rng.integers(pool or documents, size=(documents, 2))
    for a, b, (x, y) in zip(firsts, seconds, made_up, strict=True):
        yield f"{texts[a][: cuts[a]]}{texts[b][cuts[b] :]} word{x} word{y}", real.labels[a]


def answers(real: lp.Corpus, documents: int) -> Iterator[tuple[str, str]]:
    """Short texts and labels that repeat, by Zipf's law, as the answers to a survey do."""
    rng = np.random.default_rng(0)
    chosen = rng.permutation(len(real))[:_DIFFERENT_ANSWERS]
    words = [real.texts[at].split() for at in chosen]
    texts = [" ".join(each[len(each) // 2 :][:_WORDS_IN_ANSWER]) for each in words]
    shares = 1 / np.arange(1, len(chosen) + 1)
    for at in rng.choice(len(chosen), documents, p=shares / shares.sum()):
        yield texts[at], real.labels[chosen[at]]


def as_corpus(rows: Iterator[tuple[str, str]]) -> lp.Corpus:
    texts, labels = zip(*rows, strict=True)
    return lp.Corpus(texts, labels=labels)


def write_csv(rows: Iterator[tuple[str, str]], path: Path) -> None:
    with lp.atomic_path(path) as temporary, temporary.open("w", encoding="utf-8", newline="") as f:
        writer = csv.writer(f)
        writer.writerow(["text", "label"])
        writer.writerows(rows)
