"""R's ``gsub``, whose patterns and replacements are written in other ways than Python's.

R reads a pattern as POSIX does, or as Perl does with the option "perl". Either is translated for
the package ``regex``.
"""

import math
import re
from collections.abc import Callable, Collection, Mapping
from functools import partial

import regex

from lsa_port.core.errors import LsaError

OPTIONS = ("fixed", "ignore.case", "perl")
SPACE = " \t-\r\u1680\u2000-\u2006\u2008-\u200a\u2028\u2029\u205f\u3000"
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
    "blank": rf"[{SPACE}]--[\n-\r\u2028\u2029]",
    "cntrl": _CONTROL,
    "graph": f"^{_CONTROL}{SPACE}",
    "lower": r"\p{Lowercase}",
    "print": f"^{_CONTROL}",
    "punct": f"^{_CONTROL}{SPACE}{_ALNUM}",
    "space": SPACE,
    "upper": r"\p{Uppercase}",
}
_ESCAPE = r"\\x\{\w+\}|\\[pP]\{[^}]*\}|\\."
_NAMED = r"\[:\w+:\]"


def compile_gsub(pattern: str, replacement: str, *options: str) -> Callable[[str], str]:
    """``gsub`` with these arguments, and these of its `OPTIONS` on, as a function of a text."""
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


def spelled_words(pattern: str, replacement: str, *options: str) -> list[str]:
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
