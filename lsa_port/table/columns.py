"""A table and its columns as they are read. Labels, groups and filters all come from here."""

import re
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from lsa_port.core.errors import LsaError, Setting, UnknownNameError, format_count, list_items
from lsa_port.table.categories import (
    DistinctCells,
    category_key,
    natural_order,
    read_cells,
    usual_spellings,
)
from lsa_port.table.cells import as_label, is_prose
from lsa_port.table.dates import ORDERS, fraction_of_second, read_dates, serial_dates
from lsa_port.table.details import Details, details_of, format_cell, without_attrs
from lsa_port.table.headings import fold_text
from lsa_port.table.numbers import read_numbers
from lsa_port.table.ratings import are_steps, identify_steps, scores_of

GROUPING = ("category", "rating", "number", "date")
"""The kinds of column that make groups."""

_MOST_REMARKED = 3
_NUMPY_UNITS = {"year": "Y", "month": "M", "day": "D"}
_NO_DATE = np.datetime64("NaT", "s")
_READABLE_SHARE = 0.8
_SAMPLE = 200
_FEW_VALUES = 20
# With more different cells than this, a column is not searched for spellings or several answers.
_MOST_ANSWERS = 5000
# A spreadsheet keeps 15 digits, so a number that long is not one to compute with.
_MOST_DIGITS = 14
_LIKELY_YEARS = (1800, 2100)
_OF_YEARS = re.compile(r"\b(?:year|yr|py|jahr|année|annee|año|ano|anno|jaar|år|vuosi|rok|год)\b")
_OF_DATES = re.compile(r"\b(?:date|datum|fecha|timestamp|created|time|дата)\b")
# The last word says what a column holds: "store id" holds ids, and "ID check" need not.
_OF_IDS = re.compile(r"\b(?:id|nr|uuid)\W*$")
_OF_SHORT_CODES = re.compile(r"^id\b|\bcode\W*$")
_OF_LONG_CODES = re.compile(r"\b(?:id|nr|phone|isbn|pmid|zip|postcode|plz|code)\b")
_LEAST_LONG_CODE = 1000
_OUTLINE_NUMBER = re.compile(r"\d+\.[1-3]0")


class AmbiguousDatesError(LsaError):
    """The dates of a column can be read in two ways, and ``column_kinds`` has to say which.

    Parameters
    ----------
    column
        Its heading.
    example
        A cell that the readings differ on.
    choices
        For each value that ``column_kinds`` may give the column, the example as it is then read.

    Examples
    --------
    >>> import pandas as pd
    >>> table = pd.DataFrame({"text": ["too loud", "too cold"], "day": ["3/4/25", "5/6/25"]})
    >>> try:
    ...     lp.Study(table).column("day")
    ... except lp.AmbiguousDatesError as question:
    ...     question.choices
    {'day_first': '3 April 2025', 'month_first': '4 March 2025'}
    """

    def __init__(self, column: Hashable, example: str, choices: dict[str, str]) -> None:
        self.column, self.example, self.choices = column, example, choices
        first, *others = (Setting("column_kinds", {str(column): order}) for order in choices)
        super().__init__(
            f"In the column {column!r}, is {example!r} {' or '.join(choices.values())}? Say ",
            first,
            *(part for other in others for part in (" or ", other)),
            ".",
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.column, self.example, self.choices)


