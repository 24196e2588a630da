"""The options that all commands share, and the study that they describe."""

from argparse import ArgumentTypeError, BooleanOptionalAction, Namespace
from collections.abc import Callable, Iterable, Sequence
from os.path import expanduser
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

import lsa_port as lp
from lsa_port.cli.console import Console
from lsa_port.cli.parsing import Parser
from lsa_port.cli.streams import named_inputs

AddCommand: TypeAlias = Callable[..., Parser]


def positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"expected a whole number of at least 1, not {text!r}")
    return int(text)


def _words(text: str) -> list[str]:
    return text.split(",")


def split_pair(text: str, expected: str, at_last: bool = False) -> tuple[str, str]:
    """What stands before and after the first equals sign, or the last."""
    left, is_given, right = text.rpartition("=") if at_last else text.partition("=")
    if not is_given:
        raise ArgumentTypeError(f"expected {expected}; not {text!r}")
    return left, right


def _merge(text: str) -> tuple[str, list[str]]:
    word, others = split_pair(text, "a word and its others, as noisy=loud")
    return word, _words(others)


def _condition(text: str) -> tuple[str, str]:
    column, value = split_pair(text, "a column and its value, as stars=5")
    return column.strip(), value.strip()


def _kind(text: str) -> tuple[str, str]:
    return split_pair(text, "a column and its kind, as day=day_first", at_last=True)


def _ngrams(text: str) -> int | tuple[int, ...]:
    return tuple(map(positive, text.split("-", 1))) if "-" in text else positive(text)


def _header(text: str) -> int | bool:
    return False if text == "none" else positive(text)


def _ending(text: str) -> str:
    return f".{text.lower().removeprefix('.')}"


def _readable_ending(text: str) -> str:
    endings = [suffix for each in lp.formats() if each.kinds for suffix in each.suffixes]
    if _ending(text) not in endings:
        raise ArgumentTypeError(f"expected an ending such as csv, jsonl or txt, not {text!r}")
    return _ending(text)


_NUMBER: dict[str, Any] = {"type": positive, "metavar": "N"}
_SWITCH: dict[str, Any] = {"action": "store_true", "default": None}
_EITHER: dict[str, Any] = {"action": BooleanOptionalAction}
WORDS: dict[str, Any] = {"action": "extend", "type": _words, "metavar": "WORD,..."}

_SCRIPTING: dict[str, dict[str, Any]] = {
    "json": {"action": "store_true", "help": "print the result as JSON"},
    "source_format": {
        "type": _readable_ending,
        "metavar": "FORMAT",
        "help": "of the input from a pipe, as its ending: csv, jsonl, txt... (default: found)",
    },
}
# Every default is None, so that the study decides it and can refuse what cannot apply.
_READING: dict[str, dict[str, Any]] = {
    "also": {"action": "append", "metavar": "FILE", "help": "one more file of the same corpus"},
    "text": {"action": "append", "metavar": "COLUMN", "help": "of the texts; repeat to join more"},
    "label": {"metavar": "COLUMN", "help": "of the labels"},
    "unit": {
        "type": lambda text: text != "none" and text,
        "metavar": "COLUMN",
        "help": "whose values are independent, such as the respondent, or none if all rows are "
        "(default: one split text, one speaker or repeats are one unit)",
    },
    "name": {"metavar": "NAME", "help": "the column of the names, or the object in an R file"},
    "sheet": {"help": "the sheet of a workbook"},
    "include_hidden": {**_SWITCH, "help": "also analyse the rows that a workbook hides"},
    "header": {"type": _header, "metavar": "ROW", "help": "the row of the headings, or none"},
    "separator": {"metavar": "SIGN", "help": "between the cells, such as ';' or tab"},
    "split": {"choices": ["sentences", "paragraphs", "lines"], "help": "make a document of each"},
    "encoding": {"help": "where it is not UTF-8, UTF-16 or Windows-1252"},
    "decimal": {"choices": [".", ","], "metavar": "SIGN", "help": "the decimal sign of numbers"},
    "column_kind": {
        "action": "append",
        "type": _kind,
        "metavar": "COLUMN=KIND",
        "help": "such as rating, category, number, day_first or month_first (default: found)",
    },
    "docs_in_rows": {**_EITHER, "help": "the matrix is documents × terms (default: found)"},
    "points": {
        **_SWITCH,
        "help": "each row of numbers is a point, which goes by distance",
    },
    "max_words": {**_NUMBER, "help": "read only the first N of some word vectors"},
    "word_space": {**_SWITCH, "help": "the matrix is ready-made word vectors"},
}
_COUNTING: dict[str, dict[str, Any]] = {
    "settings": {"metavar": "FILE", "help": "start from the settings that export wrote"},
    "language": {"help": "of the stop words and stems, or none (default: found)"},
    "stopwords": {"metavar": "FILE", "help": "more words to leave out"},
    "no_stopwords": {**_SWITCH, "help": "keep the language's stop words"},
    "stemming": {**_EITHER, "help": "count a word's forms as one term (default: yes)"},
    "drop": {**WORDS, "help": "leave these out"},
    "keep": {**WORDS, "help": "count these, though a rule would leave them out"},
    "merge": {
        **WORDS,
        "action": "append",
        "type": _merge,
        "metavar": "WORD=OTHER,...",
        "help": "count the others as the word",
    },
    "phrase": {**WORDS, "metavar": "PHRASE,...", "help": "count each as one term"},
    "phrases": {"metavar": "FILE", "help": "the same, from a file"},
    "ngrams": {"type": _ngrams, "metavar": "N", "help": "also runs of up to N words; 2-2: pairs"},
    "min_word_length": {**_NUMBER, "help": "default: 2"},
    "max_word_length": {**_NUMBER, "help": "default: no bound"},
    "min_docs": {**_NUMBER, "help": "keep terms that are in at least N documents"},
    "max_docs": {**_NUMBER, "help": "keep terms that are in at most N documents"},
    **{
        name: {**_EITHER, "help": f"leave them out (default: {'yes' if default else 'no'})"}
        for name, default in lp.Settings().to_dict().items()
        if name.startswith("remove_")
    },
    "remove_boilerplate": {
        **_EITHER,
        "help": "leave out footers that many texts repeat (default: yes)",
    },
    "word_rules": {"choices": ["readable", "r"], "help": "r splits and stems as R's textmatrix"},
}
WEIGHTING: dict[str, dict[str, Any]] = {
    "local": {"choices": ["tf", "logtf", "bintf"], "help": "default: logtf; for a matrix, tf"},
    "global": {
        "choices": ["1-entropy", "idf", "gfidf", "normalisation", "1+entropy", "none"],
        "help": "default: 1-entropy; for a matrix, none",
    },
    "unit_length": {"choices": ["yes", "no"], "help": "default: yes; for a matrix, no"},
}
K: dict[str, Any] = {"type": positive, "help": "dimensions (default: found, and at most 100)"}
WHERE: dict[str, Any] = {
    "action": "append",
    "type": _condition,
    "metavar": "COLUMN=VALUE",
    "help": "only these rows; repeat it for more values or columns",
}
_OF_A_SPACE = ("name", "sheet", "encoding", "max_words")
_FLAGS = {
    "global_weight": "--global",
    "dims": "-k",
    "column_kinds": "--column-kind",
    "queries": "QUERIES",
    "judgements": "JUDGEMENTS",
}


