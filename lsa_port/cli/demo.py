"""``lsa-port demo``: the ship example."""

from argparse import Namespace

import pandas as pd

from lsa_port.cli.console import Console, table
from lsa_port.cli.sources import AddCommand
from lsa_port.io import example
from lsa_port.space import as_textmatrix, lsa, match_words

_QUERY = "ship ocean"


def add_commands(add: AddCommand) -> None:
    add("demo", help="show how LSA works on a tiny example").set_defaults(run=_run)


def _run(options: Namespace, console: Console) -> None:
    counts = example("ship")
    space = lsa(counts, 2)
    hits = space.search(_QUERY)
    by_words = match_words(counts, _QUERY).reindex(hits.index, fill_value=0.0)
    sections = [
        "Five terms in six documents:",
        _grid(counts.to_pandas(), digits=0),
        "Singular values: " + ", ".join(f"{value:.2f}" for value in space.spectrum),
        f"The first {space.k} dimensions keep {space.share_kept()[space.k]:.0%} of the matrix:",
        _grid(as_textmatrix(space).to_pandas(), digits=2),
        f'Cosines with the query "{_QUERY}":',
        _grid(pd.DataFrame({"LSA": hits, "word match": by_words}), digits=2),
        f'd2 says "boat ocean". Matching words gives it {by_words["d2"]:.2f}; LSA has learnt that '
        f"boats go\nwith ships, and gives it {hits['d2']:.2f}.",
        'Now try your own texts: lsa-port search FOLDER "some words"',
    ]
    console.result({}, "\n\n".join(sections))


def _grid(cells: pd.DataFrame, digits: int) -> str:
    return table(["", *cells.columns], cells.itertuples(), digits)