@dataclass(frozen=True, eq=False)
class Column:
    """A column as it was read. Whatever it gives for each row is in the order of the rows.

    Its `Table` keeps it for the next question, so copy its ``values`` before you change them.

    Parameters
    ----------
    name
        Its heading.
    kind
        "category", "rating", "number", "date", "text", "id" or "empty".
    values
        A value of that kind for each row. Where cells hold several answers, each is a tuple.
    cells
        The different cells, as text.
    unreadable
        The cells that are not of the column's kind, with their numbers of rows.
    remark
        What is worth knowing of how it was read.
    scores
        The number of each step of a rating.
    unit
        The finest period that its dates give.
    question
        What to ask the user, if its dates can be read in two ways.
    keeps_types
        Whether labels keep the types of their cells, as those of a DataFrame do.
    is_kind_given
        Whether the user chose its kind.

    Examples
    --------
    >>> import pandas as pd
    >>> column = lp.Table(pd.DataFrame({"food": ["Good", "good", "Good", None]})).column("food")
    >>> column.labels
    ('Good', 'Good', 'Good', None)
    >>> int(column.rows_with("GOOD").sum())
    3
    """

    name: Hashable
    kind: str
    values: pd.Series
    cells: DistinctCells = field(repr=False)
    unreadable: dict[str, int] = field(default_factory=dict)
    remark: str = ""
    scores: dict[Any, float] = field(default_factory=dict)
    unit: str = ""
    question: AmbiguousDatesError | None = None
    keeps_types: bool = False
    is_kind_given: bool = False

    @property
    def numbers(self) -> pd.Series:
        """The values of a number, or the scores of a rating."""
        return (self.values.map(self.scores) if self.scores else self.values).astype(float)

    @property
    def fault(self) -> str:
        """A sentence on the cells that could not be read, if there are any."""
        if not self.unreadable:
            return ""
        cells = format_count(sum(self.unreadable.values()), "cell")
        return (
            f"{cells} of {str(self.name)!r} could not be read as a {self.kind}: "
            f"{list_items([text[:40] for text in self.unreadable], 5)}."
        )

    @cached_property
    def labels(self) -> tuple[Any, ...]:
        """For each row its label, a tuple of several, or ``None``.

        Rows with the same value have the same label. A cell that is not of the column's kind, such
        as "Don't know" beside a rating, has no value, but it is a label.
        """
        answers: list[tuple[Any, ...]] = [*self.answers, ()]
        if self.keeps_types and self.cells.originals:
            answers = [tuple(map(self._label, names)) for names in answers]
        entries = [each[0] if len(each) == 1 else each or None for each in answers]
        labels = [entries[code] for code in self.cells.codes.tolist()]
        for row in self.cells.list_rows:
            labels[row] = answers[self.cells.codes[row]]
        return tuple(labels)

    @cached_property
    def label_counts(self) -> dict[Any, int]:
        """The number of rows with each label, in the order of `ranks`. Blanks are left out."""
        counts: Counter[str] = Counter()
        for names, count in zip(self.answers, self.cells.counts.tolist(), strict=True):
            for name in names:
                counts[name] += count
        return {self._label(name): counts[name] for name in self._sorted_names}

    @cached_property
    def ranks(self) -> np.ndarray:
        """A number to sort each row by: values in their order, then other cells; NaN if blank."""
        places = {name: at for at, name in enumerate(self._sorted_names)}
        ranks = [places[names[0]] if names else np.nan for names in self.answers]
        return self.cells.spread(np.array(ranks, float), np.nan)

    @cached_property
    def answers(self) -> list[tuple[str, ...]]:
        """For each of the different ``cells``, its labels as text."""
        texts, counts = self.cells.texts, self.cells.counts.tolist()
        if self.kind == "category":
            return [(each,) if isinstance(each, str) else each or () for each in self._values]
        if self.kind == "id" and max(counts) == 1:
            # Ids that no two rows share are told apart by their letter case too.
            return [(text,) for text in texts]
        meanings: dict[str, Hashable] = {}
        is_known = self.kind in GROUPING and self.question is None
        has_value, is_gap = self._values.notna().tolist(), self.cells.is_gap.tolist()
        for at, (text, value) in enumerate(zip(texts, self._values.tolist(), strict=True)):
            if has_value[at] and is_known:
                meanings[text] = (value, fraction_of_second(text) if self.unit == "hour" else "")
            elif has_value[at] or not is_gap[at]:
                meanings[text] = fold_text(text)
        if len(set(meanings.values())) == len(texts):
            return [(text,) for text in texts]
        uses = {text: count for text, count in zip(texts, counts, strict=True) if text in meanings}
        usual = usual_spellings(uses, meanings.get)
        return [(usual[text],) if text in usual else () for text in texts]

    @property
    def spellings(self) -> dict[str, str]:
        """The cells that count as a label of another spelling, each with that label."""
        pairs = zip(self.cells.texts, self.answers, strict=True)
        return {text: names[0] for text, names in pairs if len(names) == 1 and names[0] != text}

    def rows_with(self, value: Any) -> np.ndarray:
        """Find the rows that have a value.

        Parameters
        ----------
        value
            A label or a cell in any spelling, a number, a date, or ``None`` for a blank. A day,
            a month or a year finds all that is within it.

        Returns
        -------
        numpy.ndarray
            A mask.
        """
        text = as_label(value)
        if not text:
            return self.cells.spread(np.array([not names for names in self.answers], bool), True)
        is_found = self._cells_called(text)
        # A date without a time is its whole day, even where a cell at midnight is spelt so.
        is_whole_day = self.unit == "hour" and ":" not in str(value)
        if is_whole_day or not is_found.any():
            is_found |= self._cells_equal_to(str(value) if self.kind == "date" else text)
        return self.cells.spread(is_found, False)

    def gives(self, labels: Sequence[Any] | None) -> bool:
        """Tell whether some labels were taken from this column.

        Parameters
        ----------
        labels
            One for each row. They may be in other spellings, as those of a subset are, which were
            chosen among more rows.

        Returns
        -------
        bool
            Whether each row has the label that its cell stands for.
        """
        if labels is None or len(labels) != len(self.labels):
            return False
        if tuple(labels) == self.labels:
            return True
        texts = [*self.cells.texts, ""]
        for given, own, code in set(
            zip(labels, self.labels, self.cells.codes.tolist(), strict=True)
        ):
            if given == own or self._names_of(given) == self._names_of(own):
                continue
            # Saved labels may be their cells as typed. They stand until the user chooses a kind.
            if self.is_kind_given or category_key(given) != fold_text(texts[code]):
                return False
        return True

    @cached_property
    def _values(self) -> pd.Series:
        """The value of each different cell."""
        # Any row of a cell will do. The blank rows, whose code is -1, go to the spare last place.
        rows = np.empty(len(self.cells.texts) + 1, np.intp)
        rows[self.cells.codes] = np.arange(len(self.values))
        return self.values.iloc[rows[:-1]]

    @cached_property
    def _sorted_names(self) -> list[str]:
        names = sorted({name for names in self.answers for name in names}, key=natural_order)
        if self.values.dtype == object:
            return names
        in_order = self._values.reset_index(drop=True).dropna().sort_values().index
        return list(dict.fromkeys([*(self.answers[at][0] for at in in_order), *names]))

    @cached_property
    def _names(self) -> dict[str, str]:
        """The name of the label that each name or cell stands for."""
        return {name: name for names in self.answers for name in names} | self.spellings

    @cached_property
    def _names_by_key(self) -> dict[str, str]:
        return {fold_text(text): name for text, name in self._names.items()}

    def _name_for(self, text: str) -> str | None:
        return self._names.get(text) or self._names_by_key.get(fold_text(text))

    def _names_of(self, entry: Any) -> list[str]:
        """The names of a row's labels, in this column's spelling where it has them."""
        texts = map(as_label, entry if isinstance(entry, tuple) else [entry])
        return [self._name_for(text) or text for text in texts if text]

    def _label(self, name: str) -> Any:
        label = self.cells.originals.get(name, name) if self.keeps_types else name
        if isinstance(label, np.generic):
            return label.item()
        return label if isinstance(label, Hashable) else name

    def _cells_called(self, text: str) -> np.ndarray:
        name = self._name_for(text)
        if name is not None:
            return np.array([name in names for names in self.answers], bool)
        # This may be a whole cell with several answers, or a gap such as "n/a".
        key = fold_text(text)
        return np.array([fold_text(cell) == key for cell in self.cells.texts], bool)

    def _cells_equal_to(self, text: str) -> np.ndarray:
        if self.kind == "date":
            wanted = read_dates([text])
            unit = "s" if ":" in text else _NUMPY_UNITS.get(wanted.unit, "s")
            values = self._values.to_numpy().astype(f"datetime64[{unit}]")
            return (values == wanted.values[0]) & (not wanted.choices)
        number = read_numbers([text])[0]
        if np.isnan(number):
            return np.zeros(len(self.cells.texts), bool)
        if self.kind == "rating":
            return self._values.map(self.scores).to_numpy(float) == number
        return self.cells.numbers == number


