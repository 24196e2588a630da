"""``lsa-port words`` and ``lsa-port concordance``."""

from argparse import Namespace

import pandas as pd

from lsa_port.cli.console import (
    NOTHING_FOUND,
    Console,
    format_frame,
    records,
    table,
    terminal_width,
)
from lsa_port.cli.options import (
    AddCommand,
    add_command,
    add_output,
    open_study,
    positive,
    write_rows,
)

_SHOWN = 50


def add_commands(add: AddCommand) -> None:
    examples = ["lsa-port words reviews.csv --top 20", "lsa-port words reviews.csv --collocations"]
    summary = "list the terms, or propose phrases"
    words = add_command(add, "words", summary, _words, examples, weighting=False)
    which = words.add_mutually_exclusive_group()
    which.add_argument("--left-out", action="store_true", help="the words left out, and why")
    which.add_argument("--collocations", action="store_true", help="pairs that could be phrases")
    examples = ["lsa-port concordance reviews.csv breakfast"]
    summary = "show every use of a word"
    uses = add_command(add, "concordance", summary, _concordance, examples, weighting=False)
    uses.add_argument("term", metavar="WORD", nargs="+", help="a word or a phrase")
    uses.add_argument("--width", type=positive, metavar="N", help="characters on each side")
    for parser in (words, uses):
        parser.add_argument(
            "--top", type=positive, metavar="N", help=f"default: {_SHOWN} on screen"
        )
        add_output(parser, "write all the rows as a table")


def _words(options: Namespace, console: Console) -> None:
    study = open_study(options, console, stage=None)
    if options.collocations:
        found = study.phrases(None, progress=console.progress)
    else:
        found = study.terms(left_out=options.left_out, progress=console.progress)
        found = found[found["left_out"] != ""] if options.left_out else found
    found = found.iloc[: options.top]
    shown = _on_screen(found, options, console)
    if "forms" in shown:
        forms = shown["forms"].str.replace(r"^((?:[^,]*, ){5}).+", r"\1…", regex=True)
        shown = shown.drop(columns="forms").assign(forms=forms)
    console.listing({"words": records(found)}, format_frame(shown))


def _concordance(options: Namespace, console: Console) -> int:
    study, term = open_study(options, console, "counts"), " ".join(options.term)
    room = (terminal_width() - len(term) - 20) // 2
    width = options.width or (60 if options.output or options.json else max(room, 20))
    uses = study.concordance(term, width, progress=console.progress).iloc[: options.top]
    uses = uses.set_index("document")
    shown = _on_screen(uses, options, console)
    if uses.empty:
        console.note(f"Nothing found. No text has {term!r}.")
    rows = shown[["left", "match", "right"]].itertuples()
    console.listing({"uses": records(uses)}, table(["document", "", "", ""], rows, right=[1]))
    return NOTHING_FOUND if uses.empty else 0


def _on_screen(found: pd.DataFrame, options: Namespace, console: Console) -> pd.DataFrame:
    """The rows to print. A file and JSON get them all."""
    write_rows(found, options, console)
    if not (options.top or options.json or console.is_streaming) and len(found) > _SHOWN:
        console.note(f"The first {_SHOWN} of {len(found):,}. See --top and -o for more.")
    return found.iloc[: options.top or _SHOWN]
