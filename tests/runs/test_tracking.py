import json
import os
import shutil
import struct
from pathlib import Path
from unittest import mock

import pandas as pd
import pytest
import yaml

os.environ["WANDB_ERROR_REPORTING"] = "false"

import wandb
from wandb.apis import public
from wandb.proto.wandb_internal_pb2 import Record
from wandb.sdk.launch.sweeps.utils import create_sweep_command_args
from wandb.sdk.lib.service.service_connection import WandbApiFailedError

import simcomp
from simcomp.errors import InputError
from simcomp.runs.tracking import download, log_run
from tests.helpers import PETS, ROOT, SMALL, command, summary, table

pytestmark = pytest.mark.usefixtures("wandb_default")


def records(path):
    """The log that `wandb sync` sends: blocks of 32 KiB, holding chunks with 7-byte headers."""
    data, at, pending = path.read_bytes(), 7, b""
    while at + 7 <= len(data):
        length, kind = struct.unpack_from("<HB", data, at + 4)
        pending += data[at + 7 : at + 7 + length]
        at += 7 + length
        at += -at % 32768 if -at % 32768 < 7 else 0
        if kind in (1, 4):
            yield Record.FromString(pending)
            pending = b""


def test_an_offline_run_is_complete_after_being_moved(monkeypatch):
    monkeypatch.setattr(wandb.Table, "MAX_ROWS", 10)
    command("run", *PETS, "train.min_sentences=0", into="run")
    shutil.move("run", "moved")
    (offline,) = Path("moved/wandb").glob("offline-run-*")
    log = list(records(next(offline.glob("*.wandb"))))
    named = [offline / "files" / file.path for record in log for file in record.files.files]
    assert len(named) >= 8 and all(path.is_file() and not path.is_symlink() for path in named)
    assert not any(record.HasField("artifact") for record in log)
    history = {
        "/".join(i.nested_key) or i.key: json.loads(i.value_json)
        for r in log
        for i in r.history.item
    }
    config = {item.key: item.value_json for record in log for item in record.run.config.update}
    words, fits = table("moved/words.csv"), table("moved/regression.csv")
    logged = json.loads((offline / "files" / history["words/path"]).read_text())
    assert [row[logged["columns"].index("time")] for row in logged["data"]] == pytest.approx(
        list(words["time"])
    )
    total = fits.query("subset == 'possible' and outcome == 'time'")["r2_added"].sum()
    assert history["possible/time/r2"] == pytest.approx(total)
    assert history["train/sentences"] == summary(Path("moved"))["sentences_trained"]
    assert config["model.hidden"] == "120"
    sweep = yaml.safe_load((ROOT / "experiments/wandb_sweep.yaml").read_text())
    assert sweep["metric"]["name"] in history and set(sweep["parameters"]) <= set(config)
    command("regress", f"runs={offline}", into="again")
    pd.testing.assert_series_equal(table("again/regression.csv")["r2_added"], fits["r2_added"])


def test_a_failure_costs_no_result_and_can_be_made_good():
    with mock.patch("wandb.init", side_effect=wandb.errors.CommError("no route")):
        done = command("run", *SMALL, "wandb.mode=offline", into="run")
    assert "W&B logging failed: no route" in done.out and summary(Path("run"))["converged"]
    for _ in range(2):
        command("run", "resume=run")
    assert len(list(Path("run/wandb").glob("offline-run-*"))) == 1


def test_wandb_mode_is_honoured(monkeypatch):
    monkeypatch.setenv("WANDB_MODE", "disabled")
    command("run", *PETS, "train.max_sentences=10", into="run")
    assert not Path("run/wandb").exists()


@pytest.mark.parametrize("end", [0, -1])
def test_the_sweep_files_command_lines_run(end):
    sweep = yaml.safe_load((ROOT / "experiments/wandb_sweep.yaml").read_text())
    chosen = {key: {"value": space["values"][end]} for key, space in sweep["parameters"].items()}
    assert sweep["command"][:4] == ["${env}", "${interpreter}", "-m", "simcomp.run"]
    macros = {"${args_no_hyphens}": create_sweep_command_args({"args": chosen})["args_no_hyphens"]}
    arguments = [word for part in sweep["command"][4:] for word in macros.get(part, [part])]
    command("run", *PETS, *arguments, "wandb.mode=disabled", "train.max_sentences=10", into="run")
    config = yaml.safe_load(Path("run/config.yaml").read_text())
    assert config["train"]["anneal"] == chosen["train.anneal"]["value"]