class Table:
    """The user's table, from which columns are read. It is never changed.

    Parameters
    ----------
    frame
        Its cells. One that was read from a file also knows its missing values and its formats.
    kinds
        The kinds of some columns, as the setting ``column_kinds`` has them. The others are found.
    labels
        The labels that were taken from it. Their column keeps their spellings, which may be those
        of a larger table that this one is a part of.

    Examples
    --------
    >>> lp.Table(lp.example("reviews").table).column("Stars").kind
    'rating'
    """

    def __init__(
        self,
        frame: pd.DataFrame,
        kinds: Mapping[str, Any] | None = None,
        labels: Sequence[Any] | None = None,
    ) -> None:
        roles = frame.attrs.get("columns", {})
        self._frame = without_attrs(frame)
        self._details = details_of(frame)
        self._kinds = dict(kinds or {})
        self._text_columns = as_list(roles.get("text"))
        self._label_columns = as_list(roles.get("label"))
        self._labels = labels or ()
        self._keeps_types = bool(frame.attrs.get("typed_labels"))
        self._read: dict[int, Column] = {}

    def heading(self, wanted: Any, setting: str = "column", where: str = "the table") -> Hashable:
        """Find a heading as the table spells it.

        Parameters
        ----------
        wanted
            The heading in any letter case, or the column's question.
        setting
            The argument that is at fault if there is no such column, or several.
        where
            What the table is called in that error.

        Returns
        -------
        Hashable
            The heading.
        """
        headings, key = list(self._frame.columns), fold_text(wanted)
        found = [each for each in headings if isinstance(wanted, Hashable) and each == wanted]
        if not found:
            found = [each for each in headings if fold_text(each) == key]
        if not found:
            questions = {each: self._details.get(each, {}).get("question") for each in headings}
            found = [each for each in headings if fold_text(questions[each] or each) == key]
        if len(found) > 1:
            raise LsaError(
                f"In {where}, {wanted!r} could be any of {list_items(found)}. Give it exactly.",
                setting=setting,
            )
        if not found:
            raise UnknownNameError(
                f"There is no column {wanted!r} in {where}. Its columns are "
                f"{list_items(headings, 40)}.",
                setting=setting,
            )
        return found[0]

    def column(self, wanted: Any, setting: str = "column") -> Column:
        """Read a column, or give it again if it was read before.

        Parameters
        ----------
        wanted, setting
            As for `heading`.

        Returns
        -------
        Column
            Its kind, its values and its labels.
        """
        position = self._position(wanted, setting)
        column = self._read.get(position) or self.column_at(position)
        # Texts may lie on disk because they do not fit in memory.
        if column.kind != "text":
            self._read[position] = column
        return column

    def column_at(self, position: int) -> Column:
        """Read a column whose heading may not be its own.

        Parameters
        ----------
        position
            Its place, from 0.

        Returns
        -------
        Column
            As from `column`.
        """
        heading = self._frame.columns.tolist()[position]
        kind = self._kinds.get(str(heading))
        is_kind_given = kind is not None
        if kind is None and heading in self._text_columns:
            kind = "text"
        cells = self._frame.iloc[:, position].rename(heading)
        labels = self._labels if heading in self._label_columns else ()
        column = read_series(cells, kind, self._details.get(heading), labels)
        return replace(column, keeps_types=self._keeps_types, is_kind_given=is_kind_given)

    def format_cells(self, wanted: Any) -> list[str]:
        """Give the cells of a column as a spreadsheet shows them, such as 007 or 5%.

        Parameters
        ----------
        wanted
            As for `heading`.

        Returns
        -------
        list of str
            A text for each row, in its own spelling.
        """
        cells = self._frame.iloc[:, self._position(wanted, "column")]
        details = self._details.get(cells.name, {})
        return [format_cell(cell, details) for cell in cells.tolist()]

    def has_format(self, wanted: Any) -> bool:
        """Tell whether a column has a workbook's format, which `format_cells` applies.

        Parameters
        ----------
        wanted
            As for `heading`.

        Returns
        -------
        bool
            Whether it has one.
        """
        return bool(self._details.get(self.heading(wanted), {}).get("formats"))

    def _position(self, wanted: Any, setting: str) -> int:
        return self._frame.columns.tolist().index(self.heading(wanted, setting))


