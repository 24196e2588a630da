"""From a text to its terms as in R's packages tm and quanteda.

Each tokenizer follows a list of steps, which are named as an R script names them. One of tm's is
``gsub``, whose pattern R reads as POSIX does, or as Perl does with the option "perl". Either is
translated for the package ``regex``.
"""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import KW_ONLY, dataclass, replace
from fnmatch import translate
from functools import cached_property, partial
from typing import Any, ClassVar, NamedTuple, Self

import regex

from lsa_port.core.errors import LsaError, Quoted, Setting, list_items, unknown_name, warn
from lsa_port.text.languages import STOP_WORD_LANGUAGES, standard_stop_words
from lsa_port.text.spelling import lower_each_letter
from lsa_port.text.tokenizer import Span, Tokenizer, word_list
from lsa_port.text.words import Located

_GSUB_OPTIONS = ("fixed", "ignore.case", "perl")
_SPACE = " \t-\r\u1680\u2000-\u2006\u2008-\u200a\u2028\u2029\u205f\u3000"
"""White space to R, which leaves out the non-breaking kinds."""

# A pattern may come from a saved file, and must not take all the time or the memory.
_MOST_SECONDS = 10
_MOST_REPEATS = 10**5
_ASCII_CLASSES = {
    "alnum": "a-zA-Z0-9",
    "alpha": "a-zA-Z",
    "ascii": r"\x00-\x7f",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r" \t-\r",
    "upper": "A-Z",
    "xdigit": "0-9a-fA-F",
}
_ALNUM = r"\p{Alphabetic}\p{Nd}"
_CONTROL = r"\p{Cc}\u2028\u2029"
_CLASSES = _ASCII_CLASSES | {
    "alnum": _ALNUM,
    "alpha": f"[{_ALNUM}]--[0-9]",
    "blank": rf"[{_SPACE}]--[\n-\r\u2028\u2029]",
    "cntrl": _CONTROL,
    "graph": f"^{_CONTROL}{_SPACE}",
    "lower": r"\p{Lowercase}",
    "print": f"^{_CONTROL}",
    "punct": f"^{_CONTROL}{_SPACE}{_ALNUM}",
    "space": _SPACE,
    "upper": r"\p{Uppercase}",
}
_ESCAPE = r"\\x\{\w+\}|\\[pP]\{[^}]*\}|\\."
_NAMED = r"\[:\w+:\]"

_SURROGATE = re.compile("[\ud800-\udfff]")
_EXPORT_ADVICE = (
    'R\'s lists are not included. Save one there with writeLines(stopwords("english"), "stop.txt"),'
    ' and give read_words("stop.txt").'
)

# To tm, only ASCII white space parts words. Its stripWhitespace knows more kinds.
_WORD = re.compile(r"[^ \t-\r]+")
_SPACES = re.compile(f"[{_SPACE}]+")
# These two are by whether the option "ucp" asks for all of Unicode.
_PUNCTUATION: dict[bool, Any] = {
    False: re.compile(r"[!-/:-@\[-`{-~]"),
    True: regex.compile(r"\p{P}"),
}
_DIGITS: dict[bool, Any] = {False: re.compile("[0-9]+"), True: regex.compile(r"\p{Nd}+")}
_PRESERVED = {
    "preserve_intra_word_contractions": re.compile(r"\w'\w", re.ASCII),
    "preserve_intra_word_dashes": re.compile(r"\w-\w", re.ASCII),
}
_IN_WORD = r"[\p{L}\p{N}\p{Mn}\p{Pc}]"
_BOUNDARY = f"(?:(?<={_IN_WORD})(?!{_IN_WORD})|(?<!{_IN_WORD})(?={_IN_WORD}))"
_LETTERS_ONWARD = regex.compile(rf"{_IN_WORD}(?:.*{_IN_WORD})?")

