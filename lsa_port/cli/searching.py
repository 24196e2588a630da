"""``lsa-port search`` and ``lsa-port neighbors``."""

import re
from argparse import Namespace
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

import lsa_port as lp
from lsa_port.cli.console import NOTHING_FOUND, Console, table, terminal_width
from lsa_port.cli.options import (
    WHERE,
    AddCommand,
    add_command,
    add_k,
    add_output,
    conditions,
    open_study,
    positive,
    require_documents,
    write_rows,
)

_MOST_NAMED = 5
_RANK_AND_SCORES = 31
_SHORTEST_SNIPPET = 20
_SNIPPET_IN_FILE = 200
_OPTION = re.compile(r"--.*|-[A-Za-z]?|-k=?[-\d.]+", re.DOTALL)
_EXCLUDED_WORD = re.compile(r"-[#@]?[^\W\d_]\S*")


def add_commands(add: AddCommand) -> None:
    examples = [
        'lsa-port search reviews.csv "noisy room"',
        "lsa-port search reviews.csv breakfast -coffee --where stars=1 --top 5",
    ]
    search = add_command(add, "search", "find the documents that answer a query", _search, examples)
    examples = ["lsa-port neighbors reviews.csv breakfast"]
    summary = "find the terms nearest to a word or text"
    neighbors = add_command(add, "neighbors", summary, _neighbors, examples)
    operators = """; '"a phrase"' must occur, and a -word must not"""
    for parser, more in ((search, operators), (neighbors, "")):
        parser.add_argument("query", metavar="QUERY", nargs="+", help=f"one or more words{more}")
        parser.add_argument("--top", type=positive, default=10, metavar="N", help="default: 10")
        add_output(parser, "write the hits as a table")
        add_k(parser)
    search.add_argument(
        "--by",
        choices=["both", "meaning", "words"],
        help="what ranks the hits (default: both; for a matrix without weights, meaning)",
    )
    search.add_argument("--where", **WHERE)
    search.add_argument(
        "--without", action="append", metavar="WORDS", help="a word or phrase that must not occur"
    )
    neighbors.add_argument("--rare", action="store_true", help="also list the rarest terms")


def protect_minus_words(arguments: Sequence[str]) -> list[str]:
    """argparse would take a search's ``-hotel`` for ``-h``, and ``-kitchen`` for ``-k itchen``."""
    if not arguments or arguments[0] != "search":
        return list(arguments)
    end = arguments.index("--") if "--" in arguments else len(arguments)
    kept, excluded = [], []
    for each in arguments[1:end]:
        if not each.startswith("-") or _OPTION.fullmatch(each):
            kept.append(each)
        elif _EXCLUDED_WORD.fullmatch(each):
            excluded.append(f"--without={each[1:]}")
        else:
            kept.append(f" {each}")
    return ["search", *excluded, *kept, *arguments[end:]]


def _search(options: Namespace, console: Console) -> int:
    study, text = require_documents(open_study(options, console)), " ".join(options.query).strip()
    asked: dict[str, Any] = {
        "by": options.by,
        "where": conditions(options),
        "without": options.without or (),
    }

    def snippet_room(names: Iterable[str]) -> int:
        if options.output:
            return _SNIPPET_IN_FILE
        room = terminal_width() - _RANK_AND_SCORES - max(map(len, ["document", *names]))
        return max(room, _SHORTEST_SNIPPET)

    with lp.collected_warnings() as warnings:
        hits = study.search(text, options.top, **asked, snippet_width=snippet_room([]))
    width = snippet_room(hits.index)
    if study.corpus is not None and width < snippet_room([]):
        with lp.collected_warnings():
            hits = study.search(text, options.top, **asked, snippet_width=width)
    notes = hits.attrs
    if notes["note"]:
        console.note(notes["note"])
    if not notes["reason"]:
        for warning in warnings:
            console.note(warning)
        if notes["excluded"]:
            console.note(f"Without {', '.join(map(repr, notes['excluded']))}.")
    shown = hits.dropna(axis=1).reset_index()
    if console.as_json:
        shown.insert(1, "cosine", shown["meaning"])
    elif notes["by"] != "both":
        del shown["score"]
    write_rows(shown, options, console)
    more = {name: notes[name] for name in ("by", "note", "required", "excluded")}
    return _print_hits(study, text, notes, shown.to_dict("records"), console, **more)


def _neighbors(options: Namespace, console: Console) -> int:
    study, text = open_study(options, console), " ".join(options.query)
    with lp.collected_warnings():
        hits = study.neighbors(text, options.top, min_docs=1 if options.rare else None)
    rows = [{"term": name, "cosine": cosine} for name, cosine in hits.items()]
    write_rows(pd.DataFrame(rows, columns=["term", "cosine"]), options, console)
    return _print_hits(study, text, hits.attrs, rows, console)


def _print_hits(
    study: lp.Study, text: str, notes: Any, rows: list[dict], console: Console, **fields: Any
) -> int:
    unknown, reason = notes["unknown"], notes["reason"]
    close = [term for word in unknown[:_MOST_NAMED] for term in study.suggest(word)[:2]]
    hint = f" Did you mean {', '.join(map(repr, close))}?" if close else ""
    if reason:
        console.note(f"Nothing found. {reason}{hint}")
    elif unknown:
        named = ", ".join(map(repr, unknown[:_MOST_NAMED]))
        if len(unknown) > _MOST_NAMED:
            named += f" and {len(unknown) - _MOST_NAMED:,} more"
        console.note(f"Not in the vocabulary: {named}.{hint}")
    console.listing(
        {
            "query": text,
            "k": study.space.k,
            "unknown": unknown,
            "reason": reason,
            **fields,
            "hits": rows,
        },
        table(
            ["", *(rows[0] if rows else ())],
            ([rank, *row.values()] for rank, row in enumerate(rows, 1)),
        ),
    )
    return 0 if rows else NOTHING_FOUND
