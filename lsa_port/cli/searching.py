"""``lsa-port search`` and ``lsa-port neighbors``."""

import shutil
from argparse import Namespace

import pandas as pd

from lsa_port.cli.console import Console, table
from lsa_port.cli.sources import (
    AddCommand,
    add_command,
    add_k,
    fitted_source,
    positive,
    require_documents,
)
from lsa_port.errors import collected_warnings, listed
from lsa_port.space import LSASpace
from lsa_port.text import snippet

_NOTHING_FOUND = 1
_MOST_SUGGESTIONS = 5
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


def _search(options: Namespace, console: Console) -> int:
    space, source = fitted_source(options, console)
    require_documents(space)
    query = space.read_query(" ".join(options.query))
    hits = space.search(query, options.top)
    rows = [{"document": name, "cosine": cosine} for name, cosine in hits.items()]
    if source.corpus is not None:
        taken = max(map(len, ["document", *hits.index])) + _RANK_AND_COSINE
        room = max(shutil.get_terminal_size((120, 24)).columns - taken, _SHORTEST_SNIPPET)
        for row in rows:
            text = source.corpus.text(row["document"])
            passage = snippet(text, query.terms, space.encoder.tokenizer, room)
            row["snippet"] = passage.text
    return _report(space, query.text, hits, rows, console)


def _neighbors(options: Namespace, console: Console) -> int:
    space, _ = fitted_source(options, console)
    text = " ".join(options.query)
    with collected_warnings():
        hits = space.neighbors(text, options.top)
    rows = [{"term": name, "cosine": cosine} for name, cosine in hits.items()]
    return _report(space, text, hits, rows, console)


def _report(space: LSASpace, text: str, hits: pd.Series, rows: list[dict], console: Console) -> int:
    unknown, reason = hits.attrs["unknown"], hits.attrs["reason"]
    close = [term for word in unknown[:_MOST_SUGGESTIONS] for term in space.suggest(word)[:2]]
    hint = f" Did you mean {listed(close)}?" if close else ""
    if reason:
        console.note(f"Nothing found. {reason}{hint}")
    elif unknown:
        console.note(f"Not in the vocabulary: {listed(unknown)}.{hint}")
    console.result(
        {"query": text, "k": space.k, "unknown": unknown, "reason": reason, "hits": rows},
        table(
            ["", *(rows[0] if rows else ())],
            ([rank, *row.values()] for rank, row in enumerate(rows, 1)),
        ),
    )
    return 0 if rows else _NOTHING_FOUND
