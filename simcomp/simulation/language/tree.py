"""The prefix tree, on which every measure and the network run once per prefix."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from simcomp.core.arrays import Bools, Floats, Ints

Words = tuple[str, ...]
Discourse = tuple[Words, ...]  # sentences that are read in a row; often there is just one


def joined(discourse: Discourse) -> Words:
    """The words of a discourse. The boundary between two sentences is no word."""
    return tuple(chain.from_iterable(discourse))


@dataclass(frozen=True)
class PrefixTree:
    """Node 0 is the empty prefix, and a parent comes before its children.

    A path is what a network reads without a break: a sentence, or all those of a discourse.
    """

    vocabulary: list[str]
    parent: Ints  # of each node
    word: Ints  # its last word, as a place in the vocabulary
    depth: Ints  # its number of words
    paths: Ints  # the nodes of each path, one path after another
    starts: Ints  # where each path starts in `paths`, and where the last one ends
    sentence_starts: Ints  # the same for each sentence of each path

    @classmethod
    def of(cls, sentences: Sequence[Words], vocabulary: list[str] | None = None) -> "PrefixTree":
        """A path for each sentence. The vocabulary is by default their words, sorted."""
        vocabulary = vocabulary or sorted({word for words in sentences for word in words})
        number = {word: n for n, word in enumerate(vocabulary)}
        nodes: dict[tuple[int, str], int] = {}  # by parent and word
        visited = []
        for words in sentences:
            node = 0
            for word in words:
                node = nodes.setdefault((node, word), len(nodes) + 1)
                visited.append(node)
        paths, lengths = np.array(visited), np.array([len(words) for words in sentences])
        starts = np.append(0, lengths.cumsum())
        depth = np.zeros(len(nodes) + 1, np.int64)
        depth[paths] = np.arange(len(paths)) - starts[:-1].repeat(lengths) + 1
        parent = np.array([0, *(parent for parent, _ in nodes)])
        words_at = np.array([0, *(number[word] for _, word in nodes)])
        return cls(vocabulary, parent, words_at, depth, paths, starts, starts)

    @classmethod
    def of_discourses(
        cls, discourses: Sequence[Discourse], vocabulary: list[str] | None = None
    ) -> "PrefixTree":
        """A path for each discourse."""
        tree = cls.of([joined(discourse) for discourse in discourses], vocabulary)
        lengths = [len(words) for discourse in discourses for words in discourse]
        return replace(tree, sentence_starts=np.cumsum([0, *lengths]))

    def __len__(self) -> int:
        return len(self.parent)

    @cached_property
    def ends(self) -> Ints:
        """The node at which each path ends."""
        return self.paths[self.starts[1:] - 1]

    @cached_property
    def owners(self) -> Ints:
        """The path that each entry of `paths` belongs to."""
        return np.arange(len(self.ends)).repeat(np.diff(self.starts))

    @cached_property
    def sentence_ends(self) -> Ints:
        """The node at which each sentence ends."""
        return self.paths[self.sentence_starts[1:] - 1]

    @cached_property
    def sentence_at(self) -> Ints:
        """The sentence that each entry of `paths` belongs to."""
        return np.arange(len(self.sentence_ends)).repeat(np.diff(self.sentence_starts))

    @cached_property
    def path_of(self) -> Ints:
        """The path that each sentence belongs to."""
        return self.owners[self.sentence_starts[:-1]]

    def paths_with(self, sentences: Bools) -> Bools:
        """Whether each path has one of the `sentences` that are marked."""
        return np.bincount(self.path_of, sentences, len(self.ends)) > 0

    @cached_property
    def levels(self) -> list[Ints]:
        """The nodes at depth 1, 2, …"""
        order = np.argsort(self.depth, kind="stable")
        return np.split(order, np.bincount(self.depth).cumsum())[1:-1]

    @cached_property
    def prefixes(self) -> list[str]:
        """Each node's words, joined by spaces."""
        texts = [""]
        for parent, word in zip(self.parent[1:].tolist(), self.word[1:].tolist(), strict=True):
            texts.append(f"{texts[parent]} {self.vocabulary[word]}".lstrip())
        return texts

    def find(self, other: "PrefixTree") -> Ints:
        """For each node of a tree with the same vocabulary, the same prefix's node here, or −1."""
        keys, nodes = self._children
        found = np.zeros(len(other), np.int64)
        for level in other.levels:
            wanted = found[other.parent[level]] * len(self.vocabulary) + other.word[level]
            at = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
            found[level] = np.where(keys[at] == wanted, nodes[at], -1)
        return found

    @cached_property
    def _children(self) -> tuple[Ints, Ints]:
        """Each node's parent and word as one number, sorted, and the nodes in that order."""
        keys = self.parent[1:] * len(self.vocabulary) + self.word[1:]
        order = np.argsort(keys)
        return keys[order], order + 1

    def total(self, values: Floats) -> Floats:
        """For each prefix, the sum of a value over the paths that start with it."""
        totals = np.bincount(self.paths, values[self.owners], len(self)).astype(float)
        totals[0] = values.sum()
        return totals

    def drop(self, values: Floats) -> Floats:
        """The value before each word minus the value after it."""
        return (values[self.parent] - values)[1:]
