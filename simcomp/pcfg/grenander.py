"""The entropy of each category, and whether it has one."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from simcomp.core.arrays import Bools
from simcomp.errors import InputError
from simcomp.pcfg.linear import matrix, solve
from simcomp.pcfg.rules import Rule, grounded, listing

CRITICAL = 1e-9  # a spectral radius this close to 1 counts as 1


def _growing(expected: sparse.csc_array, radius: float) -> Bools:
    """The categories of each recursive group whose spectral radius is above `radius`.

    For a non-negative A, ρ(A) < 1 just if (I − A)x = 1 has a positive solution.
    """
    _, group = connected_components(expected, connection="strong")
    edges = expected.tocoo()
    within = edges.data * (group[edges.row] == group[edges.col])
    cycles = matrix(edges.row, edges.col, within / radius, len(group))
    return np.isin(group, group[~(solve(cycles, np.ones(len(group))) > 0)])


def _refuse_endless(rules: Sequence[Rule], names: list[str], expected: sparse.csc_array) -> None:
    if endless := set(names) - grounded(rules):
        raise InputError(
            f"no derivation from {listing(name for name in names if name in endless)} ever "
            "ends. Add a rule that leaves the recursion."
        )
    if not (critical := _growing(expected, 1 - CRITICAL)).any():
        return
    remedy = "Give the recursive rules less weight."
    if (explosive := _growing(expected, 1 + CRITICAL)).any():
        raise InputError(
            f"derivations from {listing(np.array(names)[explosive])} need not end: on average "
            f"the recursion multiplies. {remedy}"
        )
    raise InputError(
        f"the entropy of {listing(np.array(names)[critical])} is infinite: on average the "
        f"recursion exactly replaces itself. {remedy}"
    )


# H = (I − A)⁻¹h,  h(X) = −Σ p ln p over the rules of X,
# A[X, Y] = the expected number of Ys that one rewriting of X gives          Grenander (1967)
def grenander(rules: Sequence[Rule]) -> dict[str, float]:
    """The entropy, in nats, of a derivation from each category of normalised rules."""
    names = list(dict.fromkeys(rule.head for rule in rules))
    index = {name: number for number, name in enumerate(names)}
    heads = np.array([index[rule.head] for rule in rules])
    p = np.array([rule.weight for rule in rules])
    uses = [(n, index[s]) for n, rule in enumerate(rules) for s in rule.body if isinstance(s, str)]
    user, child = np.array(uses, int).reshape(-1, 2).T
    expected = matrix(heads[user], child, p[user], len(names))
    _refuse_endless(rules, names, expected)
    entropies = solve(expected, np.bincount(heads, -p * np.log(p)))
    return dict(zip(names, entropies.tolist(), strict=True))
