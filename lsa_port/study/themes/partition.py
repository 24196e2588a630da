"""Which document is in which theme: found, edited, and carried over to a changed study."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from lsa_port.errors import LsaError, Setting, listed, warn
from lsa_port.io.store.themes import Partition
from lsa_port.progress import Progress
from lsa_port.study.themes.methods import Method

MOST_THEMES = 500
_MOST_BY_DEFAULT = 15
# A theme is still the same if it has this Jaccard overlap with what it was.
_SAME_THEME = 0.5


def readable_number(documents: int) -> int:
    """6 for 200 documents, 10 for 1,000, and 15 from about 3,000."""
    return min(round(documents ** (1 / 3)), _MOST_BY_DEFAULT)


def partition_for(
    method: Method, kept: Partition | None, number: int | None, progress: Progress
) -> Partition:
    """The themes by ``method``, given those that the study ``kept`` and any ``number``."""
    if kept is None:
        return _found(method, number, True, progress)
    if number is None and kept.method == method.name:
        if kept.fingerprint == method.fingerprint:
            return _with_added_documents(kept, method)
        parts = np.where(method.is_fitted & method.is_placed, _parts_of(kept, method), -1)
        # A study of one theme's documents is made to see what is inside it.
        if kept.is_edited and len(np.unique(kept.theme_of[parts[parts >= 0]])) > 1:
            return _with_names_of(kept, _continued(kept, parts, method, progress), method)
    fresh = _found(method, number or kept.number, number is not None, progress)
    return _with_names_of(kept, fresh, method)


def renamed(partition: Partition, names: dict[int, str | None]) -> Partition:
    new = tuple(names.get(theme, name) for theme, name in enumerate(partition.names))
    return replace(partition, names=new, is_edited=True)


def merged(partition: Partition, themes: Collection[int], name: str | None) -> Partition:
    """The parts stay apart inside the theme, so that each still draws its own kind of document."""
    theme_of = np.where(np.isin(partition.theme_of, list(themes)), min(themes), partition.theme_of)
    return _tidied(renamed(replace(partition, theme_of=theme_of), {min(themes): name}))


def split(
    partition: Partition, theme: int, count: int, method: Method, progress: Progress
) -> Partition:
    own = np.flatnonzero(partition.theme_of == theme)
    new_themes = len(partition.names) + np.arange(count)
    partition = replace(partition, names=(*partition.names, *[None] * count), is_edited=True)
    theme_of, parts = partition.theme_of.copy(), partition.parts.copy()
    if len(own) == count:
        theme_of[own] = new_themes
        return _tidied(replace(partition, theme_of=theme_of))
    at = np.flatnonzero(np.isin(parts, own))
    _require_enough(count, method.most_groups(at), "this theme")
    groups, stability = method.divide(at, count, progress)
    parts[at] = len(theme_of) + groups
    stability = np.minimum(stability, partition.stability[own].max())
    return _tidied(
        replace(
            partition,
            parts=parts,
            theme_of=np.concatenate([theme_of, new_themes]),
            stability=np.concatenate([partition.stability, stability]),
        )
    )


def _found(method: Method, number: int | None, is_strict: bool, progress: Progress) -> Partition:
    at = np.flatnonzero(method.is_fitted & method.is_placed)
    if not (most := method.most_groups(at)):
        raise LsaError("No two documents share a term, so there are no themes to find.")
    if number is not None and is_strict:
        _require_enough(number, most, "the study")
    count = min(number or readable_number(most), most)
    parts = np.full(len(method.docs), -1)
    parts[at], stability = method.divide(at, count, progress)
    found = Partition(
        method.name, number, method.fingerprint, method.docs, parts, stability,
        np.arange(count), (None,) * count, is_edited=False,
    )  # fmt: skip
    found = _settled(found, method)
    if number is not None and len(found.names) < number:
        warn(
            f"There are {len(found.names):,} themes instead of {number:,}: the documents of the "
            "others had too little in common."
        )
    return found


def _continued(kept: Partition, parts: np.ndarray, method: Method, progress: Progress) -> Partition:
    start = _tidied(replace(kept, docs=method.docs, parts=parts, fingerprint=method.fingerprint))
    parts, stability = method.continued(start.parts, len(start.theme_of), progress)
    return _settled(replace(start, parts=parts, stability=stability), method)


def _settled(partition: Partition, method: Method) -> Partition:
    """Misfits become "other", and documents that were folded in join the nearest theme."""
    parts = np.where(method.is_fitted, partition.parts, -1)
    partition = _tidied(
        replace(partition, parts=method.without_misfits(parts, len(partition.theme_of)))
    )
    return _with_nearest(partition, ~method.is_fitted, method)


def _with_added_documents(kept: Partition, method: Method) -> Partition:
    if kept.docs.equals(method.docs):
        return kept
    partition = _tidied(replace(kept, docs=method.docs, parts=_parts_of(kept, method)))
    return _with_nearest(partition, ~method.docs.isin(kept.docs), method)


def _with_nearest(partition: Partition, is_new: np.ndarray, method: Method) -> Partition:
    if not is_new.any():
        return partition
    parts = partition.parts.copy()
    parts[is_new] = method.nearest(method.rows[is_new], parts, len(partition.theme_of))[0]
    return replace(partition, parts=parts)


def _parts_of(kept: Partition, method: Method) -> np.ndarray:
    at = kept.docs.get_indexer(method.docs)
    return np.where(at >= 0, kept.parts[at], -1)


def _with_names_of(old: Partition, new: Partition, method: Method) -> Partition:
    """The user's names go to the themes that have mostly the same documents."""
    at = old.docs.get_indexer(method.docs)
    before, now = old.themes[at[at >= 0]], new.themes[at >= 0]
    names: list[str | None] = [None] * len(new.names)
    lost = []
    for theme, name in enumerate(old.names):
        if name is None or not (was_in := before == theme).any():
            continue
        both = np.bincount(now[was_in] + 1, minlength=len(names) + 1)[1:]
        sizes = np.bincount(now + 1, minlength=len(names) + 1)[1:]
        overlap = both / (sizes + was_in.sum() - both)
        if overlap.max() >= _SAME_THEME and names[overlap.argmax()] is None:
            names[overlap.argmax()] = name
        else:
            lost.append(name)
    if lost:
        warn(f"These themes no longer hold together, so their names are gone: {listed(lost)}.")
    return replace(new, names=tuple(names), is_edited=new.is_edited or any(names))


def _tidied(partition: Partition) -> Partition:
    """Without empty parts or themes, and with the largest theme first."""
    parts = partition.parts
    sizes = np.bincount(parts[parts >= 0], minlength=len(partition.theme_of))
    alive = np.flatnonzero(sizes)
    theme_sizes = np.bincount(partition.theme_of, sizes, len(partition.names))
    order = np.argsort(-theme_sizes, kind="stable")[: np.count_nonzero(theme_sizes)]
    places = np.zeros(len(theme_sizes), int)
    places[order] = np.arange(len(order))
    return replace(
        partition,
        parts=np.where(parts >= 0, np.searchsorted(alive, parts), -1),
        stability=partition.stability[alive],
        theme_of=places[partition.theme_of[alive]],
        names=tuple(partition.names[theme] for theme in order),
    )


def _require_enough(count: int, most: int, where: str) -> None:
    if count > MOST_THEMES:
        raise LsaError(Setting("n"), f" is at most {MOST_THEMES}, not {count:,}.")
    if count > most:
        raise LsaError(
            f"Cannot make {count:,} themes: {where} can be divided into at most {most:,}, the "
            "number of its documents that differ and share a term with another.",
            setting="n",
        )
