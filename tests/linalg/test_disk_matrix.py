"""Arrays and matrices in temporary files give back what was put in."""

import errno

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse

import lsa_port as lp
from lsa_port.core import disk
from lsa_port.core.disk import DiskArray
from lsa_port.linalg import disk_matrix
from lsa_port.linalg.disk_matrix import DiskMatrix


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 3000), min_size=1, max_size=4), st.data())
def test_any_rows_are_those_appended(sizes, data):
    values = np.random.default_rng(0).random((sum(sizes), 3))
    array = DiskArray(np.float64, (3,))
    for rows in np.split(values, np.cumsum(sizes)[:-1]):
        array.append(rows)
    start = data.draw(st.integers(0, len(values)))
    stop = data.draw(st.integers(start, len(values)))
    assert np.array_equal(array.rows(start, stop), values[start:stop])


def test_the_files_have_no_name_and_rows_outlive_their_array(tmp_path, monkeypatch):
    monkeypatch.setattr(disk, "_folder", lambda: str(tmp_path))
    array = DiskArray(np.int32)
    array.append(np.arange(5))
    rows = array.rows(1)
    del array
    assert rows.tolist() == [1, 2, 3, 4]
    del rows
    assert not list(tmp_path.iterdir())


def test_a_full_disk_is_named(monkeypatch):
    def full(**_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(disk.tempfile, "TemporaryFile", full)
    with pytest.raises(lp.TooLargeError, match=r"No space left on device.*TMPDIR"):
        DiskArray(np.int32)


def test_parts_make_up_the_matrix(monkeypatch):
    monkeypatch.setattr(disk_matrix, "CELLS_IN_PART", 50)
    whole = sparse.random_array((30, 90), density=0.2, format="csc", random_state=0)
    stored = DiskMatrix([whole[:, :7], whole[:, 7:]])
    parts = list(stored.parts())
    assert len(parts) == 11
    assert (sparse.hstack(parts) != whole).nnz == 0
    assert (stored.transposed().columns() != whole.T).nnz == 0
    assert (stored.transformed(lambda part: 2 * part).columns() != 2 * whole).nnz == 0
