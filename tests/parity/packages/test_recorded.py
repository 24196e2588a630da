"""tm's and quanteda's results, as scripts/record_tm_quanteda.R recorded them."""

import json
import os
import pickle
from pathlib import Path

import numpy as np
import pytest

import lsa_port as lp
from scripts.replications.replicate_tm_quanteda import CASES, differences, record, run_case

R, SAMPLES = (
    json.loads(Path(__file__).with_name(name).read_text("utf-8"))
    for name in ("recording.json", "samples.json")
)


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("sample", SAMPLES)
def test_terms_order_and_cells_are_rs(sample, case):
    assert not differences(R[f"{sample}: {case}"], run_case(CASES[case], SAMPLES[sample]))


@pytest.mark.parametrize("case", CASES)
def test_new_text_is_encoded_as_r_counted_it_after_saving(case, tmp_path):
    sample = SAMPLES["english"]
    m = run_case(CASES[case], sample)
    lp.save(lp.lsa(m, 1), tmp_path / "space.lsa", counts=m)
    loaded = lp.load_work(tmp_path / "space.lsa").counts
    assert (
        loaded.recipe.tokenizer
        == m.recipe.tokenizer
        == pickle.loads(pickle.dumps(m)).recipe.tokenizer
    )
    assert not differences(R[f"english: {case}"], loaded.encode(sample["texts"]))


def test_the_comparison_notices_a_difference():
    recorded = {"terms": ["a", "b"], "rows": [0, 1], "columns": [0, 1], "cells": [1, 2]}
    m = lp.TextMatrix([[1, 0], [0, 2]], ["a", "b"])
    assert not differences(recorded, m)
    for other in (m[::-1, :], m[:1, :], m * (1 + 1e-9), lp.TextMatrix(m, ["a", "c"])):
        assert differences(recorded, other)


@pytest.mark.skipif(
    not os.environ.get("LSA_PORT_RSCRIPT"),
    reason="needs R with tm, quanteda and jsonlite: set LSA_PORT_RSCRIPT to its Rscript",
)
def test_the_recording_is_what_r_gives():
    fresh = record(os.environ["LSA_PORT_RSCRIPT"])
    assert list(fresh) == list(R)
    for name in R.keys() - {"versions"}:
        np.testing.assert_allclose(
            fresh[name].pop("cells"), R[name]["cells"], 0, 1e-12, err_msg=name
        )
        assert fresh[name] == {key: R[name][key] for key in fresh[name]}, name
