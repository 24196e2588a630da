"""Runs the manual's notebooks as Jupyter would, and checks the numbers of the lecture."""

import ast
import json
from contextlib import chdir
from math import log2, sqrt
from pathlib import Path
from types import SimpleNamespace

import matplotlib
import numpy as np
import pytest
from matplotlib import pyplot
from numpy.testing import assert_allclose
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

NOTEBOOKS = Path(__file__).parents[1] / "docs" / "notebooks"


def shown(source, names):
    """What the last line of a cell gives, unless a semicolon hides it."""
    *steps, last = ast.parse(source).body
    is_shown = isinstance(last, ast.Expr) and not source.endswith(";")
    exec(compile(ast.Module(steps + [last] * (not is_shown), []), "cell", "exec"), names)
    value = eval(compile(ast.Expression(last.value), "cell", "eval"), names) if is_shown else None
    return "" if value is None else getattr(value, "_repr_html_", value.__repr__)()


def run_notebook(name, folder):
    """Its variables, with all that it shows as ``output`` and its number of ``figures``."""
    matplotlib.use("agg")
    pyplot.close("all")
    cells, names = json.loads((NOTEBOOKS / f"{name}.ipynb").read_text("utf-8"))["cells"], {}
    code = ("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    with chdir(folder):
        output = "".join(shown(source, names) for source in code)
    figures = pyplot.get_fignums()
    for number in figures:
        pyplot.figure(number).canvas.draw()
    pyplot.close("all")
    return SimpleNamespace(**names, output=output, figures=len(figures))


@pytest.fixture(scope="module")
def lecture(tmp_path_factory):
    return run_notebook("lecture", tmp_path_factory.mktemp("lecture"))


def test_the_study_of_reviews_runs(tmp_path):
    output = run_notebook("reviews", tmp_path).output
    assert [text for text in ("Prices", "baseline") if text not in output] == []


def test_the_lecture_shows_its_numbers_and_figures(lecture):
    numbers = ("0.971", "7.2", "10.83", "3/7", "1/14", "0.689759", "0.4235", "0.416")
    assert [number for number in numbers if number not in lecture.output] == []
    assert lecture.figures == 11


def test_the_kyoto_exercise(lecture):
    assert lecture.kyoto.observed.to_numpy().tolist() == [[2, 0], [0, 3]]
    assert_allclose(lecture.kyoto.expected, np.outer([2, 3], [2, 3]) / 5)
    assert lecture.kyoto.chi_square == pytest.approx(1.8 + 1.2 + 1.2 + 0.8)
    assert lecture.kyoto.mutual_information == pytest.approx(
        0.4 * log2(2 / 0.8) + 0.6 * log2(3 / 1.8)
    )
    scores = lecture.scores.loc[["kyoto", "taiwan"], ["chi_square", "mutual_information"]]
    assert_allclose(scores, [[5, 0.970951], [0.138889, 0.019973]], atol=1e-6)
    assert lecture.typed.chi_square == pytest.approx(4 * 9 / 5)


def test_naive_bayes_on_the_china_documents(lecture):
    steps = lecture.multinomial.calculation(lecture.new_text)[["China", "other"]]
    factors = steps.loc[["(prior)", "chinese", "tokyo", "japan"]]
    assert_allclose(factors, [[3 / 4, 1 / 4], [3 / 7, 2 / 9], [1 / 14, 2 / 9], [1 / 14, 2 / 9]])
    assert_allclose(steps.loc["(product)"], [3 / 4 * (3 / 7) ** 3 / 14**2, (2 / 9) ** 5 / 4])
    assert steps.loc["(posterior)", "China"] == pytest.approx(0.689759, abs=1e-6)
    assert lecture.multinomial.predict(lecture.new_text).tolist() == ["China"]


def test_the_bernoulli_model_gives_the_other_answer(lecture):
    products = lecture.bernoulli.calculation(lecture.new_text).loc["(product)", ["China", "other"]]
    assert_allclose(products, [3 / 4 * 4 / 5 * (1 / 5) ** 2 * (3 / 5) ** 3, (2 / 3) ** 6 / 4])
    assert lecture.bernoulli.predict(lecture.new_text).tolist() == ["other"]


def test_rocchio_and_knn_go_by_distance(lecture):
    assert_allclose(lecture.rocchio.centroids.loc[["sea", "land"]], [[2, 3], [7, 6]])
    models = (lecture.rocchio, lecture.nearest, lecture.nearest_three)
    assert [model.predict(lecture.new_point).item() for model in models] == ["land", "sea", "land"]
    distances = lecture.nearest_three.explain(lecture.new_point)["distance"]
    assert distances.to_dict() == pytest.approx({"d": sqrt(2), "h": 4, "e": sqrt(18)})


def test_the_rounds_of_k_means(lecture):
    points, centroids, sums = lecture.points.to_numpy(), np.array([[1, 1], [1, 3]]), []
    for _ in range(3):
        squares = np.square(points[:, None] - centroids).sum(axis=2)
        sums.append(squares.min(axis=1).sum())
        centroids = np.array([points[squares.argmin(axis=1) == at].mean(axis=0) for at in (0, 1)])
    assert_allclose(lecture.rounds.wcss, sums)


def test_the_split_is_stratified_and_only_its_test_part_is_scored(lecture):
    table = lecture.reviews.table(lecture.split)
    train, test = (table[table["part"] == part] for part in ("train", "test"))
    assert test["topic"].value_counts().tolist() == [10] * 5
    words = CountVectorizer(analyzer=lecture.reviews.tokenize)
    model = MultinomialNB(alpha=1).fit(words.fit_transform(train["review"]), train["topic"])
    accuracy = model.score(words.transform(test["review"]), test["topic"])
    assert lecture.evaluation.accuracy == pytest.approx(accuracy)
    model.fit(words.fit_transform(table["review"]), table["topic"])
    expected = model.predict(words.transform(lecture.new_reviews["review"]))
    assert lecture.predicted.tolist() == expected.tolist()


def test_a_rare_class_has_high_accuracy_and_low_recall(lecture):
    assert lecture.rare_class.accuracy == pytest.approx(1_000_020 / 1_000_120)
    scores = lecture.rare_class.per_class.loc["relevant", ["precision", "recall", "f"]]
    assert_allclose(scores, [20 / 60, 20 / 80, 2 / 7])


def test_the_ship_example(lecture):
    assert_allclose(lecture.full_space.sk, [2.162501, 1.594382, 1.275290, 1, 0.393915], atol=1e-6)
    ship = lecture.reconstruction["ship"]
    assert_allclose(ship, [0.85, 0.52, 0.28, 0.13, 0.21, -0.08], atol=0.005)
    assert_allclose(np.abs(lecture.folded), [[0.423527, 0.506334]], atol=1e-6)
    assert lecture.hits.index.tolist() == ["d3", "d2", "d1", "d5", "d4", "d6"]
    assert lecture.hits["d2"] == pytest.approx(0.974639, abs=1e-6)
    _, values, vt = np.linalg.svd(np.asarray(lecture.ship))
    d2, d3 = vt[:2, 1:3].T * values[:2]
    assert lecture.closeness == pytest.approx(d2 @ d3 / sqrt(d2 @ d2 * (d3 @ d3)))


def test_the_measures_of_one_ranking(lecture):
    precisions = [1 / 1, 2 / 2, 3 / 9, 4 / 11, 5 / 15, 6 / 20]
    assert lecture.ranking.average_precision == pytest.approx(sum(precisions) / 8)
    assert lecture.ranking.r_precision == pytest.approx(2 / 8)
    assert_allclose(lecture.ranking.curve, [1, 1, 1, 4 / 11, 4 / 11, 4 / 11, 1 / 3, 0.3, 0, 0, 0])


def test_lsa_beside_word_matching(lecture):
    # Word matching lists only c1, c2 and c4 of five titles, and m2, m3 and m4 of four.
    expected = {"meaning": 1, "words": (3 / 5 + 3 / 4) / 2}
    assert lecture.search.means["MAP"].to_dict() == pytest.approx(expected)
    assert lecture.by_k.loc[2].to_dict() == pytest.approx(expected)
    assert_allclose(lecture.by_k.loc[9], expected["words"])
    assert_allclose(lecture.search.curve["words"], [1] * 7 + [0.5, 0, 0, 0])
    assert_allclose(lecture.search.curve["meaning"], 1)