def as_list(headings: Any) -> list[Any]:
    """The headings of a role, such as "text", which has none, one, or a list of them."""
    if headings is None:
        return []
    return headings if isinstance(headings, list) else [headings]


def cell_for(column: Column, label: Any) -> Any:
    """What to write in a column for a label: its usual cell, such as 5 for "5", if it has one."""
    name = column._name_for(as_label(label))
    return label if name is None else column.cells.originals.get(name, name)


def read_series(
    series: pd.Series, kind: Any = None, details: Details | None = None, labels: Sequence[Any] = ()
) -> Column:
    """Read one column. ``kind`` is its entry in ``column_kinds``, or ``None`` to find it."""
    name, cells = series.name, read_cells(series, details or {}, labels)
    if isinstance(series.dtype, pd.CategoricalDtype) and kind in (None, "category", "rating"):
        order = tuple(map(as_label, series.cat.categories))
        if kind == "category" or (kind is None and not series.cat.ordered):
            return _read_categories(name, cells, False, order)
        if series.cat.ordered or scores_of(cells.texts) is None:
            kind = order
    if isinstance(kind, tuple | list):
        return _read_ratings(name, cells, _scores_by_order(cells, kind))
    if kind is None and cells.texts:
        kind = _find_kind(name, cells)
    if kind in ("category", "multiple"):
        return _read_categories(name, cells, kind == "multiple")
    if kind in ("text", "id") or not cells.texts:
        values = pd.Series(cells.spread(np.array(cells.texts, object), None), dtype=object)
        return Column(name, kind if cells.texts else "empty", values, cells)
    if kind == "number":
        values = pd.Series(cells.spread(cells.numbers, np.nan))
        return Column(name, kind, values, cells, _unreadable(cells, ~np.isnan(cells.numbers)))
    if kind == "rating":
        return _read_ratings(name, cells, _own_scores(name, cells))
    return _read_dates(name, cells, kind if kind in ORDERS else None)