# quanteda keeps links, e-mail addresses and tags whole, and splits the rest as Unicode does.
_IN_LINK = r"A-Za-z0-9#%&+\-.:=@_~"
_LINK = rf"[{_IN_LINK}/]+\.[A-Za-z0-9\-]+(?:[/?#][{_IN_LINK}]++)*[/?#]?"
# Trying a long run of letters only from its start keeps the time linear.
_SCHEME = r"(?:\G|(?<![A-Za-z0-9+.\-]))[A-Za-z0-9+.\-]{2,}+://"
_EMAIL = r"(?:\G|(?<![A-Za-z0-9_+.\-]))[A-Za-z0-9_+.\-]++@(?:[A-Za-z0-9\-]++\.)+[a-z]+"
_TAG = r"#[\p{L}\p{N}_][\p{L}\p{N}\p{M}_]*#?|@[A-Za-z0-9_]+"
_KEPT_WHOLE = regex.compile(rf"{_EMAIL}|(?:{_SCHEME}|www\.){_LINK}|{_TAG}")
_JOINED = r"(?![가-힣])[\p{WB=ALetter}\p{WB=Hebrew_Letter}\p{WB=Numeric}\p{LB=SA}@]"
_ATTACHED = r"[\p{WB=Extend}\p{WB=Format}\p{WB=ZWJ}]"
_INNER_DASH = regex.compile(rf"\p{{Pd}}(?<={_JOINED}{_ATTACHED}*.)(?={_ATTACHED}*{_JOINED})")
_NO_TOKEN = regex.compile(r"[\p{Z}\p{C}\p{M}]+")
_COLON = re.compile("[:\ufe55\uff1a]")
_KINDS = {
    "remove_punct": ("punctuation", regex.compile(r"\p{P}")),
    "remove_symbols": ("symbol", regex.compile(r"\p{S}")),
    "remove_numbers": ("number", regex.compile(r"\p{N}[\p{N}.,]*")),
    "remove_url": ("link", regex.compile(rf"(?:{_SCHEME}|www\.).+|{_EMAIL}")),
}


class Step(NamedTuple):
    """A function of the R package, with its list of words or the options that are on."""

    name: str
    arguments: tuple[str, ...] = ()

    def __str__(self) -> str:
        if not self.arguments:
            return self.name
        if len(self.arguments) > 3 and self.name != "gsub":
            return f"{self.name}({len(self.arguments):,} words)"
        return f"{self.name}({', '.join(self.arguments)})"


