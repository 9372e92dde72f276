"""The generated sets that the benchmarks share."""

import itertools
from collections.abc import Iterable
from pathlib import Path

from derender.state.layout import Clip
from derender.synth.dataset import DatasetSpec, write_trial

AGENT_VIDEOS = {"validation": 23, "test": 46}
FLAT_VIDEOS = {"validation": 26, "test": 52}


def lab_numbers(family: str, count: int = 24) -> list[int]:
    """The first lab scenes of a family, in the validation or the test split."""
    spec = DatasetSpec(split="test", kind="lab")
    numbers = (number for number in itertools.count() if spec.lab_family(number) == family)
    return list(itertools.islice(numbers, count))


PLAIN_LABS, THING_LABS = lab_numbers("plain"), lab_numbers("varied")


def rendered(
    root: Path, numbers: Iterable[int] | int, split: str = "test", **options
) -> list[Clip]:
    """Rendered on first use."""
    numbers = range(numbers) if isinstance(numbers, int) else list(numbers)
    spec = DatasetSpec(split=split, **{"images": False} | options)
    for number in numbers:
        write_trial(root, spec, float("inf"), number)
    return [Clip(spec.trial_folder(root, number) / "expected") for number in numbers]
