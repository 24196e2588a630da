"""Finds repeated texts without holding them, since they may lie on disk."""

from collections.abc import Iterable
from hashlib import sha256

import numpy as np
import pandas as pd


def text_numbers(texts: Iterable[str]) -> np.ndarray:
    """A number for each text, shared by equal ones."""
    digests = (sha256(text.encode(errors="surrogatepass")).digest() for text in texts)
    return np.unique(np.fromiter(digests, "S16"), return_inverse=True)[1]


def is_repeat(texts: Iterable[str]) -> np.ndarray:
    """A mask of the texts that equal an earlier one."""
    return pd.Index(text_numbers(texts)).duplicated()