@dataclass(frozen=True, repr=False)
class StepTokenizer(Tokenizer):
    """A tokenizer that follows ``steps``. Its ``stemming`` and ``stopwords`` only report them."""

    has_steps = True

    STEMMING_STEP: ClassVar[str]
    REMOVING_STEP: ClassVar[str]
    OPTIONS: ClassVar[Mapping[str, Collection[str]]]
    """The name of each step, and the options that it takes."""
    STEP_FIELDS: ClassVar[tuple[str, ...]] = ("steps",)
    """The fields that hold steps."""

    min_word_length: int | None = None
    _: KW_ONLY
    steps: Collection[Any] = ()

    def restrict(self, terms: Iterable[str]) -> Self:
        """This tokenizer without the listed words that would reveal more than ``terms`` do."""
        harmless = {*terms, *standard_stop_words(self.language)}
        changes: dict[str, Any] = {
            name: self._restrict_steps(getattr(self, name), harmless) for name in self.STEP_FIELDS
        }
        return replace(self, **changes)

    def spell(self, terms: list[str]) -> list[str]:
        return terms

    def _normalize_fields(self) -> dict[str, Any]:
        for name in self.STEP_FIELDS:
            object.__setattr__(self, name, self._check_steps(getattr(self, name)))
        steps = [step for name in self.STEP_FIELDS for step in getattr(self, name)]
        lists = (step.arguments for step in steps if step.name == self.REMOVING_STEP)
        object.__setattr__(self, "stopwords", [word for words in lists for word in words])
        object.__setattr__(self, "stemming", Step(self.STEMMING_STEP) in steps)
        return super()._normalize_fields()

    def _restrict_steps(self, steps: Iterable[Step], harmless: set[str]) -> list[Step]:
        return [
            Step(step.name, tuple(word for word in step.arguments if word in harmless))
            if step.name == self.REMOVING_STEP
            else step
            for step in steps
        ]

    def _mark(self, text: str, wanted: set[str]) -> list[Span]:
        located = self.locate(text)
        terms = self.terms_of([each.word for each in located])
        return [each[:2] for each, term in zip(located, terms, strict=True) if term in wanted]

    def _check_steps(self, steps: Any) -> tuple[Step, ...]:
        if isinstance(steps, str | Mapping | set) or not isinstance(steps, Iterable):
            example = [(self.REMOVING_STEP, ["the"]), self.STEMMING_STEP]
            raise LsaError(f"Give the steps as a list, such as {example}; not {steps!r}.")
        return tuple(map(self._check_step, steps))

    def _check_step(self, step: Any) -> Step:
        is_pair = isinstance(step, tuple | list) and len(step) == 2
        name, arguments = step if is_pair else (step, None)
        if not isinstance(name, str) or name not in self.OPTIONS:
            raise LsaError(
                f"A step is one of {list_items(self.OPTIONS)}, or a pair of such a name and its "
                f"argument; not {name!r:.60}."
            )
        return Step(name, self._check_arguments(name, arguments))

    def _check_arguments(self, name: str, arguments: Any) -> tuple[str, ...]:
        if name == self.REMOVING_STEP:
            return _check_stop_words(arguments)
        if name == self.STEMMING_STEP and arguments:
            raise LsaError(
                f"{name} takes nothing. Name the language with ", Setting("language"), "."
            )
        options = arguments or {}
        if not isinstance(options, Mapping | tuple | list):
            raise LsaError(f"The options of {name} are a dict, not {options!r:.60}.")
        for option in options:
            if option not in self.OPTIONS[name]:
                raise unknown_name(f"{name} option", option, self.OPTIONS[name])
        if isinstance(options, Mapping):
            options = [option for option, is_on in options.items() if is_on]
        return tuple(sorted(options))


