"""Hands Python's operators and NumPy's functions on a `TextMatrix` to `arithmetic`."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
import pandas as pd

from lsa_port.errors import LsaError
from lsa_port.matrix import arithmetic
from lsa_port.matrix.labels import is_named
from lsa_port.matrix.parts import Held, cellwise
from lsa_port.matrix.recipe import Recipe


def operand_of(value: Any) -> Any:
    if isinstance(value, Operators):
        return arithmetic.Operand(value._held, value._terms, value._docs, value._recipe)
    return value


def _operator(ufunc: np.ufunc, reflected: bool = False) -> Callable[[Any, Any], Any]:
    def method(self: Any, other: Any) -> Any:
        if isinstance(other, pd.DataFrame) and is_named(other.index):
            other = type(self)(other)
        result = arithmetic.elementwise(ufunc, operand_of(self), operand_of(other), not reflected)
        return self.with_cells(*result)

    return method


class Operators:
    """The methods of `TextMatrix` that calculate with its cells."""

    _held: Held
    _terms: pd.Index
    _docs: pd.Index
    _recipe: Recipe
    with_cells: Any

    # Makes pandas hand ``series * matrix`` to us.
    __pandas_priority__ = 5000

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if method != "__call__" or options or ufunc.nout != 1:
            arrays = (np.asarray(each) if isinstance(each, Operators) else each for each in inputs)
            return getattr(ufunc, method)(*arrays, **options)
        if ufunc is np.matmul:
            return arithmetic.product(*map(operand_of, inputs))
        if len(inputs) == 2:
            is_first = inputs[0] is self
            return _operator(ufunc, not is_first)(self, inputs[is_first])
        if ufunc is np.log1p:
            recipe = self._recipe.after_local("logtf")
        else:
            recipe = self._recipe.lost(f"its cells went through {ufunc.__name__}")
        return self.with_cells(cellwise(self._held, ufunc), recipe)

    __add__, __radd__ = _operator(np.add), _operator(np.add, reflected=True)
    __sub__, __rsub__ = _operator(np.subtract), _operator(np.subtract, reflected=True)
    __mul__, __rmul__ = _operator(np.multiply), _operator(np.multiply, reflected=True)
    __truediv__, __rtruediv__ = _operator(np.divide), _operator(np.divide, reflected=True)
    __pow__, __rpow__ = _operator(np.power), _operator(np.power, reflected=True)
    __and__, __or__ = _operator(np.logical_and), _operator(np.logical_or)
    __lt__, __le__ = _operator(np.less), _operator(np.less_equal)
    __gt__, __ge__ = _operator(np.greater), _operator(np.greater_equal)
    __eq__, __ne__ = _operator(np.equal), _operator(np.not_equal)
    __hash__ = None  # type: ignore[assignment]

    def __neg__(self) -> Self:
        return self * -1

    def __invert__(self) -> Self:
        return _operator(np.equal)(self, 0)

    def __abs__(self) -> Self:
        return np.absolute(self)

    def __matmul__(self, other: Any) -> pd.DataFrame | pd.Series:
        return arithmetic.product(operand_of(self), operand_of(other))

    def __rmatmul__(self, other: Any) -> pd.DataFrame | pd.Series:
        return arithmetic.product(operand_of(other), operand_of(self))

    def __round__(self, digits: int = 0) -> Self:
        rounded = cellwise(self._held, lambda cells: cells.round(digits))
        return self.with_cells(rounded, self._recipe.lost("its cells were rounded"))

    def __bool__(self) -> bool:
        raise LsaError("A matrix is neither true nor false. Test np.asarray(m).all() or .any().")
