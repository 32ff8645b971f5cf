"""A grammar and its parses as one graph.

A node is a set of derivations: those of a category of the normal form, of which some
components are known to cover given words. Its edges are the rules that they can start with, each
with a node for either child. The grammar itself is the nodes of which nothing is known yet.
"""

from typing import Any


class Dot:
    """A place in a rule, before a `component` of the `left` child or of the right.

    After the last piece of a component comes the rule's place of rest. That alone has `starts`:
    the first place in each of the rule's components.
    """

    __slots__ = ("component", "left", "next", "starts")

    def __init__(self, left: bool = False, component: int = 0, following: Any = None) -> None:
        self.left = left
        self.component = component
        self.next: Dot = following
        self.starts: list[Dot] = []


class Node:
    """A set of derivations. `weight` is their sum. A word has no edges.

    Slots number all components of all categories; `slot` is that of this one's first.
    """

    __slots__ = ("edges", "slot", "weight")

    def __init__(self, slot: int, edges: "list[Edge]") -> None:
        self.slot = slot
        self.edges = edges
        self.weight: complex = 1


Edge = tuple[int, Dot, Node, Node]  # a production's number, the place in it, and two children
NOTHING = Node(-1, [])  # fills the place of a child that a rule lacks