@dataclass(frozen=True, repr=False)
class TmTokenizer(StepTokenizer):
    """tm's tokenizer: ``steps`` work on the whole text, and then ``control`` on each word."""

    kind = word_rules = "tm"
    STEMMING_STEP = "stemDocument"
    REMOVING_STEP = "removeWords"
    OPTIONS: ClassVar[Mapping[str, Collection[str]]] = {
        "tolower": (),
        "removePunctuation": ("ucp", *_PRESERVED),
        "removeNumbers": ("ucp",),
        REMOVING_STEP: (),
        "stripWhitespace": (),
        STEMMING_STEP: (),
        "gsub": _GSUB_OPTIONS,
    }
    STEP_FIELDS = ("steps", "control")

    _: KW_ONLY
    control: Collection[Any] = ()
    length_in_bytes: bool = False

    def words(self, text: str) -> list[str]:
        text = _replace_surrogates(text)
        for transform in self._transforms:
            text = transform(text)
        return _WORD.findall(text)

    def spans(self, text: str) -> Iterator[Span]:
        return (match.span() for match in _WORD.finditer(text))

    def locate(self, text: str) -> list[Located]:
        # The steps leave no trace of places, so each stretch between spaces is read alone.
        return [
            Located(*(_LETTERS_ONWARD.search(text, *chunk.span()) or chunk).span(), word)
            for chunk in _WORD.finditer(text)
            for word in self.words(chunk[0])
        ]

    def analyze(self, words: list[str]) -> tuple[list[str], list[str]]:
        stopped: set[int] = set()
        for step in self.control:
            if step.name == self.REMOVING_STEP:
                stop_list = set(step.arguments)
                stopped.update(at for at, word in enumerate(words) if word in stop_list)
            elif step.name == self.STEMMING_STEP:
                words = self._stem(words)
            else:
                words = list(map(self._transform(step), words))
        shortest = max(self.min_word_length or 0, 1)
        longest = float("inf") if self.max_word_length is None else self.max_word_length
        lengths = map(len, map(str.encode, words) if self.length_in_bytes else words)
        reasons = []
        for at, length in enumerate(lengths):
            if at in stopped:
                reasons.append("stop word")
            elif length < shortest:
                reasons.append("too short")
            elif length > longest:
                reasons.append("too long")
            else:
                reasons.append("")
        return words, reasons

    def _restrict_steps(self, steps: Iterable[Step], harmless: set[str]) -> list[Step]:
        kept = []
        for step in super()._restrict_steps(steps, harmless):
            words = _words_in_gsub(*step.arguments) if step.name == "gsub" else []
            if all(harmless & {word, *self._stem([word])} for word in words):
                kept.append(step)
            else:
                warn(
                    "The step ",
                    Quoted(str(step)),
                    " spells out words that are not shared, so it is left out, and does not apply "
                    "to the texts that others search with.",
                )
        return kept

    def _check_arguments(self, name: str, arguments: Any) -> tuple[str, ...]:
        if name != "gsub":
            return super()._check_arguments(name, arguments)
        given = list(arguments) if isinstance(arguments, tuple | list) else []
        if len(given) < 2 or not all(isinstance(each, str) for each in given):
            raise LsaError(
                "gsub takes a pattern, its replacement and the names of any options, as in "
                f"('gsub', ['[[:punct:]]', ' ']); not {arguments!r:.60}."
            )
        checked = (*given[:2], *super()._check_arguments(name, given[2:]))
        # A pattern that cannot be translated is refused now, and not at the first text.
        _compile_gsub(*checked)
        return checked

    @cached_property
    def _transforms(self) -> list[Callable[[str], str]]:
        return list(map(self._transform, self.steps))

    def _transform(self, step: Step) -> Callable[[str], str]:
        match step.name:
            case "tolower":
                return lower_each_letter
            case "removePunctuation":
                return partial(_remove_punctuation, step.arguments)
            case "removeNumbers":
                return partial(_DIGITS["ucp" in step.arguments].sub, "")
            case "removeWords":
                return _word_remover(step.arguments)
            case "gsub":
                return _compile_gsub(*step.arguments)
            case "stripWhitespace":
                return partial(_SPACES.sub, " ")
        return lambda text: " ".join(self._stem(_WORD.findall(text)))


@dataclass(frozen=True, repr=False)
class QuantedaTokenizer(StepTokenizer):
    """quanteda's tokenizer: the switches of ``tokens``, and the ``steps`` that follow it."""

    kind = word_rules = "quanteda"
    STEMMING_STEP = "tokens_wordstem"
    REMOVING_STEP = "tokens_remove"
    OPTIONS: ClassVar[Mapping[str, Collection[str]]] = dict.fromkeys(
        ("tokens_tolower", REMOVING_STEP, STEMMING_STEP), ()
    )

    _: KW_ONLY
    remove_punct: bool = False
    remove_symbols: bool = False
    remove_url: bool = False
    split_hyphens: bool = False

    def words(self, text: str) -> list[str]:
        text = unicodedata.normalize("NFC", _replace_surrogates(text))
        return [text[start:end] for start, end in self.spans(text)]

    def spans(self, text: str) -> Iterator[Span]:
        text, start = _replace_surrogates(text), 0
        for whole in _KEPT_WHOLE.finditer(text):
            yield from self._plain_spans(text[start : whole.start()], start)
            yield whole.span()
            start = whole.end()
        yield from self._plain_spans(text[start:], start)

    def locate(self, text: str) -> list[Located]:
        return [
            Located(start, end, unicodedata.normalize("NFC", _replace_surrogates(text[start:end])))
            for start, end in self.spans(text)
        ]

    def analyze(self, words: list[str]) -> tuple[list[str], list[str]]:
        reasons = [""] * len(words)

        def leave_out(reason: str, matches: Callable[[str], object]) -> None:
            for at, word in enumerate(words):
                if not reasons[at] and matches(word):
                    reasons[at] = reason

        for switch, (reason, pattern) in _KINDS.items():
            if getattr(self, switch):
                leave_out(reason, pattern.fullmatch)
        for step in self.steps:
            if step.name == self.REMOVING_STEP:
                leave_out("stop word", _glob_matcher(step.arguments))
            elif step.name == self.STEMMING_STEP:
                words = self._stem(words)
            else:
                words = list(map(str.lower, words))
        return words, reasons

    def _plain_spans(self, text: str, start: int) -> Iterator[Span]:
        """Unicode's words, except that "@" is a letter, a colon parts, and a dash may join."""
        from icu4py.breakers import WordBreaker

        if not self.split_hyphens:
            text = _INNER_DASH.sub("_", text)
        for piece in WordBreaker(_COLON.sub("!", text.replace("@", "a")), "und"):
            end = start + len(piece)
            if piece != " " and not _NO_TOKEN.fullmatch(piece):
                yield start, end
            start = end


