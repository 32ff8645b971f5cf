"""Per-word training beside a plain PyTorch loop and Mesh, on a sample of Frank's sentences."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from torch import nn

from experiments.bench import mesh
from experiments.bench.timing import Timing, best_of, default_run, time_command
from simcomp.network.backprop import Backprop
from simcomp.network.mesh_weights import write_weights
from simcomp.network.recurrent import SRN
from simcomp.network.simd import LANES
from simcomp.network.task import Task
from simcomp.simulation.formats.mesh_set import read_set

PAPER, OTHERS = 120, (50, 500, 1200)  # hidden units
TARGET = "70 times" if LANES == 16 else "40 times"  # with AVX-512, and without


def _lessons(task: Task) -> Iterator[tuple[list[int], torch.Tensor]]:
    tree, targets = task.tree, torch.tensor(task.targets).float()
    for words, z in zip(
        np.split(tree.word[tree.paths], tree.starts[1:-1]), task.situation, strict=True
    ):
        yield words.tolist(), targets[z]


def _plain_loop(task: Task, units: int) -> Callable[[], None]:
    """As a textbook has it: modules, `backward` and an optimiser."""
    one_hot = torch.eye(len(task.tree.vocabulary))
    recurrent, output = (
        nn.Linear(len(one_hot) + units, units),
        nn.Linear(units, task.targets.shape[1]),
    )
    optimizer = torch.optim.SGD([*recurrent.parameters(), *output.parameters()], lr=0.02)

    def epoch() -> None:
        for words, target in _lessons(task):
            hidden = torch.full((units,), 0.5)
            for word in words:
                hidden = torch.sigmoid(recurrent(torch.cat([one_hot[word], hidden.detach()])))
                optimizer.zero_grad()
                ((torch.sigmoid(output(hidden)) - target).square().sum() / 2).backward()
                optimizer.step()

    return epoch


def _lean_loop(task: Task, network: SRN) -> None:
    """Without one-hot inputs or an optimiser's overhead."""
    parameters = list(network.parameters())
    for words, target in _lessons(task):
        context = torch.full_like(network.bias, 0.5)
        for word in words:
            hidden = torch.sigmoid(network.w_rec @ context + network.w_in[:, word] + network.bias)
            loss = (network.read_out(hidden) - target).square().sum() / 2
            gradients, context = torch.autograd.grad(loss, parameters), hidden.detach()
            with torch.no_grad():
                for parameter, gradient in zip(parameters, gradients, strict=True):
                    parameter.sub_(gradient, alpha=0.02)


def _exported_sample(scratch: Path) -> Path:
    run, folder = default_run(scratch), scratch / "sample"
    sentences = pd.read_csv(run / "sentences.csv")[["sentence", "meaning"]]
    sentences[::13].to_csv(scratch / "sample.csv", index=False)
    table = "language=table", f"language.path={scratch / 'sample.csv'}"
    time_command("", "simcomp.export", *table, f"hydra.run.dir={folder}")
    return folder


def _compare(task: Task, hidden: int, exported: Path) -> Iterator[Timing]:
    network, count = (
        SRN(len(task.tree.vocabulary), task.targets.shape[1], hidden),
        len(task.weights),
    )
    write_weights(
        {n: v.numpy() for n, v in network.state_dict().items()}, exported / "network.weights"
    )
    per_word, epochs = 1e6 / len(task.tree.paths), max(1, 1200 // hidden)
    rule, order = Backprop(network, task, 0.02), np.random.default_rng(0).permutation(count)
    ours = per_word * best_of(lambda: rule.learn(np.tile(order, 5 * epochs))) / (5 * epochs)
    work = f"training, {hidden:,} hidden units", ours, "µs/word"
    plain = per_word * best_of(_plain_loop(task, hidden), 1)
    yield Timing(*work, peer="plain PyTorch", theirs=plain)
    if hidden == PAPER:
        lean = per_word * best_of(lambda: _lean_loop(task, network), 1)
        yield Timing(*work, peer="lean PyTorch", theirs=lean)
    if mesh.BINARY:
        options = {"BatchSize": 1, "MaxEpochs": count * epochs, "ErrorThreshold": 0, "Momentum": 0}
        options |= {"LearningRate": 0.02, "ReportAfter": count}
        taken = mesh.seconds(
            exported, hidden, *(f"set {k} {v}" for k, v in options.items()), "train"
        )
        target = TARGET if hidden == PAPER else ""
        yield Timing(*work, peer="Mesh", theirs=per_word * taken / epochs, target=target)


def timings(scratch: Path) -> Iterator[Timing]:
    exported = _exported_sample(scratch)
    language, situations, _ = read_set(exported / "sentences.set")
    task = Task(language.tree, language.weights, language.situation, situations)
    for hidden in (PAPER, *OTHERS):
        yield from _compare(task, hidden, exported)
