import importlib
import shutil
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from torch import nn

import simcomp
from simcomp.errors import InputError
from simcomp.network.recurrent import GRU
from simcomp.runs import results
from tests.helpers import DATA, PETS, SMALL, summary, words

SHORT = [*PETS, "wandb.mode=disabled", "train.min_sentences=0", "train.max_sentences=640"]
BASE = """
from pathlib import Path
from torch import nn
class Base(nn.Module):
    def forward(self, words):
        gain = float(Path("gain.txt").read_text())
        return self.out(gain * self.inp(words.cumsum(dim=1)).tanh()).sigmoid()
"""
MINE = """
from torch import nn
from base import Base
class Net(Base):
    def __init__(self, words, dimensions):
        super().__init__()
        self.inp, self.out = nn.Linear(words, 20), nn.Linear(20, dimensions)
"""
OWN = [*SHORT, "model=custom", "model._target_=mine.Net"]


def forget_modules():
    for name in ("mine", "base"):
        sys.modules.pop(name, None)
    importlib.invalidate_caches()


@pytest.fixture(params=["a class that it inherits from", "a file that it reads"])
def edit(request, tmp_path, monkeypatch):
    """A user's network, and a function that changes it without touching its own file."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    for name, text in {"base.py": BASE, "mine.py": MINE, "gain.txt": "1"}.items():
        Path(name).write_text(text)

    def change():
        if "class" in request.param:
            Path("base.py").write_text(BASE.replace("tanh", "relu"))
        else:
            Path("gain.txt").write_text("2")
        forget_modules()

    yield change
    forget_modules()


def test_an_edited_network_is_neither_reused_nor_loaded(edit):
    simcomp.train(*OWN, folder="first")
    assert simcomp.train(*OWN, folder="same").summary["reused_from"].endswith("first")
    edit()
    assert simcomp.train(*OWN, folder="after").summary["reused_from"] is None
    simcomp.train(*OWN, reuse=False, folder="fresh")
    assert words("after") == words("fresh") != words("first")
    with pytest.raises(InputError, match=r"mine\.Net no longer gives"):
        simcomp.load("first")


def test_an_edited_network_is_not_resumed_from_its_old_weights(edit):
    simcomp.train(*OWN, folder="cut")
    Path("cut/summary.json").unlink()
    for path in [*Path("cut").glob("*.csv"), Path("cut/report.html")]:
        path.unlink()
    shutil.rmtree("cut/figures")
    shutil.rmtree("cut/tables")
    edit()
    simcomp.train(resume="cut")
    simcomp.train(*OWN, reuse=False, folder="fresh")
    assert words("cut") == words("fresh")


class Staged(GRU):
    """Its `forward` has a stage that `recur` does not see."""

    def __init__(self, words, dimensions):
        super().__init__(words, dimensions, 24)
        self.retrieve = nn.Linear(words, words)

    def forward(self, words):
        return super().forward(torch.tanh(self.retrieve(words)))


class Peeking(nn.Module):
    """Looks ahead, behind a gate that is shut until training opens it."""

    def __init__(self, words, dimensions):
        super().__init__()
        self.embed, self.output = nn.Linear(words, 16), nn.Linear(16, dimensions)
        self.gate = nn.Parameter(torch.zeros(1))

    def forward(self, words):
        x = self.embed(words)
        return self.output(x + self.gate * x.mean(dim=1, keepdim=True)).sigmoid()


def test_what_is_measured_is_the_forward_that_was_trained():
    run = simcomp.train(*SHORT, model=Staged, folder="run")
    sentence = ["cat", "is", "on", "bed"]
    said = torch.eye(len(run.vocabulary)).double()[list(map(run.vocabulary.index, sentence))]
    outputs = run.network(said[None])[0].detach().numpy()
    expected = -np.log((outputs[1:] * outputs[:-1]).sum(axis=1) / outputs[:-1].sum(axis=1))
    read = run.read(" ".join(sentence))
    assert list(read["s_online"][1:]) == pytest.approx(list(expected), abs=1e-12)
    assert read["erp_hidden"][1:].notna().all()


def test_a_network_that_learns_to_look_ahead_is_refused():
    with pytest.raises(InputError, match="looks ahead"):
        simcomp.train(*SHORT, model=Peeking, folder="run")
    assert not Path("run/words.csv").exists()


def test_a_run_reads_its_own_copies_of_the_inputs(pets_run, monkeypatch):
    shutil.copy(DATA / "pets.language", "mine.language")
    write_results = results.write_results

    def after_an_edit(*arguments):
        Path("mine.language").write_text("S -> cat => sleeps(cat)\n")
        return write_results(*arguments)

    monkeypatch.setattr(results, "write_results", after_an_edit)
    simcomp.train(*SMALL, "language.path=mine.language", folder="run")
    assert words("run") == words(pets_run)
    (copy,) = Path("run/inputs").glob("mine*")
    assert copy.read_text() == (DATA / "pets.language").read_text()


@pytest.mark.parametrize("name", ["config.yaml", "vectors.csv", "inputs/*.language"])
def test_a_run_whose_files_were_edited_is_refused(pets_run, name):
    shutil.copytree(pets_run, "run")
    (path,) = Path("run").glob(name)
    path.write_text(path.read_text() + "# a note\n")
    with pytest.raises(InputError, match="has changed since the run"):
        simcomp.load("run")


@pytest.mark.parametrize(("model", "sentences"), [("srn", 30_000), ("gru", 3_000)])
def test_checking_more_often_changes_nothing_that_is_learnt(model, sentences):
    fixed = [*SMALL, f"model={model}", f"train.min_sentences={sentences}"]
    fixed += [f"train.max_sentences={sentences}"]
    usual = simcomp.train(*fixed, folder="usual")
    often = simcomp.train(*fixed, "train.check_every=700", folder="often")
    pd.testing.assert_frame_equal(often.words, usual.words, check_exact=True)
    assert len(often.table("curve")) > len(usual.table("curve"))


def test_damaged_weights_are_never_reused(pets_run):
    shutil.copytree(pets_run, "donor")
    weights = Path("donor/weights.safetensors")
    weights.write_bytes(weights.read_bytes()[:-4] + b"\0\0\0\0")
    simcomp.train(*SMALL, reuse=True, folder="run")
    assert summary(Path("run"))["reused_from"] is None and words("run") == words(pets_run)
