"""Loading a user's model, and saying how a model failed."""

from __future__ import annotations

import importlib
import importlib.util
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from types import ModuleType

from derender.errors import InputError
from derender.state import VideoState

Model = Callable[[Sequence[VideoState], VideoState], float]

_OWN_FRAMES = (
    str(Path(__file__).parent),
    "<frozen importlib",
    str(Path(importlib.__file__).parent),
)


class ModelError(InputError):
    """A model raised an exception. `trace` is its traceback, from the model's own first line."""

    def __init__(self, source: str, cause: str, error: BaseException) -> None:
        super().__init__(source, f"{cause}: {error!r}")
        frames = error.__traceback__
        while frames and frames.tb_frame.f_code.co_filename.startswith(_OWN_FRAMES):
            frames = frames.tb_next
        shown = frames or isinstance(error, SyntaxError)
        self.trace = "".join(traceback.format_exception(None, error, frames)) if shown else ""


class _Folder:
    """Lets a file import its siblings. Two models' folders may each have a `utils.py`."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._modules: dict[str, ModuleType] = {}

    def _holds(self, name: str) -> bool:
        top = sys.modules.get(name.partition(".")[0])
        places = getattr(top, "__path__", None) or [getattr(top, "__file__", None) or ""]
        return any(Path(place).parent == self._path for place in places)

    @contextmanager
    def entered(self) -> Iterator[None]:
        before, cached = set(sys.modules), sys.dont_write_bytecode
        sys.path.insert(0, str(self._path))
        sys.modules.update(self._modules)
        sys.dont_write_bytecode = True  # Bytecode goes stale if an edit falls in the same second.
        try:
            yield
        finally:
            new = {name.partition(".")[0] for name in set(sys.modules) - before} - before
            own = [n for n in list(sys.modules) if n.partition(".")[0] in new and self._holds(n)]
            self._modules = {name: sys.modules.pop(name) for name in own}
            sys.path.remove(str(self._path))
            sys.dont_write_bytecode = cached


def _run_file(path: Path) -> ModuleType:
    name = "derender_model" if path.stem in sys.modules or "." in path.stem else path.stem
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def users_model(name: str) -> Model:
    """`name` is `file.py:callable` or `package.module:callable`."""
    source, _, attribute = name.rpartition(":")
    path = Path(source).resolve()
    folder = _Folder(path.parent) if source.endswith(".py") else None
    if folder and not path.is_file():
        raise InputError(source, "no such file")
    try:
        with redirect_stdout(sys.stderr):
            if folder:
                with folder.entered():
                    module = _run_file(path)
            else:
                module = importlib.import_module(source)
    except (Exception, SystemExit) as error:
        raise ModelError(source, "cannot be loaded", error) from error
    if not callable(model := getattr(module, attribute, None)):
        raise InputError(source, f"it has no callable named '{attribute}'")
    if not folder:
        return model

    def rate(familiarization: Sequence[VideoState], test: VideoState) -> float:
        with folder.entered():
            return model(familiarization, test)

    return rate
