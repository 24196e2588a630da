"""Pipes as the source and as the output."""

import gzip
import io
import os
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import pandas as pd
import pytest

import lsa_port as lp
from lsa_port.cli import main

needs_fifos = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no named FIFOs")


@pytest.fixture
def pipe(monkeypatch, tmp_path):
    """Runs a command with these bytes as its input. It gives the status, bytes and notes."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    Path("small.csv").write_text(
        "text,label\na ship at sea,sea\nthe boat at sea,sea\na tall tree,land\nthe old tree,land\n"
    )

    def pipe(command, given=b""):
        out, err = io.TextIOWrapper(io.BytesIO()), io.StringIO()
        with monkeypatch.context() as patch:
            patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(given)))
            patch.setattr(sys, "stdout", out)
            patch.setattr(sys, "stderr", err)
            status = main(command.split())
        out.flush()
        assert not list((tmp_path / "temporary").iterdir())
        return status, out.buffer.getvalue(), err.getvalue()

    return pipe


@pytest.mark.parametrize(
    "command",
    [
        "info {}",
        "export {} documents",
        "export {} counts",
        "themes {} -n 2",
        "search {} ship",
        "neighbors {} ship --rare",
        "words {}",
        "concordance {} ship",
        "terms {}",
        "cluster {} -n 2",
        "explain {} sea --held-out 0",
        "classify {} --folds 2 --method rocchio",
        "classify small.csv --predict {} --method rocchio",
    ],
)
def test_a_pipe_gets_just_what_a_file_does(pipe, command):
    assert pipe(command.format("small.csv") + " -o out.csv")[0] == 0
    status, out, _ = pipe(command.format("-") + " -o -", Path("small.csv").read_bytes())
    assert (status, out.decode()) == (0, Path("out.csv").read_bytes().decode("utf-8-sig"))


@pytest.mark.parametrize(
    "writer",
    [
        "fit small.csv -o -",
        "export small.csv space -o -",
        "export small.csv space -o - --format rds",
        "export small.csv counts -o - --format xlsx",
        "export small.csv counts -o - --format .TSV",
    ],
)
def test_one_command_reads_what_another_writes(pipe, writer):
    terms = pipe("export - terms -o -", pipe(writer)[1])[1]
    assert set(pd.read_csv(io.BytesIO(terms))["term"]) == set(lp.Study("small.csv").counts.terms)


def test_the_formats_of_a_report_and_of_settings(pipe):
    assert pipe("report small.csv --sections themes -o -")[1].lower().startswith(b"<!doctype html")
    settings = pipe("export small.csv settings --drop ship -o -")[1]
    assert b"ship" not in pipe("words small.csv --settings -", settings)[1]


def test_a_packed_source_is_unpacked(pipe):
    table = Path("small.csv").read_bytes()
    assert pipe("words -", gzip.compress(table))[1] == pipe("words small.csv")[1]


def test_the_format_of_the_source_can_be_named(pipe):
    def documents(options):
        out = pipe(f"export - documents -o - {options}", b"said\nship sea\nold tree\n")[1]
        return len(pd.read_csv(io.BytesIO(out)))

    assert list(map(documents, ["", "--source-format csv", "--split lines"])) == [1, 2, 3]


def test_a_format_alone_asks_for_standard_output(pipe):
    assert pipe("words small.csv --format tsv")[1] == pipe("words small.csv -o - --format tsv")[1]


@pytest.mark.parametrize(
    "command",
    [
        "words - --stopwords -",
        "words small.csv -o - --json",
        "words small.csv -o - --format docx",
        "words small.csv -o out.csv --format tsv",
        "words small.csv --source-format tsv",
        "words - --source-format exe",
        "words - -o -",
        "search small.csv ship -o - -k 99 --quiet",
    ],
)
def test_a_refusal_writes_nothing(pipe, command):
    status, out, err = pipe(command)
    assert (status, out, err.count("\n")) == (2, b"", 1)


def test_quiet_leaves_only_the_result(pipe):
    _, out, err = pipe("search small.csv ship unheard")
    assert err
    assert pipe("search small.csv ship unheard -q") == (0, out, "")
    assert pipe("fit small.csv -o s.lsa --quiet") == (0, b"", "")
    assert pipe("themes small.csv -n 2 -o - --quiet")[2] == ""


@needs_fifos
@pytest.mark.parametrize(("options", "status"), [("", 0), ("--text none", 2)])
def test_fifos_are_read_once_and_never_left_waiting(pipe, options, status):
    os.mkfifo("in")
    os.mkfifo("out.tsv")
    received = []

    def other_end():
        Path("in").write_bytes(Path("small.csv").read_bytes())
        received.append(Path("out.tsv").read_bytes())

    thread = threading.Thread(target=other_end, daemon=True)
    thread.start()
    assert pipe(f"words in -o out.tsv {options}")[:2] == (status, b"")
    thread.join(30)
    assert received == [b"" if status else pipe("words small.csv --format tsv")[1]]
    assert pipe("words in -o in")[0] == 2


@needs_fifos
def test_dev_stdout_is_the_pipe_of_the_process(pipe):
    lp.write_matrix(lp.example("ship"), "ship.csv")
    command = [sys.executable, "-m", "lsa_port", "export", "ship.csv", "counts", "-o/dev/stdout"]
    done = subprocess.run(command, capture_output=True, timeout=120, check=True)
    assert done.stdout == Path("ship.csv").read_bytes().removeprefix(b"\xef\xbb\xbf")
