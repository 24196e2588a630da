import json
import subprocess
import sys
import zipfile
from dataclasses import replace

import numpy as np
import pytest

import lsa_port as lp

TEXTS = ["ship ocean", "ship boat", "boat ocean", "tree wood", "tree leaf", "wood leaf boat"]
SINGLE = lp.Corpus(TEXTS, labels=[1, 1, 1, "wood", "wood", "wood"])
SEVERAL = lp.Corpus(TEXTS, labels=[["sea"]] * 3 + [[], ["wood"], ["wood", "sea"]])
EXPERIMENTS = [
    lp.Experiment(terms=4),
    lp.Experiment(options={"model": "bernoulli"}),
    lp.Experiment(options={"alpha": "auto"}, calibrate=True),
    lp.Experiment("wording", calibrate=True),
    lp.Experiment("wording", terms=4),
    lp.Experiment("wording", k=2),
    *(
        lp.Experiment(method, k=k, counting={"stemming": True})
        for method in ("rocchio", "knn", "svm", "decision_tree")
        for k in (None, 2)
    ),
]


@pytest.mark.parametrize("corpus", [SINGLE, SEVERAL], ids=["single", "several"])
@pytest.mark.parametrize("experiment", EXPERIMENTS, ids=repr)
def test_a_loaded_model_answers_as_before(tmp_path, experiment, corpus):
    model, new = experiment.fit(corpus), ["Ships, a ship and a tree", "wood ocean leaf"]
    lp.save(model, tmp_path / "model.lsa")
    loaded = lp.load(tmp_path / "model.lsa")
    assert loaded.predict(new).equals(model.predict(new))
    assert np.allclose(loaded.predict_proba(new), model.predict_proba(new), rtol=0, atol=1e-14)
    assert loaded.explain(new[0]).index.equals(model.explain(new[0]).index)
    assert repr(loaded) == repr(model)


def test_predicting_needs_no_scikit_learn(tmp_path):
    paths = [tmp_path / f"{method}.lsa" for method in ("svm", "decision_tree", "wording")]
    for path in paths:
        lp.save(lp.Experiment(path.stem).fit(SINGLE), path)
    code = (
        "import sys; sys.modules['sklearn'] = None; import lsa_port as lp\n"
        "print(*(lp.load(path).predict('tree wood leaf').iloc[0] for path in sys.argv[1:]))"
    )
    printed = subprocess.check_output([sys.executable, "-c", code, *paths], text=True)
    assert printed.split() == ["wood"] * 3


@pytest.mark.parametrize(
    ("method", "part", "value"),
    [
        ("svm", "bias", np.zeros(3)),
        ("svm", "bias", np.full(2, np.nan)),
        ("svm", "link", "other"),
        ("knn", "neighbors", 7),
        ("decision_tree", "roots", np.array([99])),
    ],
)
def test_parts_that_contradict_each_other_are_refused(tmp_path, method, part, value):
    model = lp.Experiment(method).fit(SINGLE)
    lp.save(replace(model, rule=replace(model.rule, **{part: value})), tmp_path / "model.lsa")
    with pytest.raises(lp.LsaError, match="damaged"):
        lp.load(tmp_path / "model.lsa")


def test_a_model_saved_without_a_vocabulary_still_labels_every_text(tmp_path):
    path = tmp_path / "model.lsa"
    lp.save(lp.Experiment().fit(SINGLE), path)
    with pytest.warns(lp.LsaWarning):
        assert lp.load(path).predict("zebra").tolist() == [None]
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members["manifest.json"]) | {"version": 1}
    for later in ("vocabulary", "wording", "calibration", "alpha"):
        del manifest["content"]["classifier"][later]
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (members | {"manifest.json": json.dumps(manifest)}).items():
            archive.writestr(name, content)
    with pytest.warns(lp.LsaWarning):
        assert lp.load(path).predict("zebra").tolist() == [1]


def test_a_wording_or_calibration_that_does_not_fit_is_refused(tmp_path):
    model = lp.Experiment("wording", calibrate=True).fit(lp.example("reviews").subset(range(40)))
    terms, pairs, letters = model.wording.lexicons
    unsorted = (terms, pairs._replace(keys=pairs.keys[::-1].copy()), letters)
    for change in (
        {"wording": replace(model.wording, lexicons=unsorted)},
        {"wording": replace(model.wording, lexicons=(terms, pairs, pairs))},
        {"calibration": replace(model.calibration, scale=0.0)},
    ):
        lp.save(replace(model, **change), tmp_path / "model.lsa")
        with pytest.raises(lp.LsaError, match="damaged"):
            lp.load(tmp_path / "model.lsa")


def test_a_tree_with_a_loop_is_refused(tmp_path):
    model = lp.Experiment("decision_tree").fit(SINGLE)
    looped = replace(model.rule, children=np.minimum(model.rule.children, 0))
    lp.save(replace(model, rule=looped), tmp_path / "model.lsa")
    with pytest.raises(lp.LsaError, match="tree"):
        lp.load(tmp_path / "model.lsa")


def test_a_classifier_is_saved_alone(tmp_path):
    model, path = lp.Experiment().fit(SINGLE), tmp_path / "model.lsa"
    with pytest.raises(lp.LsaError, match="alone"):
        lp.save(model, path, corpus=SINGLE)
    lp.save(model, path)
    with zipfile.ZipFile(path) as archive:
        assert list(json.loads(archive.read("manifest.json"))["content"]) == ["classifier"]
    with pytest.raises(lp.LsaError, match="holds no space"):
        lp.load_work(path)
