import ast
import graphlib
import os
import shutil
import subprocess
import sys
from itertools import chain
from pathlib import Path

import pytest

from derender import load_state

ROOT = Path(__file__).parent.parent
BASE = {"errors", "io", "geometry", "scene", "state"}
REASONING = BASE | {"models", "reasoning"}
TRACKING = BASE | {"compiled", "video", "models", "track"}
RECONSTRUCTING = TRACKING | {"fit", "worlds", "reconstruct"}
DERENDERING = RECONSTRUCTING | {"viz", "pipeline", "batch"}


def imports_of(part):
    paths = [*(ROOT / "derender").glob(f"{part}.py"), *(ROOT / "derender" / part).rglob("*.py")]
    assert paths
    for path in paths:
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.ImportFrom):
                yield from (f"{node.module}.{alias.name}".split(".") for alias in node.names)
            elif isinstance(node, ast.Import):
                yield from (alias.name.split(".") for alias in node.names)


@pytest.mark.parametrize(
    ("parts", "allowed"),
    [
        (BASE, BASE),
        ({"track"}, TRACKING),
        ({"fit"}, TRACKING | {"fit"}),
        ({"worlds"}, TRACKING | {"fit", "worlds"}),
        ({"reconstruct"}, RECONSTRUCTING),
        (DERENDERING, DERENDERING),
        ({"synth"}, BASE | {"synth", "video"}),
        ({"classifiers"}, DERENDERING | {"classifiers", "evaluation", "synth"}),
        ({"reasoning"}, REASONING),
        ({"measures"}, BASE | {"measures", "video", "viz"}),
        ({"inference"}, DERENDERING | REASONING | {"inference", "measures"}),
        ({"review"}, DERENDERING | REASONING | {"evaluation", "measures", "review"}),
        (
            {"data", "evaluation", "training"},
            DERENDERING | {"data", "evaluation", "training"},
        ),
    ],
)
def test_imports_point_one_way(parts, allowed):
    names = [name for part in parts for name in imports_of(part)]
    assert {name[1] for name in names if name[0] == "derender" and name[1:]} <= allowed
    assert parts != {"reasoning"} or not {"images", "passes", "masks"} & {*chain(*names)}
    assert parts != BASE or "torch" not in {name[0] for name in names}


def test_no_module_imports_itself_through_others():
    graph = {}
    for path in (ROOT / "derender").rglob("[a-z]*.py"):
        nodes = [n for n in ast.walk(ast.parse(path.read_text())) if isinstance(n, ast.ImportFrom)]
        name = ".".join(path.relative_to(ROOT).with_suffix("").parts)
        graph[name] = {
            f"{n.module}{end}" for n in nodes for a in n.names for end in ("", f".{a.name}")
        }
    assert "derender.state.types" in list(graphlib.TopologicalSorter(graph).static_order())


def test_only_its_world_knows_agents_rigs():
    for part in ("track", "fit", "reconstruct/shapes", "reconstruct/motions"):
        assert not {"rigs", "structures"} & {
            name[2] for name in imports_of(part) if name[1:2] == ["geometry"]
        }


@pytest.mark.slow
def test_a_wheel_derenders_outside_the_checkout(sample, tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    ignored = shutil.ignore_patterns(".*", "out", "runs", "*.egg-info", "node_modules")
    shutil.copytree(ROOT, source, ignore=ignored)
    pip = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--target", site, source]
    subprocess.run(pip, check=True)
    shutil.rmtree(source)
    environment = os.environ | {"PYTHONPATH": str(site)}
    where = "from derender.io.resources import CHECKPOINTS as c; print(c)"
    found = subprocess.check_output([sys.executable, "-c", where], cwd=tmp_path, env=environment)
    assert Path(found.decode().strip()) == site / "derender" / "checkpoints"
    subprocess.run(
        [site / "bin" / "derender", "video", sample], cwd=tmp_path, env=environment, check=True
    )
    assert load_state(tmp_path / "out" / "ramp.json").camera.source == "rig:one_goal"
    shipped = [path.relative_to(ROOT) for path in (ROOT / "derender").rglob("*.*[ylst]")]
    assert [path for path in shipped if not (site / path).exists()] == []
