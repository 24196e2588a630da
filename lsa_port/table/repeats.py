"""What a repeat is: the same text again, apart from letter case, spacing and Unicode form.

A blank text repeats nothing. Texts may lie on disk, so each is read once and only its digest kept.
"""

from collections.abc import Iterable
from hashlib import blake2b

import numpy as np
import pandas as pd

from lsa_port.table.headings import fold_text

_DIGEST_BYTES = 16


def group_repeats(texts: Iterable[str]) -> np.ndarray:
    """A number for each text, which its repeats share. They count from 0, by first appearance."""
    digests = np.fromiter(map(_digest, texts), f"S{_DIGEST_BYTES}")
    groups = np.unique(digests, return_inverse=True)[1]
    blanks = np.flatnonzero(digests == _digest(""))
    groups[blanks] = -1 - blanks
    return pd.factorize(groups)[0]


def is_repeat(texts: Iterable[str]) -> np.ndarray:
    """A mask of the texts that repeat an earlier one."""
    return pd.Index(group_repeats(texts)).duplicated()


def _digest(text: str) -> bytes:
    return blake2b(
        fold_text(text).encode(errors="surrogatepass"), digest_size=_DIGEST_BYTES
    ).digest()
