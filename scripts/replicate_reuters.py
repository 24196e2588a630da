"""F₁ of five classifiers on Reuters-21578 (ModApte), beside the published values.

The published values are those collected in chapter 13 of Manning, Raghavan and Schütze,
Introduction to Information Retrieval. Each method's settings are chosen by cross-validation on the
training stories, and only the chosen ones see the test stories.
"""

from dataclasses import replace

import pandas as pd

import corpora
import lsa_port as lp

COUNTING = {"stemming": True, "stopwords": lp.stopwords("english"), "remove_numbers": True}
FOLDS = 3
IDF = {"global_weight": "idf"}
PUBLISHED = pd.DataFrame(
    [[82, 65, 82, 88, 92], [80, 85, 86, None, 89], [47, 59, 60, None, 60]],
    ["micro, top 10", "micro, 90", "macro, 90"],
    ["naive_bayes", "rocchio", "knn", "decision_tree", "svm"],
)
# Each candidate comes with the numbers of terms for each class to try; None is all of them.
CANDIDATES = [
    (lp.Experiment("naive_bayes", {"alpha": 0.01}, weighting=IDF), (2000, 5000)),
    (
        lp.Experiment("naive_bayes", {"alpha": 0.01}, weighting=IDF, tune_thresholds=False),
        (2000, 5000),
    ),
    (lp.Experiment("rocchio", {"contrast": 0.5}), None),
    (lp.Experiment("rocchio", {"contrast": 0.6}), None),
    (lp.Experiment("knn", {"neighbors": 15}, weighting=IDF), (30, 100)),
    (lp.Experiment("knn", {"neighbors": 30, "votes": "similarity"}, weighting=IDF), (30, 100)),
    (lp.Experiment("decision_tree", {"min_leaf": 5}, tune_thresholds=False), (30, 100, 300)),
    (lp.Experiment("decision_tree", {"min_leaf": 10}, tune_thresholds=False), (30, 100, 300)),
    (lp.Experiment("svm"), None),
    (lp.Experiment("svm", {"balanced": True}, tune_thresholds=False), None),
]


def chosen(method: str, counts: lp.TextMatrix, labels: tuple, goal: list[str]) -> lp.Experiment:
    """The candidate with the highest cross-validated sum of the measures in ``goal``."""
    scores = {}
    for experiment, terms in CANDIDATES:
        if experiment.method == method and terms is None:
            scores[experiment] = experiment.evaluate(counts, labels, folds=FOLDS).summary()
        elif experiment.method == method:
            curve = experiment.curve(counts, labels, values=terms, folds=FOLDS)
            scores |= {replace(experiment, terms=n): row for n, row in curve.iterrows()}
    for experiment, row in scores.items():
        print(f"    {row['micro_f']:.3f} {row['macro_f']:.3f}  {experiment}")
    return max(scores, key=lambda experiment: scores[experiment][goal].sum())


def main() -> None:
    folder = corpora.arguments(__doc__).parse_args().data_folder
    ours = pd.DataFrame(index=PUBLISHED.index, columns=PUBLISHED.columns, dtype=float)
    counts = lp.textmatrix(corpora.reuters(folder), **COUNTING)
    for classes, rows in (
        (10, {"micro_f": "micro, top 10"}),
        (90, {"micro_f": "micro, 90", "macro_f": "macro, 90"}),
    ):
        corpus = corpora.reuters(folder, classes)
        test = corpora.is_test(corpus)
        for method in PUBLISHED.loc[rows["micro_f"]].dropna().index:
            print(f"{method}, {classes} classes: cross-validated micro and macro F₁", flush=True)
            best = chosen(method, counts[:, ~test], corpus.subset(~test).labels, list(rows))
            result = best.evaluate(counts, corpus, test=test)
            print(f"  chosen: {best}\n  on the test stories: {result}")
            ours.loc[list(rows.values()), method] = 100 * result.summary()[list(rows)].to_numpy()
    table = pd.concat({"published": PUBLISHED, "lsa_port": ours}).swaplevel().loc[PUBLISHED.index]
    print("", table.to_string(float_format="{:.1f}".format, na_rep=""), sep="\n")


if __name__ == "__main__":
    main()
