"""``lsa-port classify``."""

from argparse import Namespace
from pathlib import Path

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

_METHODS = ("naive_bayes", "bernoulli", "rocchio", "knn", "svm", "decision_tree")


def add_commands(add: AddCommand) -> None:
    parser = add_command(add, "classify", "cross-validate a classifier, or label new texts", _run)
    parser.add_argument(
        "--method", choices=_METHODS, default=_METHODS[0], help="default: %(default)s"
    )
    parser.add_argument("--terms", type=positive, metavar="N", help="keep only the best N terms")
    parser.add_argument("--by", choices=SCORES, help="how --terms ranks (default: chi_square)")
    add_k(parser, "none, so terms are used")
    way = parser.add_mutually_exclusive_group()
    way.add_argument("--folds", type=positive, default=5, metavar="N", help="default: 5")
    way.add_argument("--test", type=float, metavar="SHARE", help="one split instead, such as 0.25")
    way.add_argument("--predict", metavar="FILE", help="train on all of SOURCE, and label FILE")
    add_output(parser, "write the documents with their predictions (.csv, .tsv, .xlsx)")


def _run(options: Namespace, console: Console) -> None:
    if options.terms is None:
        refuse(options, ["by"], "a classifier that keeps all terms. Add --terms N")
    new = _new_documents(options, console) if options.predict else None
    # With a saved study, these two describe the new file alone.
    is_saved = new is not None and lp.format_of(options.source).is_saved
    study = open_study(options, console, "counts", ["k", *["text", "encoding"] * is_saved])
    if options.method in _METHODS[:2] and given(options, WEIGHTING):
        console.note("Naive Bayes takes plain counts, so the weights play no part.")
    how = given(options, ["terms", "k"]) | ({"selection": options.by} if options.by else {})
    how["progress"] = console.progress
    if new is not None:
        _label(study.classifier(options.method, **how), new, options, console)
        return
    result = study.evaluate(options.method, folds=options.folds, test=options.test, **how)
    if options.output:
        lp.write_table(lp.add_columns(study.corpus, result.labels["predicted"]), options.output)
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
    text = printed(predicted)
    if options.output:
        lp.write_table(
            lp.add_columns(new if isinstance(new, lp.Corpus) else None, predicted), options.output
        )
        text = f"Wrote {options.output}: {len(predicted):,} documents."
    console.result({"documents": records(predicted)}, text)


def _report(result: lp.Evaluation, console: Console) -> None:
    summary, per_class = result.summary(), result.per_class.rename_axis("class")
    measures = {"accuracy": "accuracy", "micro_f": "micro F", "macro_f": "macro F"}
    folds = len(result.by_fold)
    scores = table(
        ["", f"mean of {folds} folds" if folds > 1 else "score", "sd"][: 2 + (folds > 1)],
        [
            (name, summary[key], summary[f"{key}_sd"])[: 2 + (folds > 1)]
            for key, name in measures.items()
        ],
    )
    data = {
        **summary.to_dict(),
        "classes": records(per_class),
        "confusion": records(result.confusion),
    }
    console.result(data, f"{printed(per_class)}\n\n{scores}")
