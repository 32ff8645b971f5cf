"""Minibatch backpropagation through time, for any network and any torch optimiser."""

from functools import partial
from typing import Any

import torch
from torch import nn
from torch.optim import Optimizer

from simcomp.core.arrays import Ints, batches
from simcomp.network.forward import one_hot, padded_paths
from simcomp.network.network import as_network
from simcomp.network.task import Task


class ThroughTime:
    """A `LearningRule` that takes one step of `optimizer` for each batch of sentences.

    It trains on the device that the network is on.
    """

    def __init__(
        self, network: nn.Module, task: Task, optimizer: Optimizer, batch_size: int
    ) -> None:
        self._network, self._task, self.batch_size = as_network(network), task, batch_size
        self.optimizer = optimizer
        self._targets = torch.as_tensor(task.flushed_targets()).to(next(network.parameters()))

    # loss = the mean over sentences of Σ_words ½‖output − μ(sentence)‖²
    def _backward(self, sentences: Ints) -> Any:
        tree, like = self._task.tree, self._targets
        paths = padded_paths(tree, sentences)
        outputs = self._network(one_hot(tree.word[paths], tree, like))
        targets = like[padded_paths(tree, sentences, self._task.word_situation)]
        errors = (outputs - targets).square().sum(dim=-1)
        loss = (errors * torch.as_tensor(paths > 0).to(like)).sum() / (2 * len(sentences))
        self.optimizer.zero_grad()
        loss.backward()
        return loss

    def learn(self, sentences: Ints, before: int = 0) -> None:
        """Learn these sentences, a batch at a time."""
        self._network.train()
        for batch in batches(sentences, self.batch_size):
            self.optimizer.step(partial(self._backward, batch))

    def state_dict(self) -> dict[str, Any]:
        """The state of the optimiser."""
        return self.optimizer.state_dict()

    def load_state_dict(self, state: dict[str, Any]) -> None:
        """Give the optimiser its state back."""
        self.optimizer.load_state_dict(state)
