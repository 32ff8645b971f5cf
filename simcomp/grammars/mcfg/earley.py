"""Earley's algorithm for MCFGs, as Angelov (2009) has it, without any weights.

When a component has been found, its derivations become a new node. The category's other components
are then looked for among these alone, so the components of a phrase always belong together.
"""

from collections.abc import Sequence
from typing import NamedTuple

from simcomp.errors import InputError
from simcomp.grammars.mcfg.graph import Graph
from simcomp.grammars.mcfg.nodes import Dot, Node

MAX_ITEMS = 10_000_000  # for one sentence: about a gigabyte, and under a minute


class Call:
    """The search for one of a node's components, from one position on.

    `waiting` has the items that need it; `outside` is the weight of all that surrounds it.
    """

    __slots__ = ("node", "outside", "waiting")

    def __init__(self, node: Node) -> None:
        self.node = node
        self.waiting: list[Item] = []
        self.outside: complex = 1


Item = tuple[Call, int, Dot, Node, Node]  # the call that it answers, then an edge under way


class Position(NamedTuple):
    """The parser after some words.

    Attributes:
        items: Those in the middle of a component.
        top: The call for the whole sentence.
        word: The call that the last word answered, or None at the start.
        sentence: The derivations of the words as a whole sentence, if there are any.
        size: How many items have been made for these words.
    """

    items: list[Item]
    top: Call
    word: Call | None
    sentence: Node | None
    size: int


def begin(graph: Graph) -> Position:
    """The position before any word."""
    top = Call(graph.spoken or Node(-1, []))
    items = [(top, *edge) for edge in graph.opening(None).starting(top.node, 0)]
    return Position(items, top, None, graph.silent, 0)


def predict(graph: Graph, at: Position, word: int | None) -> dict[tuple[Node, int], Call]:
    """The calls that start at a position and can start with `word` (None is any), by node and
    component."""
    opening, own = graph.opening(word), graph.own
    calls: dict[tuple[Node, int], Call] = {}
    agenda = at.items.copy()
    for item in agenda:  # which grows meanwhile
        _, _, dot, left, right = item
        node, component = wanted = left if dot.left else right, dot.component
        if (call := calls.get(wanted)) is None:
            if not opening.slots[node.slot + component]:
                continue
            call = calls[wanted] = Call(node)
            edges = (opening.edges if node in own else opening.starting)(node, component)
            agenda += [(call, origin, dot, left, right) for origin, dot, left, right in edges]
        call.waiting.append(item)
    return calls


def _complete(word: Call, room: int, cut: bool) -> tuple[dict[Call, Node], list[Item], int]:
    """The calls that a word answers, each with its new node; the items that go on; the room left.

    With `cut`, every component under way counts as found, whatever may follow in it.
    """
    found = {word: Node(word.node.slot, [])}
    agenda, items = [word], []
    for call in agenda:  # which grows meanwhile
        node = found[call]
        if (room := room - len(call.waiting)) < 0:
            raise InputError(
                f"a sentence needs over {MAX_ITEMS:,} steps, which is the limit. Shorten it, or "
                "make the grammar less ambiguous."
            )
        for above, origin, dot, left, right in call.waiting:
            if dot.left:
                left = node
            else:
                right = node
            dot = dot.next
            if not (dot.starts or cut):
                items.append((above, origin, dot, left, right))
            elif above in found:
                found[above].edges.append((origin, dot, left, right))
            else:
                found[above] = Node(above.node.slot, [(origin, dot, left, right)])
                agenda.append(above)
    return found, items, room


def scan(at: Position, word: Call) -> tuple[Position, list[Node]]:
    """The position after the word of this call, and the new nodes, the word's own first."""
    found, items, room = _complete(word, MAX_ITEMS - at.size, cut=False)
    return Position(items, at.top, word, found.get(at.top), MAX_ITEMS - room), list(found.values())


def continuations(graph: Graph, at: Position) -> Node:
    """The node of all derivations of the sentences that start with these words."""
    if at.word is None:
        return graph.sentences
    return _complete(at.word, MAX_ITEMS, cut=True)[0][at.top]


def walk(graph: Graph, positions: list[Position], words: Sequence[int]) -> bool:
    """Add the position after each of `words` to `positions`. False if one cannot come there."""
    for word in words:
        call = predict(graph, positions[-1], word).get((graph.words[word], 0))
        if call is None:
            return False
        positions.append(scan(positions[-1], call)[0])
    return True
