"""A study is R's door, wired together: each stage equals the plain functions' result."""

import pickle

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import lsa_port as lp

REVIEWS = lp.example("reviews")
SOME = REVIEWS.subset(range(0, 200, 5))


def test_the_stages_are_those_of_the_plain_functions():
    study = lp.Study(REVIEWS, word_rules="r", min_docs=2, best_terms=150, global_weight="idf", k=7)
    counts = lp.textmatrix(REVIEWS, True, stopwords=lp.stopwords(), min_glob_freq=2)
    weighted = lp.weight(lp.select_terms(counts, REVIEWS.labels, 150), global_weight="idf")
    assert study.counts.to_pandas().equals(counts.to_pandas())
    assert study.weighted.to_pandas().equals(weighted.to_pandas())
    assert_allclose(study.space.sk, np.linalg.svd(np.asarray(weighted), compute_uv=False)[:7])
    hits = study.search("noisy rooms", None)
    assert hits["meaning"].to_dict() == pytest.approx(
        lp.lsa(weighted, 7).search("noisy rooms", None).to_dict()
    )
    by_words = lp.match_words(weighted, "noisy rooms", None)
    assert_allclose(hits["words"], by_words.reindex(hits.index, fill_value=0))
    assert list(study.search("noisy rooms", 5, by="words").index) == list(by_words.index[:5])


def test_a_matrix_gives_the_textbook_numbers():
    study = lp.Study(lp.example("ship"))
    assert_allclose(study.space.sk, [2.162501, 1.594382], atol=1e-6)
    hits = study.search("ship ocean")
    assert list(hits.index) == ["d3", "d2", "d1", "d5", "d4", "d6"]
    assert (hits.score["d2"], hits.words["d2"]) == pytest.approx((0.974639, 0.5), abs=1e-6)
    assert hits["snippet"].isna().all()
    assert study.similar_documents("d2", 1, by="words").index[0] == "d1"


def test_every_kind_of_source_gives_the_same_study(tmp_path):
    table = SOME.table
    lp.write_table(table, tmp_path / "all.xlsx")
    lp.write_table(table[:15], tmp_path / "a.csv")
    lp.write_table(table[15:], tmp_path / "b.csv")
    sources = [
        tmp_path / "all.xlsx",
        str(tmp_path / "all.xlsx"),
        [str(tmp_path / "a.csv"), str(tmp_path / "b.csv")],
        table,
        table["review"],
        list(table["review"]),
        dict(zip(SOME.names, SOME.texts, strict=True)),
    ]
    expected = lp.Study(SOME).space.sk
    for source in sources:
        assert_allclose(lp.Study(source).space.sk, expected)


def test_a_misspelt_path_in_a_list_is_not_studied_as_a_text(tmp_path):
    lp.write_table(SOME.table, tmp_path / "a.csv")
    with pytest.raises(lp.LsaError, match=r"b\.cvs"):
        lp.Study([str(tmp_path / "a.csv"), str(tmp_path / "b.cvs")])


def test_the_settings_say_what_was_found():
    found = lp.Study(SOME.table, label="STARS").settings
    assert (found.text, found.label, found.language) == ("review", "stars", "english")
    assert found.weighting == {"local": "logtf", "global_weight": "1-entropy", "unit_length": True}


def test_replace_shares_the_stages_that_stay_valid_whoever_computes_them():
    study = lp.Study(SOME)
    assert study.replace(k=3).weighted is study.replace(k=4).weighted is study.weighted
    assert study.replace(label="stars").space is study.space
    assert study.replace(local="tf").counts is study.counts
    assert study.replace(local="tf").weighted is not study.weighted
    selected = study.replace(best_terms=20)
    assert not selected.replace(label="stars").space.terms.equals(selected.space.terms)


CHANGES = {
    "stemming": st.booleans(),
    "stopwords": st.sampled_from([True, False, ["room"]]),
    "drop": st.sampled_from([[], ["hotel"]]),
    "word_rules": st.sampled_from(["r", "readable"]),
    "min_docs": st.sampled_from([None, 2]),
    "max_docs": st.sampled_from([None, 5]),
    "label": st.sampled_from(["topic", "stars"]),
    "best_terms": st.sampled_from([None, 40]),
    "global_weight": st.sampled_from([None, "idf", "auto"]),
    "k": st.sampled_from([None, 2, 9]),
}


@settings(max_examples=25)
@given(st.lists(st.fixed_dictionaries({}, optional=CHANGES), min_size=1, max_size=3), st.booleans())
def test_any_way_to_some_settings_ends_in_the_same_answers(tmp_path_factory, steps, via_file):
    study = lp.Study(SOME)
    with lp.collected_warnings():
        for changes in steps:
            if via_file:
                study.save(path := tmp_path_factory.getbasetemp() / "step.lsa")
                study = lp.Study(path)
            study = study.compute().replace(**changes)
        fresh = lp.Study(SOME, study.settings)
        assert study.labels == fresh.labels
        assert study.counts.to_pandas().equals(fresh.counts.to_pandas())
        assert study.doc_freq.equals(fresh.doc_freq)
        assert_allclose(study.space.sk, fresh.space.sk)


