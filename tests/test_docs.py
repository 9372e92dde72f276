"""Each page's examples run in order, in a new folder, on less data and for fewer steps."""

import importlib.util
import re
import shlex
import sys
from pathlib import Path

import pytest
import typer.main
import yaml

from derender.cli import app, main, surprise
from derender.io.resources import CHECKPOINTS, CONFIGS

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), CHECKPOINTS / "README.md", *sorted(ROOT.glob("docs/*.md"))]
SCRIPTS = {
    f"python tools/{path.name}": f"derender {found[1]}"
    for path in ROOT.glob("tools/*.py")
    if (found := re.search(r'main\("(.+)"\)', path.read_text()))
}
EXAMPLE = re.compile(
    r"^```python\n(?P<python>(?s:.*?))^```"
    r"|^(?: {4})?(?:torchrun .* -m )?derender (?P<line>.*--.*|evaluate .*)$",
    re.MULTILINE,
)
SMALLER = {
    "generate": "--count 1 --workers 1 --size small --no-images",
    "train-head": f"--maskrcnn {shlex.quote(str(CHECKPOINTS / 'maskrcnn.safetensors'))}",
    "train-reasoner": "--steps 2",
}
DEFAULT_CONFIGS = {"train-maskrcnn": "default", "train-head": "default", "finetune": "finetune"}


def text_of(doc):
    """With each script in tools/ written as the command that it runs."""
    return re.sub(r"python tools/\w+\.py", lambda s: SCRIPTS.get(s[0], s[0]), doc.read_text())


def short_config(name):
    """The paper's networks are too large to test on a CPU; smoke has the same outputs."""
    name = "smoke" if name == "paper" else name
    config = yaml.safe_load((CONFIGS / f"{name}.yaml").read_text())
    for phase in ("maskrcnn", "head"):
        config[phase] |= {"steps": 1, "imagenet": None, "train_frames": 2, "validation_frames": 1}
        config[phase] |= {"batch": 2, "micro_batch": 2, "loader_workers": 0}
    Path("short.yaml").write_text(yaml.safe_dump(config))
    return "short.yaml"


def run_smaller(command, *words):
    more = shlex.split(SMALLER.get(command, ""))
    if command in DEFAULT_CONFIGS:
        name = words[words.index("--config") + 1] if "--config" in words else None
        more += ["--config", short_config(name or DEFAULT_CONFIGS[command])]
    sys.argv[1:] = [*words, *more]
    with pytest.raises(SystemExit) as end:
        main(command)
    assert end.value.code == 0, (command, *words)


@pytest.mark.slow
@pytest.mark.parametrize(
    "doc",
    [doc for doc in PAGES if EXAMPLE.search(text_of(doc))],
    ids=lambda doc: doc.relative_to(ROOT).as_posix(),
)
def test_the_examples_run(doc, tmp_path, monkeypatch):
    if doc.stem == "detectron2" and not importlib.util.find_spec("detectron2"):
        pytest.skip("make test-detectron2 runs it")
    for name in ("videos", "examples"):
        (tmp_path / name).symlink_to(ROOT / name)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "argv", ["derender"])
    monkeypatch.setattr("signal.signal", lambda *_: None)
    names = {}
    for example in EXAMPLE.finditer(text_of(doc)):
        if example["python"]:
            exec(example["python"], names)
            continue
        line = example["line"].replace("$SLURM_ARRAY_TASK_ID", "0")
        command, *words = shlex.split(line, comments=True)
        if any(word.startswith("AGENT/") for word in words):  # It needs the real dataset.
            parser = typer.main.get_command(app).commands[command]
            assert parser.make_context(command, list(surprise.spread_lists(words))).params
        else:
            run_smaller(command, *words)
        if command == "video" and "runs/paper" in words:
            # Networks that trained for one step see no agent, and the later commands need one.
            run_smaller(command, *words, "--weights", str(CHECKPOINTS), "--refine")


@pytest.mark.parametrize("doc", PAGES, ids=lambda doc: doc.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(doc):
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", doc.read_text()):
        path = doc.parent / (target or doc.name)
        assert path.exists()
        if anchor:
            titles = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]
