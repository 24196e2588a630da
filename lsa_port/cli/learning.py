"""``lsa-port terms``, ``cluster``, ``explain`` and ``classify``."""

from argparse import Namespace
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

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
    write_rows,
)

_METHODS = ("wording", "naive_bayes", "bernoulli", "rocchio", "knn", "svm", "decision_tree")
_BAYES = ("naive_bayes", "bernoulli")
_PARAMETERS = {
    "alpha": _BAYES,
    "neighbors": ("knn",),
    "votes": ("knn",),
    "metric": ("rocchio", "knn"),
}
_MEASURES = {"macro_f": "macro F", "accuracy": "accuracy", "micro_f": "micro F"}
_TEXT_WIDTH = 70
_Items: TypeAlias = lp.Corpus | lp.TextMatrix | pd.DataFrame

_SCORES = ("chi_square", "mutual_information", "document_frequency", "occurrences", "tf_idf")
_SCORE: dict[str, Any] = {
    "choices": _SCORES,
    "metavar": "SCORE",
    "help": f"what ranks the terms: {_SCORES[0]} (the default), {', '.join(_SCORES[1:])}",
}


def add_commands(add: AddCommand) -> None:
    examples = [
        "lsa-port terms reviews.csv --class food --top 5",
        "lsa-port example japan | lsa-port terms - --class Japan --term Kyoto",
    ]
    summary = "list the terms that mark each class"
    terms = add_command(add, "terms", summary, _terms, examples, weighting=False)
    terms.add_argument("--class", dest="only", metavar="CLASS", help="one class, with statistics")
    terms.add_argument("--term", metavar="WORD", help="its 2 × 2 table for that class, χ² and MI")
    terms.add_argument("--by", **_SCORE, default="chi_square")
    terms.add_argument("--top", type=positive, default=10, metavar="N", help="default: 10")
    add_output(terms, "write the table")

    examples = ["lsa-port cluster reviews.csv", "lsa-port cluster reviews.csv -n 5 -o clusters.csv"]
    cluster = add_command(add, "cluster", "group the documents by k-means", _cluster, examples)
    cluster.add_argument(
        "-n", "--clusters", type=positive, metavar="N", help="how many (default: compare numbers)"
    )
    add_output(cluster, "your table with the clusters")
    add_k(cluster)

    examples = ["lsa-port explain reviews.csv food"]
    summary = "grow a short query that finds a class"
    explain = add_command(add, "explain", summary, _explain, examples)
    explain.add_argument("only", metavar="CLASS", help="one of the labels")
    explain.add_argument("--most-terms", type=positive, default=10, metavar="N", help="default: 10")
    explain.add_argument(
        "--held-out",
        type=float,
        default=0.25,
        metavar="SHARE",
        help="of the documents, to test the query on (default: 0.25; 0 for none)",
    )
    add_output(explain, "write the steps as a table")
    add_k(explain)

    _add_classify(add)


def _add_classify(add: AddCommand) -> None:
    examples = [
        "lsa-port classify reviews.csv --label topic",
        "lsa-port example china | lsa-port classify - --method naive_bayes \\\n"
        '      --why "Chinese Chinese Chinese Tokyo Japan"',
    ]
    summary = "test a classifier, or label new texts"
    parser = add_command(add, "classify", summary, _classify, examples)
    parser.add_argument(
        "--method",
        choices=_METHODS,
        default=_METHODS[0],
        metavar="NAME",
        help=f"{_METHODS[0]} (the default), {', '.join(_METHODS[1:])}",
    )
    parser.add_argument("--alpha", type=float, help="Naive Bayes' smoothing, such as 1")
    parser.add_argument("--neighbors", type=positive, metavar="N", help="how many vote in kNN")
    way = parser.add_mutually_exclusive_group()
    way.add_argument(
        "--folds", type=positive, metavar="N", help="default: 5, or as the data allows"
    )
    way.add_argument("--test", type=float, metavar="SHARE", help="one split instead, such as 0.25")
    way.add_argument("--predict", metavar="FILE", help="train on all of SOURCE, and label FILE")
    way.add_argument("--why", metavar="TEXT", help="label one text, and show the calculation")
    way.add_argument(
        "--label-next", type=positive, metavar="N", help="list the N rows most worth labelling"
    )
    add_output(parser, "your table with the predictions")
    features = {
        "--terms": {"type": positive, "metavar": "N", "help": "keep only the best N terms"},
        "--by": _SCORE,
        "-k": {"type": positive, "help": "dimensions (default: none, so terms are used)"},
    }
    parser.add_rare_options("what the classifier sees", features)
    nearness = {
        "--votes": {
            "choices": ["distance", "similarity", "majority"],
            "help": "what a vote weighs in kNN (default: one over the distance)",
        },
        "--metric": {
            "choices": ["cosine", "euclidean"],
            "help": "default: cosine for documents, euclidean for points",
        },
    }
    parser.add_rare_options("Rocchio and kNN", nearness)


