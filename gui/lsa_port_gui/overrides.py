"""Keeps an exception in a method that Qt calls from ending the process.

When the Python override of a method such as ``paintEvent`` raises, PySide 6.12 adds the method's
name to the exception. But up to Python 3.11, an error that comes from C code, such as a list's
``IndexError``, is only a type and a message until an ``except`` clause has seen it. PySide takes
that message for the exception, and crashes with a segmentation fault. So each override is wrapped
in such a clause. The error then reaches the user as any other does, and their work stays.
"""

import inspect
import sys
from collections.abc import Callable, Iterator
from functools import wraps
from typing import Any

from PySide6.QtCore import QObject


def guard_overrides() -> None:
    """Wrap the overrides of all the app's Qt classes. Those that are wrapped already stay so."""
    if sys.version_info < (3, 12):
        for kind in _subclasses(QObject):
            if kind.__module__.startswith("lsa_port_gui."):
                _guard_class(kind)


def _subclasses(kind: type) -> Iterator[type]:
    subclasses: list[type] = kind.__subclasses__()
    for subclass in subclasses:
        yield subclass
        yield from _subclasses(subclass)


def _guard_class(kind: type) -> None:
    """This includes the overrides that a class inherits from matplotlib's canvas."""
    qt_base = next(base for base in kind.__mro__ if base.__module__.startswith("PySide6."))
    own_bases = [base for base in kind.__mro__ if base not in qt_base.__mro__]
    for name in {name for base in own_bases for name in vars(base)}:
        if name.startswith("_") or not hasattr(qt_base, name):
            continue
        method = inspect.getattr_static(kind, name)
        if inspect.isfunction(method) and not hasattr(method, "is_guarded"):
            setattr(kind, name, _guard(method))


def _guard(method: Callable[..., Any]) -> Callable[..., Any]:
    @wraps(method)
    def call(*arguments: Any, **keywords: Any) -> Any:
        try:
            return method(*arguments, **keywords)
        except BaseException:
            # Catching the error is what makes Python build the exception.
            raise

    call.is_guarded = True  # type: ignore[attr-defined]
    return call
