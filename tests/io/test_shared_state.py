"""Reading and writing leave alone what the whole process shares."""

import csv
import json
import logging
import subprocess
import sys

import pytest

import lsa_port as lp

# Longer than the csv module's default limit of 131,072 characters.
LONG = "word " * 40_000 + "end"


@pytest.mark.parametrize(
    ("content", "cell"),
    [
        (f'id,text\n1,"{LONG}"\n2,x\n', LONG),
        (f'id,text\n2,x\n1,"{LONG}"', LONG),
        (f'id,text\n1,{LONG} 5" wide\n2,x\n', f'{LONG} 5" wide'),
        (f'id,text\n1, "{LONG}, too"\n2,x\n', f"{LONG}, too"),
        (f'"id" "text"\n"1" "{LONG}"\n"2" "x"\n', LONG),
    ],
    ids=["regular", "no last line end", "inner mark", "padded", "from R"],
)
def test_a_long_cell_is_read_without_the_csv_modules_limit(tmp_path, content, cell):
    (tmp_path / "long.csv").write_text(content)
    limits = set()

    def watch(frame, event, argument):
        limits.add(csv.field_size_limit())

    before = csv.field_size_limit(1000)
    # This looks at the limit around every call, as another thread might.
    sys.setprofile(watch)
    try:
        table = lp.read_table(tmp_path / "long.csv")
    finally:
        sys.setprofile(None)
        limits.add(csv.field_size_limit(before))
    assert limits == {1000}
    assert sorted(table["text"]) == [cell, "x"]


def test_only_our_own_reading_of_bibtex_is_kept_out_of_the_log(tmp_path, caplog):
    from bibtexparser.entrypoint import parse_string

    text = "@article{a, title = {Open\n@article{b, title = {Whole}}\n"
    (tmp_path / "a.bib").write_text(text)
    with caplog.at_level(logging.WARNING):
        with pytest.warns(lp.LsaWarning, match="Left out entries"):
            lp.read_table(tmp_path / "a.bib")
        assert not caplog.records
        parse_string(text)
        assert caplog.records
    assert not logging.getLogger("bibtexparser").handlers


def test_a_csv_file_loads_no_library_of_another_format(tmp_path):
    (tmp_path / "a.csv").write_text("text\nA short answer\nAnother short answer\n")
    script = (
        "import json, sys, lsa_port as lp; lp.write_table(lp.read('a.csv').table, 'b.csv'); "
        "print(json.dumps(list(sys.modules)))"
    )
    ran = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, check=True
    )
    heavy = {
        *("bibtexparser", "pylatexenc", "pypdfium2", "docx", "xlrd", "xlsxwriter"),
        *("pyreadstat", "pyarrow.parquet", "rdata", "scipy.io", "sklearn", "matplotlib"),
    }
    assert heavy & set(json.loads(ran.stdout)) == set()
