"""Each command's help fits a screen, and its examples work."""

import io
import shlex
import sys

import pytest

import lsa_port as lp
from lsa_port.cli.program import build_parser

_SCREEN = 26


def commands():
    listed = build_parser().format_help().partition("  COMMAND\n")[2].partition("\n\n")[0]
    return [line.split()[0] for line in listed.splitlines() if line[4] != " "]


@pytest.fixture
def help_of(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")

    def help_of(*arguments):
        with pytest.raises(SystemExit) as stopped:
            build_parser().parse_args(arguments)
        assert stopped.value.code == 0
        return capsys.readouterr().out

    return help_of


@pytest.mark.parametrize("command", commands())
def test_help_is_short_and_the_shared_options_are_one_step_away(help_of, command):
    short, whole = help_of(command, "--help"), help_of(command, "--help-all")
    assert len(short.splitlines()) <= _SCREEN
    assert max(map(len, short.splitlines())) <= 80
    assert f"lsa-port {command}" in short.splitlines()[1]
    assert "--quiet" in whole
    assert "--stemming" not in short
    assert ("--stemming" in whole) == ("--help-all" in short) == ("SOURCE" in short)


@pytest.mark.parametrize("command", [[], *([name] for name in commands())], ids=str)
def test_every_example_runs(run, help_of, monkeypatch, command):
    examples = help_of(*command, "-h").partition("\n\n")[0].replace("\\\n", "").splitlines()[1:]
    assert examples
    # A part of the reviews is enough, and quicker.
    lp.write_table(lp.example("reviews").table[:70], "reviews.csv")
    for example in examples:
        piped = ""
        for step in example.split(" | "):
            program, *arguments = shlex.split(step)
            if program == "echo":
                piped = " ".join(arguments)
                continue
            assert program == "lsa-port"
            monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped.encode())))
            status, piped, err = run(*arguments)
            assert status == 0, err
        assert piped
