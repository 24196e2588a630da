"""``lsa-port classify``."""

from argparse import Namespace
from pathlib import Path

import pandas as pd

import lsa_port as lp
from lsa_port.cli.console import Console, printed, records, table
from lsa_port.cli.learning import SCORES
from lsa_port.cli.options import (
    WEIGHTING,
    AddCommand,
    add_command,
    add_k,
    given,
    open_study,
    positive,
    refuse,
)
from lsa_port.cli.outputs import add_output

_METHODS = ("wording", "naive_bayes", "bernoulli", "rocchio", "knn", "svm", "decision_tree")
_BAYES = ("naive_bayes", "bernoulli")
_MEASURES = {"macro_f": "macro F", "accuracy": "accuracy", "micro_f": "micro F"}
_TEXT_WIDTH = 70


def add_commands(add: AddCommand) -> None:
    parser = add_command(add, "classify", "cross-validate a classifier, or label new texts", _run)
    parser.add_argument(
        "--method", choices=_METHODS, default=_METHODS[0], help="default: %(default)s"
    )
    parser.add_argument(
        "--alpha", type=float, help="the smoothing of Naive Bayes (default: chosen in folds)"
    )
    parser.add_argument("--terms", type=positive, metavar="N", help="keep only the best N terms")
    parser.add_argument("--by", choices=SCORES, help="how --terms ranks (default: chi_square)")
    add_k(parser, "none, so terms are used")
    way = parser.add_mutually_exclusive_group()
    way.add_argument("--folds", type=positive, default=5, metavar="N", help="default: 5")
    way.add_argument("--test", type=float, metavar="SHARE", help="one split instead, such as 0.25")
    way.add_argument("--predict", metavar="FILE", help="train on all of SOURCE, and label FILE")
    way.add_argument(
        "--label-next", type=positive, metavar="N", help="list the N rows most worth labelling"
    )
    add_output(parser, "write the documents with their predictions (.csv, .tsv, .xlsx)")


def _run(options: Namespace, console: Console) -> None:
    if options.terms is None:
        refuse(options, ["by"], "a classifier that keeps all terms. Add --terms N")
    if options.method not in _BAYES:
        refuse(options, ["alpha"], "a method other than Naive Bayes")
    new = _new_documents(options, console) if options.predict else None
    # With a saved study, these two describe the new file alone.
    is_saved = new is not None and lp.format_of(options.source).is_saved
    study = open_study(options, console, "counts", ["k", *["text", "encoding"] * is_saved])
    if options.method in _BAYES and given(options, WEIGHTING):
        console.note("Naive Bayes takes plain counts, so the weights play no part.")
    if options.method == "wording" and options.k is None and given(options, WEIGHTING):
        console.note("The method wording has weights of its own, so those given play no part.")
    how = given(options, ["terms", "k"]) | ({"selection": options.by} if options.by else {})
    how |= {"options": given(options, ["alpha"]), "progress": console.progress}
    if options.label_next:
        ranked = study.label_next(options.label_next, options.method, **how)
        _list_next(ranked, study, options, console)
        return
    if new is not None:
        _label(study.classifier(options.method, **how), new, options, console)
        return
    result = study.evaluate(options.method, folds=options.folds, test=options.test, **how)
    if options.output:
        predicted = study.predictions(options.method, evaluation=result, **how)
        lp.write_table(lp.add_columns(study.corpus, predicted), options.output)
    _report(result, console)


def _new_documents(options: Namespace, console: Console) -> lp.Corpus | lp.TextMatrix:
    """The file to label. A table is read by the same column of texts as the training one."""
    is_table = lp.file_kind(options.predict, encoding=options.encoding) == "table"
    columns = {"text": options.text, "label": False} if is_table else {}
    new = lp.read(options.predict, **columns, encoding=options.encoding, progress=console.progress)
    if isinstance(new, lp.LSASpace):
        raise lp.LsaError(f"{Path(options.predict).name!r} holds a space, not texts to label.")
    return new


def _label(
    model: lp.Classifier, new: lp.Corpus | lp.TextMatrix, options: Namespace, console: Console
) -> None:
    predicted = model.predictions(new, progress=console.progress).rename_axis("document")
    text = printed(_with_blanks(predicted))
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
        text = printed(_with_blanks(ranked.assign(text=openings)))
    console.result({"documents": records(ranked)}, text)


def _with_blanks(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.astype(object).where(rows.notna(), "")


def _report(result: lp.Evaluation, console: Console) -> None:
    summary, per_class = result.summary(), result.per_class.rename_axis("class")
    folds, baseline = len(result.by_fold), result.baseline
    columns = {f"mean of {folds} folds" if folds > 1 else "score": summary[list(_MEASURES)]}
    if folds > 1:
        columns["sd"] = summary[[f"{key}_sd" for key in _MEASURES]]
    columns["baseline"] = baseline[list(_MEASURES)]
    scores = table(["", *columns], zip(_MEASURES.values(), *columns.values(), strict=True))
    notes = [f"The baseline gives every document the majority class, {result.majority}."]
    if len(never_found := result.never_found):
        notes.append(f"Never found: {', '.join(map(str, never_found))}.")
    if lost := len(result.without_label):
        notes.append(f"{lost:,} got no label (no known term), counted as wrong.")
    data = {
        **summary.to_dict(),
        "baseline": {"class": result.majority, **baseline.to_dict()},
        "never_found": never_found.tolist(),
        "without_label": result.without_label.index.tolist(),
        "classes": records(per_class),
        "confusion": records(result.confusion),
    }
    parts = [scores, "\n".join(map(lp.one_line, notes)), printed(per_class)]
    console.result(data, "\n\n".join(parts))
