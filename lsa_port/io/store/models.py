"""The record of a `Classifier`: arrays alone, so that it predicts without scikit-learn."""

from dataclasses import fields
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.io.store.container import Reader, Record, Writer, field
from lsa_port.io.store.corpus import from_json, to_json
from lsa_port.io.store.matrices import read_cells, read_recipe, write_cells, write_recipe
from lsa_port.learn.calibration import Calibration
from lsa_port.learn.classifier import LINKS, READINGS, Classifier, DecisionRule, LinearRule
from lsa_port.learn.labels import class_index
from lsa_port.learn.nearest import Knn, NeighborRule
from lsa_port.learn.trees import LEAF, TreeRule
from lsa_port.learn.wording_features import KINDS, Lexicon, Wording
from lsa_port.matrix.cells import read_only, sealed, stored
from lsa_port.matrix.encoder import Encoder
from lsa_port.matrix.labels import name_index
from lsa_port.text.corpus import checked_names

_RULES: dict[type[DecisionRule], str] = {
    LinearRule: "linear",
    NeighborRule: "neighbors",
    TreeRule: "tree",
}
_CALIBRATION = ["slope", "scale", "bias", "centres"]
_LATER_FIELDS = ("vocabulary", "wording", "calibration", "alpha", "takes_rows")


def write_classifier_record(model: Classifier, writer: Writer, name: str) -> Record:
    def entry(key: str, value: Any) -> Any:
        if key == "examples":
            return write_cells(value, writer, f"{name}/{key}")
        if isinstance(value, pd.Index):
            return writer.strings(f"{name}/{key}", value.tolist())
        return writer.array(f"{name}/{key}", value) if isinstance(value, np.ndarray) else value

    def entries(thing: object, keys: list[str]) -> Record:
        return {key: entry(key, getattr(thing, key)) for key in keys}

    rule = entries(model.rule, [each.name for each in fields(model.rule)])
    return {
        **entries(model, ["method", "terms", "sizes", "basis", "cutoffs", "always_labels"]),
        "classes": writer.values(f"{name}/classes", (to_json(x, "A label") for x in model.classes)),
        "recipe": write_recipe(model.recipe, writer, name),
        "rule": {"kind": _RULES[type(model.rule)], **rule},
        **entries(model, ["vocabulary", "alpha", "takes_rows"]),
        "wording": model.wording and _write_wording(model.wording, writer, name),
        "calibration": model.calibration and entries(model.calibration, _CALIBRATION),
    }


def _write_wording(wording: Wording, writer: Writer, name: str) -> Record:
    lexicons = {
        kind: {key: writer.array(f"{name}/{kind}_{key}", x) for key, x in each._asdict().items()}
        for kind, each in zip(KINDS, wording.lexicons, strict=True)
    }
    return {**lexicons, "spells_unknown": wording.spells_unknown}


def read_classifier_record(record: Record, reader: Reader) -> Classifier:
    record = dict.fromkeys(_LATER_FIELDS) | record
    terms = _names(record, reader, "terms")
    labels = list(map(from_json, reader.values(record, "classes")))
    classes, count = class_index(labels), len(labels)
    basis = field(record, "basis", str, None) and _array(record, reader, "basis", len(terms), None)
    cutoffs = field(record, "cutoffs", str, None) and _array(record, reader, "cutoffs", count)
    always_labels = field(record, "always_labels", bool)
    if classes.tolist() != labels or not count or (cutoffs is None and count < 2):
        raise ValueError("the classes are too few, repeated or out of order")
    if cutoffs is None and not always_labels:
        raise ValueError("a model without thresholds must always give a label")
    rule = field(record, "rule", dict)
    read_rule = {"linear": _read_linear, "neighbors": _read_neighbors, "tree": _read_tree}
    features = len(terms) if basis is None else basis.shape[1]
    if (wording := field(record, "wording", dict, None)) is not None:
        wording = _read_wording(wording, reader, len(terms))
        features = wording.size
        if basis is not None or field(rule, "kind", str) != "linear":
            raise ValueError("the wording does not fit the model")
    if (calibration := field(record, "calibration", dict, None)) is not None:
        calibration = _read_calibration(calibration, reader, None if cutoffs is None else count)
    return Classifier(
        field(record, "method", str),
        classes,
        _array(record, reader, "sizes", count, kinds="i"),
        Encoder(terms, read_recipe(field(record, "recipe", dict), reader)),
        basis,
        read_rule[field(rule, "kind", str)](rule, reader, features, count, cutoffs is not None),
        cutoffs,
        always_labels,
        field(record, "vocabulary", str, None) and _names(record, reader, "vocabulary"),
        wording,
        calibration,
        field(record, "alpha", float, None),
        bool(field(record, "takes_rows", bool, None)),
    )


