"""The record of a `Classifier`: arrays alone, so that it predicts without scikit-learn."""

from dataclasses import fields
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.io.store.container import Reader, Record, Writer, read_field
from lsa_port.io.store.corpus import from_json, to_json
from lsa_port.io.store.matrices import read_cells, read_recipe, write_cells, write_recipe
from lsa_port.learn.bayes import BayesRule
from lsa_port.learn.calibration import Calibration
from lsa_port.learn.classifier import LINKS, READINGS, Classifier, DecisionRule, LinearRule
from lsa_port.learn.labels import class_index
from lsa_port.learn.nearest import CentroidRule, Knn, NeighborRule
from lsa_port.learn.trees import LEAF, TreeRule
from lsa_port.learn.wording_features import KINDS, Lexicon, Wording
from lsa_port.matrix.cells import read_only, seal_cells, stored_values
from lsa_port.matrix.encoder import Encoder

_RULES: dict[type[DecisionRule], str] = {
    LinearRule: "linear",
    BayesRule: "linear",
    CentroidRule: "linear",
    NeighborRule: "neighbors",
    TreeRule: "tree",
}


def write_classifier_record(model: Classifier, writer: Writer, name: str) -> Record:
    def write_attributes(thing: object, *keys: str) -> Record:
        return {key: _write_attribute(getattr(thing, key), writer, f"{name}/{key}") for key in keys}

    rule = write_attributes(model.rule, *(each.name for each in fields(model.rule)))
    labels = (to_json(label, "A label") for label in model.classes)
    record = {
        **write_attributes(model, "method", "terms", "sizes", "basis", "cutoffs", "always_labels"),
        "classes": writer.add_list(f"{name}/classes", labels),
        "recipe": write_recipe(model.recipe, writer, name),
        "rule": {"kind": _RULES[type(model.rule)], **rule},
        **write_attributes(model, "vocabulary", "alpha", "takes_rows"),
        "wording": None,
        "calibration": None,
    }
    if model.wording is not None:
        record["wording"] = _write_wording(model.wording, writer, name)
    if model.calibration is not None:
        keys = ("slope", "scale", "bias", "centres")
        record["calibration"] = write_attributes(model.calibration, *keys)
    return record


def read_classifier_record(record: Record, reader: Reader) -> Classifier:
    terms = reader.read_names(record, "terms", "term")
    labels = list(map(from_json, reader.read_list(record, "classes")))
    classes, count = class_index(labels), len(labels)
    basis = cutoffs = vocabulary = wording = calibration = None
    if read_field(record, "basis", str, None) is not None:
        basis = _read_array(record, reader, "basis", len(terms), None)
    is_multi_label = read_field(record, "cutoffs", str, None) is not None
    if is_multi_label:
        cutoffs = _read_array(record, reader, "cutoffs", count)
    always_labels = read_field(record, "always_labels", bool)
    if classes.tolist() != labels or count < (1 if is_multi_label else 2):
        raise ValueError("the classes are too few, repeated or out of order")
    if not is_multi_label and not always_labels:
        raise ValueError("a model without thresholds must always give a label")
    if read_field(record, "vocabulary", str, None) is not None:
        vocabulary = reader.read_names(record, "vocabulary", "term")
    rule = read_field(record, "rule", dict)
    features = len(terms) if basis is None else basis.shape[1]
    if read_field(record, "wording", dict, None) is not None:
        wording = _read_wording(record["wording"], reader, len(terms))
        features = wording.size
        if basis is not None or read_field(rule, "kind", str) != "linear":
            raise ValueError("the wording does not fit the model")
    if read_field(record, "calibration", dict, None) is not None:
        thresholds = count if is_multi_label else None
        calibration = _read_calibration(record["calibration"], reader, thresholds)
    return Classifier(
        read_field(record, "method", str),
        classes,
        _read_array(record, reader, "sizes", count, kinds="i"),
        Encoder(terms, read_recipe(read_field(record, "recipe", dict), reader)),
        basis,
        _read_rule(rule, reader, features, count, is_multi_label),
        cutoffs,
        always_labels,
        vocabulary,
        wording,
        calibration,
        read_field(record, "alpha", float, None),
        read_field(record, "takes_rows", bool),
    )


def _write_attribute(value: Any, writer: Writer, name: str) -> Any:
    if name.endswith("/examples"):
        return write_cells(lambda: [value], writer, name)
    if isinstance(value, pd.Index):
        return writer.add_strings(name, value.tolist())
    if isinstance(value, np.ndarray):
        return writer.add_array(name, value)
    return value


def _write_wording(wording: Wording, writer: Writer, name: str) -> Record:
    record: Record = {}
    for kind, lexicon in zip(KINDS, wording.lexicons, strict=True):
        record[kind] = {
            "keys": writer.add_array(f"{name}/{kind}_keys", lexicon.keys),
            "idf": writer.add_array(f"{name}/{kind}_idf", lexicon.idf),
        }
    record["spells_unknown"] = wording.spells_unknown
    return record


