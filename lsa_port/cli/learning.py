"""``lsa-port terms``, ``cluster``, ``explain`` and ``classify``."""

from argparse import Namespace
from pathlib import Path
from typing import Any

import pandas as pd

import lsa_port as lp
from lsa_port.cli.console import Console, format_frame, records, table
from lsa_port.cli.options import (
    WEIGHTING,
    AddCommand,
    add_command,
    add_k,
    add_output,
    given,
    open_study,
    positive,
    refuse,
    require_documents,
)

_METHODS = ("wording", "naive_bayes", "bernoulli", "rocchio", "knn", "svm", "decision_tree")
_BAYES = ("naive_bayes", "bernoulli")
_MEASURES = {"macro_f": "macro F", "accuracy": "accuracy", "micro_f": "micro F"}
_TEXT_WIDTH = 70

_SCORES = ("chi_square", "mutual_information", "document_frequency", "occurrences", "tf_idf")


def add_commands(add: AddCommand) -> None:
    terms = add_command(
        add, "terms", "list the terms that mark each class", _terms, weighting=False
    )
    terms.add_argument("--class", dest="only", metavar="CLASS", help="one class, with statistics")
    terms.add_argument("--by", choices=_SCORES, default="chi_square", help="default: chi_square")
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

    _add_classify(add)


def _add_classify(add: AddCommand) -> None:
    parser = add_command(
        add, "classify", "cross-validate a classifier, or label new texts", _classify
    )
    parser.add_argument(
        "--method", choices=_METHODS, default=_METHODS[0], help="default: %(default)s"
    )
    parser.add_argument(
        "--alpha", type=float, help="the smoothing of Naive Bayes (default: chosen in folds)"
    )
    parser.add_argument("--terms", type=positive, metavar="N", help="keep only the best N terms")
    parser.add_argument("--by", choices=_SCORES, help="how --terms ranks (default: chi_square)")
    add_k(parser, "none, so terms are used")
    way = parser.add_mutually_exclusive_group()
    way.add_argument("--folds", type=positive, default=5, metavar="N", help="default: 5")
    way.add_argument("--test", type=float, metavar="SHARE", help="one split instead, such as 0.25")
    way.add_argument("--predict", metavar="FILE", help="train on all of SOURCE, and label FILE")
    way.add_argument(
        "--label-next", type=positive, metavar="N", help="list the N rows most worth labelling"
    )
    add_output(parser, "write the documents with their predictions (.csv, .tsv, .xlsx)")


def _classify(options: Namespace, console: Console) -> None:
    if options.terms is None:
        refuse(options, ["by"], "a classifier that keeps all terms. Add --terms N")
    if options.method not in _BAYES:
        refuse(options, ["alpha"], "a method other than Naive Bayes")
    new = _new_documents(options, console) if options.predict else None
    # With a saved study, these two describe the new file alone.
    is_saved = new is not None and lp.format_of(options.source).is_saved
    not_for_study = ["k", "text", "encoding"] if is_saved else ["k"]
    study = open_study(options, console, "counts", not_for_study)
    if options.method in _BAYES and given(options, WEIGHTING):
        console.note("Naive Bayes takes plain counts, so the weights play no part.")
    if options.method == "wording" and options.k is None and given(options, WEIGHTING):
        console.note("The method wording has weights of its own, so those given play no part.")
    how = given(options, ["terms", "k"])
    if options.by:
        how["selection"] = options.by
    how |= {"options": given(options, ["alpha"]), "progress": console.progress}
    if options.label_next:
        ranked = study.label_next(options.label_next, options.method, **how)
        _list_next(ranked, study, options, console)
        return
    if new is not None:
        _label_new(study.classifier(options.method, **how), new, options, console)
        return
    result = study.evaluate(options.method, folds=options.folds, test=options.test, **how)
    if options.output:
        predicted = study.predictions(options.method, evaluation=result, **how)
        lp.write_table(lp.add_columns(study.corpus, predicted), options.output)
    _print_evaluation(result, console)


def _new_documents(options: Namespace, console: Console) -> lp.Corpus | lp.TextMatrix:
    """The file to label. A table is read by the same column of texts as the training one."""
    is_table = lp.file_kind(options.predict, encoding=options.encoding) == "table"
    columns: dict[str, Any] = {"text": options.text, "label": False} if is_table else {}
    new = lp.read(options.predict, **columns, encoding=options.encoding, progress=console.progress)
    if isinstance(new, lp.LSASpace):
        raise lp.LsaError(f"{Path(options.predict).name!r} holds a space, not texts to label.")
    return new


