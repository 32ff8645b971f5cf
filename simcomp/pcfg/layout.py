"""A grammar laid out for the chart: everything that is solved once."""

from typing import NamedTuple

import numpy as np

from simcomp.core.arrays import Ints
from simcomp.grammars.inside import to_children
from simcomp.grammars.linear import Indices, Steps, closure
from simcomp.grammars.semiring import Weights
from simcomp.pcfg.binary import Binary, empty_weights
from simcomp.pcfg.lexicon import Lexicon, least


class Runs(NamedTuple):
    """`Steps` in runs that have one source, so that a source of zero is passed over at once."""

    source: Indices
    steps_of: Indices
    target: Indices
    weight: Weights


class Phrases(NamedTuple):
    """The rules X → Y Z, sorted by their body Y Z, and the closures.

    Each `…_of` array gives, at i and i + 1, the bounds of what belongs to i.
    """

    bodies_of: Indices  # a left child Y
    right: Indices  # Z, for each body
    rules_of: Indices  # a body
    head: Indices  # X, for each rule
    weight: Weights
    unary: Runs  # from a constituent up to those with the same words
    corner: Runs  # from a symbol down to those with the same first word
    start: int
    total: complex  # of all derivations


class Layout(NamedTuple):
    """All that a chart needs to know of a grammar."""

    phrases: Phrases
    lexicon: Lexicon
    symbols: int
    empty: complex  # the weight of the derivations without words
    least: float  # the smallest weight in the lexicon or the phrases
    least_solved: float  # the smallest that was multiplied by another in solving them


def _runs(steps: Steps) -> Runs:
    """A run also ends where a step changes its own source."""
    target, source, weight = steps
    begins = np.ones(len(source), bool)
    begins[1:] = (source[1:] != source[:-1]) | (target[:-1] == source[:-1])
    bounds = np.append(np.flatnonzero(begins), len(source))
    return Runs(source[begins], bounds.astype(np.uint32), target, weight)


def _bounds(owners: Ints, count: int) -> Indices:
    return np.searchsorted(owners, np.arange(count + 1)).astype(np.uint32)


def lay_out(rules: Binary) -> Layout:
    """Sort the rules, and solve for empty derivations, unary chains and left corners."""
    edges, empty, size = rules.edges, empty_weights(rules), len(rules.total)
    branching = np.flatnonzero(edges.right)
    keys = edges.left[branching] * size + edges.right[branching]
    order = np.lexsort((edges.head[branching], keys))
    bodies, body = np.unique(keys[order], return_inverse=True)
    phrases = Phrases(
        bodies_of=_bounds(bodies // size, len(rules.named)),
        right=(bodies % size).astype(np.uint32),
        rules_of=_bounds(body, len(bodies)),
        head=edges.head[branching][order].astype(np.uint32),
        weight=edges.weight[branching][order],
        unary=_runs(closure(to_children(edges, before=empty, after=empty))),
        corner=_runs(closure(to_children(edges, before=empty, after=rules.total).T)),
        start=rules.start,
        total=complex(rules.total[rules.start]),
    )
    lexicon = rules.lexicon
    closures = phrases.unary.weight, phrases.corner.weight
    solved = min(
        least(edges.weight, *closures),
        least(empty) ** 2,  # a rule has up to two empty children
        lexicon.least_listed,
    )
    smallest = min(solved, least(lexicon.direct.data))
    return Layout(phrases, lexicon, size, complex(empty[rules.start]), smallest, solved)
