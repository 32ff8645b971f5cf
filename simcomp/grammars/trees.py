"""A derivation as a tree. Trees can be deep, so nothing here calls itself."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from simcomp.grammars.mcfg.productions import Production


@dataclass(eq=False, repr=False)
class Tree:
    """A category over its `children`, or a word, which has none, at its `position` in the sentence.

    Positions count from 1. Words that move are not in the order of the tree's leaves.
    """

    label: str
    children: list["Tree"] = field(default_factory=list)
    position: int | None = None

    def nodes(self) -> Iterator["Tree"]:
        """All its nodes: parents first, then from left to right."""
        agenda = [self]
        while agenda:
            node = agenda.pop()
            yield node
            agenda += reversed(node.children)

    @property
    def words(self) -> list[str]:
        """Its words in the order of speech."""
        spoken = {node.position: node.label for node in self.nodes() if node.position}
        return [spoken[position] for position in sorted(spoken)]

    def __repr__(self) -> str:
        """In brackets, such as (NP (DT the) (NN horse))."""
        parts: list[str] = []
        agenda: list[Tree | None] = [self]
        while agenda:
            node = agenda.pop()
            if node is None:
                parts.append(")")
            elif node.position:
                parts.append(f" {node.label}")
            else:
                parts.append(f" ({node.label}")
                agenda += None, *reversed(node.children)
        return "".join(parts).lstrip()


def tree_of(derivation: Sequence[Production]) -> Tree:
    """The tree of productions that are listed parents first, then from left to right."""
    built: list[tuple[Tree, list[list[Tree]]]] = []  # subtrees, with the words of their components
    for rule in reversed(derivation):
        children = [built.pop() for _ in rule.children]
        below, components = list[Tree](), []
        for row in rule.components:
            words = []
            for piece in row:
                if isinstance(piece, str):
                    below.append(Tree(piece))
                    words.append(below[-1])
                else:
                    child, own = children[piece[0]]
                    below.append(child)
                    words += own[piece[1]]
            components.append(words)
        built.append((Tree(rule.head, list(dict.fromkeys(below))), components))
    [(tree, [sentence])] = built
    for position, word in enumerate(sentence, 1):
        word.position = position
    return tree