def test_other_columns_become_the_text():
    frame = pd.DataFrame({"good": ["fine food", "soft bed"], "bad": ["loud bar", "cold pool"]})
    study = lp.Study(frame, text="good")
    assert study.replace(text="Bad").corpus.texts == ("loud bar", "cold pool")
    assert len(study.replace(text=["good", "bad"]).counts.terms) == 8


def test_a_subset_is_a_study_of_those_rows_alone():
    study = lp.Study(REVIEWS, label="stars", k=4)
    is_food = REVIEWS.table["topic"] == "food"
    part, fresh = study.subset(is_food), lp.Study(REVIEWS.subset(is_food), study.settings)
    assert (part.corpus.names, part.labels) == (fresh.corpus.names, fresh.labels)
    assert_allclose(part.space.sk, fresh.space.sk)
    ship = lp.Study(lp.example("ship")).subset(["d1", "d2"])
    assert_allclose(ship.space.sk, np.linalg.svd(np.asarray(lp.example("ship"))[:, :2])[1])


def test_a_k_that_the_data_lacks_is_lowered_with_a_warning():
    with pytest.warns(lp.LsaWarning, match="k is 5 instead of 50"):
        assert lp.Study(lp.example("ship"), k=50).space.k == 5


def test_evaluation_refits_the_studys_own_bounds_selection_and_weights_in_each_fold():
    study = lp.Study(REVIEWS, word_rules="r", max_docs=20, best_terms=200, local="bintf")
    counting = {"stemming": True, "stopwords": lp.stopwords(), "max_glob_freq": 20}
    shared = {"counting": counting, "terms": 200, "calibrate": True}
    for method, own in (
        ("knn", {"weighting": {"local": "bintf"}}),
        ("naive_bayes", {"options": {"alpha": "auto"}}),
    ):
        experiment = lp.Experiment(method, **shared, **own)
        assert study.evaluate(method, folds=3).labels.equals(
            experiment.evaluate(REVIEWS, folds=3).labels
        )
        expected = experiment.fit(REVIEWS).predict_proba("cold soups")
        assert_allclose(study.classifier(method=method).predict_proba("cold soups"), expected)


def test_neighbours_in_a_large_corpus_are_not_the_rarest_words():
    study = lp.Study(
        [f"{'ship ocean' if at % 2 else 'tree wood'} rare{at}" for at in range(1200)], k=2
    )
    assert study.neighbor_min_docs == 2
    assert set(study.neighbors("ship", None).index) == {"ocean", "tree", "wood"}
    assert len(study.neighbors("ship", None, min_docs=1)) == 1203


@pytest.mark.parametrize(
    ("make", "setting", "cause"),
    [
        (lambda: lp.Study(SOME, k=0), "k", "at least 1"),
        (lambda: lp.Study(SOME, min_docs=0.05), "min_docs", "whole number"),
        (lambda: lp.Study(SOME, min_docs=99).counts, "min_docs", "No term is left"),
        (lambda: lp.Study(SOME, min_docs=30).evaluate(folds=2), "min_docs", "min_docs"),
        (lambda: lp.Study(SOME, label="mood"), "label", "'stars'"),
        (lambda: lp.Study(SOME, label=False).evaluate(), "label", "needs labels"),
        (lambda: lp.Study(SOME, language="klingon"), "language", "no stop word list"),
        (lambda: lp.Study(SOME, language="englsh", drop="hotel"), "language", "no stop word list"),
        (lambda: lp.Study(SOME, stopwords="english"), "stopwords", "language='english'"),
        (lambda: lp.Study(SOME, sheet="one"), "sheet", "cannot apply"),
        (lambda: lp.Study(SOME).replace(sheet="one"), "sheet", "how to read"),
        (lambda: lp.Study(SOME, word_rules="r", merge={"a": "b"}), "merge", "R's rules"),
        (lambda: lp.Study(["a text"], label="stars"), "label", "without a table"),
        (lambda: lp.Study(lp.example("ship"), stemming=True), "stemming", "a matrix"),
        (lambda: lp.Study(lp.lsa(lp.example("ship")), local="tf"), "local", "without its texts"),
        (lambda: lp.Study(SOME, steming=False), None, "Did you mean 'stemming'"),
        (lambda: lp.Study(SOME).subset([]), None, "no documents"),
        (lambda: lp.Study(None), None, "not from a NoneType"),
    ],
)
@pytest.mark.filterwarnings("ignore::lsa_port.LsaWarning")
def test_an_error_carries_the_setting_at_fault(make, setting, cause):
    with pytest.raises(lp.LsaError, match=cause) as caught:
        make()
    assert caught.value.setting == pickle.loads(pickle.dumps(caught.value)).setting == setting


