"""``lsa-port themes`` and ``lsa-port report``."""

import textwrap
from argparse import ArgumentTypeError, Namespace
from typing import Any

import pandas as pd

import lsa_port as lp
from lsa_port.cli.console import Console, format_frame, records
from lsa_port.cli.options import (
    WHERE,
    WORDS,
    AddCommand,
    K,
    add_command,
    add_output,
    conditions,
    open_study,
    positive,
    refuse,
    split_pair,
)
from lsa_port.cli.parsing import Parser

_LINE = 100
_NAMES_IN_NOTE = 10
_PERIODS = ("hour", "day", "week", "month", "quarter", "year")


def add_commands(add: AddCommand) -> None:
    examples = [
        "lsa-port themes reviews.csv",
        "lsa-port themes reviews.csv -n 5 --by stars -o themes.xlsx",
    ]
    themes = add_command(add, "themes", "find what the documents are about", _themes, examples)
    add_output(
        themes,
        "your table with the themes, or the study with its texts (.lsa)",
        lambda _: (*lp.output_suffixes("table"), *lp.output_suffixes("saved")),
    )
    examples = [
        "lsa-port report reviews.csv --list-names",
        "lsa-port report reviews.csv --by stars --mask Maria,Smith -o report.docx",
    ]
    report = add_command(add, "report", "write a report to hand over", _report, examples)
    add_output(report, "an .html or .docx file", lambda _: lp.output_suffixes("report"))
    report.add_argument("--mask", **WORDS, help="words to hide, such as names")
    about = "list likely names to mask, and write no report"
    report.add_argument("--list-names", action="store_true", help=about)
    sections = {
        "type": lambda text: text.split(","),
        "metavar": "NAME,...",
        "help": f"of {', '.join(lp.REPORT_SECTIONS)} (default: all that apply)",
    }
    contents: dict[str, dict[str, Any]] = {
        "--title": {"help": "by default, from the file's name"},
        "--sections": sections,
        "--classifier": {"metavar": "METHOD", "help": "as classify's --method"},
        "--mask-file": {"metavar": "FILE", "help": "words to hide, one on each line"},
    }
    report.add_rare_options("the report", contents)
    for parser, quotes in ((themes, 2), (report, 3)):
        _add_theme_options(parser, quotes)


def _add_theme_options(parser: Parser, quotes: int) -> None:
    add = parser.add_argument
    add("-n", type=positive, help="how many themes (default: found)")
    add("--quotes", type=_count, default=quotes, metavar="N", help=f"per theme (default: {quotes})")
    add("--by", action="append", metavar="COLUMN", help="compare its groups; can be repeated")
    add("--over", metavar="COLUMN", help="follow the themes over these dates")
    finding: dict[str, dict[str, Any]] = {
        "--method": {"choices": ["consensus", "kmeans"], "help": "default: consensus"},
        "--period": {"choices": _PERIODS, "help": "for --over (default: found)"},
        "--where": WHERE,
        "-k": K,
    }
    parser.add_rare_options("finding themes", finding)
    edits = {
        "--rename": (_renaming, "N=NAME"),
        "--merge-themes": (_numbers, "N,N"),
        "--split-theme": (positive, "N"),
    }
    parser.add_rare_options(
        "editing themes, by their numbers before any edit",
        {
            name: {"action": "append", "type": parse, "default": [], "metavar": form}
            for name, (parse, form) in edits.items()
        },
    )


def _count(text: str) -> int:
    if not text.isdecimal():
        raise ArgumentTypeError(f"expected a whole number, or 0 for none; not {text!r}")
    return int(text)


def _renaming(text: str) -> tuple[int, str]:
    number, name = split_pair(text, "a theme's number and a name, as 1=Baggage")
    return positive(number), name


def _numbers(text: str) -> list[int]:
    return [positive(number.strip()) for number in text.split(",")]


