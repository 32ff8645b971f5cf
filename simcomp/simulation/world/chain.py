"""A weighted decision diagram as a Markov chain that decides one atom at each step."""

from collections.abc import Container
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simcomp.core.arrays import Bools, Floats, Ints
from simcomp.simulation.logic.diagram import CELLS, Diagram
from simcomp.simulation.world.layers import Layers

# Probabilities; or truth values that say only whether they are above 0, and so cannot underflow.
# numpy's + and * are "or" and "and" on those, so the same code serves both.
Chances = NDArray[Any]


@dataclass(frozen=True)
class Step:
    """The decision on one atom: false (row 0) or true (row 1), from each of the chain's nodes."""

    successor: Ints  # the node of the next step
    probability: Chances  # of that value, at that node
    reach: Chances  # of being at each node


def chains_of(
    layers: Layers, log_weights: list[Floats], atoms: Container[str]
) -> tuple[list[Step], list[Step]]:
    """The chain of probabilities, and the same chain of mere possibilities.

    A variable that is not among the `atoms` must follow from those before it, and gets no step.
    """
    choices, _ = layers.choices(log_weights)
    successors, probabilities, possibilities = [], [], []
    onward = np.arange(len(layers.accepting))  # from the next layer's nodes to the next step's
    for level in reversed(range(len(choices))):
        successor, possible = layers.successors[level], np.isfinite(choices[level])
        if layers.variables[level] in atoms:
            probability = np.exp(choices[level])
            total = np.where(possible.any(axis=0), probability.sum(axis=0), 1)  # 1 but for rounding
            successors.append(onward[successor])
            probabilities.append(probability / total)
            possibilities.append(possible)
            onward = np.arange(successor.shape[1])
        else:
            onward = onward[np.where(possible[1], successor[1], successor[0])]
    return (
        _steps(successors[::-1], probabilities[::-1], onward[0]),
        _steps(successors[::-1], possibilities[::-1], onward[0]),
    )


def _steps(successors: list[Ints], chances: list[Chances], first_node: int) -> list[Step]:
    steps = []
    reach = np.bincount([first_node]).astype(float)
    for successor, chance in zip(successors, chances, strict=True):
        at_nodes = np.pad(reach, (0, successor.shape[1] - len(reach))).astype(chance.dtype)
        steps.append(Step(successor, chance, at_nodes))
        reach = np.bincount(successor.ravel(), (chance * at_nodes).ravel())
    return steps


def sample(chain: list[Step], count: int, rng: np.random.Generator) -> Bools:
    """`count` states drawn from the chain, as (step, state)."""
    node = np.full(count, chain[0].reach.argmax())
    values = np.empty((len(chain), count), bool)
    for value, step in zip(values, chain, strict=True):
        value[:] = rng.random(count) < step.probability[1, node]
        node = step.successor[value.view(np.uint8), node]
    return values


# P(v | node, formula) ∝ P(v | node) · P(the formula's child for v | the node's successor for v)
def sample_given(chain: list[Step], diagram: Diagram, rng: np.random.Generator) -> Bools:
    """One state in which the diagram's one formula holds, as a value for each step."""
    formulas = np.arange(len(diagram.level))

    def children(level: int) -> Ints:
        return np.where(diagram.level == level, [diagram.low, diagram.high], formulas)

    # Going up, P(formula | node) as (node, formula). After the last step only true holds.
    tables = [np.tile(formulas == 1, (chain[-1].successor.max() + 1, 1))]
    for level, step in reversed(list(enumerate(chain))):
        afterwards = tables[-1][step.successor[:, :, None], children(level)[:, None]]
        tables.append((step.probability[:, :, None] * afterwards).sum(axis=0))
    # Going down, one choice at each step.
    node, formula, values = chain[0].reach.argmax(), diagram.roots[0], []
    after_each_step = reversed(tables[:-1])
    for level, (step, table) in enumerate(zip(chain, after_each_step, strict=True)):
        successor, child = step.successor[:, node], children(level)[:, formula]
        chances = step.probability[:, node] * table[successor, child]
        value = int(rng.random() < chances[1] / chances.sum())
        values.append(value)
        node, formula = successor[value], child[value]
    return np.array(values, bool)


# P(formula | node) = Σ_v P(v | node) · P(the formula's child for v | the node's successor for v)
def probabilities(chain: list[Step], diagram: Diagram) -> Chances:
    """The probability of each root of a diagram whose variables are the chain's atoms.

    Each node of the diagram is a formula. Going up from the last step, a table holds the
    probability of each formula that a higher one still needs, at each node of the chain.
    """
    needed_until = _highest_parents(diagram)
    if _table_size(chain, diagram, needed_until) > CELLS and len(diagram.roots) > 1:
        halves = np.array_split(diagram.roots, 2)
        return np.concatenate([probabilities(chain, diagram.select(half)) for half in halves])
    kind, levels = chain[0].probability.dtype, diagram.levels()
    result = np.zeros(len(diagram.level), kind)
    result[1] = 1
    held = np.arange(2)  # the formulas in the table; at first, false and true
    column = np.arange(len(diagram.level))  # of each formula that is held
    table = np.tile(result[:2], (chain[-1].successor.max() + 1, 1))
    for level in reversed(range(len(chain))):
        step, new = chain[level], levels[level]
        kept = held[needed_until[held] < level]
        branches = []
        for value, child in enumerate((diagram.low, diagram.high)):
            children = column[np.concatenate([kept, child[new]])]
            afterwards = table.take(children, axis=1)[step.successor[value]]
            branches.append(step.probability[value, :, None] * afterwards)
        table = branches[0] + branches[1]
        table[:, 1] = 1  # true stays exactly certain
        held = np.concatenate([kept, new])
        column[held] = np.arange(len(held))
        result[new] = (step.reach[:, None] * table[:, len(kept) :]).sum(axis=0)
    return np.minimum(result[diagram.roots], 1)


def _highest_parents(diagram: Diagram) -> Ints:
    """The level of each node's highest parent, or its own. False and true are always needed."""
    highest = diagram.level.copy()
    for child in (diagram.low, diagram.high):
        np.minimum.at(highest, child, diagram.level)
    highest[:2] = -1
    return highest


def _table_size(chain: list[Step], diagram: Diagram, needed_until: Ints) -> int:
    """The most values that `probabilities` would hold at any level."""
    levels = np.arange(len(chain))
    needed_here_or_higher = np.searchsorted(np.sort(needed_until), levels, "right")
    not_made_yet = np.searchsorted(np.sort(diagram.level), levels)
    widths = np.array([len(step.reach) for step in chain])
    return int(((needed_here_or_higher - not_made_yet) * widths).max())
