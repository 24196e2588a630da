"""Takes the pictures of the app that the README and the manual show.

python scripts/benchmarks/screenshots.py [--out docs/images]
"""

import argparse
from pathlib import Path

from PIL import Image, ImageQt

import lsa_port as lp
from app_driver import Driver
from lsa_port_gui.model.state import Rows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path(__file__).parents[2] / "docs" / "images")
    folder = parser.parse_args().out
    folder.mkdir(parents=True, exist_ok=True)
    with Driver() as driver:
        window, controller = driver.window, driver.window.controller

        def view(name: str):
            window.show_page(name)
            driver.settle()
            return window.page

        def take(name: str) -> None:
            driver.settle()
            picture = ImageQt.fromqimage(window.grab().toImage()).convert("RGB")
            picture.quantize(256, dither=Image.Dither.NONE).save(
                folder / f"app-{name}.png", optimize=True
            )

        window.files.open_example("china")
        take("bayes")
        window.files.open_example("reviews")
        take("themes")
        rule = lp.Filter({"stars": {"to": 2}})
        controller.narrow(Rows.pick(controller.state.study, rule, "stars up to 2"))
        view("documents")
        take("documents")
        controller.narrow(None)
        controller.choose("map", kind="dimensions", colour="label")
        view("map").inspector.inspect("term", "noisy")
        take("map")
        controller.search("loud")
        take("search")
        view("k")
        take("k")
        classify = view("classify")
        for method, in_space in (("Naive Bayes", 0), ("Rocchio", 1), ("Wording", 0)):
            classify.method.setCurrentText(method)
            classify.in_space.setCurrentIndex(in_space)
            classify.start.click()
        take("classify")
        window.set_theme("dark")
        explain = view("explain")
        explain.query_tab.click()
        explain.label.setCurrentText("staff")
        explain.grow.click()
        while explain.grow.isChecked():
            driver.wait(100)
        take("explain")


if __name__ == "__main__":
    main()
