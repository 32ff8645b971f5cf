import os
import shutil
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import pytest

from simcomp.errors import InputError
from simcomp.runs import training
from simcomp.runs.delivery import holding
from tests.helpers import SMALL, command, disk_full_after, summary, words

RUN = [sys.executable, "-m", "simcomp.run"]


@pytest.mark.parametrize("launcher", ["joblib", "submitit_local"])
def test_one_failing_job_does_not_stop_a_sweep(launcher, pets_run):
    swept = "model.hidden=0,24", f"hydra/launcher={launcher}", "hydra.sweep.dir=sweep"
    environment = os.environ | {"OMP_NUM_THREADS": "2"}
    done = subprocess.run(
        [*RUN, "-m", *SMALL, *swept], capture_output=True, text=True, env=environment
    )
    assert done.returncode == 1 and "Traceback" not in done.stderr
    assert "model.hidden=0" in Path("sweep/0/failed.txt").read_text()
    assert words("sweep/1") == words(pets_run)
    assert "group: sweep" in Path("sweep/1/config.yaml").read_text()
    command("regress", "runs=sweep", into="pooled")
    assert summary(Path("pooled"))["left_out"]["0"].startswith("failed: model.hidden=0")


def test_the_slurm_config_composes():
    out = command("run", "hydra/launcher=slurm", "--cfg", "hydra", "-p", "hydra.launcher").out
    assert "SlurmLauncher" in out and "cpus_per_task: 1" in out


def interruptible(arguments):
    """A shell's background job ignores Ctrl-C, and its children would too."""
    heeding = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    return subprocess.Popen(arguments, stderr=subprocess.PIPE, text=True, preexec_fn=heeding)


def test_a_killed_run_ends_as_an_unbroken_one():
    long = [*SMALL, "train.min_sentences=600000"]
    command("run", *long, into="whole")
    stops = ("config.yaml", signal.SIGKILL), ("weights.safetensors", signal.SIGINT)
    for (awaited, stop), arguments in zip(
        stops, ([*long, "hydra.run.dir=cut"], ["resume=cut"]), strict=True
    ):
        with interruptible([*RUN, *arguments]) as process:
            while not Path("cut", awaited).exists():
                assert process.poll() is None
                time.sleep(0.005)
            process.send_signal(stop)
            said = process.communicate()[1]
        assert not Path("cut/summary.json").exists()
    assert "resume=" in said and "Traceback" not in said
    shutil.move("cut", "moved")
    command("run", "resume=moved")
    assert words("moved") == words("whole")
    assert "own settings" in command("run", "resume=moved", "seed=1", fails=True).error


@pytest.mark.parametrize("model", ["srn", "gru"])
def test_a_full_disk_at_any_write_costs_nothing(model, monkeypatch):
    settings = [*SMALL, f"model={model}", "train.max_sentences=3000", "train.check_every=1000"]
    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", -1)
    command("run", *settings, into="whole")
    with disk_full_after(4):  # the two inputs, the config and the first checkpoint
        assert "No space left" in command("run", *settings, into="cut", fails=True).error
    for allowed in (1, 2, 3, 7, 11):
        with disk_full_after(allowed):
            command("run", "resume=cut", fails=True)
    command("run", "resume=cut")
    assert words("cut") == words("whole") and not list(Path("cut").rglob("*.partial"))


def test_two_processes_never_work_in_one_folder(tmp_path):
    with holding(tmp_path), pytest.raises(InputError, match="in use"):
        holding(tmp_path).__enter__()