def test_cancelled_work_can_be_taken_up_again():
    def stop(stage, done):
        raise lp.Cancelled

    study = lp.Study(SOME, k=3)
    with pytest.raises(lp.Cancelled):
        study.compute(progress=stop)
    assert not study.is_computed
    assert study.compute().is_computed


@given(st.fixed_dictionaries({}, optional=CHANGES), st.lists(st.text(), max_size=3))
def test_settings_survive_json_a_file_their_repr_and_pickle(tmp_path_factory, changes, words):
    chosen = lp.Settings(**changes, keep=words, merge={"noisy": words}, ngrams=(2, 2))
    chosen = chosen.replace(label=None)
    chosen.save(path := tmp_path_factory.getbasetemp() / "settings.json")
    copies = [lp.Settings.load(path), eval(f"lp.{chosen!r}"), pickle.loads(pickle.dumps(chosen))]
    assert {chosen} == {lp.Settings(**chosen.to_dict()), *copies}


def test_a_table_with_two_levels_of_index_goes_all_the_way(tmp_path):
    table = SOME.table.set_index(["topic", "stars"])
    for source in (table, table["review"]):
        study = lp.Study(source, k=3)
        study.save(tmp_path / "x.lsa")
        study.export("documents", tmp_path / "x.csv")
        hits = lp.Study(tmp_path / "x.lsa").with_document_names().search("room")
        assert hits.equals(lp.Study(SOME.texts, k=3).search("room"))


def test_a_language_that_was_found_is_found_again_for_other_texts():
    assert lp.Study(SOME.table, text="topic").replace(text="review").settings.language == "english"


def test_a_stop_list_gives_way_with_its_language():
    study = lp.Study(SOME, stopwords=lp.stopwords("english")[5:])
    assert "und" in study.replace(language="german").counts.recipe.tokenizer.stopwords


def test_texts_that_name_files_are_texts(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "food").mkdir()
    for texts in (["food", "service"], ["I use node.json", "send me the report.pdf", "fine"]):
        assert list(lp.Study(texts).corpus.texts) == texts


def test_proposed_phrases_can_be_passed_on_as_they_are():
    study = lp.Study(REVIEWS)
    assert study.replace(phrases=study.phrases(3)).settings.phrases == tuple(study.phrases(3).index)


def test_a_study_never_replaces_its_source(tmp_path):
    lp.write_table(SOME.table, path := tmp_path / "in.csv")
    lp.Study(path).save(saved := tmp_path / "all.lsa")
    before = path.read_bytes(), saved.read_bytes()
    for write in (
        lambda: lp.Study(path).export("terms", path),
        lambda: lp.Study(path).save(path),
        lambda: lp.Study(saved).save(saved, "words"),
    ):
        with pytest.raises(lp.LsaError, match=r"also the input|\.lsa"):
            write()
    assert (path.read_bytes(), saved.read_bytes()) == before


@pytest.mark.parametrize("heading", [0, 0.0, ""])
@pytest.mark.parametrize("role", ["text", "label", "name"])
def test_a_heading_that_is_false_is_a_heading_like_any_other(role, heading, tmp_path):
    table = pd.DataFrame({"name": SOME.names, "text": SOME.texts, "label": SOME.labels})

    def answers(heading):
        frame = table.rename(columns={role: heading})
        columns = {name: heading if name == role else name for name in table}
        first = lp.Study(frame[:30], k=3, **columns)
        assert first.replace(label=False).labels is None
        assert first.replace(label=False).replace(label=columns["label"]).labels == first.labels
        first.code(0, "other").save(tmp_path / "x.lsa")
        study = lp.Study(tmp_path / "x.lsa").add(frame[30:], name=columns["name"])
        study = study.add({"last": "Cold soup"}).code(1, "odd")
        assert not study.is_fixed
        assert list(study.coded_columns.values()) == [columns["label"]]
        return study.corpus.texts, study.labels, study.table().to_numpy().tolist()

    assert answers(heading) == answers("ordinary")


def test_the_heading_0_is_not_the_label_false():
    assert lp.Settings(label=0) != lp.Settings(label=False)
    assert len({lp.Settings(label=0), lp.Settings(label=0), lp.Settings(label=False)}) == 2


def test_the_kind_of_a_column_decides_its_labels_also_after_saving(tmp_path):
    frame = pd.DataFrame({"text": ["a ship", "a boat", "a raft"], "by": ["a, b", "c, d", "e"]})
    study = lp.Study(frame, label="by", column_kinds={"by": "multiple"}, language=None)
    study.save(tmp_path / "x.lsa")
    for each in (study, lp.Study(tmp_path / "x.lsa")):
        assert each.labels == each.read_column("by").labels == (("a", "b"), ("c", "d"), "e")
        assert each.replace(column_kinds={"by": "category"}).labels == ("a, b", "c, d", "e")
