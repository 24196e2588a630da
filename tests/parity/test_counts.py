import re
import unicodedata

import numpy as np
import pandas as pd
import pytest

import lsa_port as lp
from lsa_port.text.collation import collation_key
from tests.parity.from_r import TEXTS, R, assert_same, cases, in_snake_case, write_files


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    return {
        language: write_files(tmp_path_factory.mktemp(language), TEXTS[language]["files"])
        for language in R["summary"]
    }


def composed(names):
    """Some macOS file systems give names back decomposed."""
    return [unicodedata.normalize("NFC", name) for name in names]


@cases("textmatrix")
@pytest.mark.filterwarnings("ignore:No term is left in these documents")
def test_textmatrix(case, folders):
    m = lp.textmatrix(folders[case["options"]["language"]], **in_snake_case(case["options"]))
    assert_same(case["result"], lp.TextMatrix(m, docs=composed(m.docs)), tolerance=0)


@cases("textvector")
def test_textvector(case, folders):
    file = folders[case["options"]["language"]] / case["file"]
    expected = pd.DataFrame(case["result"])
    if not expected["terms"].is_unique:
        # R gives each word its own row even where two share a stem, and we add them up.
        merged = expected.groupby(["docs", "terms"], as_index=False).sum()
        collated = merged.sort_values("terms", key=lambda terms: terms.map(collation_key))
        expected = collated.sort_values("Freq", ascending=False, kind="stable")
    ours = lp.textvector(file, **in_snake_case(case["options"]))
    assert ours.to_dict("list") == expected.to_dict("list")


@pytest.mark.parametrize("language", R["characters"])
def test_which_characters_make_a_word(language):
    case = R["characters"][language]
    corpus = lp.Corpus({"a": case["text"]})
    ours = lp.textvector(corpus, language=language, min_word_length=1)
    assert ours.to_dict("list") == case["result"]


@cases("query")
def test_query(case, folders):
    language, stemming = case["language"], case["stemming"]
    text = TEXTS[language]["query"]
    m = lp.textmatrix(folders[language], stemming, language, min_word_length=1)
    assert_same(case["result"], lp.query(text, m.terms, stemming, language), tolerance=0)
    assert_same(case["result"], lp.query(text, m), tolerance=0)


@pytest.mark.parametrize("language", R["summary"])
def test_summary(language, folders):
    m = lp.textmatrix(folders[language], phrases=TEXTS[language]["phrases"])
    assert m.summary().tolist() == R["summary"][language]


@cases("collation")
def test_collation(case):
    shuffled = np.random.default_rng(0).permutation(case).tolist()
    assert sorted(shuffled, key=collation_key) == case


def test_file_order(tmp_path):
    case = R["file_order"]
    write_files(tmp_path, dict.fromkeys(case["files"], "some words"))
    assert composed(lp.textmatrix(tmp_path).docs) == case["folder"]
    assert list(lp.textmatrix([tmp_path / name for name in case["listed"]]).docs) == case["list"]


@pytest.mark.parametrize("size", R["print"])
def test_print_shows_the_same_blocks(size):
    rows, columns, bag_lines, bag_cols = map(int, size.split())
    shown = lp.TextMatrix(np.zeros((rows, columns))).to_string(bag_lines, bag_cols)
    assert re.findall(r"^\d+\. \w+", shown, re.MULTILINE) == R["print"][size]["terms"]
    assert re.findall(r"D\d+ = \w+", shown) == R["print"][size]["documents"]


def test_triples():
    r = R["triples"]
    m = lp.textmatrix(lp.example("landauer"))
    weighted = lp.lw_logtf(m)
    lp.set_triple(m, "c1", "Topic", "Computers")
    lp.set_triple(m, 0, "topic", "people")
    lp.set_triple(m, "c1", "topic", "people")
    lp.set_triple(m, "m1", "topic", "graphs")
    for value in (15.0, 1 / 3, True):
        lp.set_triple(weighted, "c2", "mark", value)
    assert lp.get_triple(m, "c1", "topic") == r["topics"]
    assert lp.get_triple(m, 1, "mark") == r["shared"]
    assert_same(r["of_c1"], lp.get_triple(m, "c1")[["predicate", "object"]].T)
    assert_same(r["absent"], lp.get_triple(m, "m4", "topic"))
    lp.del_triple(m, "c2", "mark", "15")
    assert lp.get_triple(m, "c2", "mark") == r["after_delete"]
