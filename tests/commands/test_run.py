import re
import shutil
from pathlib import Path

import pytest

import simcomp
from tests.helpers import DATA, PETS, ROOT, SMALL, command, summary, table, words


def test_one_seed_gives_one_result(pets_run):
    command("run", *SMALL, into="same")
    command("run", *SMALL, "seed=1", into="other")
    assert words("same") == words(pets_run) != words("other")
    assert {"no", "null", "NA"} <= set(table("same/words.csv")["word"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("model.hiden=3", "no setting 'model.hiden'"),
        ("+train.speed=3", "no setting 'train.speed'"),
        ("+model.layers=3", "layers"),
        ("model.hidden=0", "model.hidden=0: it should be greater than 0"),
        ("train.learning_rate=fast", "train.learning_rate=fast"),
        ("measures.frequencies=guess", "'sampled' or 'exact'"),
        ("settling.threshold=nan", "settling.threshold"),
        ("seed=-1", "seed=-1"),
        ("seed=0,1", "multirun|-m"),
        ("model=rnn", "options are: .*gru"),
        ("model=custom", "model._target_ is required"),
        ("model=custom model._target_=os.system", "not a subclass of Module"),
        ("model=gru train=backprop", "train=bptt"),
        ("model=gru train.device=nowhere", "train.device"),
        ("model=gru train.optimizer.lr=-1", "learning rate"),
        ("world.path=missing.world", "missing.world: No such file"),
        (f"language.path={DATA / 'pets.world'}", "pets.world, line 3"),
        ("holdout=frank1", "frank1.csv, line 2"),
        ("oops", "cannot read the argument oops"),
    ],
)
def test_a_bad_setting_fails_briefly_and_leaves_nothing(arguments, message):
    error = command("run", *PETS, *arguments.split(), into="run", fails=True).error
    assert re.search(message, error) and "\n" not in error
    assert not Path("run").exists()


def test_nothing_finished_or_foreign_is_overwritten(pets_run):
    before = words(pets_run)
    assert "finished" in command("run", *SMALL, "seed=1", into=pets_run, fails=True).error
    assert (
        "finished"
        in command("read", f"run={pets_run}", "sentence=cat", into=pets_run, fails=True).error
    )
    Path("sentences.csv").write_text("mine")
    assert "would be overwritten" in command("run", *SMALL, into=".", fails=True).error
    assert (words(pets_run), Path("sentences.csv").read_text()) == (before, "mine")


def test_a_command_writes_again_over_its_own_files_only():
    command("check", *PETS, "query=sleeps(cat)", into="c")
    command("check", *PETS, into="c")
    assert not Path("c/queries.csv").exists()
    Path("c/queries.csv").write_text("query\nsleeps(cat)\n")
    assert "would be overwritten" in command("check", *PETS, into="c", fails=True).error


def test_runs_of_the_same_second_have_their_own_folders(monkeypatch):
    monkeypatch.setattr("simcomp.interface.composition.time.strftime", lambda *_: "now")
    for _ in range(2):
        command("check", *PETS)
    assert len(list(Path("outputs").glob("now_*/summary.json"))) == 2


def test_only_a_change_after_training_reuses_the_network():
    later = "settling.threshold=0.2", "measures.semantic_entropy=dimensions"
    command("run", *SMALL, into="first")
    command("run", *SMALL, *later, "reuse=true", into="reused")
    command("run", *SMALL, *later, into="fresh")
    command("run", *SMALL, "train.learning_rate=0.1", "reuse=true", into="other")
    assert summary(Path("reused"))["reused_from"].endswith("first")
    assert summary(Path("other"))["reused_from"] is None
    assert words("reused") == words("fresh") != words("first")
    assert "trained otherwise" in command("run", *SMALL, "seed=1", "reuse=first", fails=True).error


@pytest.mark.parametrize(
    "overlay", sorted(path.stem for path in (ROOT / "conf/experiment").iterdir())
)
def test_every_overlay_runs(overlay):
    small = [] if overlay in ("quick", "visit") else PETS
    command("run", f"experiment={overlay}", *small, "train.max_sentences=500", into="run")
    assert summary(Path("run"))["sentences_trained"] == 500


OWN_NETWORK = """
import torch
class Bag(torch.nn.Module):
    def __init__(self, words, dimensions, hidden):
        super().__init__()
        self.layers = torch.nn.Sequential(
            torch.nn.Linear(words, hidden), torch.nn.Tanh(), torch.nn.Linear(hidden, dimensions))
    def forward(self, words):
        return self.layers(words.cumsum(dim=1)).sigmoid()
"""


@pytest.mark.parametrize(
    "model",
    [
        "model=gru",
        "model=lstm train.optimizer._target_=torch.optim.RMSprop +train.optimizer.momentum=0.5",
        "model=custom model._target_=own.Bag",
    ],
)
def test_other_networks_share_everything_after_training(model, monkeypatch, tmp_path):
    Path("own.py").write_text(OWN_NETWORK)
    monkeypatch.syspath_prepend(tmp_path)
    settings = [a.replace("model.hidden", "++model.hidden") for a in SMALL]
    command("run", *settings, *model.split(), "train.optimizer.lr=0.01", into="run")
    assert summary(Path("run"))["converged"]
    logged = table("run/words.csv").set_index("prefix")["time"]["cat is on"]
    assert simcomp.load("run").read("cat is on")["time"].iloc[-1] == pytest.approx(logged)


def test_held_out_sentences_are_never_drawn_and_are_scored():
    Path("h.csv").write_text('group,words,meaning\nbed,,"on(cat,bed)"\nname,NA * mat,\n')
    command("run", *SMALL, "holdout=file", "holdout.path=h.csv", into="run")
    sentences, scores = table("run/sentences.csv"), table("run/systematicity.csv")
    assert list(sentences["held_out"].notna()) == list(sentences["drawn"] == 0)
    assert list(scores["sentence"]) == ["cat is on bed", "cat sleeps on bed"]
    assert set(scores["competitors"]) == {"on(cat,mat)"} and not scores["meaning_trained"].any()
    last = simcomp.load("run").infer("cat is on bed").iloc[-1]
    assert scores["score"][0] == pytest.approx(last["on(cat,bed)"] - last["on(cat,mat)"])


def test_a_config_folder_of_ones_own():
    for group in ("world", "language", "experiment"):
        Path("mine", group).mkdir(parents=True)
    shutil.copy(DATA / "pets.world", "mine/world")
    Path("mine/world/pets.yaml").write_text("defaults: [file]\nfile: pets.world\n")
    Path("mine/language/yes.yaml").write_text(
        "defaults: [file]\ntext: |\n"
        "  S -> no | null | off => sleeps(no)\n  S -> 007 => sleeps(cat)\n"
    )
    arguments = "--config-dir", "mine", "world=pets", "language=yes"
    command("check", *arguments, into="check")
    assert Path("check/sentences.csv").read_text().count("\n") == 5
    assert set(table("check/sentences.csv")["sentence"]) == {"no", "null", "off", "007"}
    Path("mine/world/frank.yaml").write_text("file: pets.world\n")
    assert "hidden by the built-in" in command("check", *arguments, fails=True).error
