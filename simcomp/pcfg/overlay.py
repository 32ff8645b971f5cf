"""The overlay: a reconstruction of the entropy behind two figures on Hale's slides.

All partial leftmost derivations that have just produced a word are laid over each other as one
tree, in which two nodes are the same if the same rules and child positions lead to them.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from simcomp.errors import InputError
from simcomp.grammars.messages import listing
from simcomp.pcfg.grammar import Grammar
from simcomp.pcfg.left_recursion import left_recursive, remove_left_recursion
from simcomp.pcfg.rules import Rule, Symbol, Word, by_head

MAX_STEPS = 500_000  # rules tried and their children, for one word: a few seconds' work


@dataclass(eq=False, slots=True)
class Node:
    """A place in the overlay, with the children that each rule used there gives it."""

    symbol: Symbol
    depth: int = 0
    children: dict[Rule, list["Node"]] = field(default_factory=dict)


class Waiting(NamedTuple):
    """A stack of unexpanded nodes, which derivations share."""

    node: Node
    below: "Waiting | None"


class Expanded(NamedTuple):
    """The rules that a derivation has used, latest first."""

    node: Node
    rule: Rule
    before: "Expanded | None"


Derivation = tuple[Waiting | None, Expanded | None]


def _expand(waiting: Waiting, rule: Rule) -> Waiting | None:
    """The stack with its top node replaced by that node's children under `rule`."""
    node, stack = waiting
    if rule not in node.children:
        node.children[rule] = [Node(child, node.depth + 1) for child in rule.body]
    for child in reversed(node.children[rule]):
        stack = Waiting(child, stack)
    return stack


def _lay_over(derivations: list[Derivation]) -> tuple[set[Node], dict[Node, list[Rule]]]:
    """The nodes that some derivation leaves unexpanded, and the rules used at each node."""
    unexpanded, seen = set(), set()  # derivations share their older parts, which are seen once
    rules: dict[Node, list[Rule]] = {}
    for waiting, used in derivations:
        while waiting and id(waiting) not in seen:
            seen.add(id(waiting))
            unexpanded.add(waiting.node)
            waiting = waiting.below
        while used and id(used) not in seen:
            seen.add(id(used))
            rules.setdefault(used.node, []).append(used.rule)
            used = used.before
    return unexpanded, {node: list(dict.fromkeys(own)) for node, own in rules.items()}


class Overlay:
    """The overlay's entropies under a grammar, from which it first removes left recursion."""

    def __init__(self, grammar: Grammar) -> None:
        grammar = remove_left_recursion(grammar)
        if cyclic := left_recursive(grammar):
            raise InputError(
                f"the overlay is undefined for {listing(cyclic)}, whose left recursion runs "
                "through other categories or empty rules. Use entropy=exact."
            )
        self.start, self.rules = grammar.start, by_head(grammar.rules)
        self.grenander = grammar.entropies("nats")

    def _produce(self, derivations: list[Derivation], word: str | None) -> list[Derivation]:
        """Expand each derivation, in every way, until it produces the word or, for None, ends."""
        agenda, produced, steps = list(derivations), list[Derivation](), 0
        while agenda:
            waiting, used = agenda.pop()
            if waiting is None:
                if word is None:
                    produced.append((None, used))
            elif isinstance(waiting.node.symbol, Word):
                if waiting.node.symbol.text == word:
                    produced.append((waiting.below, used))
            else:
                for rule in self.rules[waiting.node.symbol]:
                    agenda.append((_expand(waiting, rule), Expanded(waiting.node, rule, used)))
                    steps += 1 + len(rule.body)
            if steps > MAX_STEPS:
                raise InputError(
                    f"the overlay needs over {MAX_STEPS:,} steps at '{word or 'the end'}', which "
                    "is its limit: it lists every partial derivation. Use entropy=exact."
                )
        return produced

    # H(node) = 0 for a word; Grenander's H if any derivation leaves it unexpanded; otherwise
    # Σ w·(−ln w + Σ H(child)), with w the probabilities of the rules used there, renormalised
    def _entropy(self, root: Node, derivations: list[Derivation]) -> float:
        unexpanded, rules = _lay_over(derivations)
        entropy: dict[Node, float] = {}
        for node in unexpanded:
            if isinstance(node.symbol, str):
                entropy[node] = self.grenander[node.symbol]
        deepest_first = sorted(rules.keys() - unexpanded, key=lambda node: -node.depth)
        for node in deepest_first:
            total = sum(rule.weight for rule in rules[node])
            entropy[node] = 0.0
            for rule in rules[node]:
                w = rule.weight / total
                below = sum(entropy.get(child, 0) for child in node.children[rule])
                entropy[node] += w * (below - math.log(w))
        return entropy[root]

    def entropies(self, words: Sequence[str | None]) -> tuple[float, ...]:
        """In nats, before and after each word of a possible prefix. None ends the sentence."""
        root = Node(self.start)
        derivations: list[Derivation] = [(Waiting(root, None), None)]
        found = [self._entropy(root, derivations)]
        for word in words:
            derivations = self._produce(derivations, word)
            found.append(self._entropy(root, derivations))
        return tuple(found)
