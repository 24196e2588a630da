"""Clusters all of 20 Newsgroups by k-means, with and without LSA, and judges it by the labels.

20 clusters and three seeds, beside scikit-learn's KMeans on the same posts. Each side drops its own
English stop words. Ours has the default `weight`, and scikit-learn sublinear tf-idf, TruncatedSVD,
rows of length 1 and as many starts. The script fails if our mean purity is clearly the lower.
"""

import sys
import time
from typing import Any

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import normalized_mutual_info_score
from sklearn.metrics.cluster import contingency_matrix
from sklearn.preprocessing import normalize

import corpora
import lsa_port as lp
from reporting import Report

CLUSTERS = 20
DIMENSIONS = 100
STARTS = 5
SEEDS = (0, 1, 2)
# A mean of three seeds varies by about this much.
MARGIN = 0.02


def our_scores(corpus: lp.Corpus, x: Any, seed: int) -> dict[str, float]:
    start = time.perf_counter()
    clusters = lp.kmeans(x, CLUSTERS, starts=STARTS, seed=seed)
    seconds = time.perf_counter() - start
    return {
        "purity": lp.purity(corpus, clusters),
        "NMI": lp.nmi(corpus, clusters),
        "seconds": seconds,
    }


def peer_scores(corpus: lp.Corpus, rows: Any, seed: int) -> dict[str, float]:
    start = time.perf_counter()
    clusters = KMeans(CLUSTERS, n_init=STARTS, random_state=seed).fit_predict(rows)
    seconds = time.perf_counter() - start
    labels = np.array(corpus.labels)
    return {
        "purity": contingency_matrix(labels, clusters).max(axis=0).sum() / len(labels),
        "NMI": normalized_mutual_info_score(labels, clusters),
        "seconds": seconds,
    }


def main() -> int:
    options = corpora.arguments(__doc__).parse_args()
    corpus = corpora.newsgroups(options.data_folder)
    weighted = lp.weight(lp.textmatrix(corpus, stopwords=lp.stopwords("english")))
    space = lp.lsa(weighted, DIMENSIONS)
    tf_idf = TfidfVectorizer(stop_words="english", sublinear_tf=True).fit_transform(corpus.texts)
    reduced = normalize(TruncatedSVD(DIMENSIONS, random_state=0).fit_transform(tf_idf))

    falls_short = False
    for name, x, rows in (("with LSA", space, reduced), ("without LSA", weighted, tf_idf)):
        ours = pd.DataFrame([our_scores(corpus, x, seed) for seed in SEEDS], SEEDS)
        theirs = pd.DataFrame([peer_scores(corpus, rows, seed) for seed in SEEDS], SEEDS)
        both = pd.concat({"lsa_port": ours, "scikit-learn": theirs}, axis=1)
        print(both.rename_axis("seed").round(3).to_string())
        own, peer = ours["purity"].mean(), theirs["purity"].mean()
        is_lower = own < peer - MARGIN
        verdict = "FALLS SHORT of" if is_lower else "against"
        print(f"Mean purity {name}: {own:.3f} {verdict} scikit-learn's {peer:.3f}\n")
        falls_short |= is_lower

    first = lp.kmeans(space, CLUSTERS, starts=STARTS, seed=SEEDS[0])
    table = lp.cluster_table(corpus, first)
    clusters = pd.concat([first.sizes, first.names], axis=1)
    clusters["commonest group"] = table.idxmax(axis=1)
    clusters["its share"] = table.max(axis=1) / table.sum(axis=1)
    print(clusters.round(2).to_string())

    with Report(options.out).figure("clustering", (7.5, 4.5)) as figure:
        curve = lp.kmeans_curve(space, range(5, 45, 5), starts=1)
        lp.plot.wcss_curve(curve, figure.subplots(), k=CLUSTERS)
    return int(falls_short)


if __name__ == "__main__":
    sys.exit(main())
