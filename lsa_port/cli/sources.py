"""The options that say how to read a source and prepare it, and the steps that follow them."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Callable, Iterable, Sequence
from os.path import expanduser
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from lsa_port import io
from lsa_port.cli.console import Console
from lsa_port.errors import LsaError
from lsa_port.io.tables.writing import TABLE_FORMATS, output_path
from lsa_port.matrix import TextMatrix, textmatrix, weight
from lsa_port.matrix.conforming import conformed
from lsa_port.matrix.recipe import LOCAL_WEIGHTS
from lsa_port.matrix.weighting import GLOBAL_WEIGHTS
from lsa_port.space import LSASpace, lsa
from lsa_port.space.dimcalc import SEARCH_DIMS
from lsa_port.text import Corpus, stopwords
from lsa_port.text.files import existing_path
from lsa_port.text.languages import STOP_WORD_LANGUAGES, language_name

AddCommand: TypeAlias = Callable[..., ArgumentParser]

REFIT = "Use the file that it was made from, or save it with fit --with-texts."


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"expected a whole number of at least 1, not {text!r}")
    return int(text)


_NUMBER: dict[str, Any] = {"type": positive, "metavar": "N"}
_SWITCH: dict[str, Any] = {"action": "store_true", "default": None}

# Every default is None, so that an option which cannot apply is noticed and refused.
_READING: dict[str, dict[str, Any]] = {
    "text": {"metavar": "COLUMN", "help": "the column of the texts"},
    "label": {"metavar": "COLUMN", "help": "the column of the labels"},
    "name": {"metavar": "NAME", "help": "the column of the names, or the object in an R file"},
    "sheet": {"help": "the sheet of a workbook"},
    "split": {"choices": ["lines", "paragraphs"], "help": "cut one long file into documents"},
    "encoding": {"help": "where it is not UTF-8, UTF-16 or Windows-1252"},
    "decimal": {"choices": [".", ","], "metavar": "SIGN", "help": "a matrix's decimal sign"},
    "docs_in_rows": {**_SWITCH, "help": "the matrix is documents × terms"},
    "word_space": {**_SWITCH, "help": "the matrix is ready-made word vectors"},
}
_COUNTING: dict[str, dict[str, Any]] = {
    "language": {"help": "of the stop words and stems (default: english)"},
    "stopwords": {"metavar": "FILE", "help": "more stop words"},
    "no_stopwords": {**_SWITCH, "help": "keep the language's stop words"},
    "stemming": {**_SWITCH, "help": "reduce words to their stems"},
    "phrases": {"metavar": "FILE", "help": "phrases to count as one term"},
    "ngrams": {**_NUMBER, "help": "also count runs of up to N words"},
    "min_word_length": {**_NUMBER, "help": "default: 2"},
    "max_word_length": {**_NUMBER, "help": "default: no bound"},
    "min_docs": {**_NUMBER, "help": "keep terms that are in at least N documents"},
    "max_docs": {**_NUMBER, "help": "keep terms that are in at most N documents"},
    "remove_xml": {**_SWITCH, "help": "drop XML and HTML tags"},
    "remove_numbers": {**_SWITCH, "help": "drop words of digits only"},
}
WEIGHTING: dict[str, dict[str, Any]] = {
    "local": {"choices": list(LOCAL_WEIGHTS), "help": "default: logtf; for a matrix, tf"},
    "global": {
        "choices": [*GLOBAL_WEIGHTS, "none"],
        "help": "default: 1-entropy; for a matrix, none",
    },
    "unit_length": {"choices": ["yes", "no"], "help": "default: yes; for a matrix, no"},
}
_R_NAMES = {"min_docs": "min_glob_freq", "max_docs": "max_glob_freq"}
_INPUTS = ("source", "stopwords", "phrases", "predict")


class Source(NamedTuple):
    """What a source holds, or what has been made of it. Any part may be missing."""

    corpus: Corpus | None = None
    counts: TextMatrix | None = None
    space: LSASpace | None = None


def add_command(
    add: AddCommand, name: str, summary: str, run: Callable[..., int | None], weighting: bool = True
) -> ArgumentParser:
    """A command that takes a source, with all the options for reading and preparing it."""
    parser = add(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
    parser.set_defaults(run=run)
    parser.add_argument(
        "source", metavar="SOURCE", help="a folder of texts, a table, a matrix or a saved space"
    )
    parser.add_argument("--json", action="store_true", help="print the result as JSON")
    groups = {"reading": _READING, "counting words": _COUNTING}
    if weighting:
        groups["weighting"] = WEIGHTING
    for title, arguments in groups.items():
        group = parser.add_argument_group(title)
        for option, details in arguments.items():
            group.add_argument(_flag(option), **details)
    return parser


def add_k(parser: ArgumentParser, default: str = "100, or R's share rule if that is fewer") -> None:
    parser.add_argument("-k", type=positive, help=f"dimensions (default: {default})")


def add_output(
    parser: ArgumentParser,
    meaning: str,
    endings: Callable[[Namespace], Sequence[str]] = lambda options: TABLE_FORMATS,
    required: bool = False,
) -> None:
    parser.set_defaults(endings=endings)
    parser.add_argument(
        "-o", "--output", type=expanduser, metavar="FILE", required=required, help=meaning
    )


def refuse_overwriting(options: Namespace) -> None:
    """Stop, before any work, a command that would replace its own input or has nowhere to write."""
    if (output := vars(options).get("output")) is None:
        return
    target = Path(output)
    if target.exists():
        inputs = map(existing_path, _given(options, _INPUTS).values())
        # A text file in a folder of texts is one of its documents.
        is_text = target.suffix.lower() not in (".lsa", ".rds", ".xlsx")
        places = [target, *target.resolve().parents] if is_text else [target]
        if any(path.samefile(place) for path in inputs for place in places):
            raise LsaError(f"{output!r} is also the input. Choose another name for the output.")
    output_path(target, "this", options.endings(options))
    if not target.parent.is_dir():
        raise LsaError(f"Cannot write {output!r}: there is no folder {str(target.parent)!r}.")


def read_source(options: Namespace, console: Console) -> Source:
    reading = _given(options, _READING)
    if io.file_kind(options.source, sheet=options.sheet, encoding=options.encoding) == "saved":
        for_new_texts = ("text", "encoding") if vars(options).get("predict") else ()
        refuse(options, [name for name in _READING if name not in for_new_texts], "a saved space")
        work = io.load_work(options.source, progress=console.progress)
        return Source(work.corpus, work.counts, work.space)
    if reading.pop("word_space", False):
        refuse(options, _READING.keys() - {"word_space", "name", "sheet", "encoding"}, "a space")
        return Source(space=io.read_space(options.source, **reading))
    content = io.read(options.source, progress=console.progress, **reading)
    if isinstance(content, Corpus):
        return Source(corpus=content)
    return Source(counts=content) if isinstance(content, TextMatrix) else Source(space=content)


def counting_options(options: Namespace) -> dict[str, Any]:
    """The arguments for `textmatrix`."""
    given = {_R_NAMES.get(name, name): value for name, value in _given(options, _COUNTING).items()}
    language = language_name(given.get("language", "english"))
    words = io.read_words(given["stopwords"]) if "stopwords" in given else []
    if not given.pop("no_stopwords", False) and (language in STOP_WORD_LANGUAGES or not words):
        try:
            words += stopwords(language)
        except LsaError as error:
            raise LsaError(f"{error} Use --stopwords FILE or --no-stopwords.") from error
    if "phrases" in given:
        given["phrases"] = io.read_words(given["phrases"])
    return given | {"stopwords": words}


def counts_of(source: Source, options: Namespace, console: Console) -> TextMatrix:
    """The source's own matrix, or its texts counted; those of a saved space as they were then."""
    if source.counts is not None:
        refuse(options, _COUNTING, "a matrix, whose words are already counted")
        return source.counts
    if source.corpus is None:
        raise LsaError(f"{options.source!r} holds a space, without its texts or counts. {REFIT}")
    if source.space is None:
        return textmatrix(source.corpus, **counting_options(options), progress=console.progress)
    refuse(options, _COUNTING, "a saved space, whose terms are already chosen")
    return source.space.counts_of(source.corpus, progress=console.progress)


