"""Kernels: small loops that Numba compiles on first import, and keeps on disk.

A kernel's annotations fix the types of its arguments. It may call only kernels of its own file,
since Numba would not notice a change to another.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Annotated, Any, TypeVar, cast, get_type_hints

import numba
from numba import types
from numpy.typing import NDArray

_Function = TypeVar("_Function", bound=Callable[..., Any])


def _read(dtype: types.Type, axes: int) -> types.Array:
    """In any layout, so that slices and broadcast arrays need no copy."""
    return types.Array(dtype, axes, "A", readonly=True)


#: Floats that are only read, by their number of axes; and those that are changed in place.
In1 = Annotated[NDArray[Any], _read(types.float64, 1)]
In2 = Annotated[NDArray[Any], _read(types.float64, 2)]
In3 = Annotated[NDArray[Any], _read(types.float64, 3)]
In4 = Annotated[NDArray[Any], _read(types.float64, 4)]
Out2 = Annotated[NDArray[Any], types.float64[:, ::1]]
Out3 = Annotated[NDArray[Any], types.float64[:, :, ::1]]
Indices = Annotated[NDArray[Any], _read(types.int64, 2)]
Image = Annotated[NDArray[Any], _read(types.uint8, 3)]


def kernel(function: _Function) -> _Function:
    hints = get_type_hints(function, include_extras=True)
    signature = tuple(
        numba.typeof(hint()) if isinstance(hint, type) else hint.__metadata__[0]
        for name, hint in hints.items()
        if name != "return"
    )
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy"}
    try:
        return cast(_Function, numba.njit(signature, cache=True, **options)(function))
    except RuntimeError:  # No folder can be written, so each process compiles it.
        return cast(_Function, numba.njit(signature, **options)(function))