def _label_new(
    model: lp.Classifier, new: lp.Corpus | lp.TextMatrix, options: Namespace, console: Console
) -> None:
    predicted = model.predictions(new, progress=console.progress).rename_axis("document")
    text = format_frame(_with_blanks(predicted))
    if options.output:
        lp.write_table(
            lp.add_columns(new if isinstance(new, lp.Corpus) else None, predicted), options.output
        )
        text = f"Wrote {options.output}: {len(predicted):,} documents."
    console.result({"documents": records(predicted)}, text)


def _list_next(ranked: pd.DataFrame, study: lp.Study, options: Namespace, console: Console) -> None:
    if options.output:
        assert study.corpus is not None
        rows = study.corpus.subset(ranked.index)
        lp.write_table(lp.add_columns(rows, ranked.drop(columns="text")), options.output)
        text = f"Wrote {options.output}: {len(ranked):,} documents."
    else:
        openings = [lp.snippet(each, width=_TEXT_WIDTH).text for each in ranked["text"]]
        text = format_frame(_with_blanks(ranked.assign(text=openings)))
    console.result({"documents": records(ranked)}, text)


def _with_blanks(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.astype(object).where(rows.notna(), "")


def _print_evaluation(result: lp.Evaluation, console: Console) -> None:
    summary, per_class = result.summary(), result.per_class.rename_axis("class")
    folds, baseline = len(result.by_fold), result.baseline
    columns = {f"mean of {folds} folds" if folds > 1 else "score": summary[list(_MEASURES)]}
    if folds > 1:
        columns["sd"] = summary[[f"{key}_sd" for key in _MEASURES]]
    columns["baseline"] = baseline[list(_MEASURES)]
    scores = table(["", *columns], zip(_MEASURES.values(), *columns.values(), strict=True))
    notes = [f"The baseline gives every document the majority class, {result.majority}."]
    never_found = result.never_found
    if len(never_found):
        notes.append(f"Never found: {', '.join(map(str, never_found))}.")
    if len(result.without_label):
        notes.append(
            f"{len(result.without_label):,} got no label (no known term), counted as wrong."
        )
    data = {
        **summary.to_dict(),
        "baseline": {"class": result.majority, **baseline.to_dict()},
        "never_found": never_found.tolist(),
        "without_label": result.without_label.index.tolist(),
        "classes": records(per_class),
        "confusion": records(result.confusion),
    }
    parts = [scores, "\n".join(map(lp.one_line, notes)), format_frame(per_class)]
    console.result(data, "\n\n".join(parts))


def _terms(options: Namespace, console: Console) -> None:
    study, best = open_study(options, console, "counts"), {}
    classes = [study.find_class(options.only)] if options.only else list(study.classes)
    for done, label in enumerate(classes):
        console.progress("Scoring terms", done / len(classes))
        scores = study.class_terms(label)
        # A list of words alone must not hold those that avoid the class.
        if not options.only:
            scores = scores[scores["direction"] > 0]
        scores = scores.sort_values(options.by, ascending=False, kind="stable")
        best[label] = scores.head(options.top)
    everything = pd.concat(best, names=["class"])
    if options.output:
        lp.write_table(everything, options.output)
    if options.only:
        shown = ["direction", "chi_square", "mutual_information", "document_frequency", "expected"]
        text = format_frame(best[classes[0]][list(dict.fromkeys([*shown, options.by, "q_value"]))])
    else:
        text = table(["class", "terms"], [(str(c), ", ".join(best[c].index)) for c in classes])
    console.result({"terms": records(everything)}, text)


def _cluster(options: Namespace, console: Console) -> None:
    if options.output and options.clusters is None:
        raise lp.LsaError("Give the number of clusters to write, with -n.")
    study = require_documents(open_study(options, console))
    space, labels = study.space, study.labels
    if options.clusters is None:
        curve = lp.kmeans_curve(space, progress=console.progress).rename_axis("clusters")
        advice = "Look for a bend in the WCSS or a peak in the silhouette, then pass it with -n."
        console.result({"curve": records(curve)}, f"{format_frame(curve)}\n\n{advice}")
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
    console.result(data, f"{format_frame(overview)}\n\n{summary}")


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
        format_frame(found.table),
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
