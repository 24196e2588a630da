"""The search part of benchmark_defaults.py: mean average precision beside bm25s, and speed.

Queries without judgements are skipped. A relevant document that a search leaves out counts as
missed.
"""

import gzip
import time
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
import snowballstemmer

import lsa_port as lp

COLLECTIONS = ("MED", "CISI", "Cranfield", "CACM")
LEAST_MEAN = 0.41
MOST_BEHIND_PEER = 0.02
LEAST_TEXTBOOK = {"MED": 0.68, "CISI": 0.22}
MOST_MILLISECONDS = 20
OURS, PEER, TEXTBOOK = "study, defaults", "bm25s, with stems", "textbook LSA, k = 100"
_TIMED_QUERIES = 200

Search = Callable[[str], Iterable[str]]


def records(folder: Path, name: str) -> pd.DataFrame:
    # pandas 2 takes the name of a missing file for JSON.
    with gzip.open(folder / f"{name}.jsonl.gz") as file:
        return pd.read_json(file, lines=True, dtype=False)


def bm25s_search(corpus: lp.Corpus) -> Search:
    import bm25s

    stemmer = snowballstemmer.stemmer("english")
    tokenize = partial(bm25s.tokenize, stemmer=stemmer, return_ids=False, show_progress=False)
    index, names = bm25s.BM25(), np.array(corpus.names)
    index.index(tokenize(list(corpus.texts)), show_progress=False)
    return lambda text: names[np.argsort(-index.get_scores(tokenize(text)[0]), kind="stable")]


def other_searches(corpus: lp.Corpus) -> dict[str, Search]:
    weighted = lp.weight(lp.textmatrix(corpus, stopwords=lp.stopwords("english")))
    space = lp.lsa(weighted, min(200, *weighted.shape))

    def of_textbook(k: int) -> Search:
        smaller = space.truncate(min(k, space.k))
        return lambda text: smaller.search(text, None).index

    return {
        PEER: bm25s_search(corpus),
        **{f"textbook LSA, k = {k}": of_textbook(k) for k in (50, 100, 200)},
        "textbook, word matching": lambda text: lp.match_words(weighted, text, None).index,
    }


def precisions(folder: Path, collection: str) -> pd.DataFrame:
    """Judged queries × methods."""
    corpus = lp.read_corpus(folder / f"{collection.lower()}.jsonl.gz")
    with lp.collected_warnings():
        own = lp.Study(corpus).evaluate_search(folder / f"{collection.lower()}.queries.jsonl.gz")
        rankings = {
            method: {query: search(text) for query, text in own.queries["text"].items()}
            for method, search in other_searches(corpus).items()
        }
        others = lp.evaluate_search(rankings, own.queries)
    names = {"both": OURS, "meaning": "study, by meaning", "words": "study, by words"}
    scores = pd.concat([own.by_query["AP"], others.by_query["AP"]])
    return scores.unstack("by", sort=False).rename(columns=names)


def milliseconds(folder: Path) -> list[float]:
    """For queries of five terms of a post of 20 Newsgroups: ten hits, with their snippets."""
    texts, times = records(folder, "20news")["text"], []
    with lp.collected_warnings():
        study = lp.Study(list(texts))
        study.search(texts[0])
        for text in texts[:: max(len(texts) // _TIMED_QUERIES, 1)]:
            terms = study.tokenize(text)
            query, start = " ".join(terms[len(terms) // 2 :][:5]), time.process_time()
            study.search(query)
            times.append(1000 * (time.process_time() - start))
    return times


def run(folder: Path) -> list[str]:
    by_query = {name: precisions(folder, name) for name in COLLECTIONS}
    table = pd.DataFrame({name: each.mean() for name, each in by_query.items()})
    for start, half in enumerate(("odd", "even")):
        means = [each[OURS][start::2].mean() for each in by_query.values()]
        table.loc[f"{OURS}, {half} queries"] = means
    table["mean"] = table.mean(axis=1)
    print("Mean average precision", table.to_string(float_format="{:.3f}".format), sep="\n")
    times = milliseconds(folder)
    print(
        f"A query on 20 Newsgroups: {median(times):.1f} ms of CPU time at the median, "
        f"{np.quantile(times, 0.95):.1f} at the 95th percentile"
    )
    ours, peer, textbook = table.loc[OURS], table.loc[PEER], table.loc[TEXTBOOK]
    is_met = {
        f"the mean average precision is below {LEAST_MEAN}": ours["mean"] >= LEAST_MEAN,
        **{
            f"search on {name} is more than {MOST_BEHIND_PEER} behind bm25s": (
                ours[name] >= peer[name] - MOST_BEHIND_PEER
            )
            for name in COLLECTIONS
        },
        **{
            f"{TEXTBOOK} is below {least} on {name}": textbook[name] >= least
            for name, least in LEAST_TEXTBOOK.items()
        },
        f"a query takes {MOST_MILLISECONDS} ms or more": median(times) < MOST_MILLISECONDS,
    }
    return [miss for miss, met in is_met.items() if not met]
