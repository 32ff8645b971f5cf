"""Measures of the step from one word's activations to the next word's."""

from collections.abc import Callable

import numpy as np
import torch
from torch import nn

from simcomp.core.arrays import Floats, Ints, batches
from simcomp.network.forward import activations
from simcomp.network.settling import Settling
from simcomp.simulation.information import entropy, log
from simcomp.simulation.language.tree import PrefixTree
from simcomp.simulation.space.space import ratio

ROWS = 16_384  # at a time


def _stepwise(
    measure: Callable[[Floats, Floats], Floats], vectors: Floats, before: Ints, after: Ints
) -> Floats:
    steps = zip(batches(before, ROWS), batches(after, ROWS), strict=True)
    return np.concatenate([measure(vectors[start], vectors[end]) for start, end in steps])


def settling_times(settling: Settling, vectors: Floats, before: Ints, after: Ints) -> Floats:
    """From the rows `before` of `vectors` to the rows `after`."""

    def time(start: Floats, target: Floats) -> Floats:
        return settling(torch.from_numpy(start), torch.from_numpy(target)).numpy()

    return _stepwise(time, vectors, before, after)


def _dot(a: Floats, b: Floats) -> Floats:
    return np.einsum("ij,ij->i", a, b)


def network_measures(network: nn.Module, tree: PrefixTree, settling: Settling) -> dict[str, Floats]:
    """For every prefix but the empty one. The network is in float64."""
    layers = activations(network, tree)
    outputs, steps = layers.outputs.numpy(), (tree.parent[1:], np.arange(1, len(tree)))

    # 1 − cos(before, after)
    def erp(layer: Floats, overlap: Floats) -> Floats:
        length = np.sqrt(_dot(layer, layer))
        return 1 - ratio(overlap, length[steps[0]] * length[1:])

    overlap = _stepwise(_dot, outputs, *steps)
    entropies = [entropy(block) for block in batches(outputs, 512)]
    hidden = np.zeros((len(tree), 1)) if layers.hidden is None else layers.hidden.numpy()
    return {
        "time": settling_times(settling, outputs, *steps),
        # −ln τ(output after | output before)
        "s_online": log(outputs.sum(axis=1))[steps[0]] - log(overlap),
        "dh_online": tree.drop(np.concatenate(entropies)),
        "erp_hidden": erp(hidden, _stepwise(_dot, hidden, *steps)),
        "erp_output": erp(outputs, overlap),
    }
