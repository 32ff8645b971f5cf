"""A batch of sentences as a small tree, in which a prefix that they share stands once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import torch
from torch import Tensor

from simcomp.core.arrays import Ints
from simcomp.simulation.language.tree import PrefixTree


def padded_paths(tree: PrefixTree, sentences: Ints, values: Ints | None = None) -> Ints:
    """A row for each of the `sentences`: its nodes, or its words' `values`, followed by zeros."""
    values = tree.paths if values is None else values
    starts, ends = tree.starts[sentences, None], tree.starts[sentences + 1, None]
    at = starts + np.arange((ends - starts).max())
    return np.where(at < ends, values[np.minimum(at, ends - 1)], 0)


@dataclass(frozen=True)
class Branches:
    """The prefixes of some sentences, a row for each. Row 0 is the empty prefix.

    A *level* is the prefixes of one length, and a *stem* is a prefix that another continues. The
    rows go level by level, and each level begins with its stems.

    Attributes:
        nodes: Each row's node in the whole tree.
        words: The number of each row's last word.
        paths: (sentence, position): the row of each word, and 0 after a sentence's end.
        parents: The row that each row continues.
        sizes: The number of rows in each level, from the empty prefix on.
        stems: The number of stems in each level.
    """

    nodes: Ints
    words: Tensor
    paths: Tensor
    parents: Tensor
    sizes: list[int]
    stems: list[int]

    @classmethod
    def of(cls, tree: PrefixTree, sentences: Ints, device: torch.device) -> "Branches":
        """The part of the `tree` that these of its `sentences` pass through."""
        paths = padded_paths(tree, sentences)
        ascending = np.union1d(paths, [0])
        parents, depth = np.searchsorted(ascending, tree.parent[ascending]), tree.depth[ascending]
        is_stem = np.bincount(parents, minlength=len(ascending)) > 0
        order = np.lexsort([~is_stem, depth])
        nodes, row = ascending[order], np.argsort(order)
        numbers = tree.word[nodes], row[np.searchsorted(ascending, paths)], row[parents[order]]
        words, rows, parent_rows = (torch.as_tensor(n, device=device) for n in numbers)
        sizes = np.bincount(depth)
        stems = np.bincount(depth[is_stem], minlength=len(sizes))
        return cls(nodes, words, rows, parent_rows, sizes.tolist(), stems.tolist())

    def levels(self, values: Tensor) -> tuple[Tensor, ...]:
        """Something with a row for each prefix, as a view of each level."""
        return values.split_with_sizes(self.sizes)

    def stem_levels(self, values: Tensor) -> tuple[Tensor, ...]:
        """Something with a row for each stem, as a view of each level."""
        return values.split_with_sizes(self.stems)

    @cached_property
    def stem_of(self) -> tuple[Tensor, ...]:
        """For each level, which stem of the level before each of its rows continues."""
        firsts = np.cumsum([0, 0, *self.sizes[:-2]]).repeat(self.sizes)
        return self.levels(self.parents - torch.as_tensor(firsts, device=self.parents.device))