def _classify(options: Namespace, console: Console) -> None:
    if options.terms is None:
        refuse(options, ["by"], "a classifier that keeps all terms. Add --terms N")
    for name, methods in _PARAMETERS.items():
        if options.method not in methods:
            refuse(options, [name], f"the method {options.method}. Add --method {methods[0]}")
    # With a saved study, these two describe the new file alone.
    is_saved = options.predict and lp.format_of(options.source).is_saved
    not_for_study = ["k", "text", "encoding"] if is_saved else ["k"]
    study = open_study(options, console, None, not_for_study)
    new = _new_documents(study, options, console) if options.predict else None
    study.compute("counts", progress=console.progress)
    if options.method in _BAYES and given(options, WEIGHTING):
        console.note("Naive Bayes takes plain counts, so the weights play no part.")
    if options.method == "wording" and options.k is None and given(options, WEIGHTING):
        console.note("The method wording has weights of its own, so those given play no part.")
    how = given(options, ["terms", "k"])
    if options.by:
        how["selection"] = options.by
    how |= {"options": given(options, _PARAMETERS), "progress": console.progress}
    if options.label_next:
        ranked = study.label_next(options.label_next, options.method, **how)
        _list_next(ranked, study, options, console)
        return
    if options.why is not None:
        item = options.why if study.points is None else _typed_point(options.why, study.points)
        _show_why(study.classifier(options.method, **how), item, options, console)
        return
    if new is not None:
        _label_new(study.classifier(options.method, **how), new, options, console)
        return
    try:
        result = study.evaluate(options.method, folds=options.folds, test=options.test, **how)
    except lp.LsaError as error:
        if error.setting != "folds" or options.folds or options.test or not options.output:
            raise
        # Too few to test on can still label the other rows.
        lp.warn(error.message)
        result = None
    if options.output:
        predicted = study.predictions(options.method, evaluation=result, **how)
        _write_table(study, predicted, options, console)
    if result is None:
        console.confirm({"file": console.typed_name(options.output)}, f"Wrote {options.output}.")
    else:
        _print_evaluation(result, study.units(), console)


def _write_table(
    study: lp.Study, result: pd.Series | pd.DataFrame, options: Namespace, console: Console
) -> None:
    columns = [result] if study.points is None else [study.points, result]
    study.export("table", options.output, *columns, progress=console.progress)


def _new_documents(study: lp.Study, options: Namespace, console: Console) -> _Items:
    """The file to label. A table is read by the study's column of texts, if it has that."""
    if study.points is not None:
        rows = lp.read_table(options.predict, encoding=options.encoding)
        as_numbers = lp.Table(rows, dict.fromkeys(study.points.columns, "number"))
        return rows.assign(**{each: as_numbers.column(each).numbers for each in study.points})
    read = partial(lp.read, options.predict, encoding=options.encoding, progress=console.progress)
    if lp.file_kind(options.predict, encoding=options.encoding) != "table":
        new = read()
    else:
        own: Any = study.settings.text
        try:
            new = read(text=options.text or own, label=False)
        except lp.LsaError as error:
            if options.text or error.setting != "text":
                raise
            new = read(label=False)
    if isinstance(new, lp.LSASpace):
        raise lp.LsaError(f"{Path(options.predict).name!r} holds a space, not texts to label.")
    return new


def _label_new(model: lp.Classifier, new: _Items, options: Namespace, console: Console) -> None:
    predicted = model.predictions(new, progress=console.progress)
    if isinstance(new, pd.DataFrame):
        predicted = _beside(new, predicted, "new").rename(index=lambda at: f"d{at + 1}")
    predicted = predicted.rename_axis("document")
    data = {"documents": records(predicted)}
    if options.output:
        corpus = new if isinstance(new, lp.Corpus) else None
        write_rows(lp.add_columns(corpus, predicted), options, console)
        console.confirm(data, f"Wrote {options.output}: {len(predicted):,} documents.")
    else:
        console.result(data, format_frame(_with_blanks(predicted)))


