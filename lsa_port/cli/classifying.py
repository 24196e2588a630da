"""``lsa-port classify``."""

from argparse import Namespace
from pathlib import Path
from typing import Any

from lsa_port import io
from lsa_port.cli.console import Console, table
from lsa_port.cli.learning import labels_of, printed, records
from lsa_port.cli.sources import (
    AddCommand,
    add_command,
    add_k,
    add_output,
    counting_options,
    counts_of,
    positive,
    read_source,
    refuse,
    weighting_options,
)
from lsa_port.errors import LsaError
from lsa_port.learn import Classifier, Evaluation, Experiment
from lsa_port.learn.select.selection import SELECTIONS
from lsa_port.learn.validate.experiment import METHODS
from lsa_port.matrix import TextMatrix
from lsa_port.text import Corpus


def add_commands(add: AddCommand) -> None:
    parser = add_command(add, "classify", "cross-validate a classifier, or label new texts", _run)
    parser.add_argument(
        "--method",
        choices=[*METHODS, "bernoulli"],
        default="naive_bayes",
        help="default: naive_bayes",
    )
    parser.add_argument("--terms", type=positive, metavar="N", help="keep only the best N terms")
    parser.add_argument("--by", choices=SELECTIONS, help="how --terms ranks (default: chi_square)")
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
    source = read_source(options, console)
    labels = labels_of(source)
    settings: dict[str, Any] = {"terms": options.terms, "k": options.k}
    settings["selection"] = options.by or "chi_square"
    settings["weighting"] = weighting_options(options, from_texts=True) or "auto"
    data: Any = source.corpus
    if source.space is None:
        settings["counting"] = counting_options(options)
    else:
        data = counts_of(source, options, console)
    if options.method == "bernoulli":
        experiment = Experiment("naive_bayes", {"model": "bernoulli"}, **settings)
    else:
        experiment = Experiment(options.method, **settings)

    if new is not None:
        _label(experiment.fit(data, labels, progress=console.progress), new, options, console)
        return
    result = experiment.evaluate(
        data, labels, folds=options.folds, test=options.test, progress=console.progress
    )
    if options.output:
        io.write_table(io.add_columns(source.corpus, result.labels["predicted"]), options.output)
    _report(result, console)


def _new_documents(options: Namespace, console: Console) -> Corpus | TextMatrix:
    """The file to label. A table is read by the same column of texts as the training one."""
    kind = io.file_kind(options.predict, encoding=options.encoding)
    if kind in ("space", "saved"):
        raise LsaError(f"{Path(options.predict).name!r} holds a space, not texts to label.")
    columns = {"text": options.text, "label": False} if kind == "table" else {}
    new = io.read(options.predict, **columns, encoding=options.encoding, progress=console.progress)
    assert isinstance(new, Corpus | TextMatrix)
    return new


def _label(
    model: Classifier, new: Corpus | TextMatrix, options: Namespace, console: Console
) -> None:
    predicted = model.predictions(new, progress=console.progress).rename_axis("document")
    text = printed(predicted)
    if options.output:
        io.write_table(
            io.add_columns(new if isinstance(new, Corpus) else None, predicted), options.output
        )
        text = f"Wrote {options.output}: {len(predicted):,} documents."
    console.result({"documents": records(predicted)}, text)


def _report(result: Evaluation, console: Console) -> None:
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
