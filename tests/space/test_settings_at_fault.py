import pytest

import lsa_port as lp

SHIP = lp.example("ship")
SPACE = lp.lsa(SHIP, 2)


@pytest.mark.parametrize(
    ("work", "setting"),
    [
        (lambda: lp.lsa(SHIP, 6), "dims"),
        (lambda: lp.lsa(SHIP, 0), "dims"),
        (lambda: lp.lsa(SHIP, lp.dimcalc_kaiser), "dims"),
        (lambda: SPACE.truncate(3), "dims"),
        (lambda: SPACE.search("ship", top=0), "top"),
        (lambda: lp.dimcalc_share(2), "share"),
        (lambda: lp.associate(SHIP, "ship", "kendall"), "measure"),
        (lambda: lp.weight(SHIP, local="log"), "local"),
        (lambda: lp.weight(SHIP, global_weight="bm25"), "global_weight"),
    ],
)
def test_an_error_carries_the_setting_at_fault(work, setting):
    with pytest.raises(lp.LsaError) as caught:
        work()
    assert caught.value.setting == setting


def test_the_warning_of_a_low_rank_can_be_worded_by_a_front_end():
    with pytest.warns(lp.LsaWarning, match="Use dims=1") as caught:
        lp.lsa(lp.TextMatrix([[1, 2], [2, 4]]), 2)
    worded = caught[0].message.message.worded(lambda name, value: f"--{name} {value}")
    assert worded.endswith("Use --dims 1.")


@pytest.mark.parametrize("method", ["search", "neighbors", "vector", "similar_documents"])
def test_a_vector_of_missing_numbers_is_called_that(method):
    with pytest.raises(lp.LsaError, match="must be a finite"):
        getattr(lp.lsa(lp.example("ship"), 2), method)([float("nan")] * 2)


def test_progress_is_a_function_or_none():
    assert lp.lsa(lp.textmatrix(lp.Corpus(["ship sea"]), progress=None), 1, progress=None).k == 1
    with pytest.raises(lp.LsaError, match="progress is a function"):
        lp.lsa(lp.example("ship"), 2, progress=True)
