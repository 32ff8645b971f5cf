"""A grammar as arrays of rules with at most two children, weighted in the entropy semiring."""

from collections.abc import Iterable
from itertools import chain
from typing import NamedTuple

import numpy as np

from simcomp.errors import InputError
from simcomp.grammars.inside import Edges, inside_weights, to_children
from simcomp.grammars.linear import solve
from simcomp.grammars.messages import listing
from simcomp.grammars.semiring import Weights, total_weight, weight_of
from simcomp.pcfg.grammar import Grammar
from simcomp.pcfg.lexicon import Lexicon, make_lexicon, word_lists
from simcomp.pcfg.rules import Body, Rule, Symbol, Word

# A drop is the difference of two entropies, each of which has 16 digits.
MAX_ENTROPY = 1e9
# The entropy of the empty derivations loses twice as many digits as their mean size has.
MAX_EMPTY_SIZE = 10_000
ROUNDING = 1e-15  # so their weights are solved to the last digit

Pair = tuple[int, int]  # the left and the right child


class Binary(NamedTuple):
    """Rules head → left right as `edges`, apart from those of the `lexicon`.

    After symbol 0 come the categories, then each word that stands in a longer rule. These
    `named` symbols are followed by one for each tail of a rule, shared by the rules that end so.
    """

    edges: Edges
    lexicon: Lexicon
    total: Weights  # of all derivations from a symbol
    named: list[Symbol | None]
    start: int


def binarise(grammar: Grammar) -> Binary:
    """The grammar with each rule X → A B C split into X → A ⟨B C⟩ and ⟨B C⟩ → B C."""
    entropies = grammar.entropies("nats")
    if vast := [name for name, nats in entropies.items() if nats > MAX_ENTROPY]:
        raise InputError(
            f"the entropy of {listing(vast)} is over {MAX_ENTROPY:,.0f} nats, too much to tell "
            "one word's part in it. Give the rules that multiply categories less weight."
        )
    lists = word_lists(grammar.rules, grammar.start)
    lexical, phrasal = _divide(grammar.rules, set(lists))
    bodies = dict.fromkeys([rule.body for rule in phrasal])  # many rules have the same
    inner = {symbol for body in bodies for symbol in body if isinstance(symbol, Word)}
    categories = sorted(entropies.keys() - lists)
    named: list[Symbol | None] = [None, *categories, *sorted(inner)]
    index = {symbol: number for number, symbol in enumerate(named)}
    pairs, tails = _split(bodies, index)
    entropy = [0.0, *(entropies[name] for name in categories), *[0.0] * len(inner)]
    for left, right in tails:
        entropy.append(entropy[left] + entropy[right])
    heads = np.array([index[rule.head] for rule in phrasal] + list(tails.values()), np.int64)
    children = chain.from_iterable([pairs[rule.body] for rule in phrasal] + list(tails))
    lefts, rights = np.fromiter(children, np.int64).reshape(-1, 2).T
    weights = weight_of(np.array([rule.weight for rule in phrasal] + [1.0] * len(tails)))
    lexicon = make_lexicon(lexical, grammar.words, lists, named)
    total, start = total_weight(np.array(entropy)), index[grammar.start]
    return Binary(Edges(heads, lefts, rights, weights), lexicon, total, named, start)


def _split(
    bodies: Iterable[Body], index: dict[Symbol | None, int]
) -> tuple[dict[Body, Pair], dict[Pair, int]]:
    """The two children that stand for each body, and the number of each tail, by its children."""
    pairs: dict[Body, Pair] = {}
    tails: dict[Pair, int] = {}
    for body in bodies:
        tail = index[body[-1]] if len(body) > 1 else 0
        for symbol in reversed(body[1:-1]):
            tail = tails.setdefault((index[symbol], tail), len(index) + len(tails))
        pairs[body] = index[body[0]] if body else 0, tail
    return pairs, tails


def _divide(rules: list[Rule], lists: set[str]) -> tuple[list[Rule], list[Rule]]:
    """The rules that give just a word or a word list, and all others."""
    lexical, phrasal = [], []
    for rule in rules:
        if len(rule.body) == 1 and (isinstance(rule.body[0], Word) or rule.body[0] in lists):
            lexical.append(rule)
        else:
            phrasal.append(rule)
    return lexical, phrasal


# e[X] = Σ p · e[Y] · e[Z] over the rules X → Y Z
def empty_weights(rules: Binary) -> Weights:
    """The weight of the derivations from each symbol that yield no words."""
    empty = inside_weights(rules.edges, len(rules.total), ROUNDING)
    if empty[1:].any():
        _refuse_imprecise(rules, empty)
    return empty


# size[X] = ((I − P)⁻¹e)[X] / e[X], the mean number of nodes in an empty derivation from X
def _refuse_imprecise(rules: Binary, empty: Weights) -> None:
    nodes = solve(to_children(rules.edges, empty, empty), empty).real
    too_large = abs(nodes) > MAX_EMPTY_SIZE * empty.real
    if names := [str(name) for name, large in zip(rules.named, too_large, strict=False) if large]:
        raise InputError(
            f"the derivations from {listing(names)} that give no words have over "
            f"{MAX_EMPTY_SIZE:,} steps on average, too many to sum precisely. Give the recursive "
            "rules less weight."
        )
