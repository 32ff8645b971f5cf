"""The paper's learning rule: an SRN's weights, laid out for the kernel and back."""

from typing import Any

import numpy as np
from torch import nn

from simcomp.core.arrays import Ints, Singles
from simcomp.errors import InputError
from simcomp.network.kernel import BLOCK, STRIP, learn
from simcomp.network.recurrent import SRN
from simcomp.network.simd import LANES, aligned, padded
from simcomp.network.task import Task


def _pad(values: Any, *shape: int) -> Singles:
    room = aligned(*shape)
    room[tuple(map(slice, values.shape))] = values
    return room


def suited_rate(task: Task) -> float:
    """A learning rate for this task. Sparse targets need a high one, which would saturate the
    hidden units if the targets were widely spread."""
    spread = task.baseline / len(task.judged)
    return float(np.clip(0.5 / max(spread, 1e-9), 0.02, 0.5))


class Backprop:
    """A `LearningRule` that takes one step of plain backpropagation after every word of an SRN.

    `anneal` is the number of sentences after which the rate has halved; None keeps it the same.
    """

    batch_size = 1

    def __init__(
        self, network: nn.Module, task: Task, learning_rate: float, anneal: float | None = None
    ) -> None:
        if type(network) is not SRN:
            raise InputError("The per-word rule trains only the SRN. Add train=bptt.")
        self._network, self._task = network, task
        self._rate, self._anneal = learning_rate, anneal or np.inf
        self._words = task.tree.word[task.tree.paths]
        flushed = task.flushed_targets()
        self._targets = _pad(flushed, len(flushed), padded(flushed.shape[1], BLOCK))

    # η = learning_rate / (1 + sentences trained before / anneal)
    def learn(self, sentences: Ints, before: int = 0) -> None:
        """Learn these sentences in order, at the rate that is due after `before` others."""
        rate = self._rate / (1 + before / self._anneal)
        net, task = self._network, self._task
        parameters = net.w_in, net.w_rec, net.bias, net.output.weight, net.output.bias
        w_in, w_rec, bias, w_out, b_out = (p.detach().numpy() for p in parameters)
        units, outputs = len(bias), self._targets.shape[1]
        width = padded(units, STRIP)
        plain = [
            _pad(w_in, width, w_in.shape[1]),
            _pad(w_rec, width, units),
            _pad(bias, width),
            _pad(w_out, outputs, width),
            _pad(b_out, outputs),
        ]
        # Views in the order in which the kernel sweeps them.
        swept = [
            plain[0].T,
            plain[1].reshape(-1, STRIP, units).swapaxes(1, 2),
            plain[2],
            plain[3].reshape(-1, 8, width // LANES, LANES).swapaxes(1, 2),
            plain[4],
        ]
        flat = [_pad(view.ravel(), view.size) for view in swept]
        real, rates = _pad(np.ones(units), width), _pad(np.full(len(b_out), rate), outputs)
        due = task.word_situation, self._targets.ravel()
        lesson = sentences, task.tree.starts, self._words, *due
        learn(*lesson, *flat, real, rates, aligned(5, width), aligned(outputs))  # type: ignore[call-arg]
        for view, learnt in zip(swept, flat, strict=True):
            view[...] = learnt.reshape(view.shape)
        for parameter, values in zip((w_in, w_rec, bias, w_out, b_out), plain, strict=True):
            parameter[...] = values[tuple(map(slice, parameter.shape))]

    def state_dict(self) -> dict[str, Any]:
        """Nothing: the rule remembers nothing between words."""
        return {}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """There is no state to restore."""
