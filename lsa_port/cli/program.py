"""Parses the command line, runs one command, and turns any failure into one line."""

import errno
import io
import os
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path

import lsa_port as lp
from lsa_port.cli import learning, retrieval, searching, spaces, themes, words
from lsa_port.cli.console import Console
from lsa_port.cli.options import flag, refuse_overwriting
from lsa_port.cli.parsing import Parser
from lsa_port.cli.streams import ordinary_files

_BAD_INPUT = 2
_EXAMPLES = ("lsa-port example reviews -o reviews.csv", "lsa-port themes reviews.csv")


def build_parser() -> Parser:
    parser = Parser(
        _EXAMPLES,
        prog="lsa-port",
        description="Latent semantic analysis of your texts.",
        epilog="lsa-port COMMAND --help shows a command's examples and options.",
    )
    version = f"%(prog)s {lp.__version__} (sparse products: {lp.sparse_kernel()})"
    parser.add_argument("--version", action="version", version=version, help="show the version")
    commands = parser.add_subparsers(
        title="commands", metavar="COMMAND", required=True, prog=parser.prog
    )
    for module in (spaces, themes, searching, retrieval, words, learning):
        module.add_commands(commands.add_parser)
    return parser


def _describe(problem: object) -> str:
    if not isinstance(problem, lp.LsaError | lp.LsaWarning):
        return str(problem)
    message = str(problem.message.worded(flag))
    if isinstance(problem, lp.LsaError) and problem.setting == "contents":
        message += " Use the file that it was made from, or save it with fit --with-texts."
    return message


def _is_closed_pipe(error: Exception) -> bool:
    if sys.platform == "win32" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        # That is also what Windows says of a bad file name.
        return error.filename is None
    return isinstance(error, BrokenPipeError)


def _drop_unwritable_output() -> None:
    """Python would try it again at exit, and complain."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def run(arguments: Sequence[str] | None = None) -> int:
    """Run the command. The exit status is 0, 1 if nothing was found, or 2 for bad input."""
    # Python has None for a stream that is closed, and would print its notes among the results.
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:
            setattr(sys, name, Path(os.devnull).open("w"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            encoding = None if stream.isatty() else "utf-8"
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    console = Console()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("default", lp.LsaWarning)
            warnings.showwarning = lambda message, *_, **__: console.note(_describe(message))
            typed = sys.argv[1:] if arguments is None else arguments
            options = build_parser().parse_args(searching.protect_minus_words(typed))
            console.as_json = getattr(options, "json", False)
            console.is_quiet = options.quiet
            with ordinary_files(options, console):
                refuse_overwriting(options)
                status = options.run(options, console)
            sys.stdout.flush()
            if not status and console.found_language:
                console.note(f"language: {console.found_language} (--language changes it)")
            return status or 0
    except (lp.LsaError, OSError) as error:
        _drop_unwritable_output()
        if _is_closed_pipe(error):
            # The reader has seen enough.
            return 0
        console.error(_describe(error))
        return _BAD_INPUT
    except MemoryError:
        console.error("out of memory. Try a smaller -k, or --min-docs 2.")
        return _BAD_INPUT
    finally:
        console.end_progress()
