"""Each row of docs/differences-from-r.md: first what R was recorded to do, then what we do."""

import re

import numpy as np
import pytest

import lsa_port as lp
from scripts.replications.reporting import mismatch
from tests.parity.from_r import R, assert_same, write_files

IN_R = R["differences"]
SHIP = lp.example("ship")
QUERY = lp.query("ship ocean", SHIP.terms)
XML = {"remove_xml": True}

# The content of a file, the options, R's terms and ours.
TERMS = {
    "no_number": ("aa bb", {"remove_numbers": True}, "error", ["aa", "bb"]),
    "utf_16": ("caffè però".encode("utf-16"), {}, "error", ["caffè", "però"]),
    "nul": (b"aa\0bb\ncc\n", {}, ["aa", "cc"], ["aa", "bb", "cc"]),
    "decomposed": ("bla\u030abær", {}, ["bær", "bla"], ["blåbær"]),
    "hindi": ("नमस्ते", {}, ["ते", "नमस"], ["नमस्ते"]),
    "thai": ("กินข้าว", {}, ["กินข", "าว"], ["กินข้าว"]),
    "ligature": ("of\ufb01ce office", {}, ["office", "of\ufb01ce"], ["office"]),
    "soft_hyphen": ("gar\u00adden", {}, ["den", "gar"], ["garden"]),
    "non_joiner": ("Auf\u200clage", {}, ["auf", "lage"], ["auflage"]),
    "backslash": ("aa\\bb", {}, ["aa\\bb"], ["aa", "bb"]),
    "length_zero": (", aa", {"min_word_length": 0}, ["", "aa"], ["aa"]),
    "stop_word_case": ("The end", {"stopwords": ["The"]}, ["end", "the"], ["end"]),
    "phrase_case": ("New York", {"phrases": ["New York"]}, ["new", "york"], ["new_york"]),
    "phrase_inside_words": (
        "renew yorkshire",
        {"phrases": ["new york"]},
        ["renew_yorkshire"],
        ["renew", "yorkshire"],
    ),
    "phrase_pattern": ("stx paul", {"phrases": ["st. paul"]}, ["_paul", "st"], ["paul", "stx"]),
    "phrase_white_space": ("new \t york", {"phrases": ["new york"]}, ["new", "york"], ["new_york"]),
    "phrase_punctuation": ("an e-mail", {"phrases": ["e-mail"]}, ["an", "mail"], ["an", "e_mail"]),
    "entities": (
        "aa&amp;bb&nbsp;cc caf&eacute; b&#228;r",
        XML,
        ["228", "aa", "amp", "bb", "caf", "cc", "eacute", "nbsp"],
        ["aa", "bär", "bb", "café", "cc"],
    ),
    "less_than": ("aa < bb and cc > dd", XML, ["aa", "dd"], ["aa", "and", "bb", "cc", "dd"]),
}


def counted(*texts, **options):
    return lp.textmatrix(lp.Corpus(texts), **options)


@pytest.mark.parametrize("name", TERMS)
def test_the_terms_of_a_file(name, tmp_path):
    content, options, in_r, ours = TERMS[name]
    assert IN_R[name] == in_r
    assert list(lp.textmatrix(write_files(tmp_path, {"a": content}), **options).terms) == ours


def test_a_share_as_a_bound():
    assert IN_R["share"] == ["aa", "bb", "cc"]
    with pytest.raises(lp.LsaError, match="share") as error:
        counted("aa bb", "bb cc", min_glob_freq=0.9)
    assert error.value.setting == "min_glob_freq"


def test_stemming_with_the_stop_words_of_another_language():
    assert IN_R["other_stop_words"] == ["bell", "case"]
    stop_list = ["il", "lo", "la", "le", "gli", "di", "che", "della", "nella", "sono", "questo"]
    options = {"stemming": True, "stopwords": [*stop_list, "anche"]}
    with pytest.raises(lp.LsaError, match="stop words are Italian") as error:
        counted("le case belle", **options)
    assert error.value.setting == "language"
    assert list(counted("le case belle", **options, language="english").terms) == ["bell", "case"]
    assert list(counted("le case belle", **options, language="italian").terms) == ["bell", "cas"]


def test_windows_1252(tmp_path):
    assert IN_R["windows_1252"] == "error"
    with pytest.warns(lp.LsaWarning, match="Windows-1252"):
        m = lp.textmatrix(write_files(tmp_path, {"a": "caffè però".encode("cp1252")}))
    assert list(m.terms) == ["caffè", "però"]


def test_files_with_one_base_name(tmp_path):
    assert IN_R["same_base_name"].loc["film"].to_dict() == {"2.txt": 1, "1.txt": 2}
    files = {"pos/1.txt": "good film", "neg/1.txt": "bad film", "2.txt": "film"}
    m = lp.textmatrix(write_files(tmp_path, files))
    assert m["film"].to_dict() == {"2.txt": 1, "neg/1.txt": 1, "pos/1.txt": 1}


