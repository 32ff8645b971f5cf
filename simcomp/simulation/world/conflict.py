"""Why a world has no states: a smallest set of constraints that cannot all hold."""

import time
from collections.abc import Iterable

import numpy as np
from scipy.optimize import LinearConstraint, milp

from simcomp.simulation.logic.compiler import Function, Logic

PATIENCE = 5.0  # seconds


def _irreducible(logic: Logic, constraints: list[Function], deadline: float) -> list[int]:
    """The constraint that first makes the others so far contradictory is in the set; repeat."""
    core: list[int] = []
    while (joint := logic.all_of(constraints[k] for k in core)).satisfiable():
        for k, constraint in enumerate(constraints):
            if time.monotonic() > deadline:
                raise TimeoutError
            if not (joint := logic.all_of([joint, constraint])).satisfiable():
                core.append(k)
                break
    return core


def _left_out(logic: Logic, constraints: list[Function], order: Iterable[int]) -> list[int]:
    """What has to go when constraints are added, in this order, for as long as a state remains."""
    joint, dropped = logic.true, []
    for k in order:
        if (tighter := logic.all_of([joint, constraints[k]])).satisfiable():
            joint = tighter
        else:
            dropped.append(k)
    return dropped


# Every conflict meets every set whose removal leaves a state, so the smallest set that meets
# those found so far is a lower bound, and the answer as soon as it is itself a conflict.
def smallest_conflict(logic: Logic, constraints: list[Function]) -> tuple[list[int], bool]:
    """The indices, and whether they are proved fewest. If not, none of them can be spared."""
    deadline = time.monotonic() + PATIENCE
    best = _irreducible(logic, constraints, deadline)
    n, rng = len(constraints), np.random.default_rng(0)
    chosen: list[int] = []
    removals = []
    while len(chosen) < len(best) and (left := deadline - time.monotonic()) > 0:
        if not logic.all_of(constraints[k] for k in chosen).satisfiable():
            return chosen, True
        dropped = _left_out(logic, constraints, [*chosen, *rng.permutation(n)])
        removals.append(np.isin(np.arange(n), dropped))
        meets_all = LinearConstraint(np.array(removals, float), lb=1)
        cover = milp(np.ones(n), constraints=meets_all, integrality=1, options={"time_limit": left})
        if not cover.success:
            break
        chosen = np.flatnonzero(cover.x > 0.5).tolist()
    return sorted(best), len(chosen) == len(best)
