"""A study's passages, its one reading of the texts, and the passages that it leaves out."""

import numpy as np
import pandas as pd
import pytest

import lsa_port as lp
from lsa_port.core.progress import silent
from lsa_port.study import stages
from lsa_port.text.word_stream import WordStream
from tests.text.test_repeated import FOOTER, own_texts, with_ending


def test_passages_are_parts_of_the_texts_under_the_users_index():
    texts = pd.Series(["Dr. Lee came.  We left!", "", "no marks"], [7, 8, 9])
    table = lp.Study(texts).passages()
    assert table.index.tolist() == [7, 7, 9]
    assert table["text"].tolist() == ["Dr. Lee came.", "We left!", "no marks"]
    assert [texts.iloc[each.row][each.start : each.end] for each in table.itertuples()] == table[
        "text"
    ].tolist()
    assert lp.Study(texts).passages(where=texts == "no marks")["row"].tolist() == [2]


def test_a_matrix_has_no_passages():
    with pytest.raises(lp.LsaError):
        lp.Study(lp.example("ship")).passages()


def test_the_passages_of_folded_documents_are_counted_over_the_fitted_terms():
    study = lp.Study(own_texts(20), min_docs=2, ngrams=2, k=2)
    study = study.add(["Late bus. Unheard rude driver."], refit=False).replace(stemming=False)
    summed = np.zeros(study.counts.shape[::-1])
    passages, counts = study._stages.passages(silent), study._stages.passage_counts(silent)
    np.add.at(summed, passages.document, counts.toarray())
    assert passages.document[-2:].tolist() == [20, 20]
    assert np.array_equal(summed.T, study.counts.cells.toarray())


def test_a_report_reads_the_texts_once(tmp_path, monkeypatch):
    read, stream = [], WordStream.read

    def spy(self, texts, total, pool):
        read.append(total)
        return stream(self, texts, total, pool)

    monkeypatch.setattr(WordStream, "read", spy)
    monkeypatch.setattr(stages, "_ALWAYS_TOKENIZED", 0)
    study = lp.Study(lp.example("reviews"), k=5)
    study.report(tmp_path / "report.html", sections=["summary", "data", "themes", "classifier"])
    study.phrases()
    study.search('"front desk"')
    assert read == [200]


@pytest.fixture
def mails():
    study = lp.Study(with_ending(f"\n\n{FOOTER}"), k=3)
    with pytest.warns(lp.LsaWarning, match="meant only for the named recipient"):
        return study.compute()


def test_a_footer_is_left_out_and_shown(mails):
    plain = lp.Study(own_texts(60)).counts
    assert mails.counts.terms.equals(plain.terms)
    assert np.array_equal(mails.counts.cells.toarray(), plain.cells.toarray())
    assert mails.boilerplate().to_numpy().tolist() == [[FOOTER, 20]]
    assert mails.corpus[0].endswith(FOOTER)


def test_a_setting_keeps_the_footer(mails):
    kept = mails.replace(remove_boilerplate=False)
    assert kept.counts["recipient"].sum() == 20
    assert kept.boilerplate().empty


def test_new_texts_lose_the_footer_after_saving(mails, tmp_path):
    mails.save(tmp_path / "mails.lsa")
    study = lp.Study(tmp_path / "mails.lsa")
    assert study.tokenize(f"Rude driver. {FOOTER}") == ["rude", "driver"]
    assert study.drop_terms("bus").boilerplate()["text"].tolist() == [FOOTER]
