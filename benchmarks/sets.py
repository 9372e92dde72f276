"""The generated test sets that the benchmarks share."""

from pathlib import Path

from derender.state.layout import Clip, find_clips
from derender.synth.dataset import DatasetSpec, generate


def rendered(root: Path, count: int, **options) -> list[Clip]:
    """Rendered on first use."""
    list(generate(root, DatasetSpec(split="test", **{"images": False} | options), count))
    return find_clips(root, "test")
