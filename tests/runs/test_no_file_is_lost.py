import itertools
import shutil
from pathlib import Path

import joblib
import pytest

import simcomp
from tests.helpers import DATA, PETS, ROOT, SMALL, command, disk_full_after, summary

TREES = ROOT / "tests/pcfg/data/trees.penn"


def contents(folder):
    files = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path: path.read_bytes() for path in files if path.name != ".lock"}


def test_a_derived_grammar_outlasts_being_parsed_with():
    Path("s.txt").write_text("the")
    command("parse", f"treebank={TREES}", "sentences=s.txt", into="g")
    for _ in ("as it was written", "edited"):
        before = contents("g")
        error = command("parse", "grammar=g/derived.pcfg", "sentences=s.txt", into="g", fails=True)
        assert "derived.pcfg" in error.error and contents("g") == before
        with Path("g/derived.pcfg").open("a") as file:
            file.write("# mine\n")


def test_no_command_overwrites_its_own_input(pets_run):
    command("export", *PETS, into="e")
    command("read", f"run={pets_run}", "sentence=cat sleeps", into="r")
    before = contents(".")
    again = [*PETS, "language=table", "language.path=e/sentences.csv"]
    assert "is an input" in command("export", *again, into="e", fails=True).error
    again = [f"run={pets_run}", "sentences=r/words.csv"]
    assert "is an input" in command("read", *again, into="r", fails=True).error
    assert contents(".") == before


@pytest.mark.parametrize("name", ["priors.csv", "report.html"])
def test_an_edited_result_is_kept(name):
    command("check", *PETS, into="c")
    with Path("c", name).open("a") as file:
        file.write("my note\n")
    before = contents("c")
    assert name in command("check", *PETS, into="c", fails=True).error
    assert contents("c") == before


def test_a_full_disk_leaves_the_old_results_or_the_new():
    settings = "grammar=tall_boy", "sentences=s.txt"
    Path("s.txt").write_text("the boy")
    with disk_full_after(1):
        command("parse", *settings, into="p", fails=True)
    with disk_full_after(1_000) as writes:
        command("parse", *settings, "unit=bits", into="p")  # a failed first call blocks no retry
    old, needed = contents("p"), len(writes)
    for allowed in (0, 1, needed - 2, needed - 1):
        with disk_full_after(allowed):
            error = command("parse", *settings, "unit=nats", into="p", fails=True).error
        assert "No space" in error
        assert contents("p") == old


def test_a_delivery_that_was_cut_while_moving_in_is_finished(monkeypatch):
    command("check", *PETS, "query=sleeps(cat)", into="c")
    replace, moves = Path.replace, itertools.count()

    def cut(self, target):
        if ".partial" not in str(target) and next(moves) == 2:
            raise KeyboardInterrupt
        return replace(self, target)

    monkeypatch.setattr(Path, "replace", cut)
    command("check", *PETS, into="c", fails=True)
    assert not Path("c/summary.json").exists()  # so nothing takes the mix for results
    command("check", *PETS, into="c")
    assert not Path("c/queries.csv").exists() and "priors.csv" in summary(Path("c"))["files"]


def test_folders_whose_names_are_equal_numbers_are_two():
    for name in ("0.10", "0.1"):
        command("check", *PETS, into=name)
    assert Path("0.10/summary.json").exists() and Path("0.1/summary.json").exists()


def interrupt(monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("simcomp.runs.tables.prefix_table", stop)


def test_a_job_that_is_started_again_goes_on_in_its_folder(pets_run, monkeypatch):
    with monkeypatch.context() as patch:
        interrupt(patch)
        command("run", *SMALL, into="job", fails=True)
    assert "unfinished" in command("run", *SMALL, "seed=1", into="job", fails=True).error
    monkeypatch.setattr("simcomp.network.backprop.Backprop.learn", None)  # no more training
    command("run", *SMALL, into="job")
    assert Path("job/words.csv").read_bytes() == (pets_run / "words.csv").read_bytes()


def test_one_command_finishes_a_sweep_with_jobs_that_never_began(pets_run, monkeypatch):
    shutil.copy(DATA / "pets.world", "mine.world")
    swept = "world.path=mine.world", "seed=1,0", "hydra/launcher=basic", "hydra.sweep.dir=sweep"
    with monkeypatch.context() as patch:
        interrupt(patch)
        command("run", "-m", *SMALL, *swept, fails=True)
    assert not Path("sweep/1/weights.safetensors").exists()
    Path("mine.world").unlink()
    with joblib.parallel_config("sequential"):
        assert "Runs that converged: 2." in command("run", "resume=sweep").out
    assert len(simcomp.load("sweep").runs) == 2
    assert Path("sweep/1/words.csv").read_bytes() == (pets_run / "words.csv").read_bytes()


def test_export_says_that_a_grus_weights_are_left_out():
    simcomp.train(*SMALL, "model=gru", "train.max_sentences=64", folder="gru")
    assert "No network.weights" in command("export", "run=gru", into="e").out
    assert Path("e/sentences.set").exists() and not Path("e/network.weights").exists()
