"""Measures the exponent against people's ratings, and summed texts against folded-in ones.

Usage: python scripts/benchmarks/word_vectors.py CORPORA. The ratings come with gensim.
"""

import sys
import warnings
from pathlib import Path

import pandas as pd
from gensim.test.utils import datapath

import lsa_port as lp

EXPONENTS = (1, 0.5, 0)


def records(folder, name):
    return pd.read_json(folder / f"{name}.jsonl.gz", lines=True, dtype=False).set_index("id")


def print_agreement(folder):
    print(f"Coverage, and Spearman's correlation at the exponents {EXPONENTS}; k = 300")
    for name in ("reuters21578", "20news"):
        space = lp.Study(records(folder, name)["text"], k=300).space
        for file in ("wordsim353.tsv", "simlex999.txt"):
            ratings = pd.read_csv(datapath(file), sep="\t", comment="#", header=None)
            scores = [lp.score_ratings(space.with_exponent(p), ratings) for p in EXPONENTS]
            print(name, file, f"{scores[0].coverage:.0%}", *(f"{s.spearman:.2f}" for s in scores))


def print_retrieval(folder):
    print("Mean average precision, folded in and summed; k = 100")
    for name in ("med", "cisi", "cranfield"):
        texts = records(folder, name)["text"]
        queries = lp.read_queries(folder / f"{name}.queries.jsonl.gz")
        space, rankings = lp.Study(texts, k=100).space, {}
        for way in ("as_texts", "summed"):
            cosines = lp.similarity(space, queries["text"], texts, **{way: True})
            rankings[way] = dict(cosines.iterrows())
        means = lp.evaluate_search(rankings, queries).means["MAP"]
        print(name, *(f"{mean:.3f}" for mean in means))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    warnings.simplefilter("ignore", lp.LsaWarning)
    print_agreement(Path(sys.argv[1]))
    print_retrieval(Path(sys.argv[1]))
