"""Pipes and devices as a command's input and output.

A pipe can be read only once, and most formats cannot be written to one piece by piece. So the
commands see only ordinary files: each input is first copied to one, and the output is sent from
one when it is complete.
"""

import codecs
import os
import re
import shutil
import stat
import sys
import zipfile
from argparse import Namespace
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

import lsa_port as lp
from lsa_port.cli.console import Console

STANDARD = "-"
"""The name of standard input, and of standard output."""

# The options that name files to read.
_DOCUMENTS = ("source", "also", "predict")
_INPUTS = (*_DOCUMENTS, "stopwords", "phrases", "settings", "mask_file", "queries", "judgements")
# Where one of these can hold the output, it is the default.
_TEXT_FORMATS = (".csv", ".html", ".vec", ".json", ".tsv", ".txt", ".mtx")
_DESCRIPTOR = re.compile(r"/dev/std(in|out|err)|/(dev|proc/[^/]+)/fd/\d+")
_GZIP = b"\x1f\x8b"


def is_stream(name: str) -> bool:
    """Whether ``name`` stands for a pipe, a device or a file that the shell has opened."""
    if name == STANDARD or _DESCRIPTOR.fullmatch(name):
        return True
    try:
        mode = Path(name).expanduser().stat().st_mode
    except (OSError, ValueError, RuntimeError):
        return False
    return not (stat.S_ISREG(mode) or stat.S_ISDIR(mode))


def named_inputs(options: Namespace) -> list[tuple[str, str]]:
    """Each file to read, after the option that names it."""
    found = []
    for option in _INPUTS:
        value = vars(options).get(option) or []
        found += [(option, name) for name in ([value] if isinstance(value, str) else value)]
    return found


@contextmanager
def ordinary_files(options: Namespace, console: Console) -> Iterator[None]:
    """Within the block, ``options`` names a temporary file in place of each stream."""
    piped = [(option, name) for option, name in named_inputs(options) if is_stream(name)]
    output = vars(options).get("output")
    if output is None and vars(options).get("format"):
        output = STANDARD
    if output is not None and not is_stream(output):
        _check_format_of_file(output, options.format)
        output = None
    _check_inputs(piped, output, vars(options).get("source_format"))
    suffix = None if output is None else _output_suffix(output, options)

    with ExitStack() as stack:

        def new_folder() -> Path:
            return Path(stack.enter_context(TemporaryDirectory(prefix="lsa-port-")))

        for option, name in piped:
            given_format = options.source_format if option in _DOCUMENTS else None
            copy = str(_receive(name, new_folder(), given_format, console))
            console.typed_names[copy] = name
            value = getattr(options, option)
            if isinstance(value, list):
                value[value.index(name)] = copy
            else:
                setattr(options, option, copy)
        if output is None:
            yield
            return
        # It is opened before the work, so that its reader is not left waiting if that fails.
        stream = stack.enter_context(_open_output(output))
        if suffix not in _TEXT_FORMATS and stream.isatty():
            raise lp.LsaError(f"A {suffix} file is not for a terminal. Give -o a file's name.")
        written = new_folder() / f"output{suffix}"
        options.output, console.is_streaming = str(written), True
        console.typed_names[str(written)] = output
        yield
        console.end_progress()
        _send(written, stream, console)


def _check_format_of_file(output: str, wanted: str | None) -> None:
    if wanted and Path(output).suffix.lower() != wanted:
        raise lp.LsaError(
            f"--format is for a pipe. A file's format is named by its ending: end {output!r} in "
            f"{wanted}."
        )


def _check_inputs(piped: list[tuple[str, str]], output: str | None, wanted: str | None) -> None:
    """Refuse what would wait for ever, or find a pipe already used up."""
    if wanted and not any(option in _DOCUMENTS for option, _ in piped):
        raise lp.LsaError("--source-format is for a pipe. A file's format is named by its ending.")
    written = [_pipe_of(sys.stdout), _pipe_of(sys.stderr)]
    if output not in (None, STANDARD):
        written.append(_pipe_of(output))
    seen: list[object] = []
    for _, name in piped:
        pipe = _pipe_of(sys.stdin if name == STANDARD else name)
        if pipe is not None and pipe in written:
            raise lp.LsaError(f"{name!r} is also the output, so it cannot be read.")
        if (pipe or name) in seen:
            raise lp.LsaError(f"{name!r} can be read only once. Put one of the inputs in a file.")
        seen.append(pipe or name)


