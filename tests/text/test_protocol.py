"""What every tokenizer answers in the same way."""

import pytest

import lsa_port as lp
from lsa_port.text.tokenizer import TermListTokenizer, check_tokenizer

CORPUS = lp.Corpus(["The libraries lend books", "A library, my library", "Books of Quux"])
SECRET = "quux"
STOP = ["the", SECRET]
COUNTS = {
    "r": lambda: lp.textmatrix(CORPUS, stemming=True, stopwords=STOP),
    "term_list": lambda: lp.count_corpus(
        CORPUS, TermListTokenizer.for_terms([f"{SECRET}-x"], True)
    ),
    "study": lambda: lp.count_corpus(CORPUS, lp.StudyTokenizer("english", True, stopwords=STOP)),
    "tm": lambda: lp.tm_matrix(
        CORPUS, ["tolower", "removePunctuation", ("removeWords", STOP), "stemDocument"]
    ),
    "quanteda": lambda: lp.quanteda_matrix(
        CORPUS, ["tokens_tolower", ("tokens_remove", STOP), "tokens_wordstem"], remove_punct=True
    ),
}


@pytest.fixture(params=COUNTS)
def counts(request):
    counts = COUNTS[request.param]()
    assert counts.recipe.tokenizer.kind == request.param
    return counts


def test_each_names_the_rules_of_a_study():
    tokenizers = [count().recipe.tokenizer for count in COUNTS.values()]
    assert [each.word_rules for each in tokenizers] == ["r", "r", "readable", "tm", "quanteda"]
    assert [each.has_steps for each in tokenizers] == [False, False, False, True, True]
    assert not any(each.is_custom for each in tokenizers)


def test_the_forms_of_a_word_are_found_and_have_one_key(counts):
    tokenizer, text = counts.recipe.tokenizer, "Libraries lend a library"
    (term,) = tokenizer("libraries")
    assert counts[term].tolist() == [1, 2, 0]
    assert tokenizer.rules.keys_of_terms([term]) == ["librari"]
    assert tokenizer.rules.term_of_stem("librari") == term
    assert tokenizer.mark(text, [term]) == [(0, 9), (17, 24)]
    uses = lp.concordance(lp.Corpus([text]), tokenizer, term)
    assert uses[["left", "match"]].to_numpy().tolist() == [
        ["", "Libraries"],
        [text[:16], "library"],
    ]
    assert [each.word for each in tokenizer.locate(text)] == tokenizer.words(text)


def test_a_restricted_tokenizer_finds_the_terms_and_reveals_no_other_word(counts):
    tokenizer = counts.recipe.tokenizer
    terms = tokenizer("libraries")
    restricted = tokenizer.restrict(terms)
    assert restricted("libraries") == terms
    assert SECRET in str(tokenizer.__getstate__())
    assert SECRET not in str(restricted.__getstate__())


def test_without_its_forms_it_counts_the_same_again(counts):
    again = lp.count_corpus(CORPUS, counts.recipe.tokenizer.rules.without_forms())
    assert again.to_pandas().sort_index().equals(counts.to_pandas().sort_index())


def test_forms_are_put_in_the_order_of_some_terms():
    tokenizer = COUNTS["study"]().recipe.tokenizer
    assert list(tokenizer.rules.with_forms_of(["books", "lend"]).forms.values()) == [
        "books",
        "lend",
    ]
    reordered = tokenizer.rules.with_forms_of(["my"], keep_others=True)
    assert reordered == tokenizer
    assert next(iter(reordered.forms)) == "my"
    assert tokenizer.rules.without_forms().forms == {}


def test_a_stop_word_is_no_form_of_the_term_that_has_its_stem():
    tokenizer = lp.StudyTokenizer("english", True, stopwords=lp.stopwords("english"))
    will, willing, willed = tokenizer.rules.identify(["will", "willing", "willed"])
    assert will != willing == willed


def test_a_users_subclass_finds_words_in_its_own_way():
    class ByCommas(lp.Tokenizer):
        def words(self, text):
            return text.split(",")

    assert ByCommas().is_custom
    assert lp.count_corpus(lp.Corpus(["a b,c d"]), ByCommas()).terms.tolist() == ["a b", "c d"]


def test_anything_else_is_refused():
    with pytest.raises(lp.LsaError) as error:
        check_tokenizer(str.split)
    assert error.value.setting == "tokenizer"
