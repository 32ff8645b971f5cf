"""The entropy of each category, and whether it has one."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from simcomp.core.arrays import Bools
from simcomp.errors import InputError
from simcomp.grammars.linear import matrix, solve
from simcomp.grammars.messages import listing

CRITICAL = 1e-9  # a spectral radius this close to 1 counts as 1

Describe = Callable[[list[str]], str]


class Rewriting(Protocol):
    """A rule of any kind of grammar, apart from its words and their order."""

    @property
    def head(self) -> str:
        """The category that it rewrites."""

    @property
    def children(self) -> Sequence[str]:
        """The categories that it gives."""

    @property
    def weight(self) -> float:
        """Its probability, given the head."""


def grounded(rules: Sequence[Rewriting]) -> set[str]:
    """The categories that these rules can rewrite until no category is left."""
    missing = [0] * len(rules)
    users = defaultdict(list)
    for number, rule in enumerate(rules):
        for child in rule.children:
            users[child].append(number)
            missing[number] += 1
    found = {rule.head for rule, count in zip(rules, missing, strict=True) if not count}
    agenda = list(found)
    while agenda:
        for number in users[agenda.pop()]:
            missing[number] -= 1
            if not missing[number] and (head := rules[number].head) not in found:
                found.add(head)
                agenda.append(head)
    return found


def reachable(rules: Sequence[Rewriting], start: str) -> set[str]:
    """The categories that these rules can lead to from `start`, which is one of them."""
    children = defaultdict[str, set[str]](set)
    for rule in rules:
        children[rule.head].update(rule.children)
    reached, agenda = {start}, [start]
    while agenda:
        new = children[agenda.pop()] - reached
        reached |= new
        agenda += new
    return reached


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
def grenander(rules: Sequence[Rewriting], describe: Describe = listing) -> dict[str, float]:
    """The entropy, in nats, of a derivation from each category of normalised rules.

    Rules whose derivations need not end are refused; `describe` names the categories at fault.
    """
    names = list(dict.fromkeys(rule.head for rule in rules))
    if endless := set(names) - grounded(rules):
        raise InputError(
            f"no derivation from {describe([name for name in names if name in endless])} ever "
            "ends. Add a rule that leaves the recursion."
        )
    index = {name: number for number, name in enumerate(names)}
    heads = np.array([index[rule.head] for rule in rules])
    p = np.array([rule.weight for rule in rules])
    uses = [(number, index[child]) for number, rule in enumerate(rules) for child in rule.children]
    user, child = np.array(uses, int).reshape(-1, 2).T
    expected = matrix(heads[user], child, p[user], len(names))
    _refuse_growth(names, expected, describe)
    entropies = solve(expected, np.bincount(heads, -p * np.log(p)))
    return dict(zip(names, entropies.tolist(), strict=True))