def add_plain_command(
    add: AddCommand,
    name: str,
    summary: str,
    run: Callable[..., int | None],
    examples: Sequence[str],
) -> Parser:
    """A command without a source. ``examples`` are whole lines for a shell, which a test runs."""
    description = f"{summary[0].upper()}{summary[1:]}."
    parser = add(name, help=summary, description=description, examples=examples)
    parser.set_defaults(run=run)
    quiet = {"action": "store_true", "help": "print only results and errors"}
    parser.add_rare_options("messages", {"-q --quiet": quiet})
    return parser


def add_command(
    add: AddCommand,
    name: str,
    summary: str,
    run: Callable[..., int | None],
    examples: Sequence[str],
    weighting: bool = True,
) -> Parser:
    """A command that takes a source, with all the options for reading and preparing it."""
    parser = add_plain_command(add, name, summary, run, examples)
    parser.add_argument(
        "source", metavar="SOURCE", help="texts, a table, a matrix or a study; - for a pipe"
    )
    groups = {"in scripts": _SCRIPTING, "reading": _READING, "counting words": _COUNTING}
    if weighting:
        groups["weighting"] = WEIGHTING
    for title, arguments in groups.items():
        parser.add_rare_options(title, {flag(option): each for option, each in arguments.items()})
    return parser


def add_k(parser: Parser) -> None:
    parser.add_argument("-k", **K)


def open_study(
    options: Namespace, console: Console, stage: str | None = "space", without: Iterable[str] = ()
) -> lp.Study:
    """The study that the options describe, computed up to ``stage``."""
    wanted = given(options, {*_READING, *_COUNTING, *WEIGHTING, "k"} - set(without))
    source: Any = [options.source, *wanted.pop("also")] if "also" in wanted else options.source
    if wanted.pop("word_space", False) or "max_words" in wanted:
        reading = {key: wanted.pop(key) for key in _OF_A_SPACE if key in wanted}
        source = lp.read_space(source, **reading, progress=console.progress)
    kinds = dict(wanted.pop("column_kind", ()))
    first = {name: wanted.pop(name) for name in _READING if name in wanted}
    base = lp.Settings.load(options.settings) if wanted.pop("settings", None) else None
    study = lp.Study(source, base, **first, progress=console.progress).with_document_names()
    is_one_text = study.corpus is not None and len(study.corpus) == 1
    if is_one_text and options.source in console.typed_names and not options.source_format:
        console.note(
            "The input was read as one text. --split lines makes a document of each line, and "
            "--source-format csv reads it as a table."
        )
    if kinds:
        wanted["column_kinds"] = {**study.settings.column_kinds, **kinds}
    study = study.replace(**_changes(wanted, study.settings))
    if "k" in wanted and stage == "space":
        weighted = study.compute("weighted", progress=console.progress).weighted
        most = study.largest_k if weighted is None or study.is_fixed else min(weighted.shape)
        if options.k > most:
            raise lp.LsaError(f"-k cannot be {options.k:,}: the largest k here is {most:,}.")
    if stage is not None:
        study.compute(stage, progress=console.progress)
    if study.corpus is not None and not (base or options.language):
        console.found_language = study.settings.language or "none"
    return study


