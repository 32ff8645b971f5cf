"""A grammar as nodes, and which of them can start with each word."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy.sparse.csgraph import breadth_first_order

from simcomp.core.memory import without_collection
from simcomp.grammars.linear import matrix
from simcomp.grammars.mcfg.nodes import NOTHING, Dot, Edge, Node
from simcomp.grammars.mcfg.normal import HELPER, Recipe, normalise
from simcomp.grammars.mcfg.productions import Production


@lru_cache(maxsize=100_000)
def _rest(recipe: Recipe) -> Dot:
    rest = Dot()
    for row in recipe:
        dot = rest
        for child, component in reversed(row):
            dot = Dot(child == 0, component, dot)
        rest.starts.append(dot)
    return rest


class Opening:
    """What can start with one word: for each of the `slots`, whether that component can.

    `direct` are the slots in which the word itself can be the first piece. What is found out about
    the others holds for all words with the same categories, and is kept in `shared`.
    """

    def __init__(self, slots: bytes, direct: set[int], shared: dict[int, list[Edge]]) -> None:
        self.slots = slots
        self._direct = direct
        self._shared = shared
        self._own: dict[int, list[Edge]] = {}

    def edges(self, node: Node, component: int) -> list[Edge]:
        """For one of the grammar's own nodes, `starting(node, component)`, found once."""
        slot = node.slot + component
        known = self._own if slot in self._direct else self._shared
        if slot not in known:
            known[slot] = self.starting(node, component)
        return known[slot]

    def starting(self, node: Node, component: int) -> list[Edge]:
        """The node's edges in which that component can start with the word, at its first place."""
        slots, edges = self.slots, []
        for origin, rest, left, right in node.edges:
            dot = rest.starts[component]
            if slots[(left if dot.left else right).slot + dot.component]:
                edges.append((origin, dot, left, right))
        return edges


class Graph:
    """The nodes of a grammar.

    Attributes:
        words: The node of each word.
        spoken: The node of all sentences with words, if there are any.
        silent: That of the empty sentence, if it is one.
        sentences: That of both.
        own: All of the grammar's nodes, as opposed to those that parsing makes.
    """

    @without_collection()
    def __init__(self, productions: Sequence[Production], start: str, words: Sequence[str]) -> None:
        rules, spoken, silent = normalise(productions, start, words)
        widths = dict.fromkeys(range(len(words)), 1) | {r.head: len(r.recipe) for r in rules}
        nodes, slots = {}, 0
        for symbol, width in widths.items():
            nodes[symbol] = Node(slots, [])
            slots += width
        starts: list[int] = []  # pairs of a slot and one that it can be the first piece of
        for head, children, recipe, origin in rules:
            pair = [*(nodes[child] for child in children), NOTHING, NOTHING]
            nodes[head].edges.append((origin, _rest(recipe), pair[0], pair[1]))
            for slot, row in enumerate(recipe, nodes[head].slot):
                if row:
                    child, component = row[0]
                    starts += pair[child].slot + component, slot
        self._starts = matrix(starts[::2], starts[1::2], np.ones(len(starts) // 2), slots).tocsr()
        self.words = [nodes[number] for number in range(len(words))]
        self.spoken = None if spoken is None else nodes[spoken]
        self.silent = None if silent is None else nodes[silent]
        kinds = [node for node in (self.spoken, self.silent) if node]
        self.sentences = Node(-1, [(HELPER, Dot(), node, NOTHING) for node in kinds])
        self.own = set(nodes.values())
        self._openings: dict[int | None, Opening] = {None: Opening(b"\1" * slots, set(), {})}
        self._shared = defaultdict[bytes, dict[int, list[Edge]]](dict)

    def opening(self, word: int | None) -> Opening:
        """What can start with a word or, for None, with any."""
        if word is not None and word not in self._openings:
            starts, reached = self._starts, np.zeros(self._starts.shape[0], bool)
            reached[breadth_first_order(starts, word, return_predecessors=False)] = True
            others = reached[len(self.words) :].tobytes()  # a word's slot is its number
            direct = set(starts.indices[starts.indptr[word] : starts.indptr[word + 1]].tolist())
            self._openings[word] = Opening(reached.tobytes(), direct, self._shared[others])
        return self._openings[word]
