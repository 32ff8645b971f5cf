import json
import os
import shutil
import socket
import struct
import subprocess
import sys
import time
from pathlib import Path
from unittest import mock

import numpy as np
import pandas as pd
import pytest
import yaml

os.environ["WANDB_ERROR_REPORTING"] = "false"

import wandb
from wandb.apis import public
from wandb.proto.wandb_internal_pb2 import Record
from wandb.sdk.launch.sweeps.utils import create_sweep_command_args
from wandb.sdk.lib.service.service_connection import WandbApiFailedError
from wandb.util import get_core_path

import simcomp
from simcomp.errors import InputError
from simcomp.runs import results, training, wandb_session, watching
from simcomp.runs.settings import WandbSettings
from simcomp.runs.tracking import download
from tests.helpers import PETS, ROOT, command, summary, table

pytestmark = pytest.mark.usefixtures("wandb_default")

# Three blocks, with several checks in each.
LENGTH = "train.min_sentences=30000", "train.max_sentences=30000", "train.check_every=5000"
LOGGED = [*PETS, "model.hidden=24", "reuse=false", *LENGTH]
CHECKS = list(range(0, 30_001, 5_000))


@pytest.fixture(scope="module", autouse=True)
def _scratch_folder(tmp_path_factory):
    """One folder for all these tests, since W&B starts anew in each."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("tracking"))
        yield


def leet(question, folder, *options):
    """What `wandb leet` answers, from the program that this command starts."""
    line = [get_core_path(), "leet", question, "-no-observability", *options, f"{folder}/wandb"]
    return json.loads(subprocess.run(line, capture_output=True, check=True).stdout)


def parts(folder):
    """The offline runs in a folder, from the first to the last."""
    return leet("runs", folder)["runs"][::-1]


def curve(folder):
    asked = (leet("history", folder, "-keys=train/*", "-run", p["run_key"]) for p in parts(folder))
    return pd.DataFrame([row for history in asked for row in history["rows"]])


def logged_table(folder, name):
    found = leet("summary", folder, "-keys=*")
    file = Path(found["file"]).parent / "files" / found["summary"][name]["path"]
    return pd.DataFrame(**json.loads(file.read_text()))


def eventually(condition):
    for _ in range(1200):
        if condition():
            return True
        time.sleep(0.1)
    return False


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


def started(folder):
    (log,) = Path(folder).glob("wandb/offline-run-*/*.wandb")
    return next(record.run for record in records(log) if record.HasField("run"))


def test_an_offline_run_is_complete_after_being_moved(monkeypatch):
    monkeypatch.setattr(watching, "CHART_ROWS", 10)
    command("run", *LOGGED, into="run")
    shutil.move("run", "moved")
    (offline,) = Path("moved/wandb").glob("offline-run-*")
    log = list(records(next(offline.glob("*.wandb"))))
    named = {offline / "files" / file.path for record in log for file in record.files.files}
    assert len(named) >= 8 and all(path.is_file() and not path.is_symlink() for path in named)
    assert named >= set(offline.glob("files/media/table/*"))
    assert not any(record.HasField("artifact") for record in log)

    found, words = leet("summary", "moved", "-keys=*"), table("moved/words.csv")
    fits = table("moved/regression.csv")
    assert found["state"] == "finished" and found["config"]["model.hidden"] == 24
    assert list(logged_table("moved", "words")["time"]) == list(words["time"])
    total = fits.query("subset == 'possible' and outcome == 'time'")["r2_added"].sum()
    assert found["summary"]["possible/time/r2"] == pytest.approx(total)
    assert list(curve("moved")["train/sentences"]) == CHECKS
    assert list(curve("moved")["train/error"]) == list(table("moved/curve.csv")["error"])

    sample = logged_table("moved", "charts/time_by_s_syn_table")
    assert len(sample) == 10 and sample["time"].isin(words["time"]).all()
    assert set(sample["time"]) != set(words["time"][:10])
    assert f"a random 10 of {len(words)} rows" in "".join(str(record.config) for record in log)

    sweep = yaml.safe_load((ROOT / "experiments/wandb_sweep.yaml").read_text())
    assert sweep["metric"]["name"] in found["history_keys"]
    assert "possible/time/s_sem/share" in found["summary"].keys() - found["history_keys"]
    assert set(sweep["parameters"]) <= set(found["config"])
    command("regress", f"runs={offline}", into="again")
    pd.testing.assert_series_equal(table("again/regression.csv")["r2_added"], fits["r2_added"])
    assert list(logged_table("again", "regression")["r2_added"]) == pytest.approx(fits["r2_added"])

    shutil.copytree("moved/wandb", "emptied/wandb")  # all that is left of an earlier run
    command("run", *LOGGED, into="emptied")
    assert len({part["run_id"] for part in parts("emptied")}) == 2


def after_blocks(count, action):
    """Does `action` in the midst of training."""
    train = training.train

    def interrupted(*arguments):
        for block, history in enumerate(train(*arguments), 1):
            yield history
            if block == count:
                action()

    return mock.patch.object(training, "train", interrupted)


def test_a_run_is_seen_training_then_failed_and_then_goes_on(monkeypatch):
    def look_and_crash():
        assert eventually(Path("crash/wandb/bookmark-offline.json").exists)
        assert eventually(lambda: leet("summary", "crash")["summary"].get("train/sentences"))
        assert parts("crash")[0]["state"] == "running"
        raise MemoryError

    monkeypatch.setattr(training, "CHECKPOINT_SECONDS", 1e9)  # so the second block is done twice
    with after_blocks(2, look_and_crash), pytest.raises(MemoryError):
        command("run", *LOGGED, into="crash")
    assert [part["state"] for part in parts("crash")] == ["failed"]
    for _ in range(2):
        command("run", "resume=crash")
    first, second = parts("crash")
    assert first["run_id"] == second["run_id"] and second["state"] == "finished"
    assert list(curve("crash")["train/sentences"]) == CHECKS


def test_training_that_starts_anew_is_another_run():
    with after_blocks(1, mock.Mock(side_effect=KeyboardInterrupt)):
        command("run", *LOGGED, into="anew", fails=True)
    with mock.patch.object(training, "training_key", return_value="of other code"):
        command("run", "resume=anew")
    first, second = parts("anew")
    assert first["run_id"] != second["run_id"]
    assert list(curve("anew")["train/sentences"]) == CHECKS[:3] + CHECKS


def test_a_crash_before_training_is_logged_and_refused_input_is_not():
    crashing = mock.patch.object(results, "Materials", side_effect=MemoryError)
    with crashing, pytest.raises(MemoryError):
        command("run", *LOGGED, into="early")
    assert [part["state"] for part in parts("early")] == ["failed"]
    Path("bad.language").write_text("S -> ")
    command("run", *LOGGED, "language.path=bad.language", into="refused", fails=True)
    command("parse", "grammar=tall_boy", "wandb.mode=onlin", into="refused", fails=True)
    assert not Path("refused").exists()


def test_a_killed_job_shows_as_failed():
    job = """