def conditions(options: Namespace) -> dict[str, list[str]] | None:
    """--where as the library takes it: for each column, the values that it may have."""
    values: dict[str, list[str]] = {}
    for column, value in options.where or ():
        values.setdefault(column, []).append(value)
    return values or None


def require_documents(study: lp.Study) -> lp.Study:
    if study.space.docs.empty:
        raise lp.LsaError(
            "This is a space of words alone, without documents. Use neighbors, or export its terms."
        )
    return study


def _changes(wanted: dict[str, Any], settings: lp.Settings) -> dict[str, Any]:
    """The options as `Study.replace` takes them. Words are added to the lists that there are."""
    found = dict(wanted)

    def read_list(option: str) -> list[str]:
        return lp.read_words(found.pop(option)) if option in found else []

    more_words = {
        "drop": read_list("stopwords") + found.pop("drop", []),
        "phrases": read_list("phrases") + found.pop("phrase", []),
        "keep": found.pop("keep", []),
    }
    for name, words in more_words.items():
        if words:
            found[name] = [*getattr(settings, name), *words]
    if "merge" in found:
        found["merge"] = merged = dict(settings.merge)
        for word, others in wanted["merge"]:
            merged[word] = [*merged.get(word, ()), *others]
    if found.pop("no_stopwords", False):
        found["stopwords"] = False
    if "global" in found:
        weight = found.pop("global")
        found["global_weight"] = None if weight == "none" else weight
    if "unit_length" in found:
        found["unit_length"] = found["unit_length"] == "yes"
    return found


def flag(setting: str, value: object = None) -> str:
    """A setting of the library, and any value for it, as they are typed here."""
    name = _FLAGS.get(setting, ("-" if len(setting) == 1 else "--") + setting.replace("_", "-"))
    if value is None or value is True:
        return name
    if value is False and setting not in ("header", "unit"):
        return name.replace("--", "--no-")
    if isinstance(value, dict):
        return " ".join(f"{name} {f'{key}={each}'!r}" for key, each in value.items())
    typed = "none" if value is False else str(value)
    return f"{name} {typed if typed.isalnum() or typed in '.,' else repr(typed)}"


def given(options: Namespace, names: Iterable[str]) -> dict[str, Any]:
    """Those of these options that were typed, with their values."""
    values = vars(options)
    return {name: values[name] for name in sorted(names) if values.get(name) is not None}


def refuse(options: Namespace, names: Iterable[str], what: str) -> None:
    found = given(options, names)
    if found:
        raise lp.LsaError(f"{', '.join(map(flag, found))} cannot apply to {what}.")


def add_output(
    parser: Parser,
    meaning: str,
    endings: Callable[[Namespace], Sequence[str]] = lambda options: lp.output_suffixes("table"),
    required: bool = False,
) -> None:
    """The options -o and --format. ``endings`` gives those that the output may have."""
    parser.set_defaults(endings=endings)
    parser.add_argument(
        "-o",
        "--output",
        type=expanduser,
        metavar="FILE",
        required=required,
        help=f"{meaning}; - for a pipe",
    )
    about = "of the output to a pipe, as its ending: tsv, xlsx... (default: csv, where it fits)"
    parser.add_rare_options("output", {"--format": {"type": _ending, "help": about}})


def write_rows(rows: pd.DataFrame, options: Namespace, console: Console) -> None:
    """Write a table, if -o asks for it."""
    if options.output:
        lp.write_table(rows, options.output, progress=console.progress)


def input_paths(options: Namespace) -> list[Path]:
    paths = (Path(expanduser(name)) for _, name in named_inputs(options))  # noqa: PTH111
    return [path for path in paths if path.exists()]


def refuse_overwriting(options: Namespace) -> None:
    """Stop a command that would replace its own input, or has nowhere to write."""
    output = vars(options).get("output")
    if output is None:
        return
    target = Path(output)
    if target.exists():
        # A file in a folder of texts is one of its documents, unless only we can have written it.
        places = [target] if lp.format_of(target).is_saved else [target, *target.resolve().parents]
        if any(path.samefile(place) for path in input_paths(options) for place in places):
            raise lp.LsaError(f"{output!r} is also the input. Choose another name for the output.")
    endings = options.endings(options)
    if target.suffix.lower() not in endings:
        raise lp.LsaError(f"Cannot write {output!r}. End the name in one of {', '.join(endings)}.")
    if not target.parent.is_dir():
        raise lp.LsaError(f"Cannot write {output!r}: there is no folder {str(target.parent)!r}.")
