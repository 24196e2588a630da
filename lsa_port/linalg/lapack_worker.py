"""The program that `lapack.py` starts: it answers one call to ``numpy.linalg``.

It is run by its path, and imports nothing of this package, so that it starts quickly.
"""

import os
import pickle
import signal
import sys
import threading

import numpy as np
from threadpoolctl import threadpool_limits


def _end_with_the_caller() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main() -> None:
    # Ctrl-C reaches both processes, and it is for the caller to decide on.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    name, matrix, options, threads = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_end_with_the_caller, daemon=True).start()
    try:
        with threadpool_limits(threads), np.errstate(under="ignore"):
            result = getattr(np.linalg, name)(matrix, **options)
    except (np.linalg.LinAlgError, MemoryError) as error:
        result = error
    pickle.dump(result, sys.stdout.buffer, protocol=5)
    sys.stdout.buffer.flush()
    os._exit(0)


if __name__ == "__main__":
    main()