def _find_themes(options: Namespace, console: Console) -> lp.Themes:
    study = open_study(options, console, None if options.where else "counts")
    if options.where:
        study = study.subset(conditions(options))
    # A mistake in a column is found before the long work.
    for column in [*(options.by or ()), *filter(None, [options.over])]:
        with lp.collected_warnings():
            study.column(column)
    first = themes = study.themes(options.n, options.method, progress=console.progress)

    def current_name(number: int) -> str:
        if number > len(first):
            raise lp.LsaError(f"There is no theme {number}: they are numbered 1 to {len(first)}.")
        return themes.assignments[first.documents(number - 1).index[0]]

    for numbers in options.merge_themes:
        themes = themes.merge(map(current_name, numbers))
    if options.rename:
        themes = themes.rename({current_name(number): name for number, name in options.rename})
    for number in options.split_theme:
        themes = themes.split(current_name(number), progress=console.progress)
    return themes


def _themes(options: Namespace, console: Console) -> None:
    if options.over is None:
        refuse(options, ["period"], "themes without dates. Add --over COLUMN")
    themes = _find_themes(options, console)
    study, table = themes.study, themes.table
    data: dict[str, Any] = {"themes": records(table), "documents": themes.assignments.to_dict()}
    numbers = [*map(str, range(1, len(themes) + 1)), "", ""][: len(table)]
    shown = table.drop(columns="terms").assign(
        share=table["share"].map("{:5.1%}".format),
        stability=table["stability"].map("{:.2f}".format).replace("nan", ""),
    )
    parts = [format_frame(shown.reset_index().assign(**{"#": numbers}).set_index("#"))]
    if options.quotes and study.corpus is not None:
        quotes = themes.quotes(options.quotes)
        data["quotes"] = records(quotes.set_index("theme"))
        parts += [_format_quotes(*pair) for pair in quotes.groupby("theme", sort=False)["quote"]]
    compared: list[tuple[str, Any]] = [
        ("groups", themes.by(column, progress=console.progress)) for column in options.by or ()
    ]
    if options.over:
        compared.append(("trends", themes.over(options.over, period=options.period)))
    for kind, result in compared:
        rows = records(result.table.set_index("theme"))
        data.setdefault(kind, {})[result.column] = {"findings": result.findings, "shares": rows}
        parts.append(str(result))
    if options.output and options.output.lower().endswith(lp.output_suffixes("saved")):
        study.save(options.output, progress=console.progress)
    elif options.output:
        themes.export(options.output, progress=console.progress)
    console.result(data, "\n\n".join(parts))


def _format_quotes(theme: str, quotes: Any) -> str:
    indents: dict[str, Any] = {"initial_indent": "  - ", "subsequent_indent": "    "}
    lines = (textwrap.fill(lp.one_line(quote), _LINE, **indents) for quote in quotes)
    return "\n".join([lp.one_line(theme), *lines])


def _report(options: Namespace, console: Console) -> None:
    if options.list_names:
        _list_names(options, console)
        return
    if options.output is None:
        raise lp.LsaError("Name the report with -o, as in -o report.docx.")
    mask = [*(options.mask or ()), *(lp.read_words(options.mask_file) if options.mask_file else ())]
    study = _find_themes(options, console).study
    if not console.is_quiet:
        _offer_names(_likely_names(study, options, console), mask, console)
    names = ("by", "over", "period", "classifier", "quotes", "title")
    how = {name: getattr(options, name) for name in names}
    study.report(options.output, options.sections, **how, mask=mask, progress=console.progress)
    console.confirm({"report": console.typed_name(options.output)}, f"Wrote {options.output}.")


def _likely_names(study: lp.Study, options: Namespace, console: Console) -> pd.DataFrame:
    return study.likely_names(by=options.by, quotes=options.quotes, progress=console.progress)


def _list_names(options: Namespace, console: Console) -> None:
    refuse(options, ["output"], "--list-names, which writes no report")
    names = _likely_names(_find_themes(options, console).study, options, console)
    if names.empty:
        console.note("No word looks like a name.")
    shown = names.assign(
        in_report=names["in_report"].map({True: "yes", False: "no"}),
    )
    console.result({"names": records(names)}, format_frame(shown))


def _offer_names(names: pd.DataFrame, mask: list[str], console: Console) -> None:
    masked = set(" ".join(mask).casefold().split())
    people = names.index[names["in_report"] & (names["kind"] == "person")]
    shown = [name for name in people if name.casefold() not in masked]
    if shown:
        console.note(
            f"These may be people's names: {', '.join(shown[:_NAMES_IN_NOTE])}. --mask hides "
            "words from the report, and --list-names lists more."
        )
