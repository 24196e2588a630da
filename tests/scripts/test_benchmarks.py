import importlib
import sys
import time
from argparse import Namespace
from pathlib import Path

import numpy as np
import pytest

import lsa_port as lp


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "scripts" / "benchmarks")
    return importlib.import_module


@pytest.fixture
def inputs(script, monkeypatch):
    """The bundled reviews in place of the newsgroups."""
    monkeypatch.setattr(script("benchmark_jobs"), "QUERIES", 5)
    corpus = lp.example("reviews")
    counts = lp.textmatrix(corpus, min_glob_freq=2)
    weighted = lp.lw_logtf(counts) * lp.gw_idf(counts)
    return {"texts": corpus.texts, "labels": corpus.labels, "counts": counts, "weighted": weighted}


@pytest.mark.parametrize("name", ["svd100", "counts", "information", "query"])
def test_we_and_the_reference_do_the_same_job(name, script, inputs):
    job = script("benchmark_jobs").JOBS[name]
    ours, reference = (contender.prepare(inputs) for contender in job.contenders[:2])
    assert job.error(ours.numbers(ours.run()), reference.numbers(reference.run())) < 1e-9


def test_the_table_gives_errors_and_ratios_and_names_a_missing_peer(script):
    benchmark = script("benchmark")
    job = benchmark.JOBS["query"]
    ours = benchmark.Outcome(0.5, 5, 2e6, np.array([1.0, 0.75]))
    peer = benchmark.Outcome(2.0, 3, 3e9, np.array([1.0, 0.5]))
    assert [row[2:] for row in benchmark.rows_of(job, [ours, peer, None])] == [
        ["0.50 s", "5", "2 MB", "0.25", ""],
        ["2.0 s", "3", "3.0 GB", "reference", "4.0×"],
        ["not installed", "", "", "", ""],
    ]


def test_peers_that_are_not_installed_are_skipped(script, tmp_path):
    benchmark = script("benchmark")
    options = Namespace(rscript=str(tmp_path / "Rscript"))
    for prepare in (print, ("svd", "2")):
        peer = benchmark.Contender("absent", prepare, "not-installed")
        assert benchmark.measured(peer, benchmark.Inputs(tmp_path), options) is None


def test_runs_stop_at_the_budget_or_the_limit(script):
    measuring = script("benchmark_measuring")
    runs, result = measuring.repeated(time.time, budget=0)
    assert len(runs.seconds) == 1
    assert runs.began <= result <= runs.ended
    assert len(measuring.repeated(time.time, budget=60)[0].seconds) == measuring.MOST_RUNS


def test_a_synthetic_post_mixes_posts_of_one_group(script):
    real = lp.Corpus(["aa bb cc", "dd ee ff", "uu vv ww", "xx yy zz"], labels=["a", "a", "z", "z"])
    corpus = script("synthetic").as_corpus(script("synthetic").posts(real, 40))
    m = lp.textmatrix(corpus)
    is_first_group = np.array(corpus.labels) == "a"
    assert is_first_group.sum() == 20
    assert m[["uu", "ww", "xx", "zz"], is_first_group].sum() == 0
    assert (m["aa"] * m["ff"]).any()
    assert len(m.terms) > 12
    made_up = {text.split()[-1] for text, _ in script("synthetic").posts(real, 40, pool=2)}
    assert made_up == {"word0", "word1"}


@pytest.fixture
def posts(script, tmp_path):
    synthetic = script("synthetic")
    synthetic.write_csv(synthetic.posts(lp.example("reviews"), 300), tmp_path / "news.csv")
    return tmp_path / "news.csv"


def test_each_script_gets_from_the_file_to_hits(script, posts, monkeypatch):
    jobs = script("benchmark_jobs")
    monkeypatch.setattr(jobs, "QUERY", "breakfast")
    for contender in jobs.JOBS["file"].contenders[:2]:
        work = contender.prepare(jobs.Inputs(posts.parent))
        assert len(work.numbers(work.run())) == 10


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_command_is_watched_stage_by_stage(script, posts):
    arguments = ["fit", posts, "-k", 5, "-o", posts.with_suffix(".lsa")]
    run = script("benchmark_large").watched(arguments, posts.parent, {"RLIMIT_AS": 64 * 10**9})
    assert run.output["documents"] == 300
    assert {"Starting", "Weighting", "Saving"} <= run.stages.keys()
    use = run.whole[1]
    assert 0 < use.anonymous < use.resident < use.addresses


def test_every_stage_of_a_study_has_a_cost(script):
    scale, synthetic = script("benchmark_scale"), script("synthetic")
    corpus = synthetic.as_corpus(synthetic.answers(lp.example("reviews"), 300))
    assert len(set(corpus.texts)) < 150
    stages = dict(list(scale.STAGES["study"].items())[:3])
    assert all(min(cost) > 0 for cost in scale.costs(corpus, stages, 0).values())
