"""Random MCFGs, and two slow ways to sum over their derivations."""

import math
import random
from itertools import count, product

import numpy as np

from simcomp.errors import InputError
from simcomp.grammars import MCFG, Production, Productions

WORDS = "ab"


def random_rule(rng, head, widths, children):
    """The children's components and some words, shuffled and dealt out among the components."""
    pieces = [(n, own) for n, child in enumerate(children) for own in range(widths[child])]
    pieces += rng.choices(WORDS, k=rng.choice([0, 0, 1, 1, 2]))
    rng.shuffle(pieces)
    rows = [[] for _ in range(widths[head])]
    for piece in pieces:
        rng.choice(rows).append(piece)
    return Production(head, tuple(children), tuple(map(tuple, rows)), rng.uniform(0.1, 1))


def random_mcfg(seed, recursive):
    """With up to three children and components, empty components, and cycles if `recursive`."""
    rng, names = random.Random(seed), "SABC"
    while True:
        widths = {"S": 1} | {name: rng.randint(1, 2 if recursive else 3) for name in names[1:]}
        rules = {}
        for level, head in enumerate(names):
            below = names if recursive else names[level + 1 :]
            for _ in range(rng.randint(2, 3)):
                rank = rng.choice([0, 0, 1, 1, 2, 3]) if below else 0
                rule = random_rule(rng, head, widths, rng.choices(below, k=rank))
                rules[rule[:3]] = rule
        try:
            grammar = MCFG(Productions(list(rules.values()), "S"))
        except InputError:
            continue
        entropies = grammar.entropies()
        small = entropies["S"] > 3 and max(entropies.values()) < (10 if recursive else 6)
        if small and len(grammar.words) == 2:
            return grammar


def derivations(grammar, head):
    """Each as its components, its probability and its rules. The grammar has no recursion."""
    found = []
    for rule in (rule for rule in grammar.rules if rule.head == head):
        for parts in product(*(derivations(grammar, child) for child in rule.children)):
            rows = [
                "".join(p if isinstance(p, str) else parts[p[0]][0][p[1]] for p in row)
                for row in rule.components
            ]
            p = rule.weight * math.prod(part[1] for part in parts)
            found.append((rows, p, [rule, *(used for part in parts for used in part[2])]))
    return found


def enumerated(grammar):
    """A function from a prefix, or a `whole` sentence, to Σ p and Σ p log p."""
    listed = [(text, p) for [text], p, _ in derivations(grammar, grammar.start)]

    def sums(prefix, whole):
        p = np.array([p for text, p in listed if text[: None if whole else len(prefix)] == prefix])
        return p.sum(), p @ np.log2(p)

    return sums


def _contraction(rule, states):
    """For einsum: each piece's name with its states, and the states of the head's components."""
    fresh, parts, result = count(), [], []
    of_child = [{} for _ in rule.children]
    for row in rule.components:
        path = [next(fresh) for _ in range(max(len(row), 1) + 1)]
        result += path[0], path[-1]
        for piece, start, end in zip(row or [""], path, path[1:], strict=False):
            if isinstance(piece, str):
                parts.append((piece, [start, end]))
            else:
                of_child[piece[0]][piece[1]] = start, end
    for child, own in zip(rule.children, of_child, strict=True):
        parts.append((child, [state for n in sorted(own) for state in own[n]]))
    shapes = [x for _, own in parts for x in (np.ones([states] * len(own)), own)]
    return parts, result, np.einsum_path(*shapes, result, optimize=("greedy", 10**6))[0]


def iterated(grammar):
    """As `enumerated`, for any grammar. A category is a tensor over the states in which each of its
    components enters and leaves an automaton for the prefix. Σ p log p is a derivative of Σ pˣ."""

    def sums(prefix, whole):
        n = len(prefix) + 1
        value = {rule.head: np.zeros([n] * 2 * len(rule.components)) for rule in grammar.rules}
        arcs = {"": np.eye(n)}
        for word in WORDS:
            arcs[word] = np.diag([float(word == own) for own in prefix], 1)
            arcs[word][-1, -1] = not whole
        plans = [_contraction(rule, n) for rule in grammar.rules]
        while True:
            known, new = value | arcs, dict.fromkeys(value, 0)
            for rule, (parts, result, path) in zip(grammar.rules, plans, strict=True):
                operands = [x for name, own in parts for x in (known[name], own)]
                new[rule.head] += rule.weight ** (1 + 1e-20j) * np.einsum(
                    *operands, result, optimize=path
                )
            if all(abs(new[name] - value[name]).max() < 1e-13 for name in value):
                total = new[grammar.start][0, -1]
                return total.real, total.imag * 1e20 / math.log(2)
            value = new

    return sums