def test_files_that_are_not_text(tmp_path):
    assert (IN_R["picture"], IN_R["pdf"]) == ("error", ["endobj", "obj", "pdf"])
    files = {"a": "aa bb", "b.png": b"\x89PNG" + bytes(range(32)), "c.pdf": "%PDF-1.4 obj endobj"}
    with pytest.warns(lp.LsaWarning, match=r"'b\.png', 'c\.pdf'"):
        assert list(lp.textmatrix(write_files(tmp_path, files)).docs) == ["a"]


def test_files_with_no_term_left():
    assert IN_R["no_term_left"] == "error"
    with pytest.warns(lp.LsaWarning, match="'d2', 'd3'") as warnings:
        assert counted("aa bb", "x", "").sum(axis=0).tolist() == [2, 0, 0]
    assert len(warnings) == 1


def test_one_row_or_column():
    assert (IN_R["one_row"], IN_R["one_column"]) == (False, False)
    assert counted("aa bb", "aa cc", min_glob_freq=2).shape == (1, 2)
    assert counted("aa bb", min_glob_freq=1).shape == (2, 1)


def test_stems_merge_before_the_bound():
    assert IN_R["stems_merge"] == ["aa"]
    m = counted("run runs running aa aa", stemming=True, min_doc_freq=2)
    assert m[:, 0].to_dict() == {"aa": 2, "run": 3}


def test_textvector_has_one_row_for_a_stem():
    assert IN_R["stems_in_textvector"] == ["run", "run"]
    ours = lp.textvector(lp.Corpus(["run runs"]), stemming=True)
    assert ours.to_numpy().tolist() == [["d1", "run", 2]]


def test_vocabulary_and_term_list_in_any_case():
    assert IN_R["vocabulary_case"].loc["Aa"].tolist() == [0, 0]
    assert counted("aa bb", "bb", vocabulary=["Aa", "bb"])["Aa"].tolist() == [1, 0]
    assert IN_R["query_case"] == [0, 1]
    assert lp.query("Ship boat", ["Ship", "boat"])[:, 0].tolist() == [1, 1]


def test_repeated_vocabulary_entry():
    assert IN_R["vocabulary_repeat"].to_numpy().tolist() == [[1, 1], [0, 0]]
    with pytest.raises(lp.LsaError, match="repeat: 'bb'"):
        counted("aa bb", "bb", vocabulary=["bb", "bb"])


def test_query_for_a_phrase():
    assert IN_R["query_phrase"] == [0, 1, 1]
    assert lp.query("new_york", ["new_york", "new", "york"])[:, 0].tolist() == [1, 0, 0]


def test_query_stemming_needs_a_language():
    assert IN_R["query_language"] == [0, 1]
    with pytest.raises(lp.LsaError, match="language"):
        lp.query("running katzen", ["run", "katz"], stemming=True)
    m = counted("runs", "cats", stemming=True)
    for termlist in (m, lp.lsa(m, 2)):
        assert lp.query("running", termlist)[:, 0].to_dict() == {"run": 1, "cat": 0}


def test_dims_below_two():
    assert IN_R["dims_below_two"] == [2, 2, 2]
    assert lp.lsa(SHIP, 1).k == 1
    for dims in (0, -1):
        with pytest.raises(lp.LsaError, match="at least 1"):
            lp.lsa(SHIP, dims)


def test_too_many_dims():
    assert IN_R["dims_too_many"] == "error"
    with pytest.raises(lp.LsaError, match=r"largest k .* is 5"):
        lp.lsa(SHIP, 6)


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        ("rule_too_many", lambda s: 99),
        ("whole_share", lp.dimcalc_share(1)),
        ("unreachable_ndocs", lp.dimcalc_ndocs(100)),
    ],
)
def test_a_rule_gives_at_most_all_dimensions(name, rule):
    assert IN_R[name] == "error"
    assert lp.lsa(SHIP, rule).k == 5


def test_kaiser_without_a_value_of_one():
    assert IN_R["kaiser_is_minus_infinity"]
    assert lp.dimcalc_kaiser()([0.5, 0.2]) == 0


@pytest.mark.filterwarnings("error")
def test_warning_of_zero_singular_values():
    assert IN_R["warns_of_discarded_zero"]
    assert lp.lsa(np.diag([2, 1, 0]), 2).k == 2
    assert IN_R["warns_of_small_scale"]
    assert lp.lsa(np.diag([2e-9, 1e-9]), 2).k == 2
    assert not IN_R["warns_of_relative_zero"]
    with pytest.warns(lp.LsaWarning, match="rank 1"):
        lp.lsa(np.diag([1e15, 1]), 2)