def _unreadable(cells: DistinctCells, is_read: np.ndarray) -> dict[str, int]:
    positions = np.flatnonzero(~is_read & ~cells.is_gap)
    return {cells.texts[at]: int(cells.counts[at]) for at in positions}


def _categorical(codes: np.ndarray, names: list[str], is_ordered: bool) -> pd.Series:
    try:
        categories = pd.Index(names)
    except UnicodeEncodeError:
        # pandas' own type for texts refuses half of an emoji, which a text that was cut may have.
        categories = pd.Index(names, dtype=object)
    return pd.Series(pd.Categorical.from_codes(codes, categories, is_ordered))


def _read_categories(
    name: Hashable, cells: DistinctCells, is_multiple: bool, order: tuple[str, ...] = ()
) -> Column:
    """``order`` has the categories that a pandas Categorical lists, used or not."""
    answers = cells.split(cells.find_separator(is_sure=True) if is_multiple else None)
    usual = cells.spellings(answers)
    if any(len(parts) != 1 for parts in answers):
        tuples = (tuple(dict.fromkeys(map(usual.get, parts))) or None for parts in answers)
        values = pd.Series(cells.spread(np.fromiter(tuples, object), None), dtype=object)
        return Column(name, "category", values, cells, remark="several answers in a cell")
    by_key = {fold_text(name): name for name in usual.values()} if order else {}
    names = [by_key[key] for key in map(fold_text, order) if key in by_key]
    names += sorted(set(usual.values()), key=natural_order)
    positions = {name: at for at, name in enumerate(dict.fromkeys(names))}
    codes = np.array([positions[usual[parts[0]]] for parts in answers], int)
    values = _categorical(cells.spread(codes, -1), list(positions), is_ordered=False)
    others = sorted(each for each in usual if usual[each] != each)
    remarks = [f"{each!r} counts as {usual[each]!r}" for each in others]
    if len(remarks) > _MOST_REMARKED:
        remarks[_MOST_REMARKED:] = ["and so on"]
    return Column(name, "category", values, cells, remark="; ".join(remarks))


