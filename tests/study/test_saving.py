"""What is saved is what was shown, and a file reveals no more than its docs say."""

import json
import zipfile
from pathlib import Path

import pytest
from numpy.testing import assert_allclose

import lsa_port as lp
from lsa_port.matrix import count_corpus
from lsa_port.study import restoring

VERSION_1 = Path(__file__).with_name("version_1")
# What the release that wrote each file answered.
ANSWERS = json.loads((VERSION_1 / "answers.json").read_text())
QUERY = "noisy rooms, rude staff"
SOME = lp.example("reviews").subset(range(0, 200, 5))


def rewritten(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members["manifest.json"])
    change(manifest["content"])
    with zipfile.ZipFile(path, "w") as archive:
        for name, content in (members | {"manifest.json": json.dumps(manifest)}).items():
            archive.writestr(name, content)
    return path


@pytest.mark.filterwarnings("ignore:No term is left in these")
@pytest.mark.parametrize("name", ANSWERS)
def test_a_file_of_version_1_answers_as_it_did_also_when_refitted_or_saved_again(name, tmp_path):
    expected, opened = ANSWERS[name], lp.Study(VERSION_1 / name)
    opened.save(tmp_path / "again.lsa")
    for space in (lp.load(VERSION_1 / name), lp.load_work(VERSION_1 / name).space):
        assert space.search(QUERY, 5).to_dict() == pytest.approx(expected["hits"])
    for study in (opened, opened.refit(), lp.Study(tmp_path / "again.lsa")):
        assert study.space.k == expected["k"]
        assert study.search(QUERY, 5, by="meaning")["score"].to_dict() == pytest.approx(
            expected["hits"]
        )
        assert_allclose(
            study.neighbors("breakfast", 5, min_docs=1), list(expected["neighbors"].values())
        )
    textbook = opened.evaluate("naive_bayes", options={"alpha": 1}, abstain=False)
    assert textbook.accuracy == expected["accuracy"]["multinomial"]
    assert opened.evaluate("knn", abstain=False).accuracy == expected["accuracy"]["knn"]
    assert lp.Study(tmp_path / "again.lsa").notes == lp.load_work(VERSION_1 / name).settings


def test_the_settings_of_a_space_from_elsewhere_are_worked_out(tmp_path):
    counts = lp.textmatrix(SOME, True, min_glob_freq=2, max_glob_freq=9, ngrams=2)
    lp.save(lp.lsa(lp.weight(counts, "bintf", "gfidf"), 4), tmp_path / "x.lsa", corpus=SOME)
    study = lp.Study(tmp_path / "x.lsa")
    assert (study.is_fixed, study.refit().is_fixed, study.replace(k=2).is_fixed) == (
        True,
        False,
        True,
    )
    assert study.refit().counts.terms.equals(counts.terms)
    assert_allclose(study.refit().space.sk, study.space.sk)
    assert not study.replace(ngrams=1).is_fixed


def test_weights_that_cannot_be_told_are_not_passed_off_as_the_defaults(tmp_path):
    counts = lp.textmatrix(SOME)
    lp.save(lp.lsa(counts * lp.gw_idf(counts) ** 2, 4), tmp_path / "x.lsa", corpus=SOME)
    study = lp.Study(tmp_path / "x.lsa", k=3)
    assert (study.is_fixed, study.settings.global_weight) == (True, "auto")
    with pytest.warns(lp.LsaWarning, match="cannot be fitted again"):
        study.evaluate("rocchio")


def test_dimensions_beyond_the_k_in_use_are_kept_and_every_reader_takes_that_k(tmp_path):
    lp.Study(lp.lsa(lp.example("ship"), 4), k=2).save(path := tmp_path / "x.lsa")
    assert {
        lp.load(path).k,
        lp.read(path).k,
        lp.load_work(path).space.k,
        lp.Study(path).space.k,
    } == {2}
    assert lp.Study(path, k=4).space.sk[3] == pytest.approx(1)