import os
from simcomp.runs.wandb_session import Session
options = {"dir": "killed", "mode": "offline"}
Session(print).send("start", lambda _: os.kill(os.getpid(), 9), options=options)
"""
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    assert subprocess.run([sys.executable, "-c", job], env=environment).returncode
    assert eventually(lambda: [part["state"] for part in parts("killed")] == ["failed"])


def test_the_death_of_wandb_costs_no_result_and_can_be_made_good():
    wandb_session.warm_up({"mode": "offline"})
    (process,) = wandb_session._idle.values()

    def kill():
        assert eventually(Path("bereft/wandb/bookmark-offline.json").exists)
        process.kill()

    with after_blocks(1, kill):
        done = command("run", *LOGGED, into="bereft")
    assert done.out.count("W&B logging failed") == 1
    assert summary(Path("bereft"))["sentences_trained"] == CHECKS[-1]
    command("run", "resume=bereft")
    assert list(curve("bereft")["train/sentences"]) == CHECKS


def test_checks_that_a_power_cut_took_are_logged_again():
    bookmark = Path("cut/wandb/bookmark.json")
    options = {"dir": "cut", "mode": "offline", "entity": None, "project": "p"}

    def train(until):
        session = wandb_session.Session(print)
        session.send("start_training", options=options, bookmark=bookmark, key="k")
        session.send("log_checks", checks=[{"sentences": n} for n in range(until)])
        assert session.close()

    train(2)
    bookmark.write_text(bookmark.read_text().replace('"sentences": 1', '"sentences": -1'))
    unclosed = bookmark.read_text()
    train(4)
    os.truncate(parts("cut")[1]["file"], 7)
    bookmark.write_text(unclosed)
    train(6)
    assert list(curve("cut")["train/sentences"]) == list(range(6)) and len(parts("cut")) == 2


def test_read_and_parse_log_their_tables(pets_run):
    Path("s.txt").write_text("the boy")
    command("parse", "grammar=tall_boy", "sentences=s.txt", "plots=0", into="parse")
    command("read", f"run={pets_run}", "sentence=cat sleeps", "wandb.tags=[a]", into="read")
    for name in ("parse", "read"):
        logged, written = logged_table(name, "words"), table(f"{name}/words.csv")
        assert list(logged) == list(written) and list(logged["word"]) == list(written["word"])
        assert started(name).job_type == name
    assert started("read").tags == ["a"]


def test_any_column_of_a_run_is_logged(pets_run):
    shutil.copytree(pets_run, "edited")
    words = table("edited/words.csv").assign(word="7", novel=0.5, remark="odd")
    words.to_csv("edited/words.csv", index=False)
    settings = WandbSettings(mode="offline", project="p", entity=None, group=None, tags=[])
    watching.Watcher(Path("edited").resolve(), settings).finish()
    first = logged_table("edited", "words").iloc[0]
    assert list(first.index) == list(words)
    assert (first["word"], first["novel"], first["remark"]) == ("7", 0.5, "odd")
    assert len(curve("edited")) == len(table("edited/curve.csv"))


def test_tables_are_runs_of_their_own_and_as_wandb_would_write_them(monkeypatch):
    monkeypatch.setenv("WANDB_TAGS", "pilot,b")
    monkeypatch.setenv("WANDB_RUN_ID", "shared")
    fits = pd.DataFrame({"model": ["$5", "nan", "a,b"], "gain": [1e-300, None, np.inf], "n": 3})
    quiet = wandb.Settings(silent=True, x_disable_stats=True, x_disable_meta=True)
    with wandb.init(mode="offline", settings=quiet) as users:
        assert simcomp.log_tables("a", "compare", {"fits": fits}, {"corpus": {"path": Path("x")}})
        assert simcomp.log_tables("b", "compare", {"../x": fits}, {}, tags=["mine"])
        assert wandb.run is users and "fits" not in users.summary._as_dict()
        theirs = wandb.Table(columns=list(fits))
        theirs.data = [["$5", 1e-300, 3], ["nan", None, 3], ["a,b", np.inf, 3]]
        theirs.bind_to_run(users, "fits", 0)
        assert leet("summary", "a")["summary"]["fits"] == theirs.to_json(users)  # with its checksum
    wandb.teardown()
    a, b = started("a"), started("b")
    assert (list(a.tags), list(b.tags), a.job_type) == (["pilot", "b"], ["mine"], "compare")
    assert len({a.run_id, b.run_id, "shared"}) == 3
    assert leet("summary", "a")["config"] == {"corpus.path": "x"}


def test_an_agents_trial_keeps_its_id_and_is_never_shared_by_jobs(monkeypatch, capsys):
    monkeypatch.setenv("WANDB_SWEEP_ID", "sweep")
    monkeypatch.setenv("WANDB_RUN_ID", "trial")
    simcomp.log_tables("trial", "compare", {}, {})
    assert started("trial").run_id == "trial"
    Path("sweep").mkdir()
    Path("sweep/multirun.yaml").touch()
    assert not simcomp.log_tables("sweep/0", "compare", {}, {})
    assert "Leave out -m" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("library", "reason"),
    [
        ("raise ImportError('broken.\\nand a long trace')", "broken. The results"),
        ("import os; os._exit(1)", "its process ended"),
        ("import time; time.sleep(1000)", "did not finish"),
        ("import os; raise OSError(os.environ['WANDB_ERROR_REPORTING'])", "failed: false"),
    ],
)
def test_tables_outlast_any_failure(library, reason, tmp_path, monkeypatch, capsys):
    (tmp_path / "wandb.py").write_text(library)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.delenv("WANDB_ERROR_REPORTING", raising=False)
    if "sleep" in library:
        monkeypatch.setattr(wandb_session, "PATIENCE", 0.2)
    large = pd.DataFrame({"x": range(100_000)})  # more than a pipe holds
    assert not simcomp.log_tables("a", "compare", {"large": large}, {})
    out = capsys.readouterr().out
    assert reason in out and out.count("\n") == 1


def test_by_default_the_service_hears_nothing(monkeypatch):
    monkeypatch.delenv("WANDB_ERROR_REPORTING", raising=False)
    with socket.create_server(("127.0.0.1", 0)) as service:
        for name in ("WANDB_BASE_URL", "HTTPS_PROXY"):
            monkeypatch.setenv(name, f"http://127.0.0.1:{service.getsockname()[1]}")
        monkeypatch.setenv("WANDB_API_KEY", "0" * 40)
        assert simcomp.log_tables("quiet", "read", {"words": pd.DataFrame({"word": ["a"]})}, {})
        _, process = wandb_session._idle.popitem()
        process.communicate()  # statistics would be sent on the way out
        service.setblocking(False)
        with pytest.raises(BlockingIOError):
            service.accept()


def test_disabled_starts_nothing(monkeypatch):
    monkeypatch.setenv("WANDB_MODE", "disabled")
    with mock.patch.object(wandb_session, "_take_process") as take:
        command("run", *PETS, "train.max_sentences=10", into="disabled")
        assert not simcomp.log_tables("none", "compare", {}, {})
    assert not (take.called or Path("disabled/wandb").exists() or Path("none").exists())


@pytest.mark.parametrize("end", [0, -1])
def test_the_sweep_files_command_lines_run(end, tmp_path):
    sweep = yaml.safe_load((ROOT / "experiments/wandb_sweep.yaml").read_text())
    chosen = {key: {"value": space["values"][end]} for key, space in sweep["parameters"].items()}
    assert sweep["command"][:4] == ["${env}", "${interpreter}", "-m", "simcomp.run"]
    macros = {"${args_no_hyphens}": create_sweep_command_args({"args": chosen})["args_no_hyphens"]}
    arguments = [word for part in sweep["command"][4:] for word in macros.get(part, [part])]
    command(
        "run", *PETS, *arguments, "wandb.mode=disabled", "train.max_sentences=10", into=tmp_path
    )
    config = yaml.safe_load((tmp_path / "config.yaml").read_text())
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


def test_runs_are_read_back_from_a_project(pets_sweep, monkeypatch):
    monkeypatch.setenv("WANDB_MODE", "disabled")
    remote = [remote_run(pets_sweep / name) for name in "012345xy"]
    remote[-1].job_type = "regress"
    with mock.patch("wandb.Api", autospec=True) as api:
        api.return_value.runs.return_value = remote
        command("regress", "runs=wandb://lab/project", into="remote")
    api.return_value.runs.assert_called_once_with("lab/project")
    command("regress", f"runs={pets_sweep}", into="local")
    pd.testing.assert_frame_equal(table("remote/pooled.csv"), table("local/pooled.csv"))
    assert list(summary(Path("remote"))["left_out"]) == ["x"]


def test_an_error_on_a_later_page_is_a_message(pets_sweep, tmp_path):
    def pages(_):
        yield remote_run(pets_sweep / "0")
        raise WandbApiFailedError("timed out.\nand a long trace")

    with mock.patch("wandb.Api", autospec=True) as api:
        api.return_value.runs.side_effect = pages
        with pytest.raises(InputError, match=r"lab/project: timed out\. Check"):
            download("wandb://lab/project", tmp_path)