def remote_run(folder):
    """Stands for a run on the service; the signatures are those of wandb's own classes."""

    def file(name):
        def download(root):
            Path(root, name).parent.mkdir(exist_ok=True)
            return Path(shutil.copy(folder / Path(name).name, Path(root, name))).open()

        remote = mock.create_autospec(public.File, instance=True)
        remote.name, remote.size, remote.download.side_effect = name, int(folder.exists()), download
        return remote

    run = mock.create_autospec(public.Run, instance=True)
    run.id, run.state, run.files.side_effect = (
        folder.name,
        "crashed",
        lambda names: map(file, names),
    )
    return run


def test_runs_are_read_back_from_a_project(pets_sweep):
    with mock.patch("wandb.Api", autospec=True) as api:
        api.return_value.runs.return_value = [remote_run(pets_sweep / name) for name in "012345x"]
        command("regress", "runs=wandb://lab/project", into="remote")
    api.return_value.runs.assert_called_once_with("lab/project")
    command("regress", f"runs={pets_sweep}", into="local")
    pd.testing.assert_frame_equal(table("remote/pooled.csv"), table("local/pooled.csv"))
    assert list(summary(Path("remote"))["left_out"]) == ["x"]


def test_an_error_on_a_later_page_is_a_message(pets_sweep):
    def pages(_):
        yield remote_run(pets_sweep / "0")
        raise WandbApiFailedError("timed out.\nand a long trace")

    with mock.patch("wandb.Api", autospec=True) as api:
        api.return_value.runs.side_effect = pages
        with pytest.raises(InputError, match=r"lab/project: timed out\. Check"):
            download("wandb://lab/project", Path.cwd())


def logged(folder):
    """The record that starts the one offline run in a folder, and its tables by name."""
    (offline,) = Path(folder, "wandb").glob("offline-run-*")
    log = list(records(next(offline.glob("*.wandb"))))
    files = offline.glob("files/media/table/*.json")
    tables = {file.name.partition("_")[0]: json.loads(file.read_text()) for file in files}
    return next(record.run for record in log if record.HasField("run")), tables


@pytest.fixture
def environment(monkeypatch):
    """W&B reads its variables once, so it is started anew."""
    wandb.teardown()
    yield monkeypatch.setenv
    wandb.teardown()


def test_tables_are_logged_as_runs_of_their_own(environment):
    environment("WANDB_TAGS", "pilot,b")
    environment("WANDB_RUN_ID", "shared")
    fits = {"fits": pd.DataFrame({"model": ["$5", "nan"], "gain": [1.5, None]})}
    with wandb.init(mode="offline", settings=wandb.Settings(silent=True)) as users:
        assert simcomp.log_tables("a", "compare", fits, {"corpus": {"path": "x"}}, tags=[])
        assert simcomp.log_tables("b", "compare", fits, {}, tags=["mine"])
        assert wandb.run is users and "fits" not in users.summary._as_dict()
    (a, tables), (b, _) = logged("a"), logged("b")
    assert (list(a.tags), list(b.tags), a.job_type) == (["pilot", "b"], ["mine"], "compare")
    assert len({a.run_id, b.run_id, "shared"}) == 3
    assert "corpus.path" in [item.key for item in a.config.update]
    assert tables["fits"]["data"] == [["$5", 1.5], ["nan", None]]


def test_an_agents_trial_keeps_its_id_and_is_never_shared_by_jobs(environment, pets_sweep):
    environment("WANDB_SWEEP_ID", "sweep")
    environment("WANDB_RUN_ID", "trial")
    simcomp.log_tables("a", "compare", {}, {})
    assert logged("a")[0].run_id == "trial"
    with pytest.raises(InputError, match="Leave out -m"):
        log_run(pets_sweep / "0")


def test_tables_outlast_a_failure(capsys):
    with mock.patch("wandb.init", side_effect=wandb.errors.CommError("no route")):
        assert not simcomp.log_tables("a", "compare", {}, {})
    assert "W&B logging failed: no route" in capsys.readouterr().out
    assert not simcomp.log_tables("b", "compare", {}, {}, mode="disabled")
    assert not Path("b").exists()


def test_any_column_of_a_run_is_logged(pets_run):
    shutil.copytree(pets_run, "run")
    words = table("run/words.csv").assign(word="7", novel=0.5, remark="odd")
    words.to_csv("run/words.csv", index=False)
    log_run(Path("run").resolve())
    found = logged("run")[1]["words"]
    first = dict(zip(found["columns"], found["data"][0], strict=True))
    assert list(first) == list(words)
    assert (first["word"], first["novel"], first["remark"]) == ("7", 0.5, "odd")
