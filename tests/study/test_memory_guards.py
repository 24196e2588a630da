"""A stage that cannot fit is refused before it starts."""

import pandas as pd
import pytest

import lsa_port as lp
from lsa_port.core import memory


@pytest.fixture
def study():
    return lp.Study(lp.example("reviews"), k=20).compute()


def leave_free(monkeypatch, size):
    monkeypatch.setattr(memory, "_ALWAYS_FITS", 0)
    monkeypatch.setattr(memory, "_tightest", lambda: (size, ""))


@pytest.mark.parametrize(
    "ask",
    [
        lambda study: study.themes(),
        lambda study: study.themes(method="kmeans"),
        lambda study: study.layout(),
        lambda study: study.evaluate(),
        lambda study: lp.kmeans(study.space, 3),
        lambda study: study.space.term_coordinates(),
    ],
)
def test_a_stage_without_room_is_refused(study, ask, monkeypatch):
    # The coordinates alone take 200 × 20 × 8 bytes.
    leave_free(monkeypatch, 40_000)
    with pytest.raises(lp.TooLargeError, match="of memory"):
        ask(study)


def test_a_search_without_room_for_an_index_reads_the_counts_instead(study, monkeypatch):
    expected = lp.Study(lp.example("reviews"), k=20).search("noisy room")
    leave_free(monkeypatch, 1000)
    pd.testing.assert_frame_equal(study.search("noisy room"), expected, rtol=1e-12)
