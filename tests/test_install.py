import os
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.specifiers import SpecifierSet

from tests.helpers import ROOT, SMALL, summary

PIP = [sys.executable, "-m", "pip", "--quiet"]
OFFLINE = ["--no-deps", "--no-build-isolation", "--no-index"]


def files(root):
    paths = (path.relative_to(root) for path in root.rglob("*") if path.is_file())
    return {path for path in paths if "__pycache__" not in path.parts}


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
    for package, place in (("simcomp", "site/simcomp"), ("conf", "site/simcomp/conf")):
        assert files(ROOT / package) <= files(Path(place))
    if origin == "git":  # the same files as the wheel's
        return
    run = [sys.executable, "-m", "simcomp.run", *SMALL[:-2], "hydra.run.dir=run"]
    subprocess.run(run, env=os.environ | {"PYTHONPATH": str(tmp_path / "site")}, check=True)
    assert summary(Path("run"))["converged"] and list(Path("run/wandb").glob("offline-run-*"))
    assert list(Path("site/simcomp/runs/__pycache__").iterdir())
    assert list(Path("site/simcomp/network/__pycache__").glob("*.nbi"))


def make(*arguments):
    for name in ("Makefile", "pyproject.toml", "constraints.txt"):
        shutil.copy2(ROOT / name, ".")
    plain = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}
    return subprocess.run(["make", *arguments], env=plain, capture_output=True, text=True)


def script(path, text):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(text)
    Path(path).chmod(0o755)


@pytest.mark.parametrize("minor", [10, 11, 13, 14])
def test_make_checks_the_python_before_it_makes_an_environment(minor):
    script(
        "python",
        f"#!{sys.executable}\nimport os, sys\nsys.version_info = (3, {minor}, 2)\n"
        "exec(sys.argv[2]) if sys.argv[1] == '-c' else os.mkdir('.venv')\n",
    )
    done = make(".venv/bin/pip", "PYTHON=./python")
    stated = tomllib.loads(Path("pyproject.toml").read_text())["project"]["requires-python"]
    allowed = f"3.{minor}.2" in SpecifierSet(stated)
    assert Path(".venv").exists() == (done.returncode == 0) == allowed
    assert ("needs Python 3.11 to 3.13" in done.stdout) != allowed


def test_make_run_takes_no_extras_and_does_without_the_pinned_torch():
    script(".venv/bin/pip", '#!/bin/sh\necho "$@" >> asked\n! echo "$@" | grep -q constraint\n')
    script(".venv/bin/python", '#!/bin/sh\necho "$@"\n')
    for _ in range(2):
        assert "-m simcomp.run seed=1" in make("-s", "run", "ARGS=seed=1").stdout
    pinned, rest = Path("asked").read_text().splitlines()
    assert pinned.endswith("torch") and rest.endswith("--editable .")
