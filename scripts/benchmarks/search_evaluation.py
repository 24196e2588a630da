"""Times the evaluation of search beside scikit-learn and ir-measures, in CPU seconds.

Usage: python scripts/benchmarks/search_evaluation.py CORPORA
"""

import sys
import time
import warnings
from functools import partial
from pathlib import Path

import ir_measures
import numpy as np
import pandas as pd
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

import lsa_port as lp

MEASURES = [
    *map(ir_measures.parse_measure, ("AP", "Rprec", "P@5", "P@10", "R@5", "R@10")),
    *(ir_measures.IPrec @ (tenths / 10) for tenths in range(11)),
]
RUNS = 5


def seconds(work):
    times = []
    for _ in range(RUNS):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def our_tables(result):
    return result.means, result.by_query, result.curve


def peer_tables(runs, relevant):
    qrels = {query: dict.fromkeys(docs, 1) for query, docs in relevant.items() if docs}
    evaluator = ir_measures.evaluator(MEASURES, qrels)
    return [evaluator.calc(run) for run in runs]


def our_fit(docs_path):
    return lp.Study(docs_path, k=100).compute()


def our_evaluation(study, queries_path):
    return our_tables(study.evaluate_search(queries_path, by=["meaning", "words"]))


def peer_fit(docs_path):
    docs = pd.read_json(docs_path, lines=True, dtype=False)
    vectorizer = TfidfVectorizer(stop_words="english", sublinear_tf=True)
    x, svd = vectorizer.fit_transform(docs["text"]), TruncatedSVD(100, random_state=0)
    return docs["id"].tolist(), vectorizer, x, svd, normalize(svd.fit_transform(x))


def peer_evaluation(fitted, queries_path):
    names, vectorizer, x, svd, places = fitted
    queries = pd.read_json(queries_path, lines=True, dtype=False)
    queries = queries[queries["relevant"].map(bool)]
    q = vectorizer.transform(queries["text"])
    runs = [
        {
            query: dict(zip(names, row.tolist(), strict=True))
            for query, row in zip(queries["id"], scores, strict=True)
        }
        for scores in (normalize(svd.transform(q)) @ places.T, (q @ x.T).toarray())
    ]
    return peer_tables(runs, dict(zip(queries["id"], queries["relevant"], strict=True)))


def time_measures(docs_path, queries_path):
    """Each tool is given the same whole rankings, in the form that it takes."""
    study, queries = lp.Study(docs_path, k=100), lp.read_queries(queries_path)
    hits = {query: study.space.search(text, None) for query, text in queries["text"].items()}
    lists = {query: each.index.tolist() for query, each in hits.items()}
    scores = {query: each.to_dict() for query, each in hits.items()}
    ours = seconds(lambda: our_tables(lp.evaluate_search(lists, queries)))
    return ours, seconds(lambda: peer_tables([scores], queries["relevant"]))


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    warnings.simplefilter("ignore", lp.LsaWarning)
    rows = {}
    for name in ("med", "cisi", "cranfield", "npl"):
        paths = [Path(sys.argv[1], f"{name}{part}.jsonl.gz") for part in ("", ".queries")]
        rows[name, "fitting"] = [seconds(partial(fit, paths[0])) for fit in (our_fit, peer_fit)]
        rows[name, "queries to measures"] = [
            seconds(partial(evaluate, fit(paths[0]), paths[1]))
            for fit, evaluate in ((our_fit, our_evaluation), (peer_fit, peer_evaluation))
        ]
        rows[name, "rankings to measures"] = list(time_measures(*paths))
    table = pd.DataFrame(rows, ["ours", "peers"]).T
    print(table.assign(ratio=np.divide(table["peers"], table["ours"])).round(3))