def _replace_surrogates(text: str) -> str:
    """Stemmers and ICU refuse the halves of surrogate pairs. Replacing them moves no place."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def _check_stop_words(words: Any) -> tuple[str, ...]:
    is_language = isinstance(words, str) and words.lower() in (*STOP_WORD_LANGUAGES, "en", "smart")
    if is_language or not isinstance(words, Iterable):
        raise LsaError(f"Stop words are a list of words, not {words!r}. {_EXPORT_ADVICE}")
    return tuple(sorted(set(word_list(words, "words")) - {""}))


def _remove_punctuation(options: Collection[str], text: str) -> str:
    signs = _PUNCTUATION["ucp" in options]
    patterns = (_PRESERVED[option] for option in options if option in _PRESERVED)
    kept = {match.start() + 1 for pattern in patterns for match in pattern.finditer(text)}
    if not kept:
        return signs.sub("", text)
    return signs.sub(lambda sign: sign[0] if sign.start() in kept else "", text)


def _word_remover(words: Collection[str]) -> Callable[[str], str]:
    """Deletes each of ``words`` that stands between boundaries, even in "well-known"."""
    choices = "|".join(map(re.escape, sorted(words, key=len, reverse=True))) or "(?!)"
    in_ascii = re.compile(rf"\b(?:{choices})\b")
    in_any = regex.compile(f"{_BOUNDARY}(?:{choices}){_BOUNDARY}")
    return lambda text: in_ascii.sub("", text) if text.isascii() else in_any.sub("", text)


def _glob_matcher(patterns: Collection[str]) -> Callable[[str], object]:
    """Tells whether a word is one of ``patterns`` in any case, where * and ? are wild cards."""
    plain = set(map(str.lower, patterns))
    # A question mark alone means itself.
    wild_cards = (each for each in plain - {"?"} if "*" in each or "?" in each)
    globs = (translate(each.replace("[", "[[]")) for each in wild_cards)
    wild = re.compile("|".join(globs) or "(?!)")
    return lambda word: word.lower() in plain or wild.match(word.lower())


# R's gsub.


def _compile_gsub(pattern: str, replacement: str, *options: str) -> Callable[[str], str]:
    """``gsub`` with these arguments, and these of its options on, as a function of a text."""
    if "fixed" in options:
        return lambda text: text.replace(pattern, replacement)
    try:
        compiled = _compile_pattern(pattern, options)
        template = re.sub(
            r"\\(.?)", partial(_translate_reference, compiled.groups, options), replacement
        )
    except (regex.error, ValueError, RecursionError) as error:
        raise LsaError(f"gsub cannot replace {pattern!r:.80}: {error}.") from error

    def substitute(text: str) -> str:
        try:
            return compiled.sub(template, text, timeout=_MOST_SECONDS)
        except TimeoutError:
            raise LsaError(
                f"The gsub pattern {pattern!r:.80} took over {_MOST_SECONDS} s on one text."
            ) from None

    return substitute


def _words_in_gsub(pattern: str, replacement: str, *options: str) -> list[str]:
    """The words and numbers that a call spells out, apart from the syntax of patterns and links."""
    syntax = "" if "fixed" in options else rf"{_ESCAPE}|{_NAMED}|\[\^?(?:\w-\w)+|\{{[\d,]*\}}|"
    plain = re.sub(f"{syntax}https?|www", " ", f"{pattern} {replacement}")
    return re.findall(r"[^\W_]{3,}", plain.lower())


def _compile_pattern(pattern: str, options: Collection[str]) -> regex.Pattern[str]:
    is_perl = "perl" in options
    classes = _ASCII_CLASSES if is_perl else _CLASSES
    # Only for Perl does a backslash escape anything between brackets.
    member = f"{_NAMED}|{_ESCAPE}|." if is_perl else f"{_NAMED}|."

    def translate(match: re.Match[str]) -> str:
        if match[0] == "$":
            return "$" if is_perl else r"\Z"
        if match["members"] is None:
            return _translate_escape(match[0], classes, is_perl)
        members = re.findall(member, match["members"], re.DOTALL)
        inner = "".join(_translate_member(each, classes) for each in members)
        return f"[{match['negation']}{inner}]"

    pieces = rf"\[(?P<negation>\^?+)(?P<members>(?>{member})(?>{member})*?)\]|{_ESCAPE}|\$"
    own = re.sub(pieces, translate, pattern, flags=re.DOTALL)
    if math.prod(int(least) + 1 for least in re.findall(r"\{\s*(\d+)", own)) > _MOST_REPEATS:
        raise ValueError("it has too many repeats")
    flags = regex.V1
    if "ignore.case" in options:
        flags |= regex.IGNORECASE
    if not is_perl:
        flags |= regex.DOTALL
        # Of several alternatives R takes the longest, unless a repeat is lazy.
        if "|" in pattern and not re.search(r"[*+?}]\?", pattern):
            flags |= regex.POSIX
    # R finds no empty match where the last one ended.
    return regex.compile(rf"(?-f)(?:{own})(?:(?!\G)|\A)", flags)


def _translate_member(member: str, classes: Mapping[str, str]) -> str:
    if len(member) == 1:
        return member if member == "-" else regex.escape(member, special_only=False)
    if member[0] == "\\":
        return _translate_escape(member, classes, is_perl=True)
    if member[2:-2] not in classes:
        raise ValueError(f"there is no class {member}")
    return f"[{classes[member[2:-2]]}]"


def _translate_escape(escape: str, classes: Mapping[str, str], is_perl: bool) -> str:
    if escape.startswith(r"\x{"):
        return rf"\U{int(escape[3:-1], 16):08x}"
    word = f"[{classes['alnum']}_]"
    start, end = f"(?<!{word})(?={word})", f"(?<={word})(?!{word})"
    sets = {"w": word, "d": "[0-9]", "s": f"[{classes['space']}]"}
    meanings = sets | {letter.upper(): f"[^{members}]" for letter, members in sets.items()}
    meanings |= {"b": f"(?:{start}|{end})", "B": f"(?!{start}|{end})"}
    if not is_perl:
        meanings |= {"<": start, ">": end}
    return meanings.get(escape[1], escape)


def _translate_reference(groups: int, options: Collection[str], escape: re.Match[str]) -> str:
    """What an escape in R's replacement is in Python's."""
    sign = escape[1]
    if "1" <= sign <= "9":
        return rf"\g<{sign}>" if int(sign) <= groups else ""
    if sign in ("U", "L", "E") and "perl" in options:
        raise ValueError(f"a change of case by {escape[0]} is not supported")
    return r"\\" if sign == "\\" else sign
