"""The generated sets that the benchmarks share."""

from pathlib import Path

from derender.state.layout import Clip
from derender.synth.dataset import DatasetSpec, generate

AGENT_VIDEOS = {"validation": 23, "test": 46}
FLAT_VIDEOS = {"validation": 26, "test": 52}
#: Lab scenes of plain solids; and of toys, stacks and simulated motion.
PLAIN_LABS, THING_LABS = range(24), range(24, 48)


def rendered(root: Path, numbers: range | int, split: str = "test", **options) -> list[Clip]:
    """Rendered on first use."""
    numbers = range(numbers) if isinstance(numbers, int) else numbers
    spec = DatasetSpec(split=split, **{"images": False} | options)
    list(generate(root, spec, numbers.stop))
    return [Clip(spec.trial_folder(root, number) / "expected") for number in numbers]
