"""Bernoulli against multinomial Naive Bayes as terms are added, on Reuters-21578 and WebKB.

Terms are ranked by mutual information, χ² and document frequency. Reuters is scored on its ten
commonest topics with the ModApte split, and WebKB on its four classes with five folds.
"""

from typing import Any

import pandas as pd
from matplotlib.figure import Figure

import corpora
import lsa_port as lp
from reporting import Report

MODELS = {"multinomial": "multinomial", "Bernoulli": "bernoulli"}
SELECTIONS = {
    "mutual information": "mutual_information",
    "χ²": "chi_square",
    "document frequency": "document_frequency",
}
EXPECTED_TERMS = {
    "coffee": ["coffee", "bags", "export", "brazil", "colombia"],
    "course": ["syllabus", "homework", "assignments", "instructor"],
}
BEST = 20


def best_terms(
    counts: lp.TextMatrix, corpus: lp.Corpus, classes: list[str], report: Report
) -> None:
    bits = lp.mutual_information(counts, corpus)
    best = pd.DataFrame({label: bits[label].nlargest(BEST).index for label in classes})
    print("\nThe best terms by mutual information", best.to_string(index=False), sep="\n")
    for label in EXPECTED_TERMS.keys() & classes:
        found = [term for term in EXPECTED_TERMS[label] if term in best[label].tolist()]
        report.compare(f"Among the best {BEST} for {label}", EXPECTED_TERMS[label], found)


def curves(
    counts: lp.TextMatrix, corpus: lp.Corpus, measure: str, figure: Figure, **split: Any
) -> None:
    axes = figure.subplots(1, len(SELECTIONS), sharey=True)
    for ax, (title, selection) in zip(axes, SELECTIONS.items(), strict=True):
        by_model = {
            name: lp.Experiment(
                options={"model": model}, selection=selection, tune_thresholds=False
            ).curve(counts, corpus, **split)
            for name, model in MODELS.items()
        }
        table = pd.DataFrame({name: curve[measure] for name, curve in by_model.items()}).T
        print(f"\n{measure}, by {title}", table.to_string(float_format="{:.3f}".format), sep="\n")
        lp.plot.score_curve(by_model, ax, measure=measure)
        ax.set_xlabel(f"Terms kept, by {title}")
        ax.label_outer()


def main() -> int:
    options = corpora.arguments(__doc__).parse_args()
    report, stopwords = Report(options.out, "the textbook"), lp.stopwords("english")

    print("Reuters-21578")
    corpus = corpora.reuters(options.data_folder)
    counts = lp.textmatrix(corpus, stopwords=stopwords, remove_numbers=True)
    best_terms(counts, corpus, ["coffee", "crude", "earn", "grain", "interest", "ship"], report)
    with report.figure("coffee-terms", (5, 3.8)) as figure:
        table = lp.term_table(counts, corpus, "coffee")
        lp.plot.term_scores(table, figure.subplots(), by="mutual_information", top=15)
    corpus = corpora.reuters(options.data_folder, 10)
    with report.figure("reuters-selection", (10, 3.2)) as figure:
        curves(counts, corpus, "micro_f", figure, test=corpora.is_test(corpus))

    print("\nWebKB")
    corpus = corpora.webkb(options.data_folder)
    counts = lp.textmatrix(corpus, remove_xml=True)
    best_terms(counts, corpus, list(corpora.WEBKB_CLASSES), report)
    with report.figure("webkb-selection", (10, 3.2)) as figure:
        curves(counts, corpus, "accuracy", figure, folds=5)
    return report.finish()


if __name__ == "__main__":
    raise SystemExit(main())
