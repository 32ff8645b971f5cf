"""A weighted decision diagram as a Markov chain that decides one atom at each step."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from simcomp.core.arrays import Bools, Floats, Ints
from simcomp.simulation.logic.compiler import TooLarge
from simcomp.simulation.logic.diagram import CELLS, Diagram

MAX_WIDTH_SUM = 20_000_000


@dataclass(frozen=True)
class Step:
    """For the atom false (row 0) and true (row 1), from each state of the chain."""

    successor: Ints
    probability: Floats
    reach: Floats  # the probability of being in each state


def _layers(diagram: Diagram) -> tuple[list[Ints], Ints]:
    """The successors at each level, with a node at every level on every path; and the leaves."""
    nodes, layers, size = diagram.roots, [], 0
    for level in range(len(diagram.variables)):
        tested = diagram.level[nodes] == level
        children = np.where(tested, [diagram.low[nodes], diagram.high[nodes]], nodes)
        nodes, successor = np.unique(children, return_inverse=True)
        layers.append(successor.reshape(2, -1))
        if (size := size + len(nodes)) > MAX_WIDTH_SUM:
            raise TooLarge(f"The decision diagram has over {MAX_WIDTH_SUM:,} nodes when unfolded.")
    return layers, nodes


# Z(node) = Z(low) + w·Z(high);  P(true | node) = w·Z(high) / Z(node), in logarithms
def chain_of(diagram: Diagram, factors: dict[str, float]) -> list[Step]:
    """`factors` weighs the variables that are no atoms; earlier variables determine each."""
    layers, leaves = _layers(diagram)
    log_z = np.where(leaves == 1, 0.0, -np.inf)
    backwards, onward = [], np.arange(len(leaves))
    for name, successor in zip(diagram.variables[::-1], layers[::-1], strict=True):
        branches = log_z[successor] + np.log([[1.0], [factors.get(name, 1.0)]])
        log_z = np.logaddexp(*branches)
        probability = np.exp(branches - np.where(np.isfinite(log_z), log_z, 0))
        if name in factors:
            onward = onward[np.where(probability[1] > 0, successor[1], successor[0])]
        else:
            backwards.append((onward[successor], probability / probability.sum(0).clip(0.5)))
            onward = np.arange(successor.shape[1])
    steps = []
    reach: Any = np.ones(1)
    for successor, probability in reversed(backwards):
        reach = np.pad(reach, (0, successor.shape[1] - len(reach)))
        steps.append(Step(successor, probability, reach))
        reach = np.bincount(successor.ravel(), (probability * reach).ravel())
    return steps


def sample(chain: list[Step], count: int, rng: np.random.Generator) -> Bools:
    """One row for each step."""
    state, values = np.zeros(count, np.int64), np.empty((len(chain), count), bool)
    for value, step in zip(values, chain, strict=True):
        value[:] = rng.random(count) < step.probability[1, state]
        state = step.successor[value.view(np.uint8), state]
    return values


# P(node | state) = Σ_v P(v | state) · P(node's child for v | successor(state, v))
def probabilities(chain: list[Step], diagram: Diagram) -> Floats:
    levels = diagram.levels()
    highest = diagram.level.copy()  # the level of a node's highest parent
    for child in (diagram.low, diagram.high):
        np.minimum.at(highest, child, diagram.level)
    highest[:2] = -1
    below = np.arange(len(chain))
    open_nodes = np.searchsorted(np.sort(highest), below, "right")
    open_nodes -= np.searchsorted(np.sort(diagram.level), below)
    widths = np.array([len(step.reach) for step in chain])
    if (open_nodes * widths).max() > CELLS and len(diagram.roots) > 1:
        halves = np.array_split(diagram.roots, 2)
        return np.concatenate([probabilities(chain, diagram.select(half)) for half in halves])
    result, row = np.zeros(len(highest)), np.arange(len(highest))
    result[1] = 1
    held = np.arange(2)
    values = np.tile([0.0, 1.0], (chain[-1].successor.max() + 1, 1))  # state × node
    for level in reversed(range(len(chain))):
        step, nodes = chain[level], levels[level]
        passing = held[highest[held] < level]
        branches = [
            step.probability[v, :, None]
            * values.take(row[np.concatenate([passing, child[nodes]])], 1)[step.successor[v]]
            for v, child in enumerate((diagram.low, diagram.high))
        ]
        values, held = branches[0] + branches[1], np.concatenate([passing, nodes])
        values[:, 1] = 1
        row[held] = np.arange(len(held))
        result[nodes] = (step.reach[:, None] * values[:, len(passing) :]).sum(axis=0)
    return np.minimum(result[diagram.roots], 1)
