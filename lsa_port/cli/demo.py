"""``lsa-port demo``: the ship example."""

from argparse import Namespace

import pandas as pd

import lsa_port as lp
from lsa_port.cli.console import Console, table
from lsa_port.cli.options import AddCommand

_QUERY = "ship ocean"


def add_commands(add: AddCommand) -> None:
    add("demo", help="show how LSA works on a tiny example").set_defaults(run=_run)


def _run(options: Namespace, console: Console) -> None:
    counts = lp.example("ship")
    study = lp.Study(counts, k=2)
    space, hits = study.space, study.search(_QUERY)[["meaning", "words"]]
    sections = [
        "Five terms in six documents:",
        _grid(counts.to_pandas(), digits=0),
        "Singular values: " + ", ".join(f"{value:.2f}" for value in space.spectrum),
        f"The first {space.k} dimensions keep {space.share_kept()[space.k]:.0%} of the matrix:",
        _grid(lp.as_textmatrix(space).to_pandas(), digits=2),
        f'Cosines with the query "{_QUERY}":',
        _grid(hits.set_axis(["LSA", "word match"], axis=1), digits=2),
        f'd2 says "boat ocean". Matching words gives it {hits.words["d2"]:.2f}; LSA has learnt '
        f"that boats go\nwith ships, and gives it {hits.meaning['d2']:.2f}.",
        'Now try your own texts: lsa-port search FOLDER "some words"',
    ]
    console.result({}, "\n\n".join(sections))


def _grid(cells: pd.DataFrame, digits: int) -> str:
    return table(["", *cells.columns], cells.itertuples(), digits)
