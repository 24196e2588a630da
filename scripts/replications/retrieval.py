"""Mean average precision of LSA search on MED and CISI, beside word matching.

English stop words, no stemming and the default `weight`. Queries without judgements are skipped.
Documents that a search leaves out are ranked last, so that every method ranks them all.
"""

import argparse
import gzip
import sys
from collections.abc import Callable, Collection, Iterable
from functools import partial
from pathlib import Path

import pandas as pd

import lsa_port as lp

DIMENSIONS = (50, 100, 200)
LEAST_AT_100 = {"MED": 0.68, "CISI": 0.22}


def average_precision(ranking: Iterable[str], relevant: Collection[str]) -> float:
    """The mean precision at each relevant document; one that is not retrieved counts as 0."""
    ranks = [rank for rank, name in enumerate(ranking, 1) if name in relevant]
    return sum(found / rank for found, rank in enumerate(ranks, 1)) / len(relevant)


def records(folder: Path, name: str) -> pd.DataFrame:
    # pandas 2 takes the name of a missing file for JSON.
    with gzip.open(folder / f"{name}.jsonl.gz") as file:
        return pd.read_json(file, lines=True, dtype=False)


def scores(folder: Path, collection: str) -> dict[str, float]:
    docs, queries = (records(folder, collection.lower() + part) for part in ("", ".queries"))
    judged = queries[queries["relevant"].map(bool)]
    corpus = lp.Corpus(docs["text"], docs["id"])
    weighted = lp.weight(lp.textmatrix(corpus, stopwords=lp.stopwords("english")))
    space = lp.lsa(weighted, max(DIMENSIONS))
    searches: dict[str, Callable[..., pd.Series]] = {
        "word matching": partial(lp.match_words, weighted),
        **{f"k = {k}": space.truncate(k).search for k in DIMENSIONS},
    }

    def mean_precision(search: Callable[..., pd.Series]) -> float:
        precisions = []
        for query in judged.itertuples():
            hits = search(query.text, top=None).index
            ranking = [*hits, *weighted.docs.difference(hits, sort=False)]
            precisions.append(average_precision(ranking, set(query.relevant)))
        return sum(precisions) / len(precisions)

    return {name: mean_precision(search) for name, search in searches.items()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "data_folder",
        type=Path,
        help="holds med.jsonl.gz and cisi.jsonl.gz (id, text), and med.queries.jsonl.gz and "
        "cisi.queries.jsonl.gz (text, relevant ids)",
    )
    folder = parser.parse_args().data_folder
    try:
        table = pd.DataFrame({name: scores(folder, name) for name in LEAST_AT_100}).T
    except FileNotFoundError as error:
        parser.error(str(error))
    print("Mean average precision", table.to_string(float_format="{:.3f}".format), sep="\n")
    short = [name for name, least in LEAST_AT_100.items() if table.at[name, "k = 100"] < least]
    for name in short:
        print(f"{name} at k = 100 is below {LEAST_AT_100[name]}.", file=sys.stderr)
    return int(bool(short))


if __name__ == "__main__":
    raise SystemExit(main())
