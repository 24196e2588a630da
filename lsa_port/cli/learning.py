"""``lsa-port terms``, ``cluster`` and ``explain``."""

import json
from argparse import Namespace
from typing import Any

import pandas as pd

from lsa_port import io, learn
from lsa_port.cli.console import Console, table
from lsa_port.cli.sources import (
    REFIT,
    AddCommand,
    Source,
    add_command,
    add_k,
    add_output,
    counts_of,
    fitted_source,
    positive,
    read_source,
    require_documents,
)
from lsa_port.errors import LsaError, listed
from lsa_port.learn.labelling import class_index
from lsa_port.learn.select.selection import SELECTIONS
from lsa_port.text import snippet


def add_commands(add: AddCommand) -> None:
    terms = add_command(
        add, "terms", "list the terms that mark each class", _terms, weighting=False
    )
    terms.add_argument("--class", dest="only", metavar="CLASS", help="one class, with statistics")
    terms.add_argument("--by", choices=SELECTIONS, default="chi_square", help="default: chi_square")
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


def labels_of(source: Source) -> tuple[Any, ...]:
    if source.corpus is None and source.space is not None:
        raise LsaError(f"This space holds no texts or labels. {REFIT}")
    if source.corpus is None or source.corpus.labels is None:
        columns = None if source.corpus is None else source.corpus.table
        if columns is not None and source.space is not None:
            raise LsaError("This space was saved without labels. Fit it again with --label COLUMN.")
        if columns is not None:
            raise LsaError(
                f"Name the column of labels with --label: {listed(columns.columns, 40)}."
            )
        raise LsaError("This needs labels: a table with a column of them, or a subfolder for each.")
    return source.corpus.labels


def records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    return json.loads(frame.reset_index().to_json(orient="records", double_precision=15))


def printed(frame: pd.DataFrame) -> str:
    flat = frame.reset_index()
    return table([str(name).replace("_", " ") for name in flat], flat.itertuples(index=False))


def _classes(labels: tuple[Any, ...], only: str | None) -> list[Any]:
    classes = list(class_index(list(labels)))
    if only is None:
        return classes
    found = [each for each in classes if str(each) == only]
    found = found or [each for each in classes if str(each).lower() == only.lower()]
    if len(found) != 1:
        raise LsaError(f"There is no class {only!r}. The classes are {listed(classes, 40)}.")
    return found


def _terms(options: Namespace, console: Console) -> None:
    source = read_source(options, console)
    labels = labels_of(source)
    counts, classes, best = counts_of(source, options, console), _classes(labels, options.only), {}
    for done, label in enumerate(classes):
        console.progress("Scoring terms", done / len(classes))
        scores = learn.term_table(counts, labels, label)
        # A list of words alone must not hold those that avoid the class.
        scores = scores if options.only else scores[scores["direction"] > 0]
        best[label] = scores.sort_values(options.by, ascending=False, kind="stable").head(
            options.top
        )
    everything = pd.concat(best, names=["class"])
    if options.output:
        io.write_table(everything, options.output)
    if options.only:
        shown = ["direction", "chi_square", "mutual_information", "document_frequency", "expected"]
        text = printed(best[classes[0]][list(dict.fromkeys([*shown, options.by, "q_value"]))])
    else:
        text = table(["class", "terms"], [(str(c), ", ".join(best[c].index)) for c in classes])
    console.result({"terms": records(everything)}, text)


def _cluster(options: Namespace, console: Console) -> None:
    if options.output and options.clusters is None:
        raise LsaError("Give the number of clusters to write, with -n.")
    space, source = fitted_source(options, console)
    require_documents(space)
    if options.clusters is None:
        curve = learn.kmeans_curve(space, progress=console.progress).rename_axis("clusters")
        advice = "Look for a bend in the WCSS or a peak in the silhouette, then pass it with -n."
        console.result({"curve": records(curve)}, f"{printed(curve)}\n\n{advice}")
        return
    found = learn.kmeans(space, options.clusters, progress=console.progress)
    overview = pd.DataFrame({"size": found.sizes, "terms": found.names}).rename_axis("cluster")
    scores = {"wcss": found.wcss, "silhouette": found.silhouette().mean()}
    if source.corpus is not None and source.corpus.labels is not None:
        labels = source.corpus.labels
        scores["purity"] = learn.purity(labels, found)
        if not any(isinstance(label, tuple) for label in labels):
            scores["nmi"] = learn.nmi(labels, found)
    if options.output:
        io.write_table(
            io.add_columns(source.corpus, found.clusters.rename("cluster")), options.output
        )
    summary = ", ".join(f"{name} {value:.3f}" for name, value in scores.items())
    data = {**scores, "clusters": records(overview), "documents": found.clusters.to_dict()}
    console.result(data, f"{printed(overview)}\n\n{summary}")


def _explain(options: Namespace, console: Console) -> None:
    space, source = fitted_source(options, console)
    labels = labels_of(source)
    (label,) = _classes(labels, options.only)
    assert source.corpus is not None
    found = learn.explain_class(
        space,
        space.counts_of(source.corpus, progress=console.progress),
        labels,
        label,
        most_terms=options.most_terms,
        held_out=options.held_out or None,
        progress=console.progress,
    )
    examples = list(found.steps[-1].documents.query("in_class").index[:3]) if found.steps else []
    tokenizer = space.encoder.tokenizer
    passages = [
        (name, snippet(source.corpus.text(name), found.terms, tokenizer, 90).text)
        for name in examples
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
