"""The paper's learning rule: an SRN's weights, laid out for the kernel and back."""

from typing import Any

import numpy as np
from torch import nn

from simcomp.core.arrays import Ints, Singles
from simcomp.errors import InputError
from simcomp.network.kernel import SETTLED, Held, Lesson, Now, Weights, learn
from simcomp.network.products import ROWS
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

    batch_size = SETTLED

    def __init__(
        self, network: nn.Module, task: Task, learning_rate: float, anneal: float | None = None
    ) -> None:
        if type(network) is not SRN:
            raise InputError("The per-word rule trains only the SRN. Add train=bptt.")
        self._network = network
        self._rate, self._anneal = learning_rate, anneal or np.inf
        tree, flushed = task.tree, task.flushed_targets()
        targets = _pad(flushed, len(flushed), padded(flushed.shape[1], LANES))
        self._lesson = Lesson(tree.starts, tree.word[tree.paths], task.word_situation, targets)

    # η = learning_rate / (1 + sentences trained before / anneal)
    def learn(self, sentences: Ints, before: int = 0) -> None:
        """Learn these sentences in order, at the rate that is due after `before` others."""
        rate = self._rate / (1 + before / self._anneal)
        net = self._network
        parameters = net.w_in.T, net.w_rec.T, net.bias, net.output.weight, net.output.bias
        w_in, w_rec, bias, w_out, b_out = own = [p.detach().numpy() for p in parameters]
        units, outputs = padded(len(bias), LANES), self._lesson.targets.shape[1]
        weights = Weights(
            _pad(w_in, len(w_in), units),
            _pad(w_rec, units, units),
            _pad(bias, units),
            _pad(w_out, outputs, units),
            _pad(b_out, outputs),
            real=_pad(np.ones(len(bias)), units),
            rate=_pad(np.full(len(b_out), rate), outputs),
        )
        held = Held(*(aligned(ROWS, size) for size in (units, units, units, outputs)))
        now = Now(*(aligned(size) for size in (units, units, units, outputs, ROWS)))
        learn(sentences, self._lesson, weights, held, now)
        for values, learnt in zip(own, weights, strict=False):
            values[...] = learnt[tuple(map(slice, values.shape))]

    def state_dict(self) -> dict[str, Any]:
        """Nothing: the rule remembers nothing between words."""
        return {}

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """There is no state to restore."""
