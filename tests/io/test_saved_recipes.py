import lsa_port as lp
from lsa_port.io.store.matrices import read_recipe

VERSION_1 = {
    "tokenizer": {
        "language": "english",
        "stemming": False,
        "remove_xml": False,
        "remove_numbers": False,
        "min_word_length": 2,
        "max_word_length": None,
        "ngrams": 1,
        "stopwords": [],
        "phrases": [],
        "compounds": None,
    },
    "min_doc_freq": 0.5,
    "max_doc_freq": None,
    "local": "tf",
    "global_weights": None,
    "unit_length": False,
    "unknown": None,
}


def test_a_recipe_of_version_1_reads_text_as_it_did():
    terms = ["of\ufb01ce", "office", "gar", "den", "garden"]
    m = lp.TextMatrix([[1]] * 5, terms, recipe=read_recipe(VERSION_1, None))
    assert m.encode("of\ufb01ce gar\u00adden")[:, 0].tolist() == [1, 0, 1, 1, 0]


def test_the_options_for_tokens_are_saved(tmp_path):
    m = lp.textmatrix(lp.Corpus([["C++", "Go", "!"], ["Go", "C"]]), ngrams=(2, 3))
    lp.save(lp.lsa(m, 2), tmp_path / "a.lsa")
    loaded = lp.load(tmp_path / "a.lsa")
    assert loaded.recipe.tokenizer == m.recipe.tokenizer
    assert loaded.search("C++ Go").index[0] == "d1"
