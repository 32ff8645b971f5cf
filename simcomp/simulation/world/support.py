"""The states that stated probabilities rule out between them.

With `never a and b`, P(a) = 0.5 and P(b) = 0.5 leave nothing for "neither". No finite factor does
that, so such states are found and removed before the factors are fitted.

A distribution over states is a flow through the layers, and each stated probability is a linear
equation over that flow. Flows that meet them can be added and scaled at will. So one linear
program finds a flow with 1 or more on every edge that any of them uses.
"""

import numpy as np
from scipy.optimize import linprog
from scipy.sparse import coo_array, hstack

from simcomp.core.arrays import Bools, Floats
from simcomp.simulation.logic.compiler import TooLarge
from simcomp.simulation.world.layers import Layers
from simcomp.simulation.world.tilting import Statement

MAX_EDGES = 200_000  # the solver takes some ten seconds for these
PATIENCE = 60  # seconds
UNDECIDED = (
    "the stated probabilities conflict, or rule some states out between them, and the world is "
    "too large to tell which. Try smaller sets, and rule states out with 'never'."
)


def without_excluded(
    layers: Layers, log_weights: list[Floats], statements: list[Statement]
) -> list[Floats]:
    """The weights, with each edge closed that is never taken if the statements are met."""
    used = layers.used_edges(log_weights)
    counts = [int(edges.sum()) for edges in used]
    total = sum(counts)
    if total > MAX_EDGES:
        raise TooLarge(UNDECIDED)
    # An edge's flow is a first part of at most 1, whose sum is maximised, plus the rest.
    equations = _equations(layers, used, statements)
    solution = linprog(
        np.repeat([-1, 0], total),
        A_eq=hstack([equations, equations]),
        b_eq=np.zeros(equations.shape[0]),
        bounds=np.repeat([[0, 1], [0, np.inf]], total, axis=0),
        options={"time_limit": PATIENCE},
    )
    if not solution.success:
        raise TooLarge(UNDECIDED)
    flowing = np.split(solution.x[:total] > 0.5, np.cumsum(counts)[:-1])
    narrowed = []
    for weights, edges, flows in zip(log_weights, used, flowing, strict=True):
        kept = np.zeros_like(edges)
        kept[edges] = flows
        narrowed.append(np.where(kept, weights, -np.inf))
    return narrowed


def _equations(layers: Layers, used: list[Bools], statements: list[Statement]) -> coo_array:
    """A column for each used edge. A row for each statement says that its φ has a mean of 0, and a
    row for each inner node that what flows in flows out."""
    scored = {
        level: (row, value / np.sqrt(statement.probability * (1 - statement.probability)))
        for row, statement in enumerate(statements)
        for level, value in statement.values()
    }
    entries = []  # arrays of rows, columns and coefficients
    first_edge, first_node = 0, len(statements)
    for level, (successor, edges) in enumerate(zip(layers.successors, used, strict=True)):
        values, nodes = edges.nonzero()
        columns = first_edge + np.arange(len(nodes))
        next_first_node = first_node + successor.shape[1]
        if level > 0:
            entries.append(np.broadcast_arrays(first_node + nodes, columns, -1.0))
        if level < len(used) - 1:
            entries.append(np.broadcast_arrays(next_first_node + successor[edges], columns, 1.0))
        if level in scored:
            row, value = scored[level]
            entries.append(np.broadcast_arrays(row, columns[values == 1], value))
        first_edge, first_node = first_edge + len(nodes), next_first_node
    rows, columns, coefficients = map(np.concatenate, zip(*entries, strict=True))
    return coo_array((coefficients, (rows, columns)), (first_node, first_edge))
