"""The names of terms and documents: always text, never repeated."""

from collections import Counter
from collections.abc import Iterable, Sequence

from lsa_port.errors import LsaError, listed


def numbered(prefix: str, count: int) -> list[str]:
    """Default names: ``d1``, ``d2``, ..."""
    return [f"{prefix}{number}" for number in range(1, count + 1)]


def repeated(names: Iterable[str]) -> list[str]:
    """The names that occur more than once."""
    return [name for name, times in Counter(names).items() if times > 1]


def checked_names(names: Iterable[object], count: int, kind: str) -> list[str]:
    """``names`` as text, after checking that each of ``count`` items has its own."""
    if isinstance(names, str):
        raise LsaError(f"Give the {kind} names as a list, such as [{names!r}].")
    if isinstance(names, set | frozenset) or not isinstance(names, Iterable):
        raise LsaError(f"Give the {kind} names as a list, in order; not {type(names).__name__}.")
    texts = list(map(str, names))
    if len(texts) != count:
        raise LsaError(f"There are {len(texts):,} {kind} names for {count:,} {kind}s.")
    if len(set(texts)) != count:
        raise LsaError(
            f"Each {kind} needs its own name, but these repeat: {listed(repeated(texts))}."
        )
    return texts


def made_unique(names: Sequence[str]) -> list[str]:
    """``names`` with repeats told apart: ``a``, ``a (2)``, ``a (3)``."""
    taken = set(names)
    last_number: dict[str, int] = {}
    unique = []
    for name in names:
        number = last_number.get(name, 0) + 1
        while number > 1 and f"{name} ({number})" in taken:
            number += 1
        last_number[name] = number
        unique.append(name if number == 1 else f"{name} ({number})")
    return unique
