"""The option ``-o``, and the checks that are made on it before any work."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from os.path import expanduser
from pathlib import Path

import lsa_port as lp

_INPUTS = ("source", "stopwords", "phrases", "predict", "settings")


def add_output(
    parser: ArgumentParser,
    meaning: str,
    endings: Callable[[Namespace], Sequence[str]] = lambda options: lp.output_suffixes("table"),
    required: bool = False,
) -> None:
    parser.set_defaults(endings=endings)
    parser.add_argument(
        "-o", "--output", type=expanduser, metavar="FILE", required=required, help=meaning
    )


def input_paths(options: Namespace) -> list[Path]:
    names = [*filter(None, map(vars(options).get, _INPUTS)), *(options.also or ())]
    return [path for path in map(Path, map(expanduser, names)) if path.exists()]


def refuse_overwriting(options: Namespace) -> None:
    """Stop a command that would replace its own input, or has nowhere to write."""
    if (output := vars(options).get("output")) is None:
        return
    target = Path(output)
    if target.exists():
        # A file in a folder of texts is one of its documents, unless only we can have written it.
        places = [target] if lp.format_of(target).is_saved else [target, *target.resolve().parents]
        if any(path.samefile(place) for path in input_paths(options) for place in places):
            raise lp.LsaError(f"{output!r} is also the input. Choose another name for the output.")
    if target.suffix.lower() not in (endings := options.endings(options)):
        raise lp.LsaError(f"Cannot write {output!r}. End the name in one of {', '.join(endings)}.")
    if not target.parent.is_dir():
        raise lp.LsaError(f"Cannot write {output!r}: there is no folder {str(target.parent)!r}.")
