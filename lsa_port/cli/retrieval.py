"""``lsa-port evaluate-search``."""

from argparse import ArgumentTypeError, Namespace
from pathlib import Path
from typing import Any

import pandas as pd

import lsa_port as lp
from lsa_port.cli.console import Console, records, table
from lsa_port.cli.options import (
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

_FIGURES = (".png", ".svg", ".pdf")


def add_commands(add: AddCommand) -> None:
    piped = """echo '{"boat": ["d1", "d2"]}' | lsa-port evaluate-search ship.csv -"""
    examples = [f"{piped} -k 2", f"{piped} --by-k"]
    summary = "measure how well search finds the documents known to be relevant"
    parser = add_command(add, "evaluate-search", summary, _evaluate_search, examples)
    parser.add_argument(
        "queries", metavar="QUERIES", help="a table with the columns query and relevant, or JSON"
    )
    parser.add_argument(
        "judgements", metavar="JUDGEMENTS", nargs="?", help="if apart: a table, or TREC's qrels"
    )
    shown = parser.add_mutually_exclusive_group()
    shown.add_argument("--by-query", action="store_true", help="the measures of each query")
    shown.add_argument("--curve", action="store_true", help="precision at 11 levels of recall")
    shown.add_argument(
        "--by-k", nargs="?", const=[], type=_numbers, metavar="K,...", help="MAP against k"
    )
    parser.add_argument("--at", type=_numbers, metavar="N,...", help="for P@N, R@N (default: 5,10)")
    add_output(
        parser,
        "write the table, or draw a .png, .svg or .pdf",
        lambda options: (*lp.output_suffixes("table"), *_FIGURES),
    )
    add_k(parser)
    rankings = {"action": "append", "choices": ["both", "meaning", "words"], "help": "default: all"}
    measure = {"help": "for --by-k: MAP, R-precision, or such as P@10 or R@20"}
    parser.add_rare_options("evaluating", {"--by": rankings, "--measure": measure})


def _numbers(text: str) -> list[int]:
    try:
        return [positive(each.strip()) for each in text.split(",")]
    except ArgumentTypeError:
        raise ArgumentTypeError(f"expected whole numbers, as 5,10,20; not {text!r}") from None


def _evaluate_search(options: Namespace, console: Console) -> None:
    if options.by_k is None:
        refuse(options, ["measure"], "anything but --by-k")
    else:
        refuse(options, ["at"], "--by-k, which takes one --measure")
    study = require_documents(open_study(options, console))
    asked = given(options, ["queries", "judgements", "by", "at", "measure"])
    data: dict[str, Any] = {"k": study.space.k}
    result: lp.SearchEvaluation | pd.DataFrame
    if options.by_k is None:
        result = study.evaluate_search(**asked, progress=console.progress)
        title = f"Judged queries: {len(result.queries):,}; k = {study.space.k}"
        rows = result.means
        data |= {
            "queries": len(result.queries),
            "unjudged": list(result.unjudged),
            "unknown": list(result.unknown),
            "means": records(rows),
            "curve": records(result.curve),
        }
        if options.by_query:
            rows = result.by_query
            data["by_query"] = records(rows)
        elif options.curve:
            rows, title = result.curve, f"Mean interpolated precision. {title}"
    else:
        sizes = options.by_k or None
        rows = result = study.evaluate_search_by_k(**asked, k=sizes, progress=console.progress)
        title = f"{rows.attrs['measure']} against k"
        data |= {"measure": rows.attrs["measure"], "by_k": records(rows)}
    flat = rows.reset_index()
    if options.output and Path(options.output).suffix.lower() in _FIGURES:
        _draw(result, Path(options.output))
    else:
        write_rows(flat, options, console)
    console.listing(data, f"{title}\n{table(list(flat), flat.itertuples(index=False))}")


def _draw(result: lp.SearchEvaluation | pd.DataFrame, path: Path) -> None:
    # Imported on use, since matplotlib is slow to load.
    from matplotlib.figure import Figure

    figure = Figure(layout="constrained")
    if isinstance(result, pd.DataFrame):
        lp.plot.search_by_k(result, figure.subplots())
    else:
        lp.plot.precision_recall(result, figure.subplots())
    with lp.atomic_path(path) as temporary:
        figure.savefig(temporary, format=path.suffix[1:].lower(), dpi=150)
