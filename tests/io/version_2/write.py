"""How these files were made, from model-written texts. It replaces none that is there."""

import datetime
import json
import sys
import tempfile
from functools import partial
from pathlib import Path
from unittest.mock import patch

import pandas as pd
import xlsxwriter

import lsa_port as lp

sys.path.insert(0, str(Path(__file__).parents[1]))
from test_version_2 import FOLDER, answers_of

REVIEWS = lp.example("reviews").table.iloc[::10].reset_index(drop=True)
TEXTS = [*REVIEWS["review"].str[:70][:-1], " Noisy nights at the front desk, café 😀\n"]
FEW = lp.Corpus([text[:30] for text in TEXTS[:12]], labels=["room", "food", "staff"] * 4)


def workbook(path):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        zeros, share, day = (book.add_format({"num_format": x}) for x in ("00000", "0%", "d/m/yy"))
        sheet.write_row(0, 0, ["review", "topic", "zip", "day", "private"])
        for at, (text, topic) in enumerate(zip(TEXTS, REVIEWS["topic"], strict=True), 1):
            sheet.write_row(at, 0, [text, topic])
            sheet.write(at, 2, at, zeros if at > 1 else share)
            sheet.write(at, 3, datetime.date(2024, 1, at), day)
            sheet.write(at, 4, "x")
        sheet.set_column(4, 4, None, None, {"hidden": True})
        sheet.set_row(2, None, None, {"hidden": True})
    return path


def edited_study(folder):
    words = {"drop": ["hotel"], "keep": ["off"], "merge": {"noisy": ["loud"]}}
    study = lp.Study(workbook(folder / "reviews.xlsx"), phrases=["front desk"], k=6, **words)
    study = study.code(["d1", "d3"], "urgent", "priority")
    (folder / "more.csv").write_text("review\nThe room was clean and the staff were kind\n")
    study = study.add(folder / "more.csv")
    study = study.themes(4).merge(1, 2, name="Sleep").study
    study.layout()
    return study


def typed_study():
    count = len(TEXTS)
    table = pd.DataFrame({"text": TEXTS, "kind": pd.Categorical(REVIEWS["topic"], ordered=True)})
    table["when"] = pd.date_range("2024-01-01", periods=count, tz="UTC")
    table["stars"] = pd.array([None, *REVIEWS["stars"][1:]], "Int64")
    table["share"] = REVIEWS["stars"] / 5
    study = lp.Study(table, label="stars", k=3).themes(2).study
    study.layout()
    return study


def things(folder):
    """Each with the way to save it."""
    study = edited_study(folder)
    yield "study", study, study.save
    with patch("lsa_port.table.storage.MOST_HELD", 0):
        large = edited_study(folder)
    with patch("lsa_port.io.store.container.MAPPED_FROM_BYTES", 0):
        yield "study_mapped", large, large.save
    matrix = lp.TextMatrix([[1, 0, 2], [1, 1, 1], [0, 3, 0]], terms=["loud", "rooms", "desk"])
    lp.set_triple(matrix, "d1", "topic", "sleep")
    tokens = lp.Corpus([text.split() for text in TEXTS[:8]] + [["loud", "desk,"]])
    others = {"typed": typed_study(), "matrix": lp.Study(matrix), "tokens": lp.Study(tokens, k=2)}
    for name, each in others.items():
        yield f"study_{name}", each, each.save
    yield "space_of_study", study.space, partial(study.save, contents="space")
    share = partial(lp.Study(lp.example("reviews"), k=3).save, contents="words")
    share(folder / "words.lsa")
    yield "space_of_words", lp.load(folder / "words.lsa"), share
    texts = lp.Corpus(TEXTS[-10:])
    tm = ["tolower", "removePunctuation", ("removeWords", ["the"]), "stemDocument"]
    quanteda = ["tokens_tolower", ("tokens_remove", ["the"]), "tokens_wordstem"]
    counted = {
        "r": lp.textmatrix(texts, stemming=True, stopwords=["the"], phrases=["front desk"]),
        "tm": lp.tm_matrix(texts, tm, corpus="VCorpus"),
        "quanteda": lp.quanteda_matrix(texts, quanteda, remove_punct=True),
    }
    fitted = {f"space_{name}": lp.lsa(lp.weight(m), 3) for name, m in counted.items()}
    fitted["space_r"] = fitted["space_r"].add({"later": "a loud room"}).with_exponent(0.5)
    several = lp.Corpus(FEW.texts, labels=[["a"], ["a", "b"], ["b"], []] * 3)
    for method in ("naive_bayes", "rocchio", "knn", "svm", "decision_tree", "wording"):
        fitted[method] = lp.Study(FEW).classifier(method=method)
        k = None if method in ("naive_bayes", "wording") else 3
        fitted[f"{method}_multi_label"] = lp.Experiment(method, k=k).fit(several)
    fitted["bernoulli"] = lp.Experiment(options={"model": "bernoulli"}, terms=20).fit(FEW)
    fitted["svm_multi_label_calibrated"] = lp.Study(several).classifier(method="svm")
    for name, each in fitted.items():
        yield name, each, partial(lp.save, each)


if __name__ == "__main__":
    stored = FOLDER / "answers.json"
    answers = json.loads(stored.read_text()) if stored.exists() else {}
    with tempfile.TemporaryDirectory() as scratch, lp.collected_warnings():
        for name, thing, save in things(Path(scratch)):
            if not (path := FOLDER / f"{name}.lsa").exists():
                answers[path.name] = answers_of(thing)
                save(path)
    lines = (f"{json.dumps(name)}: {json.dumps(each)}" for name, each in answers.items())
    stored.write_text("{\n" + ",\n".join(lines) + "\n}\n")