def _typed_point(text: str, points: pd.DataFrame) -> list[float] | str:
    """Words stay a text, since the columns may be counts of terms."""
    try:
        numbers = [float(each) for each in text.replace(",", " ").split()]
    except ValueError:
        return text
    if len(numbers) != points.shape[1]:
        raise lp.LsaError(f"--why needs {points.shape[1]:,} numbers, one for each column.")
    return numbers


def _show_why(model: lp.Classifier, item: Any, options: Namespace, console: Console) -> None:
    if model.has_calculation:
        steps, shown = (model.calculation(item, fractions=each) for each in (False, True))
    else:
        steps = shown = model.explain(item)
    write_rows(steps, options, console)
    verdict = model.predictions(item)
    (predicted,) = records(verdict.rename_axis("document"))
    del predicted["document"]
    last_lines = table(list(verdict), _with_blanks(verdict).itertuples(index=False))
    text = f"{format_frame(_with_blanks(shown))}\n\n{last_lines}"
    console.result({**predicted, "steps": records(steps)}, text)


def _list_next(ranked: pd.DataFrame, study: lp.Study, options: Namespace, console: Console) -> None:
    data = {"documents": records(ranked)}
    if options.output:
        rows = None if study.corpus is None else study.corpus.subset(ranked.index)
        scores = ranked.drop(columns="text", errors="ignore")
        write_rows(lp.add_columns(rows, scores), options, console)
        console.confirm(data, f"Wrote {options.output}: {len(ranked):,} documents.")
        return
    if study.corpus is not None:
        openings = [lp.snippet(each, width=_TEXT_WIDTH).text for each in ranked["text"]]
        ranked = ranked.assign(text=openings)
    console.result(data, format_frame(_with_blanks(ranked)))


def _beside(left: pd.DataFrame, right: pd.DataFrame, mark: str) -> pd.DataFrame:
    """The columns of both. One of ``right`` gets the ``mark`` if its heading is taken."""
    return left.join(right.rename(columns={each: f"{each} ({mark})" for each in left}))


