"""A network's activations after every prefix of a tree."""

from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from simcomp.core.arrays import Ints, batches
from simcomp.errors import InputError
from simcomp.network.recurrent import Recurrent
from simcomp.simulation.language.tree import PrefixTree

BATCH = 2048


class Activations(NamedTuple):
    """One row for each node. Before the first word the outputs are all ones."""

    outputs: Tensor
    hidden: Tensor | None


def one_hot(words: Ints, tree: PrefixTree, like: Tensor) -> Tensor:
    indices = torch.as_tensor(words, device=like.device)[..., None]
    return like.new_zeros(*words.shape, len(tree.vocabulary)).scatter_(-1, indices, 1)


def padded_paths(tree: PrefixTree, sentences: Ints) -> Ints:
    """The nodes of each sentence, followed by zeros."""
    starts, ends = tree.starts[sentences, None], tree.starts[sentences + 1, None]
    at = starts + np.arange((ends - starts).max())
    return np.where(at < ends, tree.paths[np.minimum(at, ends - 1)], 0)


@torch.no_grad()
def activations(network: nn.Module, tree: PrefixTree) -> Activations:
    like = next(network.eval().parameters())
    if isinstance(network, Recurrent):
        return _by_level(network, tree, like)
    return _by_sentence(network, tree, like)


def _by_level(network: Recurrent, tree: PrefixTree, like: Tensor) -> Activations:
    hidden = like.new_empty(len(tree), network.output.in_features)
    outputs = like.new_empty(len(tree), network.output.out_features)
    hidden[0], outputs[0] = network.resting, 1
    states, row = None, np.zeros(len(tree), np.int64)
    for level in tree.levels:
        reached = []
        for nodes in batches(level, BATCH):
            before = None if states is None else states[:, row[tree.parent[nodes]]].contiguous()
            layer, after = network.recur(one_hot(tree.word[nodes, None], tree, like), before)
            hidden[nodes], outputs[nodes] = layer[:, 0], network.read_out(layer[:, 0])
            reached.append(after)
        states, row[level] = torch.cat(reached, dim=1), np.arange(len(level))
    return Activations(outputs, hidden)


def _by_sentence(network: nn.Module, tree: PrefixTree, like: Tensor) -> Activations:
    leaves = np.flatnonzero(~np.isin(tree.ends, tree.parent))
    outputs = None
    for sentences in batches(leaves, BATCH):
        paths = padded_paths(tree, sentences)
        batch = network(one_hot(tree.word[paths], tree, like))
        if outputs is None:
            outputs = like.new_ones(len(tree), batch.shape[-1])
        nodes, first = np.unique(paths, return_index=True)
        outputs[nodes[nodes > 0]] = batch.flatten(0, 1)[first[nodes > 0]]
    assert outputs is not None
    return Activations(outputs, None)


@torch.no_grad()
def check_contract(network: nn.Module, words: int, dimensions: int) -> None:
    """Refuse a network that the measures would silently misread. It is given in float64."""
    name = type(network).__name__
    inputs = nn.functional.one_hot(torch.tensor([[0, 0], [0, words - 1]]), words).double()
    if not list(network.parameters()):
        raise InputError(f"{name} has no parameters to train.")
    try:
        outputs = network.eval()(inputs)
    except RuntimeError as error:
        raise InputError(f"{name} must accept one-hot words, in float64 too: {error}") from None
    if not isinstance(outputs, Tensor) or outputs.shape != (2, 2, dimensions):
        raise InputError(f"{name} must return one tensor: (sentence, position, {dimensions}).")
    if outputs.min() < 0 or outputs.max() > 1:
        raise InputError(f"{name} must return values from 0 to 1. End it with a sigmoid.")
    if not torch.allclose(outputs[0, 0], outputs[1, 0], rtol=0, atol=1e-9):
        raise InputError(f"{name} looks ahead: an output depends on later words. Make it causal.")
