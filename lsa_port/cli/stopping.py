"""Starts the command, and ends it in good order when a signal asks it to stop.

It imports nothing slow, so that it is already listening while the library loads.
"""

import _thread
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

_MESSAGES = {"SIGINT": "interrupted", "SIGTERM": "terminated", "SIGHUP": "hung up"}
_BY_SIGNAL = 128
_RETRY_SECONDS = 0.01


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command.

    The exit status is 0, 1 if nothing was found, 2 for bad input, or 128 plus a signal's number.
    """
    # Otherwise pandas' text columns reserve 1 GB of addresses, which counts against `ulimit -v`.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    with _interrupts() as received:
        try:
            from lsa_port.cli.program import run

            return run(arguments)
        except BaseException as error:
            # A compiled module that is interrupted as it loads raises an error of its own.
            if not received and not isinstance(error, KeyboardInterrupt):
                raise
            cause = received[0] if received else signal.SIGINT
            # After a hangup there may be no terminal to write to.
            with suppress(OSError):
                print(f"lsa-port: {_MESSAGES[cause.name]}", file=sys.stderr)
            return _BY_SIGNAL + cause


@contextmanager
def _interrupts() -> Iterator[list[signal.Signals]]:
    """Each signal acts as Ctrl-C does, unless it is ignored, as under nohup. They are listed."""
    received: list[signal.Signals] = []
    usual_hook = sys.unraisablehook

    def interrupt(number: int, _frame: object) -> None:
        received.append(signal.Signals(number))
        # A second one must not cut short the removal of a partial file.
        if not isinstance(sys.exception(), KeyboardInterrupt):
            raise KeyboardInterrupt

    def retry(unraisable: Any) -> None:
        """Python would print and then drop an interrupt that lands in a finalizer."""
        if received and unraisable.exc_type is KeyboardInterrupt:
            threading.Timer(_RETRY_SECONDS, _thread.interrupt_main, received[:1]).start()
        else:
            usual_hook(unraisable)

    with ExitStack() as undo:
        if threading.current_thread() is threading.main_thread():
            undo.callback(setattr, sys, "unraisablehook", usual_hook)
            sys.unraisablehook = retry
            for each in (each for each in signal.Signals if each.name in _MESSAGES):
                if signal.getsignal(each) in (signal.SIG_DFL, signal.default_int_handler):
                    undo.callback(signal.signal, each, signal.signal(each, interrupt))
        yield received
