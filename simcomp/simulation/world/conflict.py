"""Why a world cannot be: a small set of its laws that cannot all hold."""

import time
from collections.abc import Iterable
from contextlib import suppress

import numpy as np

from simcomp.errors import InputError
from simcomp.simulation.logic.compiler import Function, Logic, TooLarge
from simcomp.simulation.world.laws import Constraint, Factor, Law
from simcomp.simulation.world.weighing import layers_of, log_weights_of

PATIENCE = 5.0  # seconds spent on making the set small
LISTED = 30  # laws in a message


class Contradiction(InputError):
    """A world's laws cannot all hold. `conflict` has the labels of some that cannot."""

    def __init__(self, message: str, conflict: tuple[str, ...] = ()) -> None:
        lines = [message, *conflict[:LISTED]]
        if len(conflict) > LISTED:
            lines.append(f"and {len(conflict) - LISTED:,} more")
        super().__init__("\n  ".join(lines))
        self.conflict = conflict


def contradiction(name: str, order: list[str], laws: list[Law]) -> Contradiction:
    """The error for the world `name`, whose constraints leave no state. `order` is its atoms'."""
    logic, constraints = Logic(order), [law for law in laws if isinstance(law, Constraint)]
    problem = f"{name}: no state meets all constraints."
    try:
        found, fewest = smallest_conflict(logic, [logic.compile(c.formula) for c in constraints])
    except (TooLarge, TimeoutError):
        return Contradiction(f"{problem} Too many are involved to list; try smaller sets.")
    kind = "a smallest set that conflicts" if fewest else "a conflicting set with none to spare"
    labels = tuple(constraints[k].label for k in found)
    return Contradiction(f"{problem} Change one of {kind}:", labels)


def unmet(name: str, atoms: list[str], laws: list[Law]) -> Contradiction:
    """The error for the world `name`, whose stated probabilities cannot be met.

    Laws are left out, many at a time and then fewer, for as long as the rest still conflict.
    """
    deadline = time.monotonic() + 4 * PATIENCE  # each try is a fit
    suspects: list[Law] = [law for law in laws if not isinstance(law, Factor)]
    if len(suspects) < len(laws) and not _conflict(atoms, suspects):
        return Contradiction(
            f"{name}: the factors are too extreme for the stated probabilities to be fitted. "
            "Use factors nearer to 1."
        )
    size = len(suspects)
    while size > 1:
        size, at = (size + 1) // 2, 0
        while at < len(suspects) and time.monotonic() < deadline:
            rest = suspects[:at] + suspects[at + size :]
            if _conflict(atoms, rest):
                suspects = rest
            else:
                at += size
    return Contradiction(
        f"{name}: no world has all the stated probabilities, with their conditions possible. "
        "Change one of these:",
        tuple(law.label for law in suspects),
    )


def _conflict(atoms: list[str], laws: list[Law]) -> bool:
    """Whether the laws are known to conflict."""
    with suppress(TooLarge):
        return log_weights_of(layers_of(atoms, laws), laws) is None
    return False


def _irreducible(logic: Logic, constraints: list[Function], deadline: float) -> list[int]:
    """The indices of a conflict with none to spare.

    Constraints are added in order, and the one that leaves no state belongs to it. That is done
    again, starting from those found, until they conflict alone.
    """
    core: list[int] = []
    while (joint := logic.all_of(constraints[k] for k in core)).satisfiable():
        for k, constraint in enumerate(constraints):
            if time.monotonic() > deadline:
                raise TimeoutError
            joint = logic.all_of([joint, constraint])
            if not joint.satisfiable():
                core.append(k)
                break
    return core


def _left_out(logic: Logic, constraints: list[Function], order: Iterable[int]) -> list[int]:
    """What has to go when constraints are added, in this order, for as long as a state remains."""
    joint, dropped = logic.true, []
    for k in order:
        tighter = logic.all_of([joint, constraints[k]])
        if tighter.satisfiable():
            joint = tighter
        else:
            dropped.append(k)
    return dropped


# A removal is a set of constraints without which a state remains. Every conflict has a member of
# every removal. So no conflict is smaller than the smallest set that has one of each removal found
# so far, and that set is the answer as soon as it is itself a conflict.
def smallest_conflict(logic: Logic, constraints: list[Function]) -> tuple[list[int], bool]:
    """The indices of some constraints that cannot all hold, and whether they are proved fewest.

    If they are not, still none of them can be spared.
    """
    from scipy.optimize import LinearConstraint, milp  # slow to load, and seldom needed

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
