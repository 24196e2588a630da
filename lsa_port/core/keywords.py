"""Answers an argument that is spelt as in R, or as in another library, with our name for it.

`explain_keywords` is applied once to each folder's public names, so no function has to know of it.
"""

import inspect
import sys
from collections.abc import Callable, Collection
from functools import cache, wraps
from importlib import import_module
from types import ModuleType
from typing import Any, get_args, is_typeddict

from lsa_port.core.errors import LsaError, close_names, list_items

_SIZE = ("dims", "k", "n_components")
_TEXTS = ("texts", "source", "mydir", "corpus")
_DATA = ("x", "m", "textmatrix", "counts", "space")

_OTHER_NAMES: dict[str, tuple[str, ...]] = {
    "k": ("dims", "n_components", "neighbors", "top", "n"),
    **dict.fromkeys(("dims", "dim", "dimensions", "ndim", "nd", "ncomponents"), _SIZE),
    **dict.fromkeys(("ntopics", "numtopics"), (*_SIZE, "n")),
    **dict.fromkeys(("centers", "nclusters"), ("k", "n")),
    **dict.fromkeys(("n", "top", "topn"), ("top", "n")),
    **dict.fromkeys(("tvectors", "lsaspace"), ("space",)),
    **dict.fromkeys(("mydir", "file", "texts"), (*_TEXTS, "file", "path")),
    **dict.fromkeys(("m", "textmatrix"), _DATA),
    "x": ("a", "word", "words", "text", "question", *_TEXTS, *_DATA),
    "y": ("b", "choices", "labels"),
    "x1": ("a",),
    "x2": ("b",),
    "y1": ("c",),
    "qtext": ("text",),
    "newdata": ("new", "texts"),
    "method": ("metric", "measure"),
    "threshold": ("z",),
    "lower": ("low",),
    "upper": ("high",),
    "lambda": ("stretch",),
    "norm": ("unit_length",),
    "minglobfreq": ("min_docs",),
    "maxglobfreq": ("max_docs",),
    "nstart": ("starts",),
    "itermax": ("max_rounds",),
    "eps": ("tolerance",),
    "laplace": ("alpha",),
    "correct": ("yates",),
    "nneighbors": ("neighbors",),
    "randomstate": ("seed",),
}
"""Another's name, as `_plain` spells it → the names that it may have here, the likeliest first."""


class UnknownArgumentError(LsaError, TypeError):
    """A keyword that the function does not take. It is a `TypeError`, as Python's own is."""


@cache
def explain_keywords(module_name: str) -> ModuleType:
    """The module, whose public functions and classes from now on explain a wrong keyword."""
    module = import_module(module_name)
    own = [name for name, each in vars(module).items() if _home_of(each) == module.__name__]
    for name in getattr(module, "__all__", [name for name in own if not name.startswith("_")]):
        thing = getattr(module, name)
        if inspect.isclass(thing):
            _explain_methods(thing)
        elif inspect.isfunction(thing):
            checked = _with_check(thing, name)
            # pickle finds a function by its module and name, and the original keeps its own.
            checked.__module__ = module.__name__
            setattr(module, name, checked)
    return module


def _explain_methods(kind: type) -> None:
    for base in kind.__mro__:
        if not _home_of(base).startswith("lsa_port.") or issubclass(base, BaseException):
            continue
        for name, member in list(vars(base).items()):
            is_bound = isinstance(member, classmethod | staticmethod)
            method = member.__func__ if is_bound else member
            is_public = name in ("__init__", "__call__") or not name.startswith("_")
            if is_public and inspect.isfunction(method) and not hasattr(method, "checks_keywords"):
                checked = _with_check(method, base.__name__ if name.startswith("_") else name)
                setattr(base, name, type(member)(checked) if is_bound else checked)


def _home_of(thing: object) -> str:
    return getattr(thing, "__module__", None) or ""


def _with_check(function: Callable[..., Any], title: str) -> Callable[..., Any]:
    @wraps(function)
    def checked(*arguments: Any, **keywords: Any) -> Any:
        if keywords:
            _check_keywords(function, title, keywords)
        return function(*arguments, **keywords)

    checked.checks_keywords = True  # type: ignore[attr-defined]
    return checked


def _check_keywords(function: Callable[..., Any], title: str, given: Collection[str]) -> None:
    names, takes_more = _keywords_of(function)
    for keyword in given:
        if keyword in names:
            continue
        ours = _our_name(keyword, names)
        # A function with **options has its own message for one that it does not know.
        if ours is None and takes_more:
            continue
        close = [ours] if ours else close_names(keyword, names, 1)
        advice = f"It takes {list_items(names, len(names)) or 'none'}."
        if close:
            advice = f"Did you mean {close[0]!r}?"
        message = f"{title} has no argument {keyword!r}. {advice}"
        raise UnknownArgumentError(message, setting=close[0] if close else None)


def _our_name(keyword: str, names: Collection[str]) -> str | None:
    plain = _plain(keyword)
    respelt = [name for name in names if _plain(name) == plain]
    others = [name for name in _OTHER_NAMES.get(plain, ()) if name in names]
    return next(iter(respelt + others), None)


def _plain(name: str) -> str:
    """What minWordLength, min.word.length and min_word_length have in common."""
    return name.replace("_", "").replace(".", "").lower()


@cache
def _keywords_of(function: Callable[..., Any]) -> tuple[dict[str, None], bool]:
    """The names in order, with those of a ``TypedDict`` of options; and whether it has those."""
    names: list[str] = []
    takes_more = False
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            takes_more = True
            options = _options_in(parameter.annotation, inspect.unwrap(function))
            if not options:
                # Any keyword may be right.
                return {}, True
            names += options
        elif parameter.kind is not parameter.VAR_POSITIONAL and name not in ("self", "cls"):
            names.append(name)
    return dict.fromkeys(names), takes_more


def _options_in(annotation: Any, function: Callable[..., Any]) -> list[str]:
    """The keys of ``Unpack[Options]``."""
    if isinstance(annotation, str) and annotation.startswith("Unpack["):
        # The annotation was left as text, and names a class that the function's module has.
        options: Any = sys.modules[function.__module__]
        for part in annotation.removeprefix("Unpack[").removesuffix("]").split("."):
            options = getattr(options, part, None)
    else:
        options = next(iter(get_args(annotation)), None)
    return list(options.__annotations__) if is_typeddict(options) else []
