"""Explains the ten largest Reuters topics and the 20 Newsgroups, each by a short query.

The space (k = 100, English stop words, the default `weight`) and the queries come from the training
split alone. R-precision on the test split stands beside that of as many of the best terms by χ²,
searched for in the same space and by matching words. The script fails unless the grown queries
beat both on average.
"""

import sys

import numpy as np
import pandas as pd

import corpora
import lsa_port as lp
from reporting import Report

DIMENSIONS = 100
DRAWN = 4


def explain_all(corpus: lp.Corpus) -> tuple[pd.DataFrame, list[lp.Explanation]]:
    training, test = (corpus.subset(corpora.is_test(corpus) == held) for held in (False, True))
    counts = lp.textmatrix(training, stopwords=lp.stopwords("english"))
    weighted = lp.weight(counts)
    space, test_matrix = lp.lsa(weighted, DIMENSIONS), weighted.encode(test)
    test_labels = pd.Series(test.labels, test.names).explode()

    rows, explanations = {}, []
    for label in lp.chi_square(counts, training).columns:
        grown = lp.explain_class(space, counts, training, label, held_out=test)
        scores = lp.term_table(counts, training, label).query("direction > 0")["chi_square"]
        best = scores.nlargest(len(grown.terms)).index
        plain = lp.explain_class(
            space, counts, training, label, terms=best, most_terms=0, held_out=test
        )
        members = test_labels.index[test_labels == label]
        matched = lp.match_words(test_matrix, " ".join(best), top=len(members)).index
        explanations.append(grown)
        rows[label] = {
            "training": grown.steps[-1].r_precision,
            "held out": grown.steps[-1].held_out_r_precision,
            "χ² terms": plain.steps[-1].held_out_r_precision,
            "χ², no LSA": np.isin(members, matched).mean(),
            "query": " ".join(grown.terms),
        }
    return pd.DataFrame.from_dict(rows, orient="index"), explanations


def main() -> int:
    options = corpora.arguments(__doc__).parse_args()
    report, falls_short = Report(options.out), False
    for name, corpus in (
        ("reuters", corpora.reuters(options.data_folder, classes=10)),
        ("newsgroups", corpora.newsgroups(options.data_folder)),
    ):
        table, explanations = explain_all(corpus)
        table.loc["mean"] = table.mean(numeric_only=True)
        print(f"\nR-precision on {name}\n{table.to_string(float_format='%.3f', na_rep='')}")
        means = table.loc["mean"]
        for baseline in ("χ² terms", "χ², no LSA"):
            if means["held out"] <= means[baseline]:
                print(f"On {name} the grown queries FALL SHORT of {baseline!r}.")
                falls_short = True
        with report.figure(f"explain_{name}", (11, 7.5)) as figure:
            axes = figure.subplots(2, DRAWN // 2).flat
            for ax, explanation in zip(axes, explanations[:DRAWN], strict=True):
                lp.plot.explanation_steps(explanation, ax)
    return int(falls_short)


if __name__ == "__main__":
    sys.exit(main())
