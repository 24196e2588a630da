"""A script's own ``gsub`` steps, and ``weightSMART``."""

import numpy as np
import pytest

import lsa_port as lp
from lsa_port.text import r_tokenizers

COUNTS = lp.TextMatrix(
    [[1, 3, 1, 1, 0, 1], [2, 0, 0, 5, 0, 0], [0, 1, 0, 0, 0, 0], [4, 1, 0, 0, 0, 0]],
    ["a", "bb", "cåc", "dddd"],
)
# The second column of tm 0.7-18's weightSMART(m, spec, list(pivot = 2, slope = 0.3, alpha = 0.5)).
SMART = {
    "nnn": [3, 0, 1, 1],
    "ltc": [0.2307576659, 0, 0.8772908059, 0.5379083949],
    "atn": [0.2630344058, 0, 1.7233083338, 1.0566416671],
    "btu": [0.1370245454, 0, 1.3466044881, 0.8256667617],
    "Lnb": [0.4706120372, 0, 0.1820575877, 0.1820575877],
    "Ltc": [0.2307576659, 0, 0.8772908059, 0.5379083949],
}


@pytest.mark.parametrize("spec", SMART)
def test_smart_weights_are_tms(spec):
    weighted = lp.weight_smart(COUNTS, spec, {"pivot": 2, "slope": 0.3, "alpha": 0.5})
    np.testing.assert_allclose(weighted[:, 1], SMART[spec], atol=1e-10)
    assert not weighted[:, 4].any()


def test_each_term_has_its_own_probabilistic_weight():
    # max(0, log2((6 - df) / df)) for df of 5, 2, 1 and 2. tm gives every term the largest of these.
    np.testing.assert_allclose(
        lp.weight_smart(COUNTS, "bpn").to_pandas().max(axis=1), [0, 1, np.log2(5), 1]
    )


def test_smart_weights_refuse_what_they_cannot_do():
    with pytest.raises(lp.LsaError, match="a letter each"):
        lp.weight_smart(COUNTS, "ltx")
    with pytest.raises(lp.LsaError, match="needs the number 'slope'"):
        lp.weight_smart(COUNTS, "ltu")
    with pytest.raises(lp.LsaError, match="because weight_smart"):
        lp.lsa(lp.weight_smart(COUNTS, "ltc"), 2).search("bb")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("/", "a pattern, its replacement"),
        (["(", ""], "cannot replace"),
        (["[[:letter:]]", ""], "no class"),
        (["a", "", "pearl"], "Did you mean 'perl'"),
        (["(a)", r"\U\1", "perl"], "change of case"),
        (["((a{999}){999}){999}", ""], "too many repeats"),
    ],
)
def test_a_bad_gsub_is_refused(arguments, cause):
    with pytest.raises(lp.LsaError, match=cause):
        lp.tm_matrix(lp.Corpus(["ships"]), [("gsub", arguments)])


def test_a_pattern_that_never_ends_is_stopped(monkeypatch):
    monkeypatch.setattr(r_tokenizers, "_MOST_SECONDS", 0.01)
    with pytest.raises(lp.LsaError, match="took over"):
        lp.tm_matrix(lp.Corpus(["a" * 99 + "!"]), [("gsub", ["(a|aa)+$", "", "perl"])])


def test_shared_words_do_not_reveal_the_names_in_a_pattern():
    harmless = [("gsub", [each, " "]) for each in (r"https?\S+|[[:punct:]]", "[^a-z0-9]{1,100}")]
    steps = [("gsub", [r"\bKowalski", ""]), ("gsub", ["boats", "ships"]), *harmless, "stemDocument"]
    tokenizer = lp.tm_matrix(lp.Corpus(["Kowalski's boat, ships"]), steps).recipe.tokenizer
    with pytest.warns(lp.LsaWarning, match="Kowalski.* is left out"):
        shared = tokenizer.restrict(["boat", "ship"])
    assert shared.steps == tokenizer.steps[1:]