def _read_wording(record: Record, reader: Reader, terms: int) -> Wording:
    lexicons = []
    for kind in KINDS:
        part = read_field(record, kind, dict)
        keys, idf = reader.read_array(part, "keys", kinds="i"), reader.read_array(part, "idf")
        is_sound = len(keys) == len(idf) and ((idf > 0) & (idf < 100)).all()
        if not (is_sound and (np.diff(keys, prepend=-1) > 0).all()):
            raise ValueError(f"the {kind} do not fit the model")
        lexicons.append(Lexicon(read_only(keys), read_only(idf)))
    if not np.array_equal(lexicons[0].keys, np.arange(terms)):
        raise ValueError("the terms do not fit the model")
    return Wording(tuple(lexicons), read_field(record, "spells_unknown", bool))


def _read_calibration(record: Record, reader: Reader, thresholds: int | None) -> Calibration:
    slope, scale, bias = (read_field(record, key, float) for key in ("slope", "scale", "bias"))
    if not (0 < slope < np.inf and 0 < scale < np.inf and np.isfinite(bias)):
        raise ValueError("the calibration is out of range")
    if thresholds is None:
        return Calibration(slope, scale)
    return Calibration(slope, scale, bias, _read_array(record, reader, "centres", thresholds))


def _read_rule(
    record: Record, reader: Reader, features: int, classes: int, is_multi_label: bool
) -> DecisionRule:
    kind = read_field(record, "kind", str)
    if kind == "linear":
        return _read_linear(record, reader, features, classes)
    if kind == "neighbors":
        return _read_neighbors(record, reader, features, classes)
    if kind == "tree":
        return _read_tree(record, reader, features, classes, is_multi_label)
    raise ValueError(f"there is no rule {kind!r}")


def _read_linear(record: Record, reader: Reader, features: int, classes: int) -> DecisionRule:
    reading, link = read_field(record, "reading", str), read_field(record, "link", str)
    sharpness = read_field(record, "sharpness", float)
    if reading not in READINGS or link not in LINKS or not 0 < sharpness < np.inf:
        raise ValueError("the settings of the model are unknown")
    weights = _read_array(record, reader, "weights", features, classes)
    shared = weights, _read_array(record, reader, "bias", classes), reading, link, sharpness
    if "centroids" in record:
        centroids = _read_array(record, reader, "centroids", features, classes)
        return CentroidRule(*shared, centroids=centroids)
    if reading not in ("counts", "presence"):
        return LinearRule(*shared)
    # Only Naive Bayes reads the features in these ways.
    if record.get("smoothing") is None:
        return BayesRule(*shared)
    smoothing = read_field(record, "smoothing", float)
    if not 0 < smoothing < np.inf:
        raise ValueError("the smoothing does not fit the model")
    priors, totals = (_read_array(record, reader, key, classes) for key in ("log_priors", "totals"))
    return BayesRule(*shared, smoothing=smoothing, log_priors=priors, totals=totals)


def _read_neighbors(record: Record, reader: Reader, features: int, classes: int) -> DecisionRule:
    docs = reader.read_names(record, "docs", "document")
    neighbors, metric = read_field(record, "neighbors", int), read_field(record, "metric", str)
    options = Knn(neighbors, read_field(record, "votes", str), metric)
    cells = read_field(record, "examples", dict)
    examples = seal_cells(read_cells(cells, reader, (features, len(docs))))
    if neighbors > len(docs) or not np.isfinite(stored_values(examples)).all():
        raise ValueError("the examples do not fit the model")
    members = _read_array(record, reader, "members", len(docs), classes, kinds="b")
    return NeighborRule(examples, docs, members, neighbors, options.votes, metric)


def _read_tree(
    record: Record, reader: Reader, features: int, classes: int, is_multi_label: bool
) -> DecisionRule:
    limits = _read_array(record, reader, "limits", None)
    nodes = len(limits)
    roots = _read_array(record, reader, "roots", classes if is_multi_label else 1, kinds="i")
    asked = _read_array(record, reader, "features", nodes, kinds="i")
    children = _read_array(record, reader, "children", nodes, 2, kinds="i")
    # A child that is not a later node would send a document round for ever.
    is_later = (children > np.arange(nodes)[:, None]) & (children < nodes)
    if not (
        (is_later.all(axis=1) | (children == LEAF).all(axis=1)).all()
        and ((roots >= 0) & (roots < nodes)).all()
        and ((asked >= 0) & (asked < features)).all()
    ):
        raise ValueError("the nodes do not form a tree")
    shares = _read_array(record, reader, "shares", nodes, 1 if is_multi_label else classes)
    return TreeRule(roots, asked, limits, children, shares)


def _read_array(
    record: Record, reader: Reader, key: str, *shape: int | None, kinds: str = "f"
) -> Any:
    """A finite array of this shape, where ``None`` stands for any length."""
    array = reader.read_array(record, key, len(shape), kinds)
    fits = all(due in (None, length) for due, length in zip(shape, array.shape, strict=True))
    if not (fits and array.size and np.isfinite(array).all()):
        raise ValueError(f"{key!r} does not fit the model")
    return array
