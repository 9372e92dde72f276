import sys

import pytest

from derender.cli import main
from derender.synth.dataset import DatasetSpec, generate


@pytest.fixture(scope="package")
def trials(tmp_path_factory):
    """A folder with a test pair of each type."""
    root = tmp_path_factory.mktemp("trials")
    list(generate(root, DatasetSpec(kind="even-trials", split="test", video=False, seed=7), 13))
    return root


@pytest.fixture
def command(monkeypatch, capsys):
    """Run the command line in this process. Returns what it printed."""

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["derender", *map(str, arguments)])
        with pytest.raises(SystemExit) as end:
            main()
        printed = capsys.readouterr()
        assert end.value.code == status, printed.err
        return printed

    return run
