"""``lsa-port search`` and ``lsa-port neighbors``."""

import shutil
from argparse import Namespace
from typing import Any

import lsa_port as lp
from lsa_port.cli.console import Console, table
from lsa_port.cli.options import (
    AddCommand,
    add_command,
    add_k,
    open_study,
    positive,
    with_documents,
)

_NOTHING_FOUND = 1
_MOST_NAMED = 5
_RANK_AND_COSINE = 18
_SHORTEST_SNIPPET = 30


def add_commands(add: AddCommand) -> None:
    for name, summary, run in (
        ("search", "find the documents nearest to a query", _search),
        ("neighbors", "find the terms nearest to a word or text", _neighbors),
    ):
        parser = add_command(add, name, summary, run)
        parser.add_argument("query", metavar="QUERY", nargs="+", help="one or more words")
        parser.add_argument("--top", type=positive, default=10, metavar="N", help="default: 10")
        add_k(parser)
    parser.add_argument("--rare", action="store_true", help="also list the rarest terms")


def _search(options: Namespace, console: Console) -> int:
    study, text = with_documents(open_study(options, console)), " ".join(options.query)
    query = study.space.read_query(text)
    names = study.search(query, options.top, snippet_width=None).index
    room = shutil.get_terminal_size((120, 24)).columns - max(map(len, ["document", *names]))
    width = max(room - _RANK_AND_COSINE, _SHORTEST_SNIPPET)
    hits = study.search(query, options.top, snippet_width=width)
    shown = hits[["meaning", "snippet"]].rename(columns={"meaning": "cosine"}).dropna(axis=1)
    return _report(study, text, hits.attrs, shown.reset_index().to_dict("records"), console)


def _neighbors(options: Namespace, console: Console) -> int:
    study, text = open_study(options, console), " ".join(options.query)
    with lp.collected_warnings():
        hits = study.neighbors(text, options.top, min_docs=1 if options.rare else None)
    rows = [{"term": name, "cosine": cosine} for name, cosine in hits.items()]
    return _report(study, text, hits.attrs, rows, console)


def _report(study: lp.Study, text: str, notes: Any, rows: list[dict], console: Console) -> int:
    unknown, reason = notes["unknown"], notes["reason"]
    close = [term for word in unknown[:_MOST_NAMED] for term in study.suggest(word)[:2]]
    hint = f" Did you mean {', '.join(map(repr, close))}?" if close else ""
    if reason:
        console.note(f"Nothing found. {reason}{hint}")
    elif unknown:
        more = f" and {len(unknown) - _MOST_NAMED:,} more" * (len(unknown) > _MOST_NAMED)
        named = ", ".join(map(repr, unknown[:_MOST_NAMED]))
        console.note(f"Not in the vocabulary: {named}{more}.{hint}")
    console.result(
        {"query": text, "k": study.space.k, "unknown": unknown, "reason": reason, "hits": rows},
        table(
            ["", *(rows[0] if rows else ())],
            ([rank, *row.values()] for rank, row in enumerate(rows, 1)),
        ),
    )
    return 0 if rows else _NOTHING_FOUND
