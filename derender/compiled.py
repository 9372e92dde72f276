"""Kernels: small loops that Numba compiles when one is first called, and keeps on disk.

Importing Numba takes a second, which most commands never need to spend.

A kernel's annotations fix the types of its arguments. It may call only earlier kernels of its own
file, since Numba would not notice a change to another.
"""

from __future__ import annotations

import threading
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any, TypeVar, cast, get_type_hints

from numpy.typing import NDArray

_Function = TypeVar("_Function", bound=Callable[..., Any])

#: Floats that are only read, by their number of axes. They may have any layout, so that slices
#: and broadcast arrays need no copy; `Rows` are contiguous. Then those that are changed in place.
In1 = Annotated[NDArray[Any], "Array(float64, 1, 'A', readonly=True)"]
In2 = Annotated[NDArray[Any], "Array(float64, 2, 'A', readonly=True)"]
In3 = Annotated[NDArray[Any], "Array(float64, 3, 'A', readonly=True)"]
In4 = Annotated[NDArray[Any], "Array(float64, 4, 'A', readonly=True)"]
Rows = Annotated[NDArray[Any], "Array(float64, 2, 'C', readonly=True)"]
Out2 = Annotated[NDArray[Any], "float64[:, ::1]"]
Out3 = Annotated[NDArray[Any], "float64[:, :, ::1]"]
Indices = Annotated[NDArray[Any], "Array(int64, 2, 'A', readonly=True)"]
#: RGB, and one channel of single floats.
Picture = Annotated[NDArray[Any], "Array(uint8, 3, 'A', readonly=True)"]
Plane = Annotated[NDArray[Any], "Array(float32, 2, 'A', readonly=True)"]
#: Contiguous images, for loops over every pixel.
Floats = Annotated[NDArray[Any], "Array(float32, 2, 'C', readonly=True)"]
Mask = Annotated[NDArray[Any], "Array(boolean, 2, 'C', readonly=True)"]
Labels = Annotated[NDArray[Any], "Array(int32, 2, 'C', readonly=True)"]
#: The same, flattened. RGB has three bytes for each pixel.
Bytes = Annotated[NDArray[Any], "Array(uint8, 1, 'C', readonly=True)"]
Cells = Annotated[NDArray[Any], "Array(uint16, 1, 'C', readonly=True)"]
Singles = Annotated[NDArray[Any], "Array(float32, 1, 'C', readonly=True)"]

_SCALARS = {float: "float64", int: "int64", bool: "boolean"}
_waiting: list[Callable[..., Any]] = []
_lock = threading.Lock()


def _compiled(function: Callable[..., Any]) -> Any:
    import numba

    hints = get_type_hints(function, include_extras=True)
    del hints["return"]
    kinds = [_SCALARS.get(each) or each.__metadata__[0] for each in hints.values()]
    signature = f"({', '.join(kinds)},)"
    options: dict[str, Any] = {"nogil": True, "error_model": "numpy"}
    try:
        return numba.njit(signature, cache=True, **options)(function)
    except Exception:  # The cache cannot be read or written. Any other fault is raised again here.
        return numba.njit(signature, **options)(function)


def load_kernels() -> None:
    """Each takes its stand-in's place in its module, where later kernels find it."""
    with _lock:
        while _waiting:
            function = _waiting[0]
            function.__globals__[function.__name__] = _compiled(function)
            del _waiting[0]


def kernel(function: _Function) -> _Function:
    @wraps(function)
    def stand_in(*arguments: Any) -> Any:
        if _waiting:
            load_kernels()
        return function.__globals__[function.__name__](*arguments)

    _waiting.append(function)
    return cast(_Function, stand_in)
