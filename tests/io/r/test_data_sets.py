import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

import lsa_port as lp
from lsa_port.io import examples
from lsa_port.io.examples import data

STAND_INS = Path(__file__).parents[1] / "r_fixtures" / "data"


@pytest.fixture
def archive(tmp_path):
    with tarfile.open(path := tmp_path / "lsa_0.0.tar.gz", "w:gz") as packed:
        packed.add(STAND_INS, "lsa/data")
    return path


def test_each_kind_of_source_gives_each_kind_of_data(archive):
    for source in (STAND_INS, STAND_INS.parent, archive):
        assert data("stopwords_de", source) == ["ab", "Straße"]
        assert data("corpus_training", source)["ocean", "d2"] == 2
        assert data("corpus_scores", source).to_dict() == {"V2": {"a.txt": 3, "b.txt": 2.75}}


def test_the_source_defaults_to_the_environment(monkeypatch):
    monkeypatch.setenv("LSA_PORT_R_DATA", str(STAND_INS))
    assert data("stopwords_de") == ["ab", "Straße"]
    monkeypatch.delenv("LSA_PORT_R_DATA")
    with pytest.raises(lp.LsaError, match=r"download\.packages.*LSA_PORT_R_DATA"):
        data("stopwords_de")


def test_refusals(archive, tmp_path, monkeypatch):
    shutil.copy(STAND_INS / "stopwords_de.rda", tmp_path / "stopwords_nl.rda")
    (tmp_path / "cut.tar.gz").write_bytes(archive.read_bytes()[:300])
    for name, source, message in [
        ("stopwords_it", archive, "stopwords_pl"),
        ("stopwords_en", archive, "There is no stopwords_en.rda"),
        ("stopwords_en", STAND_INS, "There is no stopwords_en.rda"),
        ("stopwords_nl", tmp_path, "not that of R's lsa"),
        ("stopwords_de", tmp_path / "cut.tar.gz", "cut off|not a whole"),
        ("stopwords_de", tmp_path / "absent", "Cannot read"),
    ]:
        with pytest.raises(lp.LsaError, match=message):
            data(name, source)
    monkeypatch.setattr(examples, "MAX_FILE_BYTES", 100)
    with pytest.raises(lp.TooLargeError):
        data("stopwords_de", archive)


def test_the_real_data_sets_have_the_sizes_that_r_reports(corpora):
    source = corpora / "r-lsa"
    lengths = {"ar": 434, "de": 370, "en": 424, "fr": 890, "nl": 260, "pl": 277}
    assert {code: len(data(f"stopwords_{code}", source)) for code in lengths} == lengths
    assert "£" in data("stopwords_fr", source)
    assert data("corpus_training", source).shape == (1056, 74)
    assert data("corpus_essays", source).shape == (1056, 26)
    assert data("corpus_scores", source).shape == (26, 1)


def test_the_essay_demo_gives_the_figures_of_r(corpora, tmp_path):
    script = Path(__file__).parents[3] / "scripts" / "replications" / "replicate_essays.py"
    command = [sys.executable, script, corpora / "r-lsa", "--out", tmp_path]
    assert b"3 of 3 results agree with R" in subprocess.check_output(command)
