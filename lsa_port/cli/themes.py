"""``lsa-port themes`` and ``lsa-port report``."""

import textwrap
from argparse import ArgumentTypeError, Namespace
from collections.abc import Iterable
from typing import Any

import pandas as pd

import lsa_port as lp
from lsa_port.cli.console import Console, format_frame, records
from lsa_port.cli.options import (
    WEIGHTING,
    WHERE,
    WORDS,
    AddCommand,
    K,
    add_command,
    add_output,
    conditions,
    given,
    open_study,
    positive,
    refuse,
    split_pair,
    write_rows,
)
from lsa_port.cli.parsing import Parser

_LINE = 100
_WORDS_SHOWN = 20
_NAMES_IN_NOTE = 10
_PERIODS = ("hour", "day", "week", "month", "quarter", "year")


def add_commands(add: AddCommand) -> None:
    examples = [
        "lsa-port themes reviews.csv",
        "lsa-port themes reviews.csv -n 5 --rename 1=Rooms --by stars -o themes.xlsx",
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
    about = "list the sentences that raise theme N, and by which words"
    themes.add_argument("--passages", type=positive, metavar="N", help=about)


def _add_theme_options(parser: Parser, quotes: int) -> None:
    add = parser.add_argument
    add("-n", type=_number_of_themes, help="how many themes (default: those saved, or auto)")
    add("--quotes", type=_count, default=quotes, metavar="N", help=f"per theme (default: {quotes})")
    add("--by", action="append", metavar="COLUMN", help="compare its groups; can be repeated")
    add("--over", metavar="COLUMN", help="follow the themes over these dates")
    finding: dict[str, dict[str, Any]] = {
        "--method": {"choices": ["consensus", "kmeans"], "help": "default: consensus"},
        "--themes-in": {"choices": ["texts", "sentences", "auto"], "help": "default: auto"},
        "--period": {"choices": _PERIODS, "help": "for --over (default: found)"},
        "--where": WHERE,
        "-k": K,
    }
    parser.add_rare_options("finding themes", finding)
    edits = {
        "--rename": (_renaming, "N=NAME"),
        "--add-words": (_theme_words, "N=WORD,..."),
        "--remove-words": (_theme_words, "N=WORD,..."),
        "--drop-theme": (positive, "N"),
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


def _number_of_themes(text: str) -> int | str:
    return text if text == "auto" else positive(text)


def _theme_words(text: str) -> tuple[int, list[str]]:
    number, words = split_pair(text, "a theme's number and words, as 1=wifi,internet")
    return positive(number), [word.strip() for word in words.split(",")]


def _renaming(text: str) -> tuple[int, str]:
    number, name = split_pair(text, "a theme's number and a name, as 1=Baggage")
    return positive(number), name


def _numbers(text: str) -> list[int]:
    return [positive(number.strip()) for number in text.split(",")]


def _find_themes(options: Namespace, console: Console) -> lp.Themes:
    study = open_study(options, console, stage=None)
    if options.themes_in:
        study = study.replace(themes_in=options.themes_in)
    if options.where:
        study = study.subset(conditions(options))
    # A mistake in a column is found before the long work.
    for column in [*(options.by or ()), *filter(None, [options.over])]:
        with lp.collected_warnings():
            study.column(column)
    themes = study.themes(options.n, options.method, progress=console.progress)
    return _edit_themes(themes, options, console)


def _edit_themes(themes: lp.Themes, options: Namespace, console: Console) -> lp.Themes:
    """An edit may reorder the themes and rename its own, so each number is followed by name."""
    names = themes.names

    def name_of(number: int) -> str:
        return _numbered(names, number)

    def follow(edited: lp.Themes, changed: list[str]) -> lp.Themes:
        unchanged = set(names) - set(changed)
        new = [name for name in edited.names if name not in unchanged]
        names[:] = [new[0] if new and name in changed else name for name in names]
        return edited

    for number, words in options.add_words:
        themes = follow(themes.edit(name_of(number), add=words), [name_of(number)])
    for number, words in options.remove_words:
        themes = follow(themes.edit(name_of(number), remove=words), [name_of(number)])
    for numbers in options.merge_themes:
        merged = list(map(name_of, numbers))
        themes = follow(themes.merge(merged), merged)
    if options.drop_theme:
        themes = themes.drop(map(name_of, options.drop_theme))
    if options.rename:
        renamed: dict[Any, str] = {name_of(number): name for number, name in options.rename}
        themes = themes.rename(renamed)
        names[:] = [" ".join(renamed.get(name, name).split()) for name in names]
    for number in options.split_theme:
        themes = themes.split(name_of(number), progress=console.progress)
    return themes


def _numbered(names: list[str], number: int) -> str:
    if number > len(names):
        known = f"they are numbered 1 to {len(names)}" if names else "none was found"
        raise lp.LsaError(f"There is no theme {number}: {known}.")
    return names[number - 1]


def _themes(options: Namespace, console: Console) -> None:
    if options.over is None:
        refuse(options, ["period"], "themes without dates. Add --over COLUMN")
    if options.passages:
        _list_passages(options, console)
        return
    themes = _find_themes(options, console)
    study = themes.study
    saves_study = (options.output or "").lower().endswith(lp.output_suffixes("saved"))
    data = _describe_themes(themes) if console.as_json else {}
    parts = _format_overview(themes)
    quotes = pd.DataFrame(columns=["theme", "quote"])
    if options.quotes and study.corpus is not None:
        quotes = themes.quotes(options.quotes)
        data["quotes"] = records(quotes.set_index("theme"))
    for name, words in themes.words.items():
        parts.append(_format_theme(name, words, quotes.loc[quotes["theme"] == name, "quote"]))
    compared: list[tuple[str, Any]] = [
        ("groups", themes.by(column, progress=console.progress)) for column in options.by or ()
    ]
    if options.over:
        compared.append(("trends", themes.over(options.over, period=options.period)))
    for kind, result in compared:
        rows = records(result.table.set_index("theme"))
        data.setdefault(kind, {})[result.column] = {"findings": result.findings, "shares": rows}
        parts.append(str(result))
    if saves_study:
        study.save(options.output, progress=console.progress)
    elif options.output:
        themes.export(options.output, progress=console.progress)
    console.result(data, "\n\n".join(parts))
    if themes.method == "consensus" and not saves_study and given(options, ["k", *WEIGHTING]):
        console.note("These themes come from the counts, so -k and the weights play no part.")


def _describe_themes(themes: lp.Themes) -> dict[str, Any]:
    mentions = themes.mentions
    raised = [mentions.columns[row].tolist() for row in mentions.to_numpy(bool)]
    return {
        "found_in": themes.found_in,
        "themes": records(themes.table),
        "words": themes.words,
        "rules": themes.rules,
        "documents": themes.assignments.to_dict(),
        "mentions": dict(zip(mentions.index, raised, strict=True)),
    }


def _format_overview(themes: lp.Themes) -> list[str]:
    table = themes.table.drop(columns="terms")
    if not len(themes) and not themes.is_edited:
        return ["No theme holds beyond chance. To group the texts all the same, give -n."]
    formats = {"share": "{:.1%}", "rate": "{:.1%}", "stability": "{:.2f}"}
    for column in table.columns.intersection(list(formats)):
        table[column] = table[column].map(formats[column].format, na_action="ignore").fillna("")
    numbers = {name: str(number) for number, name in enumerate(themes.names, 1)}
    shown = table.reset_index().assign(**{"#": [numbers.get(name, "") for name in table.index]})
    remarks = ["Found in sentences." if themes.found_in == "sentences" else "Found in whole texts."]
    if (themes.mentions.sum(axis=1) > 1).any():
        remarks.append("A text can raise several themes, so the shares may add up to over 100%.")
    if "rate" in table:
        remarks.append("The rate is the share of all sentences that raise a theme.")
    return [format_frame(shown.set_index("#"), formats), textwrap.fill(" ".join(remarks), _LINE)]


def _format_theme(name: str, words: list[str], quotes: Iterable[str]) -> str:
    def fill(start: str, text: str) -> str:
        indents: dict[str, Any] = {"initial_indent": start, "subsequent_indent": "    "}
        return textwrap.fill(lp.one_line(text), _LINE, **indents)

    listed = ", ".join(words[:_WORDS_SHOWN])
    if len(words) > _WORDS_SHOWN:
        listed += f" and {len(words) - _WORDS_SHOWN:,} more"
    lines = [lp.one_line(name), fill("  Words: ", listed)]
    return "\n".join([*lines, *(fill("  - ", quote) for quote in quotes)])


def _list_passages(options: Namespace, console: Console) -> None:
    refuse(options, ["by", "over"], "--passages")
    themes = _find_themes(options, console)
    found = themes.passages(_numbered(themes.names, options.passages)).rename_axis("document")
    write_rows(found, options, console)
    console.listing({"passages": records(found)}, format_frame(found[["words", "text"]]))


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
    shown = names.assign(in_report=names["in_report"].map({True: "yes", False: "no"}))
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
