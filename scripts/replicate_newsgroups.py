"""Accuracy on 20 Newsgroups by date, beside plain scikit-learn on the same posts.

Both sides drop their own English stop words and are otherwise left at their defaults, except that
scikit-learn's tf-idf is sublinear and its kNN asks as many neighbours as ours, by cosine.
"""

import time

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.naive_bayes import BernoulliNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC

import corpora
import lsa_port as lp
from reporting import Report

RUNS = {
    "multinomial": lp.Experiment("naive_bayes"),
    "Bernoulli": lp.Experiment("naive_bayes", {"model": "bernoulli"}),
    "kNN": lp.Experiment("knn"),
    "SVM": lp.Experiment("svm"),
    "Rocchio": lp.Experiment("rocchio"),
    "tree": lp.Experiment("decision_tree"),
}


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
    results, table = {}, pd.DataFrame(index=list(RUNS))
    for name, experiment in RUNS.items():
        start = time.perf_counter()
        results[name] = experiment.evaluate(counts, corpus, test=test)
        table.loc[name, ["lsa_port", "seconds"]] = (
            results[name].accuracy,
            time.perf_counter() - start,
        )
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
