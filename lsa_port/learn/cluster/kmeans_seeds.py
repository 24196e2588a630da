"""Where k-means starts. Each seeding gives k centres as columns."""

from collections.abc import Callable

import numpy as np

from lsa_port.learn.cluster.items import Items
from lsa_port.matrix.cells import densified

Seeding = Callable[[Items, int, np.random.Generator, Callable[[], object]], np.ndarray]
"""Its last argument is to be called now and then, so that the work can be cancelled."""


def _kmeans_plus_plus(
    items: Items, k: int, random: np.random.Generator, report: Callable[[], object]
) -> np.ndarray:
    """Greedy k-means++: draw a few items by their squared distance, and keep the most useful."""
    chosen = [int(random.integers(len(items)))]
    nearest = items.squared_distances(items.columns(np.array(chosen)))[:, 0]
    while len(chosen) < k:
        report()
        cumulative = np.cumsum(nearest)
        drawn = np.searchsorted(cumulative, random.random(2 + int(np.log(k))) * cumulative[-1])
        after = np.minimum(items.squared_distances(items.columns(drawn)), nearest[:, None])
        best = after.sum(axis=0).argmin()
        chosen.append(drawn[best])
        nearest = after[:, best]
    return items.columns(np.array(chosen))


def _random_items(items: Items, k: int, random: np.random.Generator, _: object) -> np.ndarray:
    return items.columns(random.choice(len(items), k, replace=False))


def _random_points(items: Items, k: int, random: np.random.Generator, _: object) -> np.ndarray:
    """Anywhere in the box that holds the items."""
    ends = items.rows.min(axis=0), items.rows.max(axis=0)
    low, high = (densified(end.reshape(-1, 1)) for end in ends)
    return random.uniform(low, high, (len(low), k))


def _random_groups(items: Items, k: int, random: np.random.Generator, _: object) -> np.ndarray:
    return items.centroids(random.permutation(len(items)) % k, k)


SEEDINGS: dict[str, Seeding] = {
    "k-means++": _kmeans_plus_plus,
    "items": _random_items,
    "points": _random_points,
    "groups": _random_groups,
}
