"""`derender train-maskrcnn`, `derender train-head` and `derender finetune`."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from derender.batch.warming import shorten_socket_paths
from derender.cli.console import progress_bar, say
from derender.cli.options import Overwrite
from derender.errors import needs_extra

if TYPE_CHECKING:
    from derender.training.run import Run

Data = Annotated[Path, Option(help="A folder in AGENT's layout, with train and validation sets.")]
ConfigName = Annotated[
    str, Option(help="A YAML file, or default, detectron2, finetune, gpu, paper or smoke.")
]
Out = Annotated[Path, Option(help="The folder for weights, snapshots and curves.")]
Resume = Annotated[bool, Option("--resume", help="Continue from the snapshot in --out, if any.")]
Device = Annotated[str, Option(help="auto, cpu, cuda, cuda:N or mps.")]
Start = Annotated[
    Path | None, Option(help="A folder of weights to start from, in place of ImageNet's.")
]


@contextmanager
def _run(
    kinds: list[str],
    out: Path,
    seed: int,
    resume: bool,
    device: str,
    overwrite: bool,
    start: Path | None,
) -> Iterator["Run"]:
    """`kinds` are the networks that it writes. Those with a snapshot are the run's own."""
    from derender.state.overwriting import replacing
    from derender.training.run import open_run

    shorten_socket_paths()
    fresh = [kind for kind in kinds if not (out / f"{kind}.snapshot.safetensors").exists()]
    files = [out / f"{kind}.safetensors" for kind in fresh]
    inputs = [start and start / path.name for path in files]
    command = "finetune" if kinds[1:] else f"train-{kinds[0]}"
    with replacing(command, overwrite, *files, inputs=inputs), progress_bar() as bar:
        task = bar.add_task("Training", total=1)

        def report(progress: float, news: str) -> None:
            bar.update(task, completed=progress)
            if news:
                say(news)

        with open_run(out, seed, resume, device, report) as run:
            yield run


@needs_extra("train", "train-maskrcnn")
def train_maskrcnn(
    data: Data,
    config: ConfigName = "default",
    out: Out = Path("runs/default"),
    resume: Resume = False,
    device: Device = "auto",
    weights: Start = None,
    overwrite: Overwrite = False,
) -> None:
    """Phase one: fine-tune Mask R-CNN on the 11 classes."""
    from derender.data.frames import Splits
    from derender.models.networks import segmenter_type
    from derender.training.config import load_config

    settings = load_config(config)
    segmenter_type(settings.maskrcnn.network, config)
    splits = Splits.under(data)
    from derender.training import maskrcnn

    with _run(["maskrcnn"], out, settings.seed, resume, device, overwrite, weights) as run:
        maskrcnn.train_maskrcnn(settings.maskrcnn, splits, replace(run, start=weights))


@needs_extra("train", "train-head")
def train_head(
    data: Data,
    config: ConfigName = "default",
    out: Out = Path("runs/default"),
    resume: Resume = False,
    device: Device = "auto",
    maskrcnn: Annotated[
        Path | None, Option(help="The Mask R-CNN weights from phase one. Default: those in --out.")
    ] = None,
    weights: Start = None,
    overwrite: Overwrite = False,
) -> None:
    """Phase two: train the ResNet-34 head on the frozen Mask R-CNN's masks."""
    from derender.data.frames import Splits
    from derender.io.resources import SEGMENTER_FILE
    from derender.training.config import load_config

    settings, splits = load_config(config), Splits.under(data)
    from derender.training import head

    with _run(["head"], out, settings.seed, resume, device, overwrite, weights) as run:
        head.train_head(
            settings.head, splits, maskrcnn or out / SEGMENTER_FILE, replace(run, start=weights)
        )


@needs_extra("train", "finetune")
def finetune(
    data: Annotated[Path, Option(help="A folder in AGENT's layout. Test sets are never read.")],
    out: Out = Path("runs/finetuned"),
    weights: Annotated[
        Path | None, Option(help="The folder of weights to start from. Default: the shipped ones.")
    ] = None,
    minutes: Annotated[
        float | None,
        Option(min=0.01, max=10**6, help="Minutes of training. Default: 10, from the config."),
    ] = None,
    videos: Annotated[int, Option(min=1, help="Score on at most this many held-out videos.")] = 24,
    config: ConfigName = "finetune",
    resume: Resume = False,
    device: Device = "auto",
    as_json: Annotated[bool, Option("--json", help="Print JSON instead of a table.")] = False,
    overwrite: Overwrite = False,
) -> None:
    """Fine-tune both networks on your dataset, and report 3D IoU before and after."""
    from derender.io.resources import CHECKPOINTS
    from derender.training.config import load_config

    settings = load_config(config)
    from derender.training.finetune import finetune, format_comparison

    with _run(
        ["maskrcnn", "head"], out, settings.seed, resume, device, overwrite, weights or CHECKPOINTS
    ) as run:
        figures = finetune(settings, data, weights or CHECKPOINTS, videos, minutes, run)
    print(json.dumps(figures, indent=1) if as_json else format_comparison(figures))
    before, after = (side["all"]["iou_mean"] or 0 for side in figures.values())
    if after > before:
        say(f"to use these weights: derender video INPUT --weights {out}")
    else:
        say("warning: fine-tuning did not raise the IoU; the original weights are at least as good")