def _scores_by_order(cells: DistinctCells, order: Sequence[str]) -> dict[str, float]:
    steps = {category_key(step): float(at) for at, step in enumerate(order, 1)}
    return {text: steps[fold_text(text)] for text in cells.texts if fold_text(text) in steps}


def _own_scores(name: Hashable, cells: DistinctCells) -> dict[str, float]:
    """The scores of a scale that is known, or else the cells' own numbers."""
    scores = scores_of(cells.texts)
    if scores is None:
        numbers = zip(cells.texts, cells.numbers.tolist(), strict=True)
        scores = {text: number for text, number in numbers if not np.isnan(number)}
    if not scores:
        raise LsaError(
            f"The order of the answers in {name!r} is not known. List them from low to high: ",
            Setting("column_kinds", {str(name): cells.texts[:7]}),
            ".",
        )
    return scores


def _read_ratings(name: Hashable, cells: DistinctCells, scores: dict[str, float]) -> Column:
    counts = zip(cells.texts, cells.counts.tolist(), strict=True)
    uses = {text: count for text, count in counts if text in scores}
    usual = usual_spellings(uses, identify_steps(scores).get)
    steps = sorted(set(usual.values()), key=lambda step: (scores[step], natural_order(step)))
    positions = {step: at for at, step in enumerate(steps)}
    codes = np.array([positions[usual[text]] if text in usual else -1 for text in cells.texts], int)
    values = _categorical(cells.spread(codes, -1), steps, is_ordered=True)
    return Column(
        name,
        "rating",
        values,
        cells,
        _unreadable(cells, codes >= 0),
        remark=" < ".join(" = ".join(equal) for _, equal in groupby(steps, scores.get)),
        scores={step: float(scores[step]) for step in steps},
    )


def _read_dates(name: Hashable, cells: DistinctCells, order: str | None) -> Column:
    dates = read_dates(cells.texts, order)
    if np.isnat(dates.values).all():
        dates = serial_dates(cells.numbers)
    question, remark = None, (dates.order or "").replace("_", " ")
    if dates.choices:
        choices = {each: _spell_out(dates.example, each) for each in dates.choices}
        question = AmbiguousDatesError(name, dates.example, choices)
        remark = f"Is {dates.example!r} {' or '.join(choices.values())}?"
    values = pd.Series(cells.spread(dates.values, _NO_DATE))
    unreadable = _unreadable(cells, ~np.isnat(dates.values))
    return Column(
        name, "date", values, cells, unreadable, remark, unit=dates.unit, question=question
    )


def _spell_out(text: str, order: str) -> str:
    day = pd.Timestamp(read_dates([text], order).values[0])
    return "no date" if pd.isna(day) else f"{day.day} {day.month_name()} {day.year}"


def _find_kind(heading: Hashable, cells: DistinctCells) -> str:
    """One of the kinds that ``column_kinds`` takes. "multiple" is a category with split cells.

    The cells decide. A heading is asked only about numbers, which may as well be ids, codes, years
    or a workbook's days.
    """
    if cells.lists:
        return "category"
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[_.]", " ", str(heading)).casefold()
    sample = cells.sample(_SAMPLE)
    are_numbers = _are_most(sample, ~np.isnan(sample.numbers))
    if _OF_IDS.search(words) and any(map(str.isdigit, "".join(sample.texts))):
        return "id" if _is_varied(cells) else "category"
    if are_numbers:
        kind = _kind_of_numbers(words, cells, sample)
    elif _are_most(sample, ~np.isnat(read_dates(sample.texts).values)):
        kind = "date"
    elif len(cells.texts) < _SAMPLE and scores_of(cells.texts):
        kind = "rating"
    else:
        kind = None
    return kind or _kind_of_names(cells, sample)


