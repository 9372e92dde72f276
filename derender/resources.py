"""Where the shipped weights and configs are."""

from pathlib import Path

from derender.files import digest


def _shipped(name: str) -> Path:
    """Inside the package when installed from a wheel; beside it in a checkout."""
    package = Path(__file__).parent
    return package / name if (package / name).is_dir() else package.parent / name


CHECKPOINTS = _shipped("checkpoints")
CONFIGS = _shipped("configs")
SEGMENTER_FILE = "maskrcnn.safetensors"
HEAD_FILE = "head.safetensors"


def weights_digest(folder: Path) -> str:
    """Names the pair of weight files in a folder by their content."""
    return digest([folder / SEGMENTER_FILE, folder / HEAD_FILE])