def test_labels_from_subfolders_survive_the_choice_of_a_column(tmp_path):
    lp.Study(
        lp.Corpus(SOME.texts, labels=["a", "b"] * 20, table=SOME.table[["stars"]]), label="stars"
    ).save(tmp_path / "x.lsa")
    study = lp.Study(tmp_path / "x.lsa")
    assert list(map(int, study.labels)) == SOME.table["stars"].tolist()
    assert study.replace(label=None).labels == ("a", "b") * 20


@pytest.mark.parametrize("odd", [{"from_the_future": 1}, {"min_docs": -3}, {"label": "gone"}])
def test_one_bad_setting_costs_neither_the_others_nor_the_space(odd, tmp_path):
    study = lp.Study(SOME, stemming=False, drop=["hotel"], k=3)
    study.save(tmp_path / "x.lsa")
    path = rewritten(tmp_path / "x.lsa", lambda content: content["study"]["settings"].update(odd))
    with pytest.warns(lp.LsaWarning, match=next(iter(odd))):
        opened = lp.Study(path)
    assert (opened.settings.stemming, opened.settings.drop) == (False, ("hotel",))
    assert opened.search(QUERY).equals(study.search(QUERY))


def test_a_space_without_texts_lists_the_same_neighbours(tmp_path):
    study = lp.Study(
        [f"{'ship ocean' if at % 2 else 'tree wood'} rare{at}" for at in range(1200)], k=2
    )
    study.save(tmp_path / "x.lsa", "space")
    opened = lp.Study(tmp_path / "x.lsa")
    assert (opened.corpus, opened.counts) == (None, None)
    assert opened.neighbors("ship", None).equals(study.neighbors("ship", None))


@pytest.mark.parametrize("rules", ["readable", "r"])
def test_a_space_of_words_names_no_document_rare_word_or_listed_word(rules, tmp_path):
    texts = [*lp.example("reviews").texts, *["Zebulon was rude to Quentin, of Xanadu Lodge"] * 5]
    corpus = lp.Corpus(texts, [f"guest{at}" for at in range(len(texts))])
    words = {"drop": ["quentin"], "phrases": ["xanadu lodge"], "keep": ["zebulon"]}
    words |= {"merge": {"staff": ["zebulon", "xanadu lodge"]}} if rules == "readable" else {}
    study = lp.Study(corpus, word_rules=rules, k=10, **words)
    study.save(tmp_path / "x.lsa", "words", notes={"who": "zebulon"})
    with zipfile.ZipFile(tmp_path / "x.lsa") as archive:
        content = b"".join(map(archive.read, archive.namelist())).lower()
    assert [word for word in (b"zebul", b"quent", b"xanad", b"guest1") if word in content] == []
    shared = lp.Study(tmp_path / "x.lsa")
    doc_freq = (study.counts[:, :201] > 0).sum(axis=1)
    assert set(shared.space.terms) == set(doc_freq.index[doc_freq >= 5])
    expected = study.space.neighbors("rooms", None, among=shared.space.terms)
    assert shared.neighbors("rooms", None).to_dict() == pytest.approx(expected.to_dict())
    assert shared.replace(k=None).space.k == 10


def test_labels_that_the_first_app_took_from_a_column_keep_their_type():
    assert set(lp.Study(VERSION_1 / "app_changed.lsa").labels) == {1, 2, 3, 4, 5}


def test_a_space_of_tm_counts_its_texts_once_on_opening(tmp_path, monkeypatch):
    corpus, calls, count = lp.example("reviews"), [], count_corpus
    lp.save(lp.lsa(lp.tm_matrix(corpus), 5), tmp_path / "space.lsa", corpus=corpus)
    monkeypatch.setattr(restoring, "count_corpus", lambda *given: calls.append(1) or count(*given))
    assert lp.Study(tmp_path / "space.lsa").settings.word_rules == "tm"
    assert len(calls) == 1
