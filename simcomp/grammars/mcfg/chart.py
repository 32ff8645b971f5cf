"""Exact surprisal and entropy under an MCFG, for a stack of words.

A component that starts after the last word may be anything, so a node's weight sums over all that
its later components can be. The weight of a prefix is then the outside weight of its last word.
"""

import math
from typing import NamedTuple

import numpy as np

from simcomp.core.arrays import Floats
from simcomp.errors import InputError
from simcomp.grammars.inside import inside_weights
from simcomp.grammars.linear import Link, propagate
from simcomp.grammars.mcfg.earley import Call, Position, begin, predict, scan
from simcomp.grammars.mcfg.forest import forest_below
from simcomp.grammars.mcfg.graph import Graph
from simcomp.grammars.mcfg.nodes import Node
from simcomp.grammars.semiring import entropy_of, weight_of

# Below 1e-290 a weight's imaginary part loses digits. An analysis that was ever as faint as FAINT
# may have been lost, but cannot matter until the others have lost TOLERANCE nats as well.
FAINT = 1e-250
TOLERANCE = 500


class Column(NamedTuple):
    """What is known after a word, in nats. `doubt` is the surprisal since a weight was `FAINT`."""

    surprisal: float
    entropy: float
    position: Position
    doubt: float = -math.inf


class MCFGChart:
    """A `PrefixChart`. Each word is divided by its own weight, so the prefix always weighs 1."""

    def __init__(self, graph: Graph, probabilities: Floats) -> None:
        self.graph = graph
        weights = np.append(weight_of(probabilities), 1)  # the last is for helpers
        self._weights: list[complex] = weights.tolist()
        forest = forest_below([graph.sentences])
        inside = inside_weights(forest.weighted(weights[forest.origin]), len(forest.nodes))
        for node, weight in zip(forest.nodes, inside.tolist(), strict=True):
            node.weight = weight
        total, position = graph.sentences.weight, begin(graph)
        position.top.outside = 1 / total
        self.columns = [Column(0, entropy_of(total), position)]

    # outside(call) = Σ outside(the call above) · rule · the sister, over the items that wait for it
    def _predict(self, word: int | None) -> dict[tuple[Node, int], Call]:
        calls = predict(self.graph, self.columns[-1].position, word)
        numbers = {call: number for number, call in enumerate(calls.values())}
        weights, known, links = self._weights, [], list[Link]()
        for call, number in numbers.items():
            total = 0j
            for above, origin, dot, left, right in call.waiting:
                weight = weights[origin] * (right if dot.left else left).weight
                if above in numbers:
                    links.append((number, numbers[above], weight))
                else:
                    total += weight * above.outside
            known.append(total)
        for call, outside in zip(numbers, propagate(known, links), strict=True):
            call.outside = outside
        return calls

    # weight(node) = Σ rule · left · right over its edges, in each of which one child is new
    def _weigh(self, nodes: list[Node], word: complex) -> None:
        numbers = {node: number for number, node in enumerate(nodes)}
        weights, links = self._weights, list[Link]()
        for node, number in numbers.items():
            for origin, _, left, right in node.edges:
                if left in numbers:
                    links.append((number, numbers[left], weights[origin] * right.weight))
                else:
                    links.append((number, numbers[right], weights[origin] * left.weight))
        known = [word] + [0j] * (len(nodes) - 1)
        for node, weight in zip(nodes, propagate(known, links), strict=True):
            node.weight = weight

    def _after(self, weight: complex) -> Column:
        last = self.columns[-1]
        surprisal = -math.log(weight.real) if weight.real > 0 else math.inf
        if not (FAINT < weight.real < math.inf) or last.doubt + surprisal > TOLERANCE:
            raise InputError(
                f"at word {len(self.columns)}, the analyses of a sentence differ in probability by "
                "more than floating point can hold. Shorten it, or make the weights less extreme."
            )
        entropy = last.entropy + entropy_of(weight)
        return Column(surprisal, entropy, last.position, last.doubt + surprisal)

    def push(self, word: int) -> Column | None:
        """Read a word, unless it cannot come next."""
        calls = self._predict(word)
        if (call := calls.get((self.graph.words[word], 0))) is None:
            return None
        column = self._after(call.outside)
        position, nodes = scan(column.position, call)
        self._weigh(nodes, 1 / call.outside)
        weights = [own.outside for own in calls.values()] + [node.weight for node in nodes]
        doubt = max(column.doubt, 0) if min(map(abs, weights)) < FAINT else column.doubt
        self.columns.append(column._replace(position=position, doubt=doubt))
        return self.columns[-1]

    def _ending(self) -> complex | None:
        position = self.columns[-1].position
        if position.sentence is None:
            return None
        return position.sentence.weight * position.top.outside

    def end(self) -> Column | None:
        """The sentence's stopping here, if it can."""
        ending = self._ending()
        return None if ending is None else self._after(ending)

    def next_words(self) -> Floats:
        """The probability of each word's coming next, and lastly of the end."""
        calls = self._predict(None)
        words = [calls[word, 0].outside if (word, 0) in calls else 0 for word in self.graph.words]
        return np.array([*words, self._ending() or 0]).real
