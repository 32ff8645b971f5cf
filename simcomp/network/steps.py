"""The step that each word makes, from the prefix before it to the prefix that it ends."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import nn

from simcomp.core.arrays import Floats, Ints, batches
from simcomp.network.forward import activations
from simcomp.network.settling import Settling
from simcomp.simulation.language.tree import PrefixTree
from simcomp.simulation.prefixes import Prefixes, Simulation

ROWS = 16_384  # steps at a time, so that their vectors are never all copied at once
OUTPUT = "output"


@dataclass(frozen=True)
class Comprehender:
    """A trained `network` in float64, and the layer that makes its activations settle.

    `moving` names the layer that settles, where that is not the output.
    """

    network: nn.Module
    settling: Settling
    moving: str = OUTPUT


@dataclass(frozen=True)
class Steps:
    """What the measures are computed from, for a tree of prefixes. Each part is made when needed.

    An array has a row for each node of the tree. A measure has a value for each but the first,
    which is the empty prefix.
    """

    tree: PrefixTree
    comprehender: Comprehender
    simulation: Callable[[], Simulation]  # slow to build, and the network's measures do without it

    @cached_property
    def prefixes(self) -> Prefixes:
        """The nodes as the language and the world see them."""
        simulation = self.simulation()
        return Prefixes(simulation, simulation.language.tree.find(self.tree))

    @cached_property
    def layers(self) -> dict[str, Floats]:
        """The activations of the network's named layers, and of `output`."""
        found = activations(self.comprehender.network, self.tree)
        return {name: v.numpy() for name, v in [*found.layers.items(), (OUTPUT, found.outputs)]}

    def overlap(self, layer: str) -> Floats:
        """The dot product of a layer's activations before and after each word."""

        def dot(before: Floats, after: Floats) -> Floats:
            return np.einsum("ij,ij->i", before, after)

        return self._along(dot, self.layers[layer], np.arange(len(self.tree)))

    def network_times(self) -> Floats:
        """How long the network takes to settle on each word."""
        moving = self.layers[self.comprehender.moving]
        return self._times(self.comprehender.settling, moving, np.arange(len(self.tree)))

    def ideal_times(self) -> Floats:
        """How long it takes to settle from one prefix's true vector on the next one's."""
        settling, prefixes = self.comprehender.settling, self.prefixes
        if self.comprehender.moving != OUTPUT:  # a true vector has no inner layer behind it
            settling = Settling(settling.threshold, settling.floor)
        times = self._times(settling, prefixes.vectors, prefixes.row)
        return np.where(prefixes.nodes[1:] < 0, np.nan, times)

    def _times(self, settling: Settling, vectors: Floats, row: Ints) -> Floats:
        @torch.no_grad()
        def time(start: Floats, target: Floats) -> Floats:
            return settling(torch.from_numpy(start), torch.from_numpy(target)).numpy()

        return self._along(time, vectors, row)

    def _along(
        self, function: Callable[[Floats, Floats], Floats], vectors: Floats, row: Ints
    ) -> Floats:
        """`function` of the vectors before and after each word. Node n has `vectors[row[n]]`."""
        before, after = batches(row[self.tree.parent[1:]], ROWS), batches(row[1:], ROWS)
        pairs = zip(before, after, strict=True)
        return np.concatenate([function(vectors[start], vectors[end]) for start, end in pairs])
