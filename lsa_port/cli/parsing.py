"""The parser of a command, whose help fits a screen and has the shared options one step away."""

from argparse import SUPPRESS, Action, ArgumentParser, Namespace, RawDescriptionHelpFormatter
from collections.abc import Mapping, Sequence
from difflib import get_close_matches
from typing import Any, NoReturn

import lsa_port as lp

_MORE = """\
--help-all also lists the options that the commands share, such as
--text COLUMN, --label COLUMN, --unit COLUMN, --language, --json and --quiet."""
_DIMENSIONS = ("dims", "dim", "dimensions", "nd", "n-components", "n_components")


class Parser(ArgumentParser):
    """Its help opens with ``examples``. A mistake is an `LsaError`, and so one line."""

    def __init__(self, examples: Sequence[str] = (), **options: Any) -> None:
        super().__init__(**options, usage=SUPPRESS, add_help=False)
        self.formatter_class = RawDescriptionHelpFormatter
        self._examples = examples
        self._operands: list[str] = []
        self._rare_options: list[Action] = []
        self.add_argument("-h", "--help", action=_Help, nargs=0, help=SUPPRESS)
        self.add_argument("--help-all", action=_Help, nargs=0, const="all", help=SUPPRESS)

    def add_argument(self, *names: str, **details: Any) -> Action:
        action = super().add_argument(*names, **details)
        if not action.option_strings:
            self._operands.append(str(action.metavar) if action.required else f"[{action.metavar}]")
        elif action.required:
            self._operands.append(f"{names[0]} {action.metavar}")
        return action

    def add_rare_options(self, title: str, options: Mapping[str, Mapping[str, Any]]) -> None:
        """Options that only --help-all lists. One with two spellings has a space between them."""
        group = self.add_argument_group(title)
        for names, details in options.items():
            self._rare_options.append(group.add_argument(*names.split(), **details))

    def hide_rare_options(self) -> None:
        for action in self._rare_options:
            action.help = SUPPRESS
        if self._rare_options and "SOURCE" in self._operands:
            self.epilog = _MORE

    def format_help(self) -> str:
        heading = "Example:" if len(self._examples) == 1 else "Examples:"
        examples = "\n  ".join([heading, *self._examples])
        operands = self._operands if self.get_default("run") else ["COMMAND"]
        usage = " ".join([self.prog, *operands, "[options]"])
        return f"{examples}\n\nUsage: {usage}\n{super().format_help()}"

    def parse_known_args(self, args: Any = None, namespace: Any = None) -> Any:
        """What is left over is refused here, where the command's own options are known."""
        options, unknown = super().parse_known_args(args, namespace)
        if unknown and self.get_default("run"):
            self.error(f"unrecognized arguments: {' '.join(unknown)}{self._suggest(unknown[0])}")
        return options, unknown

    def _suggest(self, typed: str) -> str:
        plain = typed.partition("=")[0].lstrip("-").lower()
        own = {name.lstrip("-"): name for name in self._option_string_actions}
        wanted = "k" if plain in _DIMENSIONS else plain
        close = get_close_matches(wanted, own, 1, 0.8) if typed.startswith("-") else []
        return f" (did you mean {own[close[0]]}?)" if close else ""

    def error(self, message: str) -> NoReturn:
        raise lp.LsaError(f"{message}. See '{self.prog} --help'.")


class _Help(Action):
    def __call__(
        self, parser: ArgumentParser, options: Namespace, values: Any, flag: str | None = None
    ) -> None:
        assert isinstance(parser, Parser)
        if self.const != "all":
            parser.hide_rare_options()
        parser.print_help()
        parser.exit()
