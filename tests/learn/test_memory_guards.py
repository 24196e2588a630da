"""Learning that cannot fit in memory is refused, with the step that is too large."""

import pytest

import lsa_port as lp
from lsa_port.core import memory

REVIEWS = lp.example("reviews")
COUNTS = lp.textmatrix(REVIEWS)


@pytest.mark.parametrize(
    ("ask", "bytes_for_cell", "step"),
    [
        (lambda: lp.chi_square(COUNTS, REVIEWS), 10, "Scoring the terms of 200"),
        (lambda: lp.Experiment().fit(COUNTS, REVIEWS), 40, "Learning from 200"),
        (lambda: lp.Experiment("wording").fit(COUNTS, REVIEWS), 100, "pairs and letters of 200"),
    ],
)
def test_a_step_without_room_is_refused(ask, bytes_for_cell, step, monkeypatch):
    monkeypatch.setattr(memory, "_ALWAYS_FITS", 0)
    monkeypatch.setattr(memory, "_tightest", lambda: (bytes_for_cell * COUNTS.cells.nnz, ""))
    with pytest.raises(lp.TooLargeError, match=step):
        ask()
