"""The entropy of each category, and whether it has one."""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from simcomp.core.arrays import Bools
from simcomp.errors import InputError
from simcomp.grammars.branching import Branching
from simcomp.grammars.linear import matrix, solve
from simcomp.grammars.messages import listing

CRITICAL = 1e-9  # a spectral radius this close to 1 counts as 1

Describe = Callable[[list[str]], str]


def _growing(expected: sparse.csc_array, radius: float) -> Bools:
    """The categories of each recursive group whose spectral radius is above `radius`.

    For a non-negative A, ρ(A) < 1 just if (I − A)x = 1 has a positive solution.
    """
    _, group = connected_components(expected, connection="strong")
    edges = expected.tocoo()
    within = np.where(group[edges.row] == group[edges.col], edges.data, 0)
    cycles = matrix(edges.row, edges.col, within / radius, len(group))
    shrinking = solve(cycles, np.ones(len(group))) > 0
    return np.isin(group, group[~shrinking])


def _refuse_growth(names: list[str], expected: sparse.csc_array, describe: Describe) -> None:
    if not (critical := _growing(expected, 1 - CRITICAL)).any():
        return
    remedy = "Give the recursive rules less weight."
    if (explosive := _growing(expected, 1 + CRITICAL)).any():
        raise InputError(
            f"derivations from {describe(np.array(names)[explosive].tolist())} need not end: on "
            f"average the recursion multiplies. {remedy}"
        )
    raise InputError(
        f"the entropy of {describe(np.array(names)[critical].tolist())} is infinite: on average "
        f"the recursion exactly replaces itself. {remedy}"
    )


# H = (I − A)⁻¹h,  h(X) = −Σ p ln p over the rules of X,
# A[X, Y] = the expected number of Ys that one rewriting of X gives          Grenander (1967)
def grenander(rules: Branching, describe: Describe = listing) -> dict[str, float]:
    """The entropy, in nats, of a derivation from each category of normalised rules.

    Rules whose derivations need not end are refused; `describe` names the categories at fault.
    """
    names, p = rules.names, rules.weight
    if endless := set(names) - rules.grounded():
        raise InputError(
            f"no derivation from {describe([name for name in names if name in endless])} ever "
            "ends. Add a rule that leaves the recursion."
        )
    expected = matrix(rules.head[rules.rule], rules.child, p[rules.rule], len(names))
    _refuse_growth(names, expected, describe)
    entropies = solve(expected, np.bincount(rules.head, -p * np.log(p)))
    return dict(zip(names, entropies.tolist(), strict=True))