def _read_wording(record: Record, reader: Reader, terms: int) -> Wording:
    lexicons = []
    for kind in KINDS:
        part = field(record, kind, dict)
        keys, idf = reader.array(part, "keys", kinds="i"), reader.array(part, "idf")
        is_sound = len(keys) == len(idf) and ((idf > 0) & (idf < 100)).all()
        if not (is_sound and (np.diff(keys, prepend=-1) > 0).all()):
            raise ValueError(f"the {kind} do not fit the model")
        lexicons.append(Lexicon(read_only(keys), read_only(idf)))
    if not np.array_equal(lexicons[0].keys, np.arange(terms)):
        raise ValueError("the terms do not fit the model")
    return Wording(tuple(lexicons), field(record, "spells_unknown", bool))


def _read_calibration(record: Record, reader: Reader, thresholds: int | None) -> Calibration:
    slope, scale, bias = (field(record, key, float) for key in ("slope", "scale", "bias"))
    if not (0 < slope < np.inf and 0 < scale < np.inf and np.isfinite(bias)):
        raise ValueError("the calibration is out of range")
    if thresholds is None:
        return Calibration(slope, scale)
    return Calibration(slope, scale, bias, _array(record, reader, "centres", thresholds))


def _read_linear(
    record: Record, reader: Reader, features: int, classes: int, _: bool
) -> DecisionRule:
    reading, link = field(record, "reading", str), field(record, "link", str)
    sharpness = field(record, "sharpness", float)
    if reading not in READINGS or link not in LINKS or not 0 < sharpness < np.inf:
        raise ValueError("the settings of the model are unknown")
    weights = _array(record, reader, "weights", features, classes)
    return LinearRule(weights, _array(record, reader, "bias", classes), reading, link, sharpness)


def _read_neighbors(
    record: Record, reader: Reader, features: int, classes: int, _: bool
) -> DecisionRule:
    docs, neighbors = _names(record, reader, "docs"), field(record, "neighbors", int)
    options = Knn(neighbors, field(record, "votes", str), field(record, "metric", str))
    examples = sealed(read_cells(field(record, "examples", dict), reader, (features, len(docs))))
    fits = examples.shape == (features, len(docs)) and neighbors <= len(docs)
    if not (fits and np.isfinite(stored(examples)).all()):
        raise ValueError("the examples do not fit the model")
    members = _array(record, reader, "members", len(docs), classes, kinds="b")
    return NeighborRule(examples, docs, members, neighbors, options.votes, options.metric)


def _read_tree(
    record: Record, reader: Reader, features: int, classes: int, several: bool
) -> DecisionRule:
    limits = _array(record, reader, "limits", None)
    nodes = len(limits)
    roots = _array(record, reader, "roots", classes if several else 1, kinds="i")
    asked = _array(record, reader, "features", nodes, kinds="i")
    children = _array(record, reader, "children", nodes, 2, kinds="i")
    # A child that is not a later node would send a document round for ever.
    is_later = (children > np.arange(nodes)[:, None]) & (children < nodes)
    if not (
        (is_later.all(axis=1) | (children == LEAF).all(axis=1)).all()
        and ((roots >= 0) & (roots < nodes)).all()
        and ((asked >= 0) & (asked < features)).all()
    ):
        raise ValueError("the nodes do not form a tree")
    shares = _array(record, reader, "shares", nodes, 1 if several else classes)
    return TreeRule(roots, asked, limits, children, shares)


def _names(record: Record, reader: Reader, key: str) -> pd.Index:
    names = reader.strings(record, key)
    return name_index(checked_names(names, len(names), key.removesuffix("s")))


def _array(record: Record, reader: Reader, key: str, *shape: int | None, kinds: str = "f") -> Any:
    """A finite array of this shape, where ``None`` stands for any length."""
    array = reader.array(record, key, len(shape), kinds)
    fits = all(due in (None, length) for due, length in zip(shape, array.shape, strict=True))
    if not (fits and array.size and np.isfinite(array).all()):
        raise ValueError(f"{key!r} does not fit the model")
    return array
