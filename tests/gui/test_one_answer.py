"""The library, the command, the app and its script agree, and open each other's files."""

import json

import pytest

import lsa_port as lp
from lsa_port.cli import main

QUERY = "loud rooms at the front desk"
SETTINGS = {
    "label": "stars",
    "stemming": False,
    "drop": ["hotel"],
    "merge": {"noisy": ["loud"]},
    "phrases": ["front desk"],
    "min_docs": 2,
    "local": "bintf",
    "global_weight": "idf",
    "k": 12,
}
FLAGS = [
    *["--label", "stars", "--no-stemming", "--drop", "hotel", "--merge", "noisy=loud"],
    *["--phrase", "front desk", "--min-docs", "2", "--local", "bintf", "--global", "idf"],
]


def of_study(study):
    return {
        "k": study.space.k,
        "hits": study.search(QUERY)["meaning"].to_dict(),
        "cosines": study.neighbors(QUERY).tolist(),
        "accuracy": study.evaluate("knn").summary()["accuracy"],
    }


def of_command(capsys, path, *flags, k=()):
    def run(command, *more):
        capsys.readouterr()
        assert main([command, str(path), *more, *flags, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    found = run("search", QUERY, *k)
    return {
        "k": found["k"],
        "hits": {hit["document"]: hit["cosine"] for hit in found["hits"]},
        "cosines": [hit["cosine"] for hit in run("neighbors", QUERY, *k)["hits"]],
        "accuracy": run("classify", "--method", "knn")["accuracy"],
    }


def of_app_and_script(user):
    hits = user.search(QUERY)["meaning"].head(10).to_dict()
    cosines = user.page.close_terms.table.table()["cosine"].head(10).tolist()
    page = user.go("classify")
    user.pick(page.method, "kNN")
    user.click(page.start)
    accuracy = page.runs.table()["accuracy"].iloc[0]
    shown = {"k": user.window.k_control.number.value(), "hits": hits, "cosines": cosines}
    yield shown | {"accuracy": accuracy}
    script = user.exported_script()
    yield {
        "k": script["space"].k,
        "hits": script["hits"]["meaning"].to_dict(),
        "cosines": script["terms"].tolist(),
        "accuracy": script["run1"].summary()["accuracy"],
    }


def set_in_the_panel(user):
    user.go("search")
    panel = user.window.prepare
    user.pick(panel.label_column, "stars")
    user.click(panel.controls["stemming"])
    # test_words.py makes these edits by hand.
    user.controller.change(drop=["hotel"], phrases=["front desk"], merge={"noisy": ["loud"]})
    user.type(panel.controls["min_docs"], 2)
    user.pick(panel.controls["local"], "Present or not")
    user.pick(panel.controls["global_weight"], "idf")
    user.type(user.window.k_control.number, 12)


@pytest.mark.filterwarnings("ignore::lsa_port.LsaWarning")
@pytest.mark.parametrize("is_changed", [True, False], ids=["other settings", "defaults"])
def test_every_pair_of_front_ends(user, capsys, is_changed):
    table, saved = user.folder / "reviews.csv", {}
    lp.write_table(lp.example("reviews").table, table)
    settings, flags, k = (SETTINGS, FLAGS, ["-k", "12"]) if is_changed else ({}, [], [])
    for maker in ("library", "command", "app", "script"):
        saved[maker] = user.folder / f"{maker}.lsa"

    study = lp.Study(table, **settings)
    study.save(saved["library"])
    answers = {"command": of_command(capsys, table, *flags, k=k)}
    main(["fit", str(table), *flags, *k, "--with-texts", "-o", str(saved["command"])])
    user.open(table)
    if is_changed:
        set_in_the_panel(user)
    answers["app"], answers["script"] = of_app_and_script(user)
    user.menu("Save", saved["app"])
    user.exported_script()["study"].save(saved["script"])

    for maker, path in saved.items():
        answers[maker, "library"] = of_study(lp.Study(path))
        answers[maker, "command"] = of_command(capsys, path)
        user.open(path)
        if user.dialog():
            user.answer("Discard")
        answers[maker, "app"], answers[maker, "script"] = of_app_and_script(user)
        assert lp.load(path).k == study.space.k

    expected = of_study(study)
    assert len(answers) == 3 + 4 * 4
    for way, found in answers.items():
        assert list(found["hits"]) == list(expected["hits"]), way
        for part, value in expected.items():
            assert found[part] == pytest.approx(value), (way, part)
