"""``lsa-port terms``, ``cluster`` and ``explain``."""

from argparse import Namespace
from typing import Any

import pandas as pd

import lsa_port as lp
from lsa_port.cli.console import Console, printed, records, table
from lsa_port.cli.options import (
    AddCommand,
    add_command,
    add_k,
    open_study,
    positive,
    with_documents,
)
from lsa_port.cli.outputs import add_output

SCORES = ("chi_square", "mutual_information", "document_frequency", "occurrences", "tf_idf")


def add_commands(add: AddCommand) -> None:
    terms = add_command(
        add, "terms", "list the terms that mark each class", _terms, weighting=False
    )
    terms.add_argument("--class", dest="only", metavar="CLASS", help="one class, with statistics")
    terms.add_argument("--by", choices=SCORES, default="chi_square", help="default: chi_square")
    terms.add_argument("--top", type=positive, default=10, metavar="N", help="default: 10")
    add_output(terms, "write the table (.csv, .tsv, .xlsx)")

    cluster = add_command(add, "cluster", "group the documents by k-means", _cluster)
    cluster.add_argument(
        "-n", "--clusters", type=positive, metavar="N", help="how many (default: compare numbers)"
    )
    add_output(cluster, "write the documents with their clusters (.csv, .tsv, .xlsx)")
    add_k(cluster)

    explain = add_command(add, "explain", "grow a short query that finds a class", _explain)
    explain.add_argument("only", metavar="CLASS")
    explain.add_argument("--most-terms", type=positive, default=10, metavar="N", help="default: 10")
    explain.add_argument(
        "--held-out",
        type=float,
        default=0.25,
        metavar="SHARE",
        help="of the documents, to test the query on (default: 0.25; 0 for none)",
    )
    add_k(explain)


def _terms(options: Namespace, console: Console) -> None:
    study, best = open_study(options, console, "counts"), {}
    classes = [study.find_class(options.only)] if options.only else list(study.classes)
    for done, label in enumerate(classes):
        console.progress("Scoring terms", done / len(classes))
        scores = study.class_terms(label)
        # A list of words alone must not hold those that avoid the class.
        scores = scores if options.only else scores[scores["direction"] > 0]
        best[label] = scores.sort_values(options.by, ascending=False, kind="stable").head(
            options.top
        )
    everything = pd.concat(best, names=["class"])
    if options.output:
        lp.write_table(everything, options.output)
    if options.only:
        shown = ["direction", "chi_square", "mutual_information", "document_frequency", "expected"]
        text = printed(best[classes[0]][list(dict.fromkeys([*shown, options.by, "q_value"]))])
    else:
        text = table(["class", "terms"], [(str(c), ", ".join(best[c].index)) for c in classes])
    console.result({"terms": records(everything)}, text)


def _cluster(options: Namespace, console: Console) -> None:
    if options.output and options.clusters is None:
        raise lp.LsaError("Give the number of clusters to write, with -n.")
    study = with_documents(open_study(options, console))
    space, labels = study.space, study.labels
    if options.clusters is None:
        curve = lp.kmeans_curve(space, progress=console.progress).rename_axis("clusters")
        advice = "Look for a bend in the WCSS or a peak in the silhouette, then pass it with -n."
        console.result({"curve": records(curve)}, f"{printed(curve)}\n\n{advice}")
        return
    found = lp.kmeans(space, options.clusters, progress=console.progress)
    overview = pd.DataFrame({"size": found.sizes, "terms": found.names}).rename_axis("cluster")
    scores = {"wcss": found.wcss, "silhouette": found.silhouette().mean()}
    if labels is not None:
        scores["purity"] = lp.purity(labels, found)
        if not any(isinstance(label, tuple) for label in labels):
            scores["nmi"] = lp.nmi(labels, found)
    if options.output:
        lp.write_table(
            lp.add_columns(study.corpus, found.clusters.rename("cluster")), options.output
        )
    summary = ", ".join(f"{name} {value:.3f}" for name, value in scores.items())
    data = {**scores, "clusters": records(overview), "documents": found.clusters.to_dict()}
    console.result(data, f"{printed(overview)}\n\n{summary}")


def _explain(options: Namespace, console: Console) -> None:
    study = open_study(options, console)
    label, corpus = study.find_class(options.only), study.corpus
    assert corpus is not None
    how: dict[str, Any] = {"most_terms": options.most_terms, "held_out": options.held_out or None}
    found = study.explain_class(label, **how, progress=console.progress)
    examples = list(found.steps[-1].documents.query("in_class").index[:3]) if found.steps else []
    tokenizer = study.space.recipe.tokenizer
    passages = [
        (name, lp.snippet(corpus.text(name), found.terms, tokenizer, 90).text) for name in examples
    ]
    parts = [
        printed(found.table),
        f"{found.size:,} documents to find; chance would score {found.chance:.3f}.",
        found.reason,
        table(["example", ""], passages),
    ]
    data = {
        "class": label,
        "chance": found.chance,
        "steps": records(found.table),
        "examples": examples,
    }
    console.result(data, "\n\n".join(part.strip("\n") for part in parts if part))