def _kind_of_numbers(heading: str, cells: DistinctCells, sample: DistinctCells) -> str | None:
    """``None`` if they are names that are written in digits, such as postcodes."""
    known = np.unique(cells.numbers[~np.isnan(cells.numbers)])
    is_scale = are_steps(known.tolist())
    if _are_dates(heading, sample):
        return "date"
    if any(map(_is_code, sample.texts)) or _are_outline_numbers(cells.texts):
        return None
    if not is_scale and _is_headed_as_codes(heading, known):
        return None
    if len(known) == cells.counts.sum() > _FEW_VALUES and (np.diff(known) == 1).all():
        return "id"
    if len(known) <= 2 and not np.isnan(cells.numbers).any():
        return "category"
    return "rating" if is_scale else "number"


def _kind_of_names(cells: DistinctCells, sample: DistinctCells) -> str:
    if len(cells.texts) < _MOST_ANSWERS and cells.find_separator():
        return "multiple"
    if not _is_varied(cells):
        return "category"
    return "text" if is_prose(sample.texts) else "id"


def _is_varied(cells: DistinctCells) -> bool:
    """Whether too few of the answers repeat for them to make groups."""
    different, answered = len(cells.texts), int(cells.counts.sum())
    if different < _MOST_ANSWERS:
        different = len(set(map(fold_text, cells.texts)))
    return different > max(_FEW_VALUES, answered / 2) or different == answered > 5


def _are_most(cells: DistinctCells, is_read: np.ndarray) -> bool:
    answered = cells.counts[~cells.is_gap].sum()
    return bool(is_read.any() and cells.counts[is_read].sum() >= _READABLE_SHARE * answered)


def _is_code(text: str) -> bool:
    """Whether these digits would not survive as a number: "007", or very many."""
    digits = text.removeprefix("-")
    if not digits.isdecimal():
        return False
    return (digits[0] == "0" and len(digits) > 2) or len(digits) > _MOST_DIGITS


def _are_outline_numbers(texts: list[str]) -> bool:
    """Whether 1.10 stands beside 1.1 as in a codebook, while no number is padded as 2.50 is."""
    padded = [text for text in texts if text.endswith("0") and "." in text[:-2]]
    if not all(map(_OUTLINE_NUMBER.fullmatch, padded)):
        return False
    return not {text[:-1] for text in padded}.isdisjoint(texts)


def _is_headed_as_codes(heading: str, numbers: np.ndarray) -> bool:
    """A "phone" has many digits, where "phone calls" are counted in few."""
    if (numbers % 1).any():
        return False
    are_long = np.median(numbers) >= _LEAST_LONG_CODE
    return bool(_OF_SHORT_CODES.search(heading) or (are_long and _OF_LONG_CODES.search(heading)))


def _are_dates(heading: str, sample: DistinctCells) -> bool:
    """Whether numbers are years, days such as 20240131, or a count of days or seconds."""
    low, high = np.nanmin(sample.numbers), np.nanmax(sample.numbers)
    dates = read_dates(sample.texts)
    if _OF_DATES.search(heading) and np.isnat(dates.values).all():
        is_unix = any(5e8 * unit < low <= high < 4e9 * unit for unit in (1, 1000))
        # A "time" of 40,000 may be milliseconds, but a "date" of 40,000 is a workbook's.
        is_serial = 30_000 < low <= high < 60_000 and "time" not in heading.split()
        is_read = ~np.isnat(serial_dates(sample.numbers).values)
        return (is_unix or is_serial) and _are_most(sample, is_read)
    if not _are_most(sample, ~np.isnat(dates.values)):
        return False
    if dates.unit != "year" or _OF_YEARS.search(heading):
        return True
    are_likely = _LIKELY_YEARS[0] <= low <= high <= _LIKELY_YEARS[1]
    return bool(are_likely) and not _OF_LONG_CODES.search(heading)
