"""Stages, word vectors, flat training and settling, through whole runs."""

import shutil
from pathlib import Path

import pandas as pd
import pytest
import torch
from safetensors.torch import save_file
from torch import nn

import simcomp
from simcomp.errors import InputError
from simcomp.network.dynamics import Dynamics, NeuralDynamics
from simcomp.runs import training
from simcomp.runs.checkpoint import load_checkpoint
from tests.helpers import PETS, SMALL, command, summary

SHORT = [*PETS, "wandb.mode=disabled", "train.min_sentences=0", "train.max_sentences=3000"]
TWO_STAGES = [*SHORT, "model=retrieval_integration", "model.hidden=12", "model.retrieval=8"]


@pytest.fixture(scope="module")
def staged(tmp_path_factory):
    """A run, and every checkpoint that it saved."""
    folder, saved, save = tmp_path_factory.mktemp("staged") / "run", [], training.save_checkpoint

    def keeping(place, checkpoint):
        save(place, checkpoint)
        saved.append(load_checkpoint(place))

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(training, "CHECKPOINT_SECONDS", -1)
        patch.setattr(training, "save_checkpoint", keeping)
        return simcomp.train(*TWO_STAGES, reuse=False, folder=folder), saved


def test_each_stage_changes_only_its_own_half(staged):
    run, saved = staged

    def changed(a, b):
        pairs = zip(saved[a].parameters.items(), saved[b].parameters.values(), strict=True)
        return {name.split(".")[0] for (name, old), new in pairs if not old.equal(new)}

    assert changed(0, 1) == {"integration", "output"}
    assert changed(1, 3) == {"retrieval", "word_meaning"}
    stages = [(s["stage"], s["sentences"], s["stopped"]) for s in run.summary["stages"]]
    assert stages == [("integration", 3000, "limit"), ("retrieval", 3000, "limit")]
    assert run.words[["erp_retrieval", "erp_word_meaning", "erp_integration"]].gt(0).all(axis=None)


@pytest.mark.parametrize("checkpoint", [0, 1, 2])
def test_stages_resume_from_within_and_between(staged, checkpoint):
    run, saved = staged
    shutil.copytree(run.folder / "inputs", "cut/inputs")
    shutil.copy(run.folder / "config.yaml", "cut")
    training.save_checkpoint(Path("cut"), saved[checkpoint])
    resumed = simcomp.train(resume="cut")
    pd.testing.assert_frame_equal(resumed.words, run.words, check_exact=True)
    assert resumed.summary["training_key"] == saved[checkpoint].key


def test_stages_are_reused_only_with_the_same_stages_and_vectors(staged):
    run, _ = staged
    again = simcomp.train(*TWO_STAGES, reuse=run.folder, folder="again")
    assert again.summary["stages"] == run.summary["stages"] and again.words.equals(run.words)
    rows = [f"{word}{' 0' * n} 1{' 0' * (9 - n)}" for n, word in enumerate(run.vocabulary)]
    assert len(rows) == 10  # so that the network has the same shape and start
    Path("own.txt").write_text("\n".join(rows))
    for other in (
        ["train.stages.retrieval.frozen=[integration]"],
        ["word_vectors=file", "word_vectors.path=own.txt"],
    ):
        with pytest.raises(InputError, match="trained otherwise"):
            simcomp.train(*TWO_STAGES, *other, reuse=run.folder, folder="other")


class Mine(nn.Module):
    """Keeps its vectors out of its state, has running statistics, and looks at its stage."""

    def __init__(self, words, dimensions, word_vectors):
        super().__init__()
        self.vectors, self.stage = word_vectors, None
        self.norm, self.output = nn.BatchNorm1d(2), nn.Linear(2, dimensions)

    def forward(self, words):
        x = self.norm((words @ self.vectors.to(words)).cumsum(dim=1).mT).mT
        return self.output(x * {"first": 1, "second": 2}[self.stage]).sigmoid()


def test_a_users_network_has_word_vectors_and_stages(staged):
    vocabulary = staged[0].vocabulary
    pd.DataFrame({"word": vocabulary, "a": range(10), "b": 1}).to_csv("v.csv", index=False)
    stages = {"first": {}, "second": {"frozen": "norm", "max_sentences": 640}}
    own = {"model": Mine, "word_vectors": "v.csv", "train": {"stages": stages}}
    simcomp.train(*SHORT, "train.max_sentences=128", **own, folder="run")
    Path("v.csv").unlink()
    network = simcomp.load("run").network
    assert network.vectors[:, 0].tolist() == list(range(10)) and network.stage == "second"
    assert network.norm.num_batches_tracked == 2


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        (["model=gru", "+train.stages.a.frozen=[outputs]"], "Did you mean 'output'"),
        (["model=gru", "+train.stages={a:{},b:{frozen:[gru,output]}}"], "All of GRU is frozen"),
        (["model=gru", "word_vectors=cooccurrence"], "no argument word_vectors"),
        (["model=retrieval_integration", "word_vectors=file"], "word_vectors.path"),
        (["model=transformer", "model.heads=5"], "multiple of heads"),
    ],
)
def test_bad_networks_are_refused_before_training(settings, message):
    with pytest.raises(InputError, match=message):
        simcomp.train(*SHORT, *settings, folder="run")
    assert not Path("run/weights.safetensors").exists()


def test_the_transformer_converges_as_it_comes():
    run = simcomp.train(*SHORT, "train.max_sentences=20000", model="transformer", folder="run")
    assert run.summary["stopped"] == "converged" and run.words["erp_hidden"].notna().any()


def test_a_flat_run_stops_and_says_so():
    out = command("run", *SMALL, "model.hidden=1", "train.patience=50000", into="run").out
    facts = summary(Path("run"))
    assert (facts["stopped"], facts["converged"]) == ("flat", False)
    assert facts["sentences_trained"] < 1_000_000
    assert "went flat" in out and "went flat" in Path("run/report.html").read_text()


class Doubled(Dynamics):
    def forward(self, state, target):
        return 2 * (target - state)


def test_other_dynamics_go_through_a_run_and_load_again(pets_run):
    paper, same = simcomp.load(pets_run).words["time"], [*SMALL, f"reuse={pets_run}"]
    field = NeuralDynamics(20, 32)
    field.log_gain.bias.data[:] = torch.tensor(2.0).log()
    save_file(field.state_dict(), "fitted.safetensors")
    simcomp.train(*same, "settling=neural", "settling.path=fitted.safetensors", folder="fitted")
    Path("fitted.safetensors").unlink()
    doubled = simcomp.train(*same, settling=Doubled, folder="custom").words
    read = [simcomp.load("fitted").read(doubled["prefix"].iloc[-1])["time"].iloc[-1]]
    assert read == pytest.approx([doubled["time"].iloc[-1]], abs=1e-4)
    hidden = simcomp.train(*same, settling="hidden", folder="hidden").words["time"]
    assert hidden.notna().all() and (hidden - paper).abs().max() > 0.1
    assert (doubled["time"] - paper).abs().max() > 0.1