def test_all_zero_matrix():
    assert IN_R["all_zero"] == [0, 0]
    with pytest.raises(lp.LsaError, match="Every cell"):
        lp.lsa(SHIP * 0, 2)


def test_fold_in_matches_rows_by_name():
    tk = R["ship"]["tk"]
    right = tk @ tk.T @ QUERY[:, 0]
    assert mismatch(IN_R["fold_in_order"], right)
    space = lp.lsa(SHIP, 2)
    assert_same(right, lp.fold_in(QUERY[::-1, :], space)[:, 0])
    assert_same(right, lp.fold_in(counted("ocean whale ship"), space)[:, 0])
    with pytest.raises(lp.LsaError, match="no term"):
        lp.fold_in(counted("whale squid"), space)


def test_fold_in_with_a_zero_singular_value():
    assert IN_R["fold_in_zero_value"] == "error"
    m = lp.TextMatrix([[1, 0], [0, 0], [0, 0]])
    with pytest.warns(lp.LsaWarning, match="rank 1"):
        space = lp.lsa(m, 2)
    assert_same(m.to_pandas(), lp.fold_in(m, space))


def test_cosine_of_other_shapes():
    shapes = ("one_column", "query_matrix", "two_matrices")
    assert {IN_R[f"cosine_{shape}"] for shape in shapes} == {"error"}
    assert_same([[1]], lp.cosine(QUERY))
    assert_same([(2 / 3) ** 0.5, 0.5, 0.5**0.5, 0, 0, 0], lp.cosine(QUERY, SHIP))
    assert_same(R["cosine"]["ship"]["matrix"], lp.cosine(SHIP, SHIP))


def test_cosine_matches_by_name():
    assert_same(IN_R["cosine_order"], 1 / 3)
    assert_same(1, lp.cosine(SHIP[:, "d1"], SHIP[::-1, "d1"]))


@pytest.mark.parametrize("measure", ["pearson", "spearman"])
def test_associate_by_correlation(measure):
    r = IN_R["associate_measures"][measure]
    assert r["associate"] is None
    assert_same(r["cor"], lp.associate(SHIP, "ship", measure, threshold=-1))


def test_associate_with_an_unknown_term():
    assert IN_R["associate_unknown"] == "error"
    with pytest.raises(lp.UnknownNameError, match="Did you mean 'ship'"):
        lp.associate(SHIP, "shipp")


@pytest.mark.parametrize("name", IN_R["zero_row"])
def test_global_weight_of_a_zero_row(name):
    assert IN_R["zero_row"][name] == {"finite": False, "lsa": "error"}
    m = lp.TextMatrix(SHIP.to_pandas().reindex([*SHIP.terms, "none"], fill_value=0))
    weighting = getattr(lp, name)
    assert weighting(m)["none"] == 0
    assert_same(lp.lsa(SHIP * weighting(SHIP), 2).sk, lp.lsa(m * weighting(m), 2).sk)


def test_deleting_an_absent_triple():
    assert IN_R["delete_absent"] is None
    m = lp.example("ship")
    lp.set_triple(m, "d1", "topic", "people")
    lp.del_triple(m, "d1", "topic", "absent")
    assert lp.get_triple(m, "d1", "topic") == ["people"]


def test_a_batch_of_triples():
    position_of_c2 = "2"
    assert (position_of_c2, "p", "for m4") in zip(*IN_R["batch"], strict=True)
    m = lp.textmatrix(lp.example("landauer"))
    lp.set_triple(m, ["m4", "c2"], ["p", "q"], ["for m4", "for c2"])
    assert lp.get_triple(m).to_numpy().tolist() == [["m4", "p", "for m4"], ["c2", "q", "for c2"]]


def test_printed_blocks_do_not_overlap():
    assert IN_R["print_overlap"].count("26. t26") == 2
    shown = re.findall(r"^\d+\. \w+", str(lp.TextMatrix(np.ones((37, 2)))), re.MULTILINE)
    assert len(shown) == len(set(shown)) == 36


def test_dimcalc_fraction_is_public():
    assert not IN_R["fraction_exported"]
    assert lp.lsa(SHIP, lp.dimcalc_fraction(0.5)).k == 3


def test_samples_have_a_fixed_seed():
    assert not IN_R["samples_repeat"]
    assert lp.sample_textmatrix(SHIP, 6) == lp.sample_textmatrix(SHIP, 6)
    assert lp.sample_textmatrix(SHIP, 6) != lp.sample_textmatrix(SHIP, 6, seed=1)


def test_positions_count_from_zero():
    assert IN_R["first_position"] == 1
    names, positions = lp.sample_textmatrix(SHIP, 6, index_return=True)
    assert names[positions.index(0)] == SHIP[:, 0].name == "d1"
