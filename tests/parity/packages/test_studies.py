"""A study of a space that tm or quanteda counted is refitted by the same steps, or not at all."""

import pytest

import lsa_port as lp

CORPUS = lp.example("reviews")
CHAIN = ["tolower", "removePunctuation", ("removeWords", ["the"]), "stemDocument"]
COUNTERS = {
    "tm": lambda texts: lp.remove_sparse_terms(lp.tm_matrix(texts, CHAIN), 0.991),
    "quanteda": lambda texts: lp.dfm_trim(lp.quanteda_matrix(texts), min_docfreq=2),
}


@pytest.fixture
def opened(tmp_path):
    def study_of(weighted):
        lp.save(lp.lsa(weighted, 5), tmp_path / "space.lsa", corpus=CORPUS)
        return lp.Study(tmp_path / "space.lsa")

    return study_of


def cells(m):
    return m.to_pandas().sort_index()


@pytest.mark.parametrize("package", COUNTERS)
def test_a_refit_counts_by_the_same_steps(package, opened, tmp_path):
    count = COUNTERS[package]
    study = opened(count(CORPUS))
    assert study.settings.word_rules == package
    study.refit().save(tmp_path / "again.lsa")
    again = lp.Study(tmp_path / "again.lsa")
    for refitted in (study.refit(), study.replace(local="logtf"), again.refit()):
        assert cells(refitted.counts).equals(cells(count(CORPUS)))
    most = list(range(150))
    assert cells(study.subset(most).counts).equals(cells(count(CORPUS.subset(most))))
    grown = study.subset(most).add(CORPUS.subset(range(150, len(CORPUS))))
    assert cells(grown.counts).equals(cells(count(CORPUS)))
    # Five classes of one size give 0.2 by chance.
    assert again.evaluate().accuracy > 0.7


def test_the_steps_cannot_be_edited_but_can_be_given_up(opened):
    study = opened(COUNTERS["tm"](CORPUS))
    with pytest.raises(lp.LsaError, match="steps of tm") as error:
        study.replace(stemming=False)
    assert error.value.setting == "stemming"
    assert study.replace(word_rules="readable").tokenize("well-known") == ["well", "known"]


@pytest.mark.parametrize(
    "count",
    [
        lambda: lp.dfm_trim(lp.quanteda_matrix(CORPUS), min_termfreq=5),
        lambda: lp.tm_matrix(CORPUS, control={"dictionary": ["room", "bed", "wine", "tea", "the"]}),
        lambda: lp.tm_matrix(CORPUS, control={"bounds": {"local": (2, None)}}),
    ],
)
@pytest.mark.filterwarnings("ignore::lsa_port.LsaWarning")
def test_a_choice_of_terms_that_no_setting_repeats_is_refused(count, opened):
    study = opened(count())
    for refit in (study.refit, lambda: study.subset([0, 1, 2]), lambda: study.add(["A room"])):
        with pytest.raises(lp.LsaError, match="cannot count") as error:
            refit()
        assert error.value.setting == "word_rules"
    assert len(study.add(["the room"], refit=False).folded) == 1


def test_new_texts_have_no_steps_to_follow():
    with pytest.raises(lp.LsaError, match="Count with tm_matrix"):
        lp.Study(CORPUS, word_rules="tm")


def test_other_weights_are_announced(opened):
    study = opened(lp.weight_tfidf(COUNTERS["tm"](CORPUS)))
    with pytest.warns(lp.LsaWarning, match="No setting repeats the weights.*1-entropy"):
        study.refit()
    assert study.replace(global_weight="idf").settings.global_weight == "idf"
