"""Latent semantic analysis with the numbers of R's ``lsa`` package.

Each folder lists its public names in its own ``__all__``; together they are this namespace.
"""

# ruff: noqa: F403

from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING

from lsa_port import io, learn, matrix, space, text
from lsa_port.errors import (
    Cancelled,
    ConvergenceError,
    LsaError,
    LsaWarning,
    TooLargeError,
    UnknownNameError,
)
from lsa_port.io import *
from lsa_port.learn import *
from lsa_port.linalg import set_threads
from lsa_port.matrix import *
from lsa_port.space import *
from lsa_port.text import *

if TYPE_CHECKING:
    from lsa_port import plot as plot

__version__ = "0.1.0"

__all__ = [
    "Cancelled",
    "ConvergenceError",
    "LsaError",
    "LsaWarning",
    "TooLargeError",
    "UnknownNameError",
    "set_threads",
]
__all__ += text.__all__
__all__ += matrix.__all__
__all__ += space.__all__
__all__ += learn.__all__
__all__ += io.__all__


def __getattr__(name: str) -> ModuleType:
    # The figures load matplotlib, which takes longer than all the rest.
    if name == "plot":
        return import_module("lsa_port.plot")
    raise AttributeError(f"module 'lsa_port' has no attribute {name!r}")
