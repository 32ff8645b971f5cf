"""Per-word training beside a plain PyTorch loop and Mesh, on a sample of Frank's sentences."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch

from experiments.bench import mesh
from experiments.bench.timing import Timing, best_of, default_run, time_command
from simcomp.formats.mesh_set import read_set
from simcomp.formats.mesh_weights import write_weights
from simcomp.network.backprop import Backprop
from simcomp.network.recurrent import SRN
from simcomp.network.task import Task

TARGETS = {120: "50 times", 50: "25 times", 500: "25 times", 1200: ""}


def _plain_loop(network: SRN, task: Task, sentences: np.ndarray) -> None:
    tree, targets = task.tree, torch.tensor(task.targets).float()
    parameters = list(network.parameters())
    for s in sentences:
        context = torch.full_like(network.bias, 0.5)
        for word in tree.word[tree.paths[tree.starts[s] : tree.starts[s + 1]]].tolist():
            hidden = torch.sigmoid(network.w_rec @ context + network.w_in[:, word] + network.bias)
            loss = (network.read_out(hidden) - targets[task.situation[s]]).square().sum() / 2
            gradients, context = torch.autograd.grad(loss, parameters), hidden.detach()
            with torch.no_grad():
                for parameter, gradient in zip(parameters, gradients, strict=True):
                    parameter.sub_(gradient, alpha=0.02)


def _exported_sample(scratch: Path) -> Path:
    run, folder = default_run(scratch), scratch / "sample"
    header, *rows = (
        line.rsplit(",", 5)[0] for line in (run / "sentences.csv").read_text().splitlines()
    )
    (scratch / "sample.csv").write_text("\n".join([header, *rows[::13]]))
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
    loop = per_word * best_of(lambda: _plain_loop(network, task, order), 1)
    yield Timing(*work, peer="PyTorch loop", theirs=loop, target="100 times" * (hidden == 120))
    if mesh.BINARY:
        options = {"BatchSize": 1, "MaxEpochs": count * epochs, "ErrorThreshold": 0, "Momentum": 0}
        options |= {"LearningRate": 0.02, "ReportAfter": count}
        taken = mesh.seconds(
            exported, hidden, *(f"set {k} {v}" for k, v in options.items()), "train"
        )
        yield Timing(*work, peer="Mesh", theirs=per_word * taken / epochs, target=TARGETS[hidden])


def timings(scratch: Path) -> Iterator[Timing]:
    exported = _exported_sample(scratch)
    language, situations, _ = read_set(exported / "sentences.set")
    task = Task(language.tree, language.weights, language.situation, situations)
    for hidden in TARGETS:
        yield from _compare(task, hidden, exported)
