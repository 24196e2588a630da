"""A matrix on disk gives what the same matrix gives in memory."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import lsa_port as lp
from lsa_port.linalg import disk_matrix
from lsa_port.linalg.disk_matrix import DiskMatrix


def on_disk(m):
    return lp.TextMatrix.adopt(DiskMatrix([m.to_scipy()]), m.terms, m.docs, m.recipe)


@pytest.fixture(params=[1, 7, 1000])
def m(request, monkeypatch):
    monkeypatch.setattr(disk_matrix, "CELLS_IN_PART", request.param)
    rng = np.random.default_rng(request.param)
    counts = rng.poisson(0.7, (9, 14))
    counts[:, [0, 5, 13]] = counts[3] = 0
    return lp.TextMatrix(sparse.csc_array(counts))


CALLS = {
    "cells": lambda m: m.cells.toarray(),
    "lengths": lambda m: m.lengths,
    "sums": lambda m: [m.sum(), *m.sum(axis=0), *m.sum(axis=1), *m.summary()],
    "over": lambda m: m.over(pd.Index(["t5", "new", "t1"])),
    "slice": lambda m: m[:, 2:-3],
    "no columns": lambda m: m[:, :0],
    "any columns": lambda m: m[[4, 1], [13, 2, 7, 1, 0]],
    "row": lambda m: m["t2"],
    "column": lambda m: m[:, "d3"],
    "cell": lambda m: m["t2", "d3"],
    "scaled": lambda m: np.log1p(m) * np.arange(9),
    "dense": lambda m: m + 1,
    "joined": lambda m: m.join(lp.TextMatrix([[1], [2]], ["new", "t2"])),
    "transposed": lambda m: m.T,
}


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_disk_equals_memory(m, call):
    np.testing.assert_allclose(np.asarray(call(on_disk(m))), np.asarray(call(m)), 1e-14, 1e-15)


def test_a_bad_cell_is_named_in_whichever_part_it_is(m):
    cells = np.array(m)
    cells[2, 11] = np.inf
    with pytest.raises(lp.LsaError, match="term 't3' in document 'd12' is inf"):
        on_disk(lp.TextMatrix(cells)).require_finite()
