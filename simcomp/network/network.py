"""The one path through a network, which both training and measuring take."""

from typing import NamedTuple

import torch
from torch import Tensor, nn

from simcomp.network.branches import Branches

RAREST = 1e-4  # the least mean target to start an output at, so that it still has a gradient


class Activity(NamedTuple):
    """What a network does on some words. Outputs and layers are (sentence, position, unit)."""

    outputs: Tensor
    layers: dict[str, Tensor]
    state: Tensor


class Activations(NamedTuple):
    """A network's outputs and named layers, with a row for each prefix."""

    outputs: Tensor
    layers: dict[str, Tensor]


class Network(nn.Module):
    """The contract of a network. A subclass is built as `Class(words, dimensions, **options)`.

    It writes `advance`. Training calls that on whole sentences, and measuring on one word at a
    time, so the two must agree: an output may depend only on the words so far.

    Attributes:
        layer_names: The names of the inner layers that `advance` gives, each for an ERP estimate.
        resting: The activation of those layers before the first word.
        stage: In a run with `train.stages`, the name of the stage; once trained, of the last.
    """

    layer_names: tuple[str, ...] = ()
    resting = 0.0
    stage: str | None = None

    def advance(self, words: Tensor, state: Tensor | None) -> Activity:
        """Read some more words.

        Args:
            words: One-hot vectors, (sentence, position, word).
            state: The state that the words before these left, or None at the start.

        Returns:
            The outputs, from 0 to 1, and the named layers after each word; and the state after the
            last word, as (part, sentence, unit) with any number of parts and units.
        """
        raise NotImplementedError

    def forward(self, words: Tensor) -> Tensor:
        """The outputs after each word of some sentences."""
        return self.advance(words, None).outputs

    def prepare(self, mean_target: Tensor) -> None:
        """Called once, just before the first step of training, with the mean of the targets."""

    def read_tree(self, branches: Branches) -> Activations:
        """What `advance` would give after each prefix of a batch, with each prefix read once.

        A class may write this for speed. Training and measuring then both use it, for that class
        alone: a subclass may have changed what `advance` does.
        """
        raise NotImplementedError


def start_at(output: nn.Linear, mean_target: Tensor) -> None:
    """Set the bias of a logistic output layer so that it starts out near the mean target.

    From 0.5, the first steps on sparse targets can drive every output to 0, where none has a
    gradient left.
    """
    output.bias.data.copy_(torch.logit(mean_target, RAREST))


def reads_trees(network: Network) -> bool:
    """Whether the network's own class has written `read_tree`."""
    return "read_tree" in vars(type(network))


class Rereading(Network):
    """A module that only has a `forward`, as a Network. Its state is the words so far."""

    def __init__(self, module: nn.Module) -> None:
        super().__init__()
        self.module = module
        if isinstance(module, Network) and module.layer_names:
            self.layer_names, self.resting = module.layer_names, module.resting

    def advance(self, words: Tensor, state: Tensor | None) -> Activity:
        """Read the sentences again from their start, and give what is new."""
        new = words.shape[1]
        if state is not None:
            before = nn.functional.one_hot(state[..., 0].T, words.shape[-1])
            words = torch.cat([before.to(words), words], dim=1)
        outputs, layers = self._watched(words)
        latest = {name: layer[:, -new:] for name, layer in layers.items()}
        return Activity(outputs[:, -new:], latest, words.argmax(dim=-1).T[..., None])

    def _watched(self, words: Tensor) -> tuple[Tensor, dict[str, Tensor]]:
        """A Network with a `forward` of its own has the layers that `advance` gives within it."""
        layers: dict[str, Tensor] = {}
        module = self.module
        if not isinstance(module, Network):
            return module(words), layers

        def watching(words: Tensor, state: Tensor | None) -> Activity:
            activity = type(module).advance(module, words, state)
            layers.update(activity.layers)
            return activity

        vars(module)["advance"] = watching
        try:
            outputs = module(words)
        finally:
            del vars(module)["advance"]
        whole = {name: v for name, v in layers.items() if v.shape[:2] == words.shape[:2]}
        return outputs, whole


def as_network(module: nn.Module) -> Network:
    """The module itself if its `forward` is just `advance`; otherwise one that calls `forward`."""
    if isinstance(module, Network) and type(module).forward is Network.forward:
        hooked = module._forward_hooks or module._forward_pre_hooks
        if not hooked:
            return module
    return Rereading(module)
