"""Clusters all of 20 Newsgroups by k-means, with and without LSA, and judges it by the labels.

English stop words, the default `weight`, 20 clusters and three seeds. The reference is the range
of purity that a plain, untuned k-means script reached.
"""

import sys
import time

import pandas as pd

import corpora
import lsa_port as lp
from reporting import Report

CLUSTERS = 20
DIMENSIONS = 100
SEEDS = (0, 1, 2)
REFERENCE_PURITY = {"with LSA": (0.54, 0.62), "without LSA": (0.44, 0.48)}


def main() -> int:
    options = corpora.arguments(__doc__).parse_args()
    corpus = corpora.newsgroups(options.data_folder)
    weighted = lp.weight(lp.textmatrix(corpus, stopwords=lp.stopwords("english")))
    space = lp.lsa(weighted, DIMENSIONS)

    runs, rows = {}, {}
    for name, x in zip(REFERENCE_PURITY, (space, weighted), strict=True):
        for seed in SEEDS:
            start = time.perf_counter()
            runs[name, seed] = run = lp.kmeans(x, CLUSTERS, seed=seed)
            rows[name, seed] = {
                "seconds": time.perf_counter() - start,
                "purity": lp.purity(corpus, run),
                "NMI": lp.nmi(corpus, run),
                "silhouette": run.silhouette().mean(),
            }
    scores = pd.DataFrame(rows).T.rename_axis(["", "seed"])
    print(scores.round(3).to_string(), end="\n\n")
    short = False
    for name, (low, high) in REFERENCE_PURITY.items():
        ours = scores.loc[name, "purity"]
        print(f"Purity {name}: {ours.min():.2f} to {ours.max():.2f} (reference {low} to {high})")
        short |= ours.mean() < low

    first = runs["with LSA", SEEDS[0]]
    table = lp.cluster_table(corpus, first)
    clusters = pd.concat([first.sizes, first.names], axis=1)
    clusters["commonest group"] = table.idxmax(axis=1)
    clusters["its share"] = table.max(axis=1) / table.sum(axis=1)
    print("\n" + clusters.round(2).to_string())

    with Report(options.out).figure("clustering", (7.5, 4.5)) as figure:
        curve = lp.kmeans_curve(space, range(5, 45, 5), starts=1)
        lp.plot.wcss_curve(curve, figure.subplots(), k=CLUSTERS)
    return int(short)


if __name__ == "__main__":
    sys.exit(main())
