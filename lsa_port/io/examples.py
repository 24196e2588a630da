"""Small data to try things on."""

from importlib.resources import files
from typing import Any

import pandas as pd

from lsa_port.errors import LsaError
from lsa_port.matrix import TextMatrix
from lsa_port.text import Corpus
from lsa_port.text.names import numbered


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
        table = pd.read_csv(file)
    return Corpus(table["review"], numbered("r", len(table)), table["topic"], table=table)


_EXAMPLES = {"ship": _ship, "landauer": _landauer, "reviews": _reviews}


def example(name: str) -> Any:
    """A bundled example.

    - "ship": the 5 × 6 `TextMatrix` of Manning, Raghavan and Schütze's textbook.
    - "landauer": a `Corpus` of the index words of nine memo titles, from Landauer, Foltz and Laham.
    - "reviews": a `Corpus` of 200 model-written, model-labelled reviews of holiday hotels. The
      labels are room, food, staff, location and price, and its table also has ``stars``.
    """
    if name not in _EXAMPLES:
        raise LsaError(f"There is no example {name!r}. Choose from {', '.join(_EXAMPLES)}.")
    return _EXAMPLES[name]()
