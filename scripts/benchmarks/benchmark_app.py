"""Measures how the desktop app responds on all of 20 Newsgroups, and opens the airline tweets.

    python scripts/benchmarks/benchmark_app.py DATA_FOLDER

Run it on a display, real or virtual. Each time runs from the request to the end of the painting.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Qt, QTimer

from app_driver import Driver

QUERIES = [
    "space shuttle launch",
    "hockey playoffs",
    "encryption key escrow",
    "god and the bible",
    "scsi drive controller",
    "gun control laws",
    "motorcycle helmet",
    "doctor and patient",
    "israel peace talks",
    "grafics card drivers",
]
LIMITS = {"freeze": 0.2, "query": 0.1, "k": 0.3, "undo": 0.3, "map": 0.15}


def longest_freeze(driver: Driver, action: Callable[[], object]) -> float:
    """The longest gap between the ticks of a timer on the interface thread, until all is done."""
    ticks = [time.perf_counter()]
    timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()
    action()
    driver.settle()
    timer.stop()
    return max(later - earlier for earlier, later in zip(ticks, ticks[1:], strict=False))  # noqa: RUF007


def painted(driver: Driver, action: Callable[[], object]) -> float:
    driver.settle()
    start = time.perf_counter()
    action()
    # A figure draws in one turn of the event loop and is put on screen in the next.
    for _ in range(3):
        driver.application.processEvents()
    return time.perf_counter() - start


def opening(driver: Driver, path: Path) -> float:
    """Print how long after it is chosen a file has its themes and its map; give the freeze."""
    controller, start, times = driver.window.controller, time.perf_counter(), {}

    def note() -> None:
        if getattr(driver.window.page, "found", None) is not None:
            times.setdefault("themes", time.perf_counter() - start)

    controller.jobs.activity_changed.connect(note)
    freeze = longest_freeze(driver, lambda: driver.open(path))
    controller.jobs.activity_changed.disconnect(note)
    seconds = f"themes after {times['themes']:.1f} s, map after {time.perf_counter() - start:.1f} s"
    print(f"{controller.state.space}: {seconds}")
    return freeze


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds the corpora")
    folder = parser.parse_args().data
    with Driver() as driver:
        freezes = [opening(driver, folder / "airline-tweets.csv.gz")]
    with Driver() as driver:
        window, controller = driver.window, driver.window.controller
        freezes.append(opening(driver, folder / "20news.jsonl.gz"))
        times = {("freeze", "while loading and fitting"): freezes}

        controller.choose("map", kind="dimensions", colour="label")
        window.show_page("map")
        driver.settle()
        figure = window.pages["map"].map
        points = controller.state.space.doc_coordinates(dims=[1, 2]).to_numpy()[::2000]
        times["map", "redraw, all in view"] = [
            painted(driver, figure.reset_view) for _ in range(10)
        ]
        times["map", "redraw, zoomed"] = [
            painted(driver, lambda p=p: figure.centre_on(p)) for p in points
        ]
        figure.reset_view()
        window.show_page("search")
        times["query", "with lists, terms and map"] = [
            painted(driver, lambda text=text: controller.search(text)) for text in QUERIES
        ]
        for page in ("map", "search", "k", "matrix"):
            window.show_page(page)
            controller.choose("matrix", kind="reconstruction")
            times["k", f"in the view {window.page.title}"] = [
                painted(driver, lambda k=k: controller.change(k=k)) for k in range(95, 15, -10)
            ]
        window.show_page("map")
        controller.change(drop=["people"])
        times["undo", "and redo of a dropped word"] = [
            painted(driver, step) for step in (controller.undo, controller.redo) * 4
        ]

    print(f"{'':38}{'median':>8}{'longest':>9}{'limit':>7}")
    for (kind, detail), seconds in times.items():
        row = f"{statistics.median(seconds):8.3f}{max(seconds):9.3f}{LIMITS[kind]:7.2f}"
        print(f"{kind + ' ' + detail:38}{row}{'  over' * (max(seconds) > LIMITS[kind])}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
