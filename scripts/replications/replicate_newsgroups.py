"""Accuracy on 20 Newsgroups by date, beside plain scikit-learn on the same posts.

Both sides drop their own English stop words and are otherwise left at their defaults, except that
scikit-learn's tf-idf is sublinear and its kNN asks as many neighbours as ours, by cosine. Naive
Bayes runs again with the smoothing, on counts or weights, that wins three folds of the training
posts.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.model_selection import GridSearchCV
from sklearn.naive_bayes import BernoulliNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC

import corpora
import lsa_port as lp
from reporting import Report

ALPHAS = [1, 0.1, 0.01, 0.001]
RUNS = {
    "multinomial": lp.Experiment("naive_bayes"),
    "Bernoulli": lp.Experiment("naive_bayes", {"model": "bernoulli"}),
    "kNN": lp.Experiment("knn"),
    "SVM": lp.Experiment("svm"),
    "Rocchio": lp.Experiment("rocchio"),
    "tree": lp.Experiment("decision_tree"),
}


def tuned(run: lp.Experiment, counts: lp.TextMatrix, labels: tuple) -> lp.Experiment:
    runs = [
        replace(run, options={**run.options, "alpha": alpha}, weighting=weighting)
        for weighting in (None, {})
        for alpha in ALPHAS
    ]
    return max(runs, key=lambda each: each.evaluate(counts, labels, folds=3).accuracy)


def peer_accuracy(corpus: lp.Corpus, test: np.ndarray) -> pd.Series:
    old, new = corpus.subset(~test), corpus.subset(test)
    counter = CountVectorizer(stop_words="english")
    counts = counter.fit_transform(old.texts), counter.transform(new.texts)
    weights = tuple(map(TfidfTransformer(sublinear_tf=True).fit(counts[0]).transform, counts))
    peers = {
        "multinomial": (MultinomialNB(), counts),
        "Bernoulli": (BernoulliNB(), counts),
        "kNN": (KNeighborsClassifier(30, weights="distance", metric="cosine"), weights),
        "SVM": (LinearSVC(random_state=0), weights),
    }
    for name in ("multinomial", "Bernoulli"):
        searches = [
            (GridSearchCV(peers[name][0], {"alpha": ALPHAS}, cv=3).fit(cells[0], old.labels), cells)
            for cells in (counts, weights)
        ]
        search, cells = max(searches, key=lambda pair: pair[0].best_score_)
        peers[f"{name}, tuned"] = search.best_estimator_, cells
    return pd.Series(
        {
            name: peer.fit(train, old.labels).score(held_out, new.labels)
            for name, (peer, (train, held_out)) in peers.items()
        }
    )


def main() -> None:
    options = corpora.arguments(__doc__).parse_args()
    report, corpus = Report(options.out), corpora.newsgroups(options.data_folder)
    test = corpora.is_test(corpus)
    counts = lp.textmatrix(corpus, stopwords=lp.stopwords("english"))
    runs = dict(RUNS)
    for name in ("multinomial", "Bernoulli"):
        best = tuned(RUNS[name], counts[:, ~test], corpus.subset(~test).labels)
        runs[f"{name}, tuned"] = best
        print(f"Chosen on the training posts: {best}")
    results = {name: run.evaluate(counts, corpus, test=test) for name, run in runs.items()}
    table = pd.DataFrame({"lsa_port": {name: each.accuracy for name, each in results.items()}})
    table.insert(0, "scikit-learn", peer_accuracy(corpus, test))
    print(table.to_string(float_format="{:.3f}".format, na_rep=""))
    with report.figure("newsgroups-confusion", (7.5, 6.5)) as figure:
        lp.plot.confusion_matrix(results["SVM"], figure.subplots())

    by_k = {
        name: RUNS[name].curve(counts, corpus, over="k", values=(10, 30, 100, 300), test=test)
        for name in ("Rocchio", "kNN", "SVM")
    }
    table = pd.DataFrame({name: curve["accuracy"] for name, curve in by_k.items()}).T
    print("\nOn LSA coordinates", table.to_string(float_format="{:.3f}".format), sep="\n")
    with report.figure("newsgroups-k", (5, 3.4)) as figure:
        lp.plot.score_curve(by_k, figure.subplots())


if __name__ == "__main__":
    main()
