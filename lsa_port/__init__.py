"""Latent semantic analysis with the numbers of R's ``lsa`` package.

Each folder lists its public names in its own ``__all__``; together they are this namespace.
"""

# ruff: noqa: F403

from importlib import import_module
from typing import TYPE_CHECKING

from lsa_port.core.errors import (
    Cancelled,
    ConvergenceError,
    LsaError,
    LsaWarning,
    Message,
    TooLargeError,
    UnknownNameError,
    collected_warnings,
    warn,
)
from lsa_port.core.keywords import explain_keywords
from lsa_port.core.progress import Progress

__version__ = "0.3.0"

__all__ = [
    "Cancelled",
    "Column",
    "ConvergenceError",
    "LsaError",
    "LsaWarning",
    "Message",
    "Progress",
    "Table",
    "TooLargeError",
    "UnknownNameError",
    "category_key",
    "collected_warnings",
    "natural_order",
    "on_cluster",
    "set_threads",
    "sparse_kernel",
    "warn",
]

# The folders load on first use, so the command can listen for Ctrl-C before anything slow loads.
if TYPE_CHECKING:
    from lsa_port import io as io
    from lsa_port import learn as learn
    from lsa_port import matrix as matrix
    from lsa_port import plot as plot
    from lsa_port import space as space
    from lsa_port import study as study
    from lsa_port import text as text
    from lsa_port.io import *
    from lsa_port.learn import *
    from lsa_port.linalg import on_cluster, set_threads, sparse_kernel
    from lsa_port.matrix import *
    from lsa_port.space import *
    from lsa_port.study import *
    from lsa_port.table.categories import category_key, natural_order
    from lsa_port.table.columns import Column, Table
    from lsa_port.text import *

    __all__ += text.__all__
    __all__ += matrix.__all__
    __all__ += space.__all__
    __all__ += learn.__all__
    __all__ += io.__all__
    __all__ += study.__all__  # type: ignore[has-type]
else:
    _OWN_NAMES = globals().pop("__all__")
    # These work like the rest, but tab completion leaves them out, since users do not call them.
    _FOR_FRONT_ENDS = (
        *("Cancelled", "Message", "Progress", "collected_warnings", "warn", "sparse_kernel"),
        *("Columns", "Format", "atomic_path", "file_kind", "format_of", "formats"),
        *("guess_columns", "output_suffixes", "parse_matrix", "table_text"),
        *("Column", "Table", "category_key", "natural_order"),
        *("Snippet", "marked_words", "one_line", "sort_concordance", "REPORT_SECTIONS"),
    )
    _RESULT_TYPES = (
        *("Agreement", "Classifier", "Clustering", "Coherence", "DecisionRegions", "Evaluation"),
        *("Explanation", "Groups", "Hierarchy", "KMeansRounds", "Neighborhood", "Query", "Recipe"),
        *("Finding", "RankingEvaluation", "Rotation", "SearchEvaluation", "Themes", "Trends"),
        *("Units", "Work"),
    )
    _HOME_OF = {
        **dict.fromkeys(("on_cluster", "set_threads", "sparse_kernel"), "lsa_port.linalg"),
        **dict.fromkeys(("Column", "Table"), "lsa_port.table.columns"),
        **dict.fromkeys(("category_key", "natural_order"), "lsa_port.table.categories"),
    }
    _FOLDERS = ("text", "matrix", "space", "learn", "io", "study")

    def __getattr__(name):
        if name in _FOLDERS:
            return explain_keywords(f"lsa_port.{name}")
        if name in ("linalg", "plot"):
            return import_module(f"lsa_port.{name}")
        if name in _HOME_OF:
            return globals().setdefault(name, getattr(import_module(_HOME_OF[name]), name))
        folders = map(__getattr__, _FOLDERS)
        if name == "__all__":
            return _OWN_NAMES + [each for folder in folders for each in folder.__all__]
        if not name.startswith("_"):
            for folder in folders:
                if name in folder.__all__:
                    return globals().setdefault(name, getattr(folder, name))
        raise AttributeError(f"module 'lsa_port' has no attribute {name!r}")

    def __dir__():
        names = {*__getattr__("__all__"), "plot", "__version__"}
        return sorted(names.difference(_FOR_FRONT_ENDS, _RESULT_TYPES))
