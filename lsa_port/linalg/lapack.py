"""LAPACK calls that can be stopped.

Nothing stops such a call short of ending its process, so a long one gets a process of its own.
"""

import os
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from lsa_port.linalg.operator import Meter
from lsa_port.linalg.threads import thread_count

# The work for an m × n matrix is this times m·n², and two cores do `_LONG` in about a second.
_COST = {"eigvalsh": 1, "eigh": 2, "cholesky": 0.2, "inv": 1, "qr": 2, "svd": 5}
_LONG = 10**10
_SECONDS_BETWEEN_REPORTS = 0.1
_WORKER = Path(__file__).with_name("lapack_worker.py")


def call_lapack(name: str, matrix: np.ndarray, meter: Meter, **options: Any) -> Any:
    """``numpy.linalg.name(matrix, **options)``, while ``meter`` reports and Ctrl-C works."""
    is_long = _COST[name] * matrix.size * min(matrix.shape) > _LONG
    worker = _start_worker() if is_long else None
    if worker is None:
        return getattr(np.linalg, name)(matrix, **options)
    result = _await_answer(worker, (name, matrix, options, thread_count()), meter)
    if isinstance(result, Exception):
        raise result
    return result


def _start_worker() -> "subprocess.Popen[bytes] | None":
    """``None`` where there is no Python to start, as in a program that embeds it."""
    if not Path(sys.executable or "").name.lower().startswith("python") or not _WORKER.is_file():
        return None
    try:
        return subprocess.Popen(
            [sys.executable, "-P", str(_WORKER)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, map(str, sys.path)))},
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
    except OSError:
        return None


def _await_answer(worker: "subprocess.Popen[bytes]", request: Any, meter: Meter) -> Any:
    requests, answers = worker.stdin, worker.stdout
    assert requests is not None
    assert answers is not None

    def exchange() -> Any:
        pickle.dump(request, requests, protocol=5)
        requests.flush()
        return pickle.load(answers)

    with ThreadPoolExecutor(1, thread_name_prefix="lsa_port") as thread:
        try:
            answer = thread.submit(exchange)
            while not wait([answer], _SECONDS_BETWEEN_REPORTS).done:
                meter.report()
        finally:
            worker.kill()
            worker.wait()
            thread.shutdown()
            answers.close()
            with suppress(OSError):
                requests.close()
    try:
        return answer.result()
    except (OSError, EOFError, pickle.UnpicklingError) as error:
        raise np.linalg.LinAlgError("its process was ended, perhaps for lack of memory") from error
