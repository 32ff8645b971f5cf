"""The measures of Frank's model, in the order of their columns.

To add one, write a function of `Steps` under `@measure`. It gives a value for each word, with
information in nats, and NaN where there is no definition.
"""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from simcomp.core.arrays import Floats, batches
from simcomp.core.measure import Measure
from simcomp.simulation.information import entropy, log, surprisal
from simcomp.simulation.space.space import ratio

if TYPE_CHECKING:  # so that `regress` has the labels without torch
    from simcomp.network.steps import Steps

Compute = Callable[["Steps"], Floats]
MEASURES: dict[Measure, Compute] = {}


def measure(label: str, definition: str, information: bool = False) -> Callable[[Compute], Compute]:
    """Declares a function as the measure of that name. The arguments are those of `Measure`."""

    def declare(compute: Compute) -> Compute:
        MEASURES[Measure(compute.__name__, label, definition, information)] = compute
        return compute

    return declare


@measure(
    "Syntactic surprisal",
    "How unexpected the word is, given the frequencies of the language's sentences",
    information=True,
)
def s_syn(steps: "Steps") -> Floats:
    """Eq. 1."""
    return surprisal(steps.tree, steps.prefixes.frequency)


@measure(
    "Syntactic entropy reduction",
    "The drop in uncertainty about which sentence this is",
    information=True,
)
def dh_syn(steps: "Steps") -> Floats:
    """The drop in Eq. 2."""
    return steps.tree.drop(steps.prefixes.syntactic_entropy)


@measure(
    "Semantic surprisal",
    "How much the word lowers the belief that what the sentence says is true",
    information=True,
)
def s_sem(steps: "Steps") -> Floats:
    """Eq. 3."""
    return surprisal(steps.tree, steps.prefixes.belief)


@measure(
    "Semantic entropy reduction",
    "The drop in uncertainty about which situation is the case",
    information=True,
)
def dh_sem(steps: "Steps") -> Floats:
    """The drop in Eq. 4."""
    return steps.tree.drop(steps.prefixes.semantic_entropy)


@measure("Settling time", "How long the network's output takes to settle after the word")
def time(steps: "Steps") -> Floats:
    """Eqs. 8 and 9."""
    return steps.network_times()


@measure("Ideal settling time", "The settling time with true situation vectors in place of outputs")
def time_ideal(steps: "Steps") -> Floats:
    """Eqs. 8 and 9, between the prefixes' own vectors."""
    return steps.ideal_times()


@measure(
    "Exact semantic surprisal",
    "Semantic surprisal from the world's own probabilities, for prefixes that can be true",
    information=True,
)
def s_sem_exact(steps: "Steps") -> Floats:
    """Eq. 3, with probabilities in place of beliefs."""
    return surprisal(steps.tree, steps.prefixes.probability)


@measure(
    "Online surprisal",
    "How unexpected the network's output is, given its last one. It is above 0 even for a word "
    "that is certain, so only its differences mean something",
    information=True,
)
def s_online(steps: "Steps") -> Floats:
    """−ln τ(output after | output before)"""
    before = steps.layers["output"].sum(axis=1)[steps.tree.parent[1:]]
    return log(before) - log(steps.overlap("output"))


@measure(
    "Online entropy reduction",
    "The drop in the entropy of the network's output, scaled to sum to 1",
    information=True,
)
def dh_online(steps: "Steps") -> Floats:
    """H(output before) − H(output after)"""
    entropies = [entropy(block) for block in batches(steps.layers["output"], 512)]
    return steps.tree.drop(np.concatenate(entropies))


def erp(layer: str, steps: "Steps") -> Floats:
    """1 − cos(the layer before the word, the layer after it); NaN if there is no such layer."""
    if layer not in steps.layers:
        return np.full(len(steps.tree) - 1, np.nan)
    length = np.sqrt(np.einsum("ij,ij->i", steps.layers[layer], steps.layers[layer]))
    return 1 - ratio(steps.overlap(layer), length[steps.tree.parent[1:]] * length[1:])


def erp_measures(layers: Iterable[str]) -> dict[Measure, Compute]:
    """An ERP estimate, `erp_NAME`, from each of these layers."""
    return {
        Measure(
            f"erp_{layer}",
            f"ERP estimate, {layer} layer",
            f"How far the word turns the {layer} layer: 1 − the cosine of its successive states",
        ): partial(erp, layer)
        for layer in layers
    }


MEASURES |= erp_measures(["hidden", "output"])
