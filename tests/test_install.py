import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import ROOT, summary

PIP = [sys.executable, "-m", "pip", "--quiet"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_it_runs_when_installed_outside_the_checkout(origin, tmp_path, wandb_default):
    for name in ("simcomp", "conf"):
        shutil.copytree(ROOT / name, f"source/{name}", ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", ".gitignore"):
        shutil.copy(ROOT / name, "source")
    if origin == "wheel":
        subprocess.run([*PIP, "wheel", *OFFLINE, "./source"], check=True)
        package = str(next(tmp_path.glob("*.whl")))
    else:
        git = ["git", "-C", "source", "-c", "user.name=test", "-c", "user.email=test@example.org"]
        for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "test"]):
            subprocess.run([*git, *arguments], check=True)
        package = f"git+{(tmp_path / 'source').as_uri()}"
    subprocess.run([*PIP, "install", *OFFLINE, "--target", "site", package], check=True)
    shutil.rmtree("source")
    run = [sys.executable, "-m", "simcomp.run", "experiment=quick", "hydra.run.dir=run"]
    subprocess.run(run, env=os.environ | {"PYTHONPATH": str(tmp_path / "site")}, check=True)
    assert summary(Path("run"))["converged"] and list(Path("run/wandb").glob("offline-run-*"))
    assert list(Path("site/simcomp/runs/__pycache__").iterdir())
    assert list(Path("site/simcomp/network/__pycache__").glob("*.nbi"))
