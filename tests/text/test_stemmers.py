"""The stems are those of Snowball 2, whichever stemmers are installed."""

import sys
from types import SimpleNamespace

import pytest
import snowballstemmer

import lsa_port as lp
from lsa_port.text.languages import stemmer

# From R's SnowballC::wordStem. Snowball 3 gives "lichamelijk", "ophef" and "lehr".
STEMS_IN_R = [
    ("dutch", "lichamelijke", "licham"),
    ("dutch", "opheffen", "opheff"),
    ("german", "lehrerinnen", "lehrerinn"),
]


@pytest.fixture
def pystemmer_3(monkeypatch):
    later = SimpleNamespace(
        algorithms=lambda: ["dutch", "dutch_porter", "german"],
        Stemmer=lambda _: pytest.fail("Snowball 3 was used"),
    )
    monkeypatch.setitem(sys.modules, "Stemmer", later)
    monkeypatch.setattr(snowballstemmer, "Stemmer", later, raising=False)
    monkeypatch.setattr(snowballstemmer, "cext_available", True)


@pytest.mark.parametrize(("language", "word", "stem"), STEMS_IN_R)
def test_the_installed_stemmer_gives_the_stems_of_r(language, word, stem):
    assert stemmer(language)([word]) == [stem]


@pytest.mark.parametrize(("language", "word", "stem"), STEMS_IN_R)
def test_pystemmer_3_is_passed_over(pystemmer_3, language, word, stem):
    assert stemmer(language)([word]) == [stem]


def test_snowball_3_alone_is_refused(pystemmer_3, monkeypatch, tmp_path):
    (tmp_path / "dutch_porter_stemmer.py").touch()
    monkeypatch.setattr(snowballstemmer, "__path__", [str(tmp_path)])
    with pytest.raises(lp.LsaError, match='pip install "snowballstemmer<3"'):
        stemmer("dutch")


@pytest.mark.parametrize("language", lp.languages()["stemming"])
def test_the_stems_are_the_same_without_pystemmer(language, monkeypatch):
    words = lp.stopwords(language)
    as_installed = stemmer(language)(words)
    monkeypatch.setitem(sys.modules, "Stemmer", None)
    assert stemmer(language)(words) == as_installed
