import pytest
from numpy.testing import assert_allclose

import lsa_port as lp


@pytest.mark.parametrize("view", ["classify", "explain"])
def test_a_view_that_needs_labels_says_how_to_add_them(user, italian_csv, view):
    user.open(italian_csv, text="commento", label="None")
    page = user.go(view)
    assert "Pick a column under Labels" in page.notice.text.text()
    user.pick(user.window.prepare.label_column, "stelle")
    assert page.body.isVisible()
    assert list(user.state.classes) == ["1", "3", "5"]


def test_terms_shows_the_scores_the_table_behind_one_and_keeps_the_best(user, reviews):
    corpus, counts, _ = reviews
    user.example("reviews")
    user.pick(user.go("explain").label, "room")
    page = user.page.terms
    user.pick(page.by, "MI")
    expected = lp.mutual_information(counts, corpus.labels)["room"].nlargest(10)
    assert_allclose(page.table.table()["MI"][:10], expected)

    user.click(page.bars, user.place_in(page.bars, 0.01, 2))
    table = lp.contingency(counts, corpus.labels, page.bars.drawn[2], "room")
    assert_allclose(page.observed.table(), table.observed)
    assert_allclose(page.expected.table(), table.expected)
    assert len(page.uses.listing.scores) == table.n11 + table.n10

    user.type(page.count, 120)
    user.click(page.keep)
    best = lp.select_terms(counts, corpus.labels, 120, "mutual_information")
    for space in (user.state.space, user.exported_script()["space"]):
        assert_allclose(space.sk, lp.lsa(lp.weight(best), 20).sk)
    assert user.go("classify").count.value() == 120
    user.click(user.window.prepare.keep_all)
    assert len(user.state.space.terms) == len(counts.terms)


def test_classify_compares_runs_and_opens_their_mistakes(user, reviews):
    corpus, counts, _ = reviews
    user.example("reviews")
    page = user.go("classify")
    user.pick(page.method, "Naive Bayes")
    user.pick(page.alpha, "α = 1")
    user.click(page.start)
    user.pick(page.method, "Rocchio")
    user.pick(page.in_space, "on LSA")
    user.pick(page.selection, "Best by χ²")
    user.click(page.start)
    experiments = lp.Experiment(), lp.Experiment("rocchio", terms=300, k=20)
    results = [experiment.evaluate(counts, corpus.labels) for experiment in experiments]
    assert_allclose(page.runs.table()["macro F"], [each.summary()["macro_f"] for each in results])

    user.click_row(page.runs, 0)
    figure = page.mistakes.figure
    user.click(figure, user.place_in(figure, 2, 2))
    listed = page.mistakes.documents.listing.scores.index
    assert list(listed) == list(results[0].documents("price", "price").index)

    user.click(page.details.buttons["Curves"])
    user.click(page.curves.over["terms"])
    curve = experiments[0].curve(counts, corpus.labels)
    assert_allclose(page.curves.table.table()["accuracy"], curve["accuracy"])

    user.menu("Save", user.folder / "work.lsa")
    shown = page.runs.table()
    user.menu("Ships and trees")
    user.open(user.folder / "work.lsa")
    assert page.runs.table().equals(shown)
    script = user.exported_script()
    assert script["run2"].accuracy == results[1].accuracy
    assert script["curve"].equals(curve)


def test_classify_explains_a_typed_text_and_labels_a_file(user, reviews):
    model, text = lp.Study(reviews[0]).classifier(), "A rude waiter and cold soup"
    user.example("reviews")
    page = user.go("classify")
    user.click(page.start)
    user.click(page.details.buttons["Try a text"])
    user.paste(page.trial.editor, text)
    chances = page.trial.chances.table()["probability"].to_dict()
    assert chances == pytest.approx(model.predict_proba(text).iloc[0].to_dict())
    assert list(page.trial.reasons.table().index) == list(model.explain(text, top=25).index)
    user.page.trial.editor.clear()
    user.paste(page.trial.editor, "Zebras.")
    assert page.trial.chances_card.notice.text.text().startswith("No label.")

    (user.folder / "new.csv").write_text("who;text\nA;The soup was tasty\nB;A noisy, tiny room\n")
    user.chosen_files += [user.folder / "new.csv", user.folder / "labelled.csv"]
    user.click(page.label_file)
    user.click(user.dialog().ok)
    table = lp.read_table(user.folder / "labelled.csv")
    assert table[["who", "predicted"]].to_numpy().tolist() == [["A", "food"], ["B", "room"]]


def test_classify_shows_the_baseline_and_exports_predictions_for_unlabelled_rows(user):
    table, path = lp.example("reviews").table, user.folder / "some.csv"
    table.loc[80:, "topic"], table.loc[0, "topic"] = None, "parking"
    lp.write_table(table.drop(columns="stars"), path)
    user.open(path)
    page, study = user.go("classify"), lp.Study(path)
    user.click(page.start)
    assert page.runs.table().columns[1] == "macro F"
    assert f"{study.evaluate().baseline['macro_f']:.3f}" in page.runs_card.note.text()
    assert "Never found: parking" in page.shortfall.text()
    user.menu("Documents with results", user.folder / "documents.csv")
    written = lp.read_table(user.folder / "documents.csv")
    assert written["predicted (Wording)"].tolist() == study.predictions()["predicted"].tolist()
    assert written["cross_validated (Wording)"].value_counts().tolist() == [120, 80]


def test_a_saved_run_that_names_no_smoothing_is_the_textbooks_and_labels_every_text(user):
    table, path = lp.example("reviews").table, user.folder / "work.lsa"
    table.loc[:9, "review"] = [f"zebra{at}" for at in range(10)]
    study = lp.Study(table, text="review", label="topic")
    run = {"method": "multinomial", "selection": None, "k": None, "folds": 5}
    study.save(path, notes={"app": {"choices": {"classify": {"runs": [run]}}}})
    user.open(path)
    expected = lp.Experiment(abstain=False).evaluate(study.counts, study.labels).summary()
    assert user.go("classify").runs.table()["accuracy"].tolist() == [expected["accuracy"]]


def test_explain_grows_swaps_and_undoes(user, reviews):
    corpus, counts, space = reviews
    expected = lp.explain_class(space, counts, corpus.labels, "price", held_out=0.25)
    user.example("reviews")
    page = user.go("explain")
    user.pick(page.label, "price")
    user.click(page.query_tab)
    user.click(page.accept)
    assert user.state.choices.explain.terms == expected.terms[:1]
    user.click(page.grow)
    user.until(lambda: not page.grow.isChecked())
    assert page.steps.table()["term"].tolist() == list(expected.terms)
    assert_allclose(page.steps.table()["held out"], expected.table["held_out"])
    assert list(page.documents.listing.scores.index) == list(expected.steps[-1].documents.index)

    user.click_row(page.steps, 0)
    other = page.candidates.table().index[5]
    user.click_row(page.candidates, 5)
    swapped = expected.swap(expected.terms[0], other)
    assert_allclose(page.steps.table()["R-prec."], swapped.table["r_precision"])
    assert user.exported_script()["explanation"].terms == swapped.terms
    user.click(page.undo)
    assert page.steps.table()["term"].tolist() == list(swapped.terms[:-1])
