"""F₁ of five classifiers on Reuters-21578 (ModApte), beside the published values.

The published values are those collected in chapter 13 of Manning, Raghavan and Schütze,
Introduction to Information Retrieval. The settings for each figure are chosen by cross-validation
of its measure on the training stories, and only the chosen ones see the test stories.
"""

from dataclasses import replace

import pandas as pd

import corpora
import lsa_port as lp

COUNTING = {"stemming": True, "stopwords": lp.stopwords("english"), "remove_numbers": True}
FOLDS = 3
MI = "mutual_information"
IDF = {"global_weight": "idf"}
PUBLISHED = pd.DataFrame(
    [[82, 65, 82, 88, 92], [80, 85, 86, None, 89], [47, 59, 60, None, 60]],
    ["micro, top 10", "micro, 90", "macro, 90"],
    ["naive_bayes", "rocchio", "knn", "decision_tree", "svm"],
)
# Each candidate comes with the numbers of terms for each class to try; None is all of them.
CANDIDATES = [
    (lp.Experiment("naive_bayes", {"alpha": 0.1}, weighting={}, selection=MI), (300, 1000)),
    (lp.Experiment("naive_bayes", {"alpha": 0.05}, weighting={}, tune_thresholds=False), (1000,)),
    (lp.Experiment("naive_bayes", {"model": "bernoulli", "alpha": 0.1}, selection=MI), (3, 5, 10)),
    (lp.Experiment("rocchio", {"contrast": 0.5}), None),
    (lp.Experiment("rocchio", {"contrast": 0.6}), None),
    (lp.Experiment("rocchio", {"contrast": 0.5}, selection=MI), (1000,)),
    (lp.Experiment("knn", {"neighbors": 15}, weighting=IDF), (30, 100)),
    (lp.Experiment("knn", {"neighbors": 30, "votes": "similarity"}, weighting=IDF), (30, 100)),
    (lp.Experiment("decision_tree", {"min_leaf": 5}, tune_thresholds=False), (30, 100, 300)),
    (lp.Experiment("decision_tree", {"min_leaf": 10}, tune_thresholds=False), (30, 100, 300)),
    (lp.Experiment("svm"), None),
    (lp.Experiment("svm", {"balanced": True}, tune_thresholds=False), None),
]


def cross_validated(method: str, counts: lp.TextMatrix, labels: tuple) -> pd.DataFrame:
    """The summary of each of the method's candidates."""
    scores = {}
    for experiment, terms in CANDIDATES:
        if experiment.method == method and terms is None:
            scores[experiment] = experiment.evaluate(counts, labels, folds=FOLDS).summary()
        elif experiment.method == method:
            curve = experiment.curve(counts, labels, values=terms, folds=FOLDS)
            scores |= {replace(experiment, terms=n): row for n, row in curve.iterrows()}
    for experiment, row in scores.items():
        print(f"    {row['micro_f']:.3f} {row['macro_f']:.3f}  {experiment}")
    return pd.DataFrame(list(scores.values()), list(scores))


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
            scores = cross_validated(method, counts[:, ~test], corpus.subset(~test).labels)
            results = {}
            for measure, row in rows.items():
                if (best := scores[measure].idxmax()) not in results:
                    results[best] = best.evaluate(counts, corpus, test=test)
                print(f"  chosen for {measure}: {best}\n    on the test stories: {results[best]}")
                ours.loc[row, method] = 100 * results[best].summary()[measure]
    table = pd.concat({"published": PUBLISHED, "lsa_port": ours}).swaplevel().loc[PUBLISHED.index]
    print("", table.to_string(float_format="{:.1f}".format, na_rep=""), sep="\n")


if __name__ == "__main__":
    main()