def weighting_options(options: Namespace, from_texts: bool) -> dict[str, Any]:
    """The arguments for `weight`. A matrix starts unweighted, so that it gives R's numbers."""
    plain = {"local": "tf", "global_weight": None, "unit_length": False}
    given = _given(options, WEIGHTING)
    if "global" in given:
        given["global_weight"] = None if (name := given.pop("global")) == "none" else name
    if "unit_length" in given:
        given["unit_length"] = given["unit_length"] == "yes"
    return given if from_texts else plain | given


def weighted_of(source: Source, options: Namespace, console: Console) -> TextMatrix:
    counts = counts_of(source, options, console)
    if source.space is not None and not _given(options, WEIGHTING):
        return conformed(counts, source.space.encoder)
    return weight(counts, **weighting_options(options, from_texts=source.corpus is not None))


def fitted_source(options: Namespace, console: Console) -> tuple[LSASpace, Source]:
    """The space in the source, or one fitted to it; and all else that is known of it."""
    source = read_source(options, console)
    if source.space is not None:
        refuse(options, _COUNTING | WEIGHTING, "a space that is already fitted")
        return source.space.truncate(options.k or source.space.k), source
    weighted = weighted_of(source, options, console)
    return lsa(weighted, options.k or SEARCH_DIMS, progress=console.progress), source


def require_documents(space: LSASpace) -> None:
    if space.docs.empty:
        raise LsaError(
            "This is a space of words alone, without documents. Use neighbors, or export its terms."
        )


def with_flags(message: str) -> str:
    """A message of the library, with its arguments spelt as they are typed here."""
    for option in _READING:
        message = message.replace(f"the option {option!r}", _flag(option))
    for option, r_name in _R_NAMES.items():
        message = message.replace(r_name, _flag(option))
    return message.replace("decimal=','", "--decimal ,")


def _flag(option: str) -> str:
    return ("-" if len(option) == 1 else "--") + option.replace("_", "-")


def _given(options: Namespace, group: Iterable[str]) -> dict[str, Any]:
    return {name: value for name in group if (value := vars(options).get(name)) is not None}


def refuse(options: Namespace, group: Iterable[str], what: str) -> None:
    if given := _given(options, group):
        raise LsaError(f"{', '.join(map(_flag, given))} cannot apply to {what}.")
