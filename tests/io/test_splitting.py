"""Any source can be split into sentences, paragraphs or lines."""

import pandas as pd
import pytest

import lsa_port as lp
from lsa_port.table.details import details_of

REVIEWS = pd.DataFrame(
    {
        "review": ["Kind staff. Cold soup!", None, "Slow lift\n\nDirty room. Dr. Lee agreed."],
        "stars": [4, 3, 1],
    },
    index=[30, 10, 20],
)
SENTENCES = ("Kind staff.", "Cold soup!", "", "Slow lift", "Dirty room.", "Dr. Lee agreed.")


def source_columns(corpus):
    return [name for name, each in details_of(corpus.table).items() if each.get("names_source")]


@pytest.mark.parametrize("ending", ["csv", "xlsx", "txt"])
def test_the_sentences_of_a_table_keep_their_rows_columns(tmp_path, ending):
    path = tmp_path / f"reviews.{ending}"
    if ending == "txt":
        REVIEWS.to_csv(path, sep="\t", index=False)
    else:
        lp.write_table(REVIEWS.reset_index(drop=True), path)
    corpus = lp.read(path, text="review", label="stars", split="sentences")
    assert corpus.texts == SENTENCES
    assert corpus.names == ("d1:1", "d1:2", "d2:1", "d3:1", "d3:2", "d3:3")
    assert corpus.labels == tuple("443111")
    assert corpus.table["stars"].tolist() == [4, 4, 3, 1, 1, 1]
    assert corpus.table["row"].tolist() == ["d1", "d1", "d2", "d3", "d3", "d3"]
    assert source_columns(corpus) == ["row"]


def test_a_frames_index_gains_a_level(tmp_path):
    frame = REVIEWS.dropna()
    before = frame.copy()
    study = lp.Study(frame, split="sentences", k=2)
    assert study.index.tolist() == [(30, 1), (30, 2), (20, 1), (20, 2), (20, 3)]
    assert study.subset(study.corpus.table["stars"] > 3).corpus.texts == SENTENCES[:2]
    assert frame.equals(before)
    assert not frame.attrs

    study.save(tmp_path / "split.lsa")
    opened = lp.Study(tmp_path / "split.lsa")
    assert opened.corpus.table.equals(study.corpus.table)
    assert source_columns(opened.corpus) == ["row"]


def test_each_part_of_joined_columns_stays_in_its_own():
    papers = pd.DataFrame({"title": ["Moss"], "abstract": ["It grows. It dies."], "row": [9]})
    corpus = lp.read_corpus(papers, text=["title", "abstract"], split="sentences")
    assert corpus.table[["title", "abstract"]].fillna("").to_numpy().tolist() == [
        ["Moss", ""],
        ["", "It grows."],
        ["", "It dies."],
    ]
    assert corpus.table["row"].tolist() == [9, 9, 9]
    assert corpus.table[source_columns(corpus)[0]].tolist() == ["d1"] * 3


def test_a_corpus_keeps_its_names_and_labels():
    corpus = lp.Corpus({"a": "One\r\n\r\nTwo", "b": "Three"}, labels=[1, 2])
    parts = lp.Study(corpus, split="paragraphs").corpus
    assert parts.texts == ("One", "Two", "Three")
    assert (parts.names, parts.labels) == (("a:1", "a:2", "b:1"), (1, 1, 2))


def test_lists_of_tokens_stay_so():
    parts = lp.Study([["New York", "sleeps", ".", "Go"]], split="sentences").corpus
    assert parts.tokens == (("New York", "sleeps", "."), ("Go",))


def test_the_sentences_of_files_know_their_file(tmp_path):
    (tmp_path / "a.txt").write_text("It rains, and\nrains. We stay.\n\n* * *\n\nThe end")
    (tmp_path / "b.txt").write_text("Sun!")
    corpus = lp.read(tmp_path, split="sentences")
    assert corpus.texts == ("It rains, and\nrains.", "We stay.", "The end", "Sun!")
    assert corpus.table["file"].tolist() == ["a.txt"] * 3 + ["b.txt"]
    assert source_columns(corpus) == ["file"]


def test_a_folder_of_tables_is_split_by_row(tmp_path):
    for name in ("a.csv", "b.csv"):
        (tmp_path / name).write_text('text,stars\n"One\n\nTwo",5\n')
    assert lp.read(tmp_path, split="paragraphs").texts == ("One", "Two") * 2


@pytest.mark.parametrize(("source", "split"), [(lp.example("ship"), "lines"), (["A"], "words")])
def test_what_cannot_be_split_is_refused(source, split):
    with pytest.raises(lp.LsaError) as error:
        lp.Study(source, split=split)
    assert error.value.setting == "split"
