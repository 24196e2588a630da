import os
import threading
import zipfile

import pandas as pd
import pyreadstat
import pytest

import lsa_port as lp


@pytest.fixture
def waves(saved, workbook, tmp_path):
    first = saved("id,text,age\n1,a b,30\n2,c d,40\n", "waves/1.csv")
    second = workbook([["Text", "ID"], ["e f", 3]], "waves/2.xlsx")
    with zipfile.ZipFile(tmp_path / "waves.zip", "w") as archive:
        for path in (first, second):
            archive.write(path, f"waves/{path.name}")
    return {"list": [first, second], "folder": tmp_path / "waves", "zip": tmp_path / "waves.zip"}


@pytest.mark.parametrize("form", ["list", "folder", "zip"])
def test_tables_are_joined_with_a_column_for_their_file(waves, form):
    corpus = lp.read(waves[form], label="file")
    assert (corpus.texts, corpus.names) == (("a b", "c d", "e f"), ("1", "2", "3"))
    assert corpus.labels == ("1.csv", "1.csv", "2.xlsx")
    assert lp.table_text(corpus.table).endswith("2\tc d\t40\t1.csv\n3\te f\t\t2.xlsx\n")
    assert lp.file_kind(waves[form]) == "table"
    assert lp.read_table(waves[form]).shape == (3, 4)


def test_headings_that_differ_only_in_case_keep_their_columns(saved):
    paths = [saved("text,q\na b,1\n", "1.csv"), saved("text,Q,q\nc d,2,3\n", "2.csv")]
    assert lp.table_text(lp.read_table(paths)).splitlines() == [
        "text\tq\tq (2)\tfile",
        "a b\t1\t\t1.csv",
        "c d\t2\t3\t2.csv",
    ]


def test_the_missing_values_of_each_file_stay_missing(tmp_path):
    def save(name, codes, missing):
        table = pd.DataFrame({"text": ["a b"] * len(codes), "group": codes})
        pyreadstat.write_sav(table, tmp_path / name, missing_ranges={"group": missing})
        return tmp_path / name

    paths = [save("1.sav", [1, 7, 9], [9]), save("2.sav", [2, 99], [99]), save("3.sav", [7], [7])]
    corpus = lp.read_corpus(paths, label="group")
    assert corpus.labels[:5] == ("1", "7", None, "2", None)


@pytest.mark.parametrize("german", ["1.200", "1,5"])
def test_tables_with_different_decimal_marks_are_refused(saved, german):
    first = saved(f"text;p;q\na b;{german};2,5\n", "de.csv")
    with pytest.raises(lp.LsaError, match=r"63\.422 in 'p' would be read as 63422"):
        lp.read_table([first, saved("text,p\nc d,63.422\n", "en.csv")])
    assert len(lp.read_table([first, first])) == 2


def test_the_fewer_kind_of_file_is_left_out_and_named(waves, saved):
    saved("Read me.", "waves/a.txt")
    with pytest.warns(lp.LsaWarning, match=r"as tables.*left out: 'a\.txt'"):
        assert len(lp.read(waves["folder"])) == 3
    saved("One.", "waves/b.txt"), saved("Two.", "waves/c.txt")
    assert lp.file_kind(waves["folder"]) == "texts"
    with pytest.warns(lp.LsaWarning, match=r"as documents.*left out: '1\.csv', '2\.xlsx'"):
        assert lp.read(waves["folder"]).texts == ("Read me.", "One.", "Two.")
    with pytest.warns(lp.LsaWarning, match="as tables"):
        assert lp.read(waves["folder"], text="text").texts == ("a b", "c d", "e f")


def test_a_table_without_the_column_of_texts_is_named(waves, saved):
    other = saved("id,comment\n9,g h\n", "other.csv")
    with pytest.raises(lp.LsaError, match=r"no column 'text' in 'other\.csv'"):
        lp.read([*waves["list"], other])
    assert lp.read([*waves["list"], other], text=["text", "comment"]).texts[2:] == ("e f", "g h")


def test_a_broken_file_is_skipped_in_a_folder_and_refused_in_a_list(waves, saved):
    broken = saved("{", "waves/3.json")
    with pytest.warns(lp.LsaWarning, match=r"Skipped.*3\.json"):
        assert len(lp.read(waves["folder"])) == 3
    with pytest.raises(lp.LsaError, match=r"3\.json"):
        lp.read([*waves["list"], broken])
    with pytest.raises(lp.LsaError, match="list of files to read is empty"):
        lp.read([])


def test_a_list_of_documents_and_of_folders(saved):
    paths = [saved("One.", "pos/a.txt"), saved("Two.", "neg/a.txt")]
    assert lp.read(paths).names == ("pos/a.txt", "neg/a.txt")
    assert lp.read([path.parent for path in paths]).labels == ("pos", "neg")


def test_a_paragraph_remembers_its_file(saved):
    paths = [saved("One.\n\nTwo.", "ann.txt"), saved("Three.", "bo.txt")]
    corpus = lp.read(paths, split="paragraphs", label="file")
    assert corpus.names == ("ann.txt:1", "ann.txt:2", "bo.txt:1")
    assert corpus.labels == ("ann.txt", "ann.txt", "bo.txt")
    assert lp.column_labels(lp.read(paths[0], split="lines"), "file") == ("ann.txt",) * 2


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
@pytest.mark.parametrize(
    "content",
    ["Q1,age\nvery good,3\ntoo slow,4\n", '{"text": "a"}\n{"text": "b"}\n', ",a\nx,1\ny,2\n", None],
)
def test_a_pipe_is_read_once(tmp_path, workbook, content):
    data = content.encode() if content else workbook([["text"], ["a"], ["b"]]).read_bytes()
    os.mkfifo(pipe := tmp_path / "stdin")
    threading.Thread(target=pipe.write_bytes, args=[data], daemon=True).start()
    found = lp.read(pipe)
    assert len(found if isinstance(found, lp.Corpus) else found.terms) == 2
