"""A network's activations after every prefix of a tree."""

from collections.abc import Iterator

import numpy as np
import torch
from torch import Tensor, nn

from simcomp.core.arrays import Ints, batches
from simcomp.network.branches import Branches, padded_paths
from simcomp.network.network import Activations, Network, as_network, reads_trees
from simcomp.simulation.language.tree import PrefixTree

BATCH = 2048  # prefixes at a time, which bounds the memory that a wide layer takes
SENTENCES = 512  # at a time, for a network that reads trees: about as many prefixes

Part = tuple[Ints, Activations]  # some nodes, and a row of activations for each


def one_hot(words: Ints, tree: PrefixTree, like: Tensor) -> Tensor:
    """Words, by their numbers in the vocabulary, as inputs of the type and device of `like`."""
    indices = torch.as_tensor(words, device=like.device)[..., None]
    return like.new_zeros(*words.shape, len(tree.vocabulary)).scatter_(-1, indices, 1)


@torch.no_grad()
def activations(module: nn.Module, tree: PrefixTree) -> Activations:
    """A row for each node. Before the first word the outputs are all ones, and layers at rest."""
    network = as_network(module).eval()
    found: dict[str | None, Tensor] = {}  # the outputs go under None
    for nodes, part in (_by_branches if reads_trees(network) else _by_levels)(network, tree):
        for name, layer in [(None, part.outputs), *part.layers.items()]:
            if name not in found:
                found[name] = layer.new_empty(len(tree), layer.shape[-1])
            found[name][nodes] = layer
    for name, layer in found.items():
        layer[0] = 1 if name is None else network.resting
    return Activations(found[None], {name: v for name, v in found.items() if name is not None})


def _by_branches(network: Network, tree: PrefixTree) -> Iterator[Part]:
    """The sentences that no other continues cover the tree. Sorted, they share the most."""
    device = next(network.parameters()).device
    leaves = np.flatnonzero(~np.isin(tree.ends, tree.parent))
    in_order = leaves[np.lexsort(padded_paths(tree, leaves).T[::-1])]
    for sentences in batches(in_order, SENTENCES):
        branches = Branches.of(tree, sentences, device)
        yield branches.nodes, network.read_tree(branches)


def _by_levels(network: Network, tree: PrefixTree) -> Iterator[Part]:
    """A level of the tree at a time, each prefix from the state that its parent left."""
    like = next(network.parameters())
    states, row = None, np.zeros(len(tree), np.int64)
    for level in tree.levels:
        reached = []
        for nodes in batches(level, BATCH):
            before = None if states is None else states[:, row[tree.parent[nodes]]].contiguous()
            words = one_hot(tree.word[nodes, None], tree, like)
            outputs, layers, state = network.advance(words, before)
            yield nodes, Activations(outputs[:, 0], {name: v[:, 0] for name, v in layers.items()})
            reached.append(state)
        states, row[level] = torch.cat(reached, dim=1), np.arange(len(level))
