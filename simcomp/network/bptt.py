"""Minibatch backpropagation through time, for any network and any torch optimiser."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.optim import Optimizer

from simcomp.core.arrays import Ints, batches
from simcomp.network.branches import Branches, padded_paths
from simcomp.network.forward import one_hot
from simcomp.network.network import as_network, reads_trees
from simcomp.network.task import Task

# Of each unit, given its output and its target.
LOSSES: dict[str, Callable[[Tensor, Tensor], Tensor]] = {
    "squared": lambda o, target: nn.functional.mse_loss(o, target, reduction="none") / 2,
    "cross_entropy": partial(nn.functional.binary_cross_entropy, reduction="none"),
}


class ThroughTime:
    """A `LearningRule` that takes one step of `optimizer` for each batch of sentences.

    It trains on the device that the network is on. The `frozen` modules stay in evaluation
    mode, so that no running statistic of theirs changes.
    """

    def __init__(
        self,
        network: nn.Module,
        task: Task,
        optimizer: Optimizer,
        batch_size: int,
        frozen: Sequence[nn.Module] = (),
        loss: str = "squared",
    ) -> None:
        self._network, self._task, self.batch_size = as_network(network), task, batch_size
        self.optimizer, self._frozen, self._loss = optimizer, frozen, LOSSES[loss]
        self._targets = torch.as_tensor(task.flushed_targets()).to(next(network.parameters()))

    def _read(self, sentences: Ints) -> tuple[Tensor, Tensor]:
        """Rows of outputs, and (sentence, position): the row of each word, or of its padding."""
        tree, like = self._task.tree, self._targets
        if reads_trees(self._network):
            branches = Branches.of(tree, sentences, like.device)
            return self._network.read_tree(branches).outputs, branches.paths
        outputs = self._network(one_hot(tree.word[padded_paths(tree, sentences)], tree, like))
        rows = torch.arange(outputs.shape[0] * outputs.shape[1], device=like.device)
        return outputs.flatten(end_dim=1), rows.view(outputs.shape[:2])

    # loss = the mean over sentences of Σ_words ½‖output − μ(sentence)‖²
    # The n words that share a row of outputs add n·½‖output − their mean μ‖², and a constant.
    # So it is with cross-entropy too, which is linear in the target.
    def _backward(self, sentences: Ints) -> Any:
        tree, (outputs, rows) = self._task.tree, self._read(sentences)
        is_word = padded_paths(tree, sentences) > 0
        row = rows.cpu().numpy()[is_word]
        due = padded_paths(tree, sentences, self._task.word_situation)[is_word]
        counts = np.bincount(row, minlength=len(outputs))
        by_row, starts, n = (
            torch.as_tensor(numbers, device=outputs.device)
            for numbers in (due[np.argsort(row, kind="stable")], counts.cumsum() - counts, counts)
        )
        mean = nn.functional.embedding_bag(by_row, self._targets, starts, mode="mean")
        errors = self._loss(outputs, mean).sum(dim=1)
        loss = errors @ n.to(errors) / len(sentences)
        self.optimizer.zero_grad()
        loss.backward()
        return loss

    def learn(self, sentences: Ints, before: int = 0) -> None:
        """Learn these sentences, a batch at a time."""
        self._network.train()
        for module in self._frozen:
            module.eval()
        for batch in batches(sentences, self.batch_size):
            self.optimizer.step(partial(self._backward, batch))

    def state_dict(self) -> dict[str, Any]:
        """The state of the optimiser."""
        return self.optimizer.state_dict()

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Give the optimiser its state back."""
        self.optimizer.load_state_dict(state)
