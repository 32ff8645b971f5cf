"""A network's activations after every prefix of a tree."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from simcomp.core.arrays import Ints, batches
from simcomp.network.network import as_network
from simcomp.simulation.language.tree import PrefixTree

BATCH = 2048  # prefixes at a time, which bounds the memory that a wide layer takes


class Activations(NamedTuple):
    """A row for each node. Before the first word the outputs are all ones, and layers at rest."""

    outputs: Tensor
    layers: dict[str, Tensor]


def one_hot(words: Ints, tree: PrefixTree, like: Tensor) -> Tensor:
    """Words, by their numbers in the vocabulary, as inputs of the type and device of `like`."""
    indices = torch.as_tensor(words, device=like.device)[..., None]
    return like.new_zeros(*words.shape, len(tree.vocabulary)).scatter_(-1, indices, 1)


def padded_paths(tree: PrefixTree, sentences: Ints, values: Ints | None = None) -> Ints:
    """A row for each of the `sentences`: its nodes, followed by zeros. Given `values`, one for
    each entry of `tree.paths`, they stand in place of the nodes."""
    starts, ends = tree.starts[sentences, None], tree.starts[sentences + 1, None]
    at = starts + np.arange((ends - starts).max())
    values = tree.paths if values is None else values
    return np.where(at < ends, values[np.minimum(at, ends - 1)], 0)


@torch.no_grad()
def activations(module: nn.Module, tree: PrefixTree) -> Activations:
    """Read each prefix once, a level of the tree at a time, from the state that its parent left."""
    network = as_network(module).eval()
    like = next(network.parameters())
    found: dict[str | None, Tensor] = {}  # the outputs go under None
    states, row = None, np.zeros(len(tree), np.int64)
    for level in tree.levels:
        reached = []
        for nodes in batches(level, BATCH):
            before = None if states is None else states[:, row[tree.parent[nodes]]].contiguous()
            activity = network.advance(one_hot(tree.word[nodes, None], tree, like), before)
            for name, layer in [(None, activity.outputs), *activity.layers.items()]:
                if name not in found:
                    found[name] = like.new_empty(len(tree), layer.shape[-1])
                    found[name][0] = 1 if name is None else network.resting
                found[name][nodes] = layer[:, 0]
            reached.append(activity.state)
        states, row[level] = torch.cat(reached, dim=1), np.arange(len(level))
    return Activations(found[None], {name: v for name, v in found.items() if name is not None})
