"""Writing H.264 video."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

import av
import numpy as np

from derender.geometry.rotation import Array
from derender.io.atomic import atomic_path


@contextmanager
def write_video(
    path: Path,
    size: tuple[int, int],
    fps: float,
    crf: int = 20,
    exact: bool = False,
    threads: int = 1,
) -> Iterator[Callable[[Array], None]]:
    """Yield a function that appends an RGB frame. The file appears only once it is whole.

    The encoding is AGENT's (baseline profile, yuv420p), which needs an even (width, height), so
    an odd side gains a repeated line. With `exact`, such a video is yuv444p and keeps its size.
    The bytes are the same on any machine, but depend on the number of `threads`.
    """
    full = exact and bool(size[0] % 2 or size[1] % 2)
    even_size = size if full else (size[0] + size[0] % 2, size[1] + size[1] % 2)
    extra = ((0, even_size[1] - size[1]), (0, even_size[0] - size[0]), (0, 0))
    profile = "high444" if full else "baseline"
    with atomic_path(path) as pending, av.open(str(pending), "w") as container:
        stream = container.add_stream(
            "libx264",
            rate=Fraction(fps).limit_denominator(1001),
            options={"crf": str(crf), "profile": profile, "preset": "veryfast"},
        )
        codec = stream.codec_context
        codec.width, codec.height = even_size
        codec.pix_fmt = "yuv444p" if full else "yuv420p"
        codec.thread_count, codec.thread_type = threads, "FRAME"

        def append(image: Array) -> None:
            even = np.pad(image, extra, mode="edge") if even_size != size else image
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(even), format="rgb24")
            container.mux(stream.encode(frame))

        yield append
        container.mux(stream.encode())
