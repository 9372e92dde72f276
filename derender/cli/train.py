"""`derender train-maskrcnn` and `derender train-head`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from derender.cli.console import progress_bar, say

if TYPE_CHECKING:
    from derender.training.loop import Run

Data = Annotated[Path, Option(help="A folder in AGENT's layout, with train and validation sets.")]
ConfigName = Annotated[str, Option(help="A YAML file, or default, paper or smoke.")]
Out = Annotated[Path, Option(help="The folder for weights, snapshots and curves.")]
Resume = Annotated[bool, Option("--resume", help="Continue from the snapshot in --out, if any.")]
Device = Annotated[str, Option(help="auto, cpu, cuda, cuda:N or mps.")]


@contextmanager
def _run(out: Path, seed: int, resume: bool, device: str) -> Iterator["Run"]:
    from derender.training.loop import open_run

    with progress_bar() as bar:
        task = bar.add_task("Training", total=1)

        def report(progress: float, news: str) -> None:
            bar.update(task, completed=progress)
            if news:
                say(news)

        with open_run(out, seed, resume, device, report) as run:
            yield run


def train_maskrcnn(
    data: Data,
    config: ConfigName = "default",
    out: Out = Path("runs/default"),
    resume: Resume = False,
    device: Device = "auto",
) -> None:
    """Phase one: fine-tune Mask R-CNN on the 11 classes."""
    from derender.training.config import load_config

    settings = load_config(config)
    from derender.training import maskrcnn

    with _run(out, settings.seed, resume, device) as run:
        maskrcnn.train_maskrcnn(settings.maskrcnn, data, run)


def train_head(
    data: Data,
    config: ConfigName = "default",
    out: Out = Path("runs/default"),
    resume: Resume = False,
    device: Device = "auto",
    maskrcnn: Annotated[
        Path | None, Option(help="Phase one's weights. Default: those in --out.")
    ] = None,
) -> None:
    """Phase two: train the 3D head on the frozen Mask R-CNN's masks."""
    from derender.resources import SEGMENTER_FILE
    from derender.training.config import load_config

    settings = load_config(config)
    from derender.training import head

    with _run(out, settings.seed, resume, device) as run:
        head.train_head(settings.head, data, maskrcnn or out / SEGMENTER_FILE, run)
