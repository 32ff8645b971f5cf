"""The competitive layer of Frank, Haselager & van Rooij (2009)."""

import numpy as np

from simcomp.core.arrays import Bools, Floats, Ints
from simcomp.core.defaults import defaults
from simcomp.core.jit import kernel

DEFAULT = defaults("space/competitive")


# The winner w minimises Σ_p |S_p − W_pw| − b_w. For a binary state S that distance is
# Σ_p W_pw + Σ_{p true} (1 − 2·W_pw), so only the true atoms are visited.
# W_w += α(S − W_w);  b_w += β·b_w·(1 − b_w), not below 1;  every other b += β·b
@kernel
def _epoch(
    states: Bools,
    order: Ints,
    weights: Floats,
    totals: Floats,
    biases: Floats,
    half: Floats,
    true: Ints,
    alpha: float,
    beta: float,
) -> None:
    """One pass over the states. `totals` holds each unit's Σ_p W; `half` and `true` are scratch."""
    atoms, units = weights.shape
    for s in order:
        count = 0  # the true atoms are listed without a branch, which would often be mispredicted
        for p in range(atoms):
            true[count] = p
            count += states[s, p]
        for u in range(units):  # half of each unit's distance less its bias
            half[u] = 0.5 * (totals[u] - biases[u])
        for k in range(count):
            p = true[k]
            for u in range(units):
                half[u] -= weights[p, u]
        winner, least = 0, half[0]
        for u in range(units):
            if half[u] < least:
                winner, least = u, half[u]
        total, bias = 0.0, biases[winner]
        for p in range(atoms):
            weights[p, winner] += alpha * (states[s, p] - weights[p, winner])
            total += weights[p, winner]
        for u in range(units):
            biases[u] += beta * biases[u]
        totals[winner], biases[winner] = total, max(1.0, bias + beta * bias * (1 - bias))


def competitive_layer(
    states: Bools,
    rng: np.random.Generator,
    *,
    dimensions: int = DEFAULT["dimensions"],
    epochs: int = DEFAULT["epochs"],
    alpha: float = DEFAULT["alpha"],
    beta: float = DEFAULT["beta"],
    decay: float = DEFAULT["decay"],
    shuffle: bool = DEFAULT["shuffle"],
) -> Floats:
    """Trains the layer, and gives its weights: a row for each dimension, a column for each atom.

    Args:
        states: Samples of the world: a row for each state, a column for each atom.
        rng: Shuffles the states.
        dimensions: The number of units that compete.
        epochs: How often every state is shown.
        alpha: The learning rate of the weights.
        beta: The learning rate of the biases.
        decay: What both rates are multiplied by after each epoch.
        shuffle: Whether each epoch takes the states in a new order.
    """
    states = np.ascontiguousarray(states, dtype=bool)
    weights = np.full((states.shape[1], dimensions), 0.5)
    totals, biases = weights.sum(axis=0), np.ones(dimensions)
    scratch = np.empty(dimensions), np.empty(states.shape[1], np.int64)
    for epoch in range(epochs):
        order = rng.permutation(len(states)) if shuffle else np.arange(len(states))
        rates = alpha * decay**epoch, beta * decay**epoch
        _epoch(states, order, weights, totals, biases, *scratch, *rates)
    return weights.T.copy()
