import inspect

import pytest
from matplotlib import pyplot
from matplotlib.figure import Figure

import lsa_port as lp

CORPUS = lp.example("reviews")
COUNTS = lp.textmatrix(CORPUS)
SPACE = lp.lsa(lp.weight(COUNTS), 5)
DATA = {
    "coherence_trace": lambda: lp.coherence(SPACE, "The room was clean. The bed was soft."),
    "confusion_matrix": lambda: lp.evaluate(["a", "b"], ["a", "a"]),
    "decision_boundaries": lambda: lp.decision_regions([[0, 0], [1, 2]], ["a", "b"]),
    "dendrogram": lambda: lp.hierarchical(SPACE),
    "document_map": lambda: SPACE.doc_coordinates(dims=(1, 2)),
    "explanation_map": lambda: lp.explain_class(SPACE, COUNTS, CORPUS, "food"),
    "explanation_steps": lambda: lp.explain_class(SPACE, COUNTS, CORPUS, "food"),
    "heat_map": lambda: lp.example("ship"),
    "kmeans_round": lambda: lp.kmeans_rounds(SPACE.truncate(2), 3),
    "score_curve": lambda: lp.Experiment().curve(COUNTS, CORPUS, values=[5, 50], folds=2),
    "share_kept": lambda: SPACE,
    "similarity_map": lambda: lp.similarity(SPACE, ["room", "staff"]),
    "space_map": lambda: SPACE,
    "spectrum": lambda: SPACE,
    "term_scores": lambda: lp.term_table(COUNTS, CORPUS, "food"),
    "wcss_curve": lambda: lp.kmeans_curve(SPACE, [2, 3], starts=1),
}


@pytest.fixture(autouse=True)
def figures():
    pyplot.switch_backend("agg")
    pyplot.close("all")
    yield
    pyplot.close("all")


@pytest.mark.parametrize("name", DATA)
def test_without_axes_a_plot_opens_one_figure_and_other_things_are_refused(name):
    draw, data = getattr(lp.plot, name), DATA[name]()
    draw(data)
    assert len(pyplot.get_fignums()) == 1
    assert pyplot.gcf().axes[0].has_data()
    with pytest.raises(lp.LsaError, match="not a Figure") as refusal:
        draw(data, Figure())
    assert refusal.value.setting == "ax"


@pytest.mark.parametrize("name", sorted(set(lp.plot.__all__) - {"move_k"}))
def test_no_plot_needs_axes(name):
    thing = getattr(lp.plot, name)
    ax = inspect.signature(thing).parameters.get("ax") if inspect.isfunction(thing) else None
    assert ax is None or ax.default is None
