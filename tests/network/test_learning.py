import copy
import os
import shutil
import subprocess
import sys

import numpy as np
import pytest
import torch

from simcomp.errors import InputError
from simcomp.network.backprop import Backprop, suited_rate
from simcomp.network.bptt import ThroughTime
from simcomp.network.contract import check_contract
from simcomp.network.forward import activations
from simcomp.network.recurrent import GRU, LSTM, SRN
from simcomp.network.task import Task
from simcomp.network.training import Criterion, History
from simcomp.simulation.language.tree import PrefixTree
from tests.helpers import ROOT

SENTENCES = [tuple(text) for text in ("a", "ab", "abcab", "bca", "cc", "ccdda")]
TREE = PrefixTree.of(SENTENCES)


def task_of(dimensions):
    targets = np.random.default_rng(0).random((6, dimensions)) ** 4
    return Task(TREE, np.ones(6), np.arange(6), targets)


def inputs(sentence, dtype=torch.float64):
    return torch.eye(4, dtype=dtype)[[TREE.vocabulary.index(word) for word in sentence]][None]


def test_the_srn_is_the_logistic_network_of_equation_7():
    network, hidden = SRN(4, 5, hidden=7, init_range=2).double(), torch.full((7,), 0.5).double()
    words = inputs("abcab")
    for word, output in zip(words[0], network(words)[0], strict=True):
        hidden = torch.sigmoid(network.w_rec @ hidden + network.w_in @ word + network.bias)
        torch.testing.assert_close(output, torch.sigmoid(network.output(hidden)))


@pytest.mark.parametrize(
    ("hidden", "dimensions"), [(120, 150), (1, 1), (64, 16), (65, 33), (200, 20)]
)
def test_the_kernel_takes_the_steps_of_autograd(hidden, dimensions):
    torch.manual_seed(0)
    network, task = SRN(4, dimensions, hidden), task_of(dimensions)
    start, reference = copy.deepcopy(network), copy.deepcopy(network).double()
    order = np.random.default_rng(1).integers(6, size=40)
    for s in order:
        state = None
        for word in inputs(SENTENCES[s]).split(1, dim=1):
            layer, state = reference.recur(word, state)
            loss = (reference.read_out(layer) - torch.tensor(task.targets[s])).square().sum() / 2
            gradients, state = torch.autograd.grad(loss, [*reference.parameters()]), state.detach()
            for parameter, gradient in zip(reference.parameters(), gradients, strict=True):
                parameter.data -= 0.1 * gradient
    rule = Backprop(network, task, 0.2, anneal=10)
    rule.learn(order[:7], before=10)
    rule.learn(order[7:], before=10)
    for ours, exact, first in zip(
        *(n.parameters() for n in (network, reference, start)), strict=True
    ):
        assert (ours - exact).abs().max() < 1e-3 * (exact - first).abs().max()


def test_training_in_parts_gives_the_same_bits():
    whole, order = SRN(4, 9, hidden=10), np.random.default_rng(2).integers(6, size=90)
    parts = copy.deepcopy(whole)
    Backprop(whole, task_of(9), 0.2).learn(order)
    for part in np.split(order, [Backprop.batch_size, 3 * Backprop.batch_size]):
        Backprop(parts, task_of(9), 0.2).learn(part)
    assert all(map(torch.equal, whole.parameters(), parts.parameters()))


def test_the_kernel_is_right_on_an_old_processor_from_a_read_only_install(tmp_path):
    """No cache folder can be made: a file stands where each would be. It takes sixteen lanes, so
    that both widths are tested where there is no AVX-512."""
    shutil.copytree(ROOT / "simcomp", "simcomp", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(ROOT / "conf", "conf")
    simd = tmp_path / "simcomp/network/simd.py"
    simd.write_text(simd.read_text("utf-8").replace("else 8\n", "else 16\n"), "utf-8")
    (tmp_path / "simcomp/network/__pycache__").touch()
    (tmp_path / "home").touch()
    blocked = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(tmp_path / "home"))
    generic = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": ""}
    script = (
        f"import simcomp, sys; assert simcomp.__file__.startswith({str(tmp_path)!r});"
        f"sys.path.append({str(ROOT)!r}); from tests.network import test_learning as t;"
        "t.test_the_kernel_takes_the_steps_of_autograd(120, 150)"
    )
    done = subprocess.run([sys.executable, "-c", script], env=os.environ | blocked | generic)
    assert done.returncode == 0 and not list(tmp_path.rglob("*.nbi"))


class Wrapped(torch.nn.Module):
    def __init__(self, inner, change=lambda outputs: outputs):
        super().__init__()
        self.inner, self.change = inner, change

    def forward(self, words):
        return self.change(self.inner(words))


@pytest.mark.parametrize("kind", [SRN, GRU, LSTM])
def test_the_tree_gives_what_each_sentence_gives(kind, monkeypatch):
    monkeypatch.setattr("simcomp.network.forward.BATCH", 2)
    network = kind(4, 5, hidden=7).double()
    expected = torch.cat([network(inputs(sentence))[0] for sentence in SENTENCES])
    for module in (network, Wrapped(network)):
        torch.testing.assert_close(activations(module, TREE).outputs[TREE.paths], expected)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda o: o.flip(1), "looks ahead"),
        (torch.logit, "from 0 to 1"),
        (lambda o: (o, o), "one tensor"),
    ],
)
def test_a_network_that_would_be_misread_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        check_contract(Wrapped(GRU(4, 50), change).double(), SENTENCES, TREE.vocabulary, 50)


def test_a_minibatch_step_ignores_its_padding():
    network, task = GRU(4, 5, hidden=7).double(), task_of(5)
    misses = [network(inputs(SENTENCES[s])) - torch.tensor(task.targets[s]) for s in (0, 2)]
    gradients = torch.autograd.grad(
        sum(m.square().sum() for m in misses) / 4, [*network.parameters()]
    )
    expected = [p.detach() - 0.5 * g for p, g in zip(network.parameters(), gradients, strict=True)]
    ThroughTime(network, task, torch.optim.SGD(network.parameters(), 0.5), 2).learn(
        np.array([0, 2]), 0
    )
    torch.testing.assert_close([p.detach() for p in network.parameters()], expected)


def test_floor_and_baseline():
    tree = PrefixTree.of([("a",), ("a", "b"), ("c",)])
    task = Task(tree, np.array([3.0, 1, 1]), np.arange(3), np.array([[0.0], [1], [0.5]]))
    assert (task.floor, task.baseline) == (0.25**2, 0.5)
    assert (task.gap_closed(task.floor), task.gap_closed(task.baseline)) == (1, 0)


@pytest.mark.parametrize("weights", [[1, 1, 1, 1, 1, 1], [1, 1, 99, 1, 1, 99]])
def test_a_constant_output_never_counts_as_converged(weights):
    task = Task(TREE, np.array(weights, float), np.arange(6), 0.01 * np.eye(6))
    network, history = SRN(4, 6), History(np.zeros(6, int))
    history.record(network, task)
    network.output.weight.data[:], network.output.bias.data[:] = 0, -6.4
    history.record(network, task)
    assert history.curve[-1]["error_share"] < 0.02
    assert not Criterion(gap_closed=0.5, error_share=0.02).met(history.curve[-1])


def test_the_suited_rate_falls_as_the_targets_spread():
    tasks = [Task(TREE, np.ones(6), np.arange(6), np.tile(np.eye(6), n)) for n in (1, 6, 60)]
    assert list(map(suited_rate, tasks)) == pytest.approx([0.5, 0.1, 0.02])
