"""Tests and intervals by unit, against a recording of R's package survey."""

import json
import os
import subprocess

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import lsa_port as lp
from lsa_port.learn.design import Design
from tests.parity.from_r import ROOT

SAMPLES = json.loads((ROOT / "tests" / "parity" / "survey.json").read_text(encoding="utf-8"))
samples = pytest.mark.parametrize("name", SAMPLES)


def study_of(name):
    rows = pd.DataFrame(SAMPLES[name]["rows"]).assign(text="slow", everyone="all")
    return lp.Study(rows, text="text", label=False, unit="unit"), rows


@samples
def test_the_design_effect_is_the_ratio_of_surveys_variances(name):
    r, rows = SAMPLES[name], pd.DataFrame(SAMPLES[name]["rows"])

    def around_zero(variances, count):
        # survey takes the totals around their mean. Under no difference, that mean is 0.
        return np.array(variances) * (count - 1) / count + np.square(r["totals"]) / count

    expected = around_zero(r["variances_by_unit"], rows["unit"].nunique())
    expected /= around_zero(r["variances_by_row"], len(rows))
    design, hits = Design(rows["unit"]), sparse.csr_array(rows[["theme"]].T.to_numpy(float))
    ours = [design.effects(hits, np.ones(len(rows)), rows[x].to_numpy()) for x in ("group", "day")]
    # Where units differ in size, ours also corrects for the leverage of the large ones.
    np.testing.assert_allclose(np.ravel(ours), expected, rtol=1e-7 if name == "equal" else 0.02)


@samples
def test_intervals_are_surveys(name):
    (study, rows), r = study_of(name), SAMPLES[name]
    shares = study.by("everyone", rows[["theme"]] == 1)
    # survey's interval is Clopper and Pearson's on the effective size, and ours is Wilson's.
    ends = [shares.low.iloc[0, 0], shares.high.iloc[0, 0]]
    np.testing.assert_allclose(ends, r["share_interval"], atol=0.006)
    ends = study.by("score", "everyone").means[["low", "high"]].iloc[0]
    np.testing.assert_allclose(ends, r["mean_interval"], atol=1e-6 if name == "equal" else 0.02)


@samples
def test_p_is_close_to_surveys(name):
    (study, rows), r = study_of(name), SAMPLES[name]
    # An exact test of whole counts is a little more cautious than survey's F test.
    assert (
        r["share_p"] / 1.5 < study.by("group", rows[["theme"]] == 1).p.iloc[0, 0] < 2 * r["share_p"]
    )
    means = study.by("score", rows[["group"]] == 1).means
    assert r["mean_p"] / 1.2 < means["p"].iloc[0] < 2 * r["mean_p"]


@pytest.mark.skipif(
    not os.environ.get("LSA_PORT_RSCRIPT"),
    reason="needs R with survey and jsonlite: set LSA_PORT_RSCRIPT to its Rscript",
)
def test_the_recording_is_what_r_gives(tmp_path):
    rscript, output = os.environ["LSA_PORT_RSCRIPT"], tmp_path / "survey.json"
    if subprocess.run([rscript, "-e", "library(survey)"], check=False).returncode:
        pytest.skip("this R has no survey")
    subprocess.run([rscript, ROOT / "scripts" / "record_survey.R", output], check=True)
    for name, fresh in json.loads(output.read_text(encoding="utf-8")).items():
        for key, value in fresh.items():
            expected = SAMPLES[name][key]
            assert value == (expected if key == "rows" else pytest.approx(expected))
