"""A grammar laid out for the chart: everything that is solved once."""

from typing import NamedTuple

import numpy as np

from simcomp.grammars.linear import Indices, Steps, closure
from simcomp.grammars.semiring import Weights
from simcomp.pcfg.binary import Binary, empty_weights, passing


class Layout(NamedTuple):
    """Rules X → Y Z, sorted by Y. Those with the same X and Y form a pair.

    Each `…_of` array gives, at y and y + 1, the bounds of what belongs to y.
    """

    rules_of: Indices
    pair: Indices
    right: Indices
    weight: Weights
    pairs_of: Indices
    head: Indices
    tags_of: Indices  # of a word
    tag: Indices
    emission: Weights
    unary: Steps  # from a constituent up to those with the same words
    corner: Steps  # from a symbol down to those with the same first word
    symbols: int
    start: int
    total: complex  # of all derivations
    empty: complex  # of those without words


def lay_out(rules: Binary) -> Layout:
    empty, size = empty_weights(rules), len(rules.total)
    branching = np.flatnonzero(rules.right)
    order = branching[np.lexsort((rules.head[branching], rules.left[branching]))]
    pairs, pair = np.unique(rules.left[order] * size + rules.head[order], return_inverse=True)
    lefts = np.arange(rules.named + 1)
    return Layout(
        rules_of=np.searchsorted(rules.left[order], lefts).astype(np.uint32),
        pair=pair.astype(np.uint32),
        right=rules.right[order].astype(np.uint32),
        weight=rules.weight[order],
        pairs_of=np.searchsorted(pairs // size, lefts).astype(np.uint32),
        head=(pairs % size).astype(np.uint32),
        tags_of=rules.lexicon.indptr.astype(np.uint32),
        tag=rules.lexicon.indices.astype(np.uint32),
        emission=rules.lexicon.data,
        unary=closure(passing(rules, before=empty, after=empty)),
        corner=closure(passing(rules, before=empty, after=rules.total).T),
        symbols=size,
        start=rules.start,
        total=complex(rules.total[rules.start]),
        empty=complex(empty[rules.start]),
    )
