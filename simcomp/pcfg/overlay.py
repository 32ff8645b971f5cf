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

MAX_STEPS = 500_000  # rules tried and their children, for one word


@dataclass(eq=False, slots=True)
class Node:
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


class Overlay:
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
                produced += [(None, used)] * (word is None)
            elif isinstance(symbol := (node := waiting.node).symbol, Word):
                produced += [(waiting.below, used)] * (symbol.text == word)
            else:
                for rule in self.rules[symbol]:
                    if rule not in node.children:
                        node.children[rule] = [Node(child, node.depth + 1) for child in rule.body]
                    stack = waiting.below
                    for child in reversed(node.children[rule]):
                        stack = Waiting(child, stack)
                    agenda.append((stack, Expanded(node, rule, used)))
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
        value: dict[Node, float] = {}
        rules: dict[Node, dict[Rule, None]] = {}
        seen = set()
        for waiting, used in derivations:
            while waiting and id(waiting) not in seen:
                seen.add(id(waiting))
                if isinstance(waiting.node.symbol, str):
                    value[waiting.node] = self.grenander[waiting.node.symbol]
                waiting = waiting.below
            while used and id(used) not in seen:
                seen.add(id(used))
                rules.setdefault(used.node, {})[used.rule] = None
                used = used.before
        for node in sorted(rules.keys() - value.keys(), key=lambda node: -node.depth):
            total, value[node] = sum(rule.weight for rule in rules[node]), 0.0
            for rule in rules[node]:
                w, below = rule.weight / total, node.children[rule]
                value[node] += w * (sum(value.get(child, 0) for child in below) - math.log(w))
        return value[root]

    def entropies(self, words: Sequence[str | None]) -> tuple[float, ...]:
        """In nats, before and after each word of a possible prefix. None ends the sentence."""
        root = Node(self.start)
        derivations: list[Derivation] = [(Waiting(root, None), None)]
        found = [self._entropy(root, derivations)]
        for word in words:
            derivations = self._produce(derivations, word)
            found.append(self._entropy(root, derivations))
        return tuple(found)
