"""Small data to try things on."""

from importlib.resources import files
from typing import Any

import pandas as pd

from lsa_port.core.errors import LsaError
from lsa_port.io.tables.columns import with_columns
from lsa_port.matrix import TextMatrix
from lsa_port.text import Corpus
from lsa_port.text.corpus import numbered


def _ship() -> TextMatrix:
    rows = {
        "ship": [1, 0, 1, 0, 0, 0],
        "boat": [0, 1, 0, 0, 0, 0],
        "ocean": [1, 1, 0, 0, 0, 0],
        "wood": [1, 0, 0, 1, 1, 0],
        "tree": [0, 0, 0, 1, 0, 1],
    }
    return TextMatrix(list(rows.values()), terms=rows)


def _landauer() -> Corpus:
    index_words = {
        "c1": "human interface computer",
        "c2": "survey user computer system response time",
        "c3": "EPS user interface system",
        "c4": "system human system EPS",
        "c5": "user response time",
        "m1": "trees",
        "m2": "graph trees",
        "m3": "graph minors trees",
        "m4": "graph minors survey",
    }
    return Corpus(index_words, labels=["computers"] * 5 + ["graphs"] * 4)


def _reviews() -> Corpus:
    with (files("lsa_port.io") / "example_data" / "reviews.csv").open("rb") as file:
        table = with_columns(pd.read_csv(file), "review", "topic")
    return Corpus(
        table["review"].tolist(), numbered("r", len(table)), table["topic"].tolist(), table=table
    )


_EXAMPLES = {"ship": _ship, "landauer": _landauer, "reviews": _reviews}


def example(name: str) -> Any:
    """A bundled example.

    Parameters
    ----------
    name
        "ship" is the 5 × 6 matrix of Manning, Raghavan and Schütze's textbook. "landauer" has the
        index words of nine memo titles, from Landauer, Foltz and Laham. "reviews" has 200
        model-written, model-labelled reviews of holiday hotels. Their labels are room, food,
        staff, location and price, and their table also has ``stars``.

    Returns
    -------
    TextMatrix or Corpus
        A matrix for "ship", and otherwise a corpus.

    Examples
    --------
    >>> lp.example("reviews")
    <Corpus: 200 labelled documents>
    """
    if name not in _EXAMPLES:
        raise LsaError(f"There is no example {name!r}. Choose from {', '.join(_EXAMPLES)}.")
    return _EXAMPLES[name]()