def _with_blanks(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.astype(object).where(rows.notna(), "")


def _print_evaluation(result: lp.Evaluation, units: lp.Units, console: Console) -> None:
    summary, per_class = result.summary(), result.per_class.rename_axis("class")
    folds, baseline = len(result.by_fold), result.baseline
    is_mean = summary["macro_f"] == result.by_fold["macro_f"].mean()
    heading = f"mean of {folds} folds" if is_mean else f"all {folds} folds"
    columns = {heading if folds > 1 else "score": summary[list(_MEASURES)]}
    if folds > 1:
        columns["sd"] = summary[[f"{key}_sd" for key in _MEASURES]]
    columns["baseline"] = baseline[list(_MEASURES)]
    scores = table(["", *columns], zip(_MEASURES.values(), *columns.values(), strict=True))
    notes = [f"The baseline gives every document the majority class, {result.majority}."]
    interval = result.accuracy_interval
    if interval is not None:
        notes.append(f"The 95% interval of the accuracy is {interval[0]:.3f} to {interval[1]:.3f}.")
    if units.reasons:
        notes.append(str(units))
    never_found = result.never_found
    if len(never_found):
        notes.append(f"Never found: {', '.join(map(str, never_found))}.")
    if len(result.without_label):
        notes.append(
            f"{len(result.without_label):,} got no label (no known term), counted as wrong."
        )
    data = {
        **summary.to_dict(),
        "folds": folds,
        "units": result.units,
        "accuracy_interval": interval,
        "baseline": {"class": result.majority, **baseline.to_dict()},
        "never_found": never_found.tolist(),
        "without_label": result.without_label.index.tolist(),
        "classes": records(per_class),
        "confusion": records(result.confusion),
    }
    parts = [scores, "\n".join(map(lp.one_line, notes)), format_frame(per_class)]
    console.result(data, "\n\n".join(parts))


def _terms(options: Namespace, console: Console) -> None:
    study = open_study(options, console, "counts")
    classes = [study.find_class(options.only)] if options.only else list(study.classes)
    if options.term is not None:
        _show_contingency(study, classes, options, console)
        return
    best = {}
    for done, label in enumerate(classes):
        console.progress("Scoring terms", done / len(classes))
        scores = study.class_terms(label)
        # A list of words alone must not hold those that avoid the class.
        if not options.only:
            scores = scores[scores["direction"] > 0]
        scores = scores.sort_values(options.by, ascending=False, kind="stable")
        best[label] = scores.head(options.top)
    everything = pd.concat(best, names=["class"])
    write_rows(everything, options, console)
    if options.only:
        shown = ["direction", "chi_square", "mutual_information", "document_frequency", "expected"]
        text = format_frame(best[classes[0]][list(dict.fromkeys([*shown, options.by, "q_value"]))])
        if study.units().reasons:
            text += f"\n\n{lp.one_line(str(study.units()))}"
    else:
        text = table(["class", "terms"], [(str(c), ", ".join(best[c].index)) for c in classes])
    console.listing({"terms": records(everything)}, text)


def _show_contingency(
    study: lp.Study, classes: list[Any], options: Namespace, console: Console
) -> None:
    found = {label: study.contingency(options.term, label) for label in classes}
    scores = ("n11", "n10", "n01", "n00", "chi_square", "p_value", "mutual_information")
    rows = pd.DataFrame(
        [[getattr(each, score) for score in scores] for each in found.values()],
        pd.Index(classes, name="class"),
        scores,
    )
    write_rows(rows, options, console)
    data = records(rows)
    for row, each in zip(data, found.values(), strict=True):
        row["expected"] = each.expected.to_numpy().tolist()
    parts = [
        f"{lp.one_line(f'{options.term!r} and the class {label}')}\n{each}"
        for label, each in found.items()
    ]
    console.listing({"term": options.term, "classes": data}, "\n\n".join(parts))


def _cluster(options: Namespace, console: Console) -> None:
    if options.output and options.clusters is None:
        raise lp.LsaError("Give the number of clusters to write, with -n.")
    study = require_documents(open_study(options, console))
    items, labels = study.space if study.points is None else study.points, study.labels
    if study.points is not None:
        refuse(options, ["k", *WEIGHTING], "points, which are clustered as they are")
    elif study.corpus is None and not lp.format_of(options.source).is_saved:
        console.note(
            f"Read as a matrix of {len(study.space.terms):,} terms × {len(study.docs):,} "
            "documents, which go by cosine. If the rows are points, give --points."
        )
    if options.clusters is None:
        curve = lp.kmeans_curve(items, progress=console.progress).rename_axis("clusters")
        advice = "Look for a bend in the WCSS or a peak in the silhouette, then pass it with -n."
        console.result({"curve": records(curve)}, f"{format_frame(curve)}\n\n{advice}")
        return
    found = lp.kmeans(items, options.clusters, progress=console.progress)
    overview = pd.DataFrame({"size": found.sizes, "terms": found.names}).rename_axis("cluster")
    if study.points is not None:
        overview = _beside(overview[["size"]], found.centroids, "centroid")
    scores = {"wcss": found.wcss, "silhouette": found.silhouette().mean()}
    if labels is not None:
        scores["purity"] = lp.purity(labels, found)
        if not any(isinstance(label, tuple) for label in labels):
            scores["nmi"] = lp.nmi(labels, found)
    if options.output:
        clusters = found.clusters.rename("cluster")
        _write_table(study, clusters, options, console)
    summary = ", ".join(f"{name} {value:.3f}" for name, value in scores.items())
    data = {**scores, "clusters": records(overview), "documents": found.clusters.to_dict()}
    console.result(data, f"{format_frame(overview)}\n\n{summary}")


def _explain(options: Namespace, console: Console) -> None:
    study = open_study(options, console)
    label, corpus = study.find_class(options.only), study.corpus
    how: dict[str, Any] = {"most_terms": options.most_terms, "held_out": options.held_out or None}
    found = study.explain_class(label, **how, progress=console.progress)
    write_rows(found.table, options, console)
    examples = list(found.steps[-1].documents.query("in_class").index[:3]) if found.steps else []
    tokenizer = study.space.recipe.tokenizer
    passages = [
        (name, lp.snippet(corpus.text(name), found.terms, tokenizer, 90).text if corpus else "")
        for name in examples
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