def _output_suffix(output: str, options: Namespace) -> str:
    if vars(options).get("json") and _is_standard(output, sys.stdout):
        raise lp.LsaError("--json and -o cannot both have standard output. Leave one out.")
    endings = options.endings(options)
    if options.format and options.format not in endings:
        names = ", ".join(ending[1:] for ending in endings)
        raise lp.LsaError(f"--format is one of {names} here, not {options.format[1:]!r}.")
    preferred = (options.format, Path(output).suffix.lower(), *_TEXT_FORMATS, *endings)
    return next(suffix for suffix in preferred if suffix in endings)


def _status(file: Any) -> os.stat_result | None:
    """That of a name or of an open file, if the system has one."""
    with suppress(OSError, ValueError, AttributeError):
        is_name = isinstance(file, str)
        return Path(file).expanduser().stat() if is_name else os.fstat(file.fileno())
    return None


def _pipe_of(file: Any) -> tuple[int, int] | None:
    """What tells a pipe from all others, whatever it is called. Windows does not say."""
    status = _status(file)
    if status is None or not stat.S_ISFIFO(status.st_mode) or not status.st_ino:
        return None
    return status.st_dev, status.st_ino


def _is_standard(name: str, standard: IO[str] | None) -> bool:
    if name == STANDARD:
        return True
    named, own = _status(name), _status(standard)
    return bool(named and own and named.st_ino and os.path.samestat(named, own))


def _receive(name: str, folder: Path, suffix: str | None, console: Console) -> Path:
    """Copy a stream into ``folder``, under a name whose ending tells what the content cannot."""
    copy = folder / ("stdin" if name == STANDARD else Path(name).name)
    with ExitStack() as stack:
        if not _is_standard(name, sys.stdin):
            stream: IO[bytes] = stack.enter_context(Path(name).expanduser().open("rb"))
        elif sys.stdin is None:
            raise lp.LsaError("Standard input is closed, so there is nothing to read.")
        else:
            stream = sys.stdin.buffer
        if stream.isatty():
            console.note(f"Type the input, and end it with Ctrl-{'Z' if os.name == 'nt' else 'D'}.")
        with copy.open("wb") as file:
            shutil.copyfileobj(stream, file)
    return copy.rename(f"{copy}{_missing_ending(copy, suffix)}")


def _missing_ending(file: Path, suffix: str | None) -> str:
    """The library knows most formats by their content, but these only by their endings."""
    with file.open("rb") as content:
        is_packed = content.read(len(_GZIP)) == _GZIP
    found = lp.format_of(file)
    is_unknown = found.is_generic and not file.name.endswith(".gz")
    if suffix is None and is_unknown and zipfile.is_zipfile(file):
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(file) as archive:
            return ".lsa" if "manifest.json" in archive.namelist() else ".zip"
    # R's files are packed in the same way, and are recognised as they are.
    needs_unpacking = is_packed and found.is_generic and bool(suffix or is_unknown)
    return (suffix or "") + (".gz" if needs_unpacking else "")


@contextmanager
def _open_output(name: str) -> Iterator[IO[bytes]]:
    if _is_standard(name, sys.stdout):
        yield sys.stdout.buffer
    else:
        # To append leaves what the shell has written to an open file before.
        with Path(name).open("ab") as stream:
            yield stream


def _send(written: Path, stream: IO[bytes], console: Console) -> None:
    with written.open("rb") as file:
        # Excel needs the byte-order mark, but other programs take it for a part of a heading.
        if file.read(len(codecs.BOM_UTF8)) != codecs.BOM_UTF8:
            file.seek(0)
        shutil.copyfileobj(file, stream)
    if len(list(written.parent.iterdir())) > 1:
        console.note("A pipe takes no lists of names. Write to a file to get those beside it.")
