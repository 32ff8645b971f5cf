import itertools

import numpy as np
import pytest
from scipy.optimize import linprog

from experiments.bench.inputs import town
from simcomp.errors import InputError
from simcomp.simulation.logic.grounding import parse_formula
from simcomp.simulation.world.conflict import Contradiction
from simcomp.simulation.world.microworld import Microworld
from tests.helpers import all_states, random_formula

ATOMS = ["a", "b", "c", "d"]
STATES = all_states(ATOMS)
EACH_STATE = [" and ".join(a if s[a] else f"not {a}" for a in ATOMS) for s in STATES]


def probabilities(world, *texts):
    return world.probabilities(world.logic.diagram(parse_formula(t, world.scope) for t in texts))


def conditional(world, event, given):
    both, condition = probabilities(world, f"({event}) and ({given})", given)
    return both / condition


def random_laws(rng):
    """Each law's text, and what it says of the listed states: φ and its condition, or a weight."""

    def formula(depth):
        text, truth = random_formula(rng, ATOMS, depth)
        holds = np.array([truth(state) for state in STATES])
        return (text, holds) if 0 < holds.mean() < 1 else formula(depth)

    everywhere, laws = np.ones(len(STATES), bool), []
    text, holds = formula(1)
    laws.append((f"always a or {text}", 1.0 * ~(holds | [s["a"] for s in STATES]), everywhere))
    for _ in range(rng.integers(1, 6)):
        event, hits = formula(rng.integers(2))
        given, holds = formula(1) if rng.random() < 0.5 else ("true", everywhere)
        p = rng.choice([0, 1, 0.25, 0.5, 0.5, 0.5, 0.75, 0.3, 0.3, 0.9])
        laws.append((f"P({event} | {given}) = {p}", holds * (hits - p), holds))
    text, holds = formula(2)
    return laws, f"factor 3 if {text}", np.where(holds, 3.0, 1.0)


def possible_states(laws):
    """Those that some distribution with these laws allows; none if a condition is impossible."""
    rows = np.array([np.ones(len(STATES)), *(law[1] for law in laws)])
    best = [linprog(-state, A_eq=rows, b_eq=np.eye(len(rows))[0]) for state in np.eye(len(STATES))]
    possible = np.array([found.success and found.fun < -1e-9 for found in best])
    return possible & all((possible & law[2]).any() for law in laws)


@pytest.mark.parametrize("seed", range(60))
def test_against_a_list_of_states(seed):
    laws, factor, prior = random_laws(np.random.default_rng(seed))
    text = "\n".join([*(law[0] for law in laws), factor, f"atoms {', '.join(ATOMS)}"])
    possible = possible_states(laws)
    if not possible.any():
        with pytest.raises(Contradiction) as caught:
            Microworld(text)
        named = [laws[int(label.split(":")[0].split()[1]) - 1] for label in caught.value.conflict]
        assert not possible_states(named).any()
        for fewer in itertools.combinations(named, len(named) - 1):
            assert possible_states(fewer).any()
        return
    world = Microworld(text)
    found, features = probabilities(world, *EACH_STATE), np.array([law[1] for law in laws])
    assert (found > 0).tolist() == possible.tolist() and world.states == possible.sum()
    np.testing.assert_allclose(features @ found, 0, atol=1e-10)
    # Of the distributions that meet the laws, only the nearest has ln(P/P₀) linear in the φ.
    basis = np.vstack([np.ones(len(STATES)), features]).T[possible]
    tilt = np.log(found[possible] / prior[possible])
    np.testing.assert_allclose(basis @ np.linalg.lstsq(basis, tilt)[0], tilt, atol=1e-8)


def test_a_conditional_probability_in_closed_form():
    world = Microworld("atoms a, b\nP(a | b) = 0.3")
    weight = 0.3**-0.3 * 0.7**-0.7  # of b, against 2 for the two states without it
    expected = [0.3 * weight / (weight + 2), weight / (weight + 2), 1 / (weight + 2)]
    np.testing.assert_allclose(probabilities(world, "a and b", "b", "a and not b"), expected)


def test_loops_fractions_and_samples():
    world = Microworld("""set s = x, y, z  atoms wins(s), likes(s, s)
        always at most 1 p in s: wins(p)
        for p in s: P(wins(p)) = 1/3
            for q in s: P(likes(p, q) | p != q and wins(q)) = 0.1 end
        end""")
    assert probabilities(world, "not some p in s: wins(p)") == 0 and world.states == 3 * 2**9
    assert conditional(world, "likes(x,y)", "wins(y)") == pytest.approx(0.1, abs=1e-10)
    assert conditional(world, "likes(x,x)", "wins(x)") == pytest.approx(0.5, abs=1e-10)
    drawn = world.sample(20_000, np.random.default_rng(0)).mean(axis=0)
    np.testing.assert_allclose(drawn, probabilities(world, *world.scope.atoms), atol=0.015)


@pytest.mark.parametrize(
    ("laws", "event", "given", "expected"),
    [
        ("P(a) = 1e-200", "a", "true", 1e-200),
        ("P(b) = 1e-30  P(a | b) = 0.3  P(c | a and b) = 0.99", "a", "b", 0.3),
        ("P(a | b) = 0.001  P(a and b) = 1e-9", "b", "true", 1e-6),
        ("factor 1e100 if a  P(a) = 0.2  P(b | a) = 0.9", "a and b", "true", 0.18),
        ("P(a) = 0.3  P(not a) = 0.7  P(a) = 0.3", "a", "true", 0.3),
        ("never a and b  P(a) = 0.5  P(b) = 0.499999", "not a and not b", "true", 1e-6),
    ],
)
def test_extreme_and_redundant_statements(laws, event, given, expected):
    world = Microworld(f"atoms a, b, c  {laws}")
    assert conditional(world, event, given) == pytest.approx(expected, rel=1e-4, abs=0)


def test_a_world_too_large_to_list():
    free = Microworld(town(20))
    first, second = list(free.scope.atoms)[:2]
    world = Microworld(f"{town(20)}\nP({first}) = 0.1\nP({second} | not {first}) = 0.6")
    assert probabilities(world, first) == pytest.approx(0.1, abs=1e-10)
    assert conditional(world, second, f"not {first}") == pytest.approx(0.6, abs=1e-10)
    assert world.states == free.states


def test_p_is_still_a_name():
    world = Microworld("""set Q = P, x  atoms P(Q), P  always P(x)
        P(P(P) | P) = 0.25  for P in {x}: factor 2 if P(P) and P = x end  always P
        P (P) = 1""")
    assert probabilities(world, "P(x)", "P(P)", "P").tolist() == pytest.approx([1, 0.25, 1])


@pytest.mark.parametrize(
    ("laws", "message"),
    [
        ("P(a) = 30", "line 2, column 8: a probability runs from 0 to 1"),
        ("P(a) = 0/0", "from 0 to 1"),
        ("P(a) = 1e-400", "too small"),
        ("P(a) = 0,3", "',' is out of place"),
        ("P(a | b) = 0.3\nP(c) = 0.5\nP(a | b) = 0.4", r":\n  line 2: [^\n]*\n  line 4: [^\n]*$"),
        ("never b\nP(a | b) = 1", r"line 2: never b\n  line 3: P\(a \| b\) = 1$"),
        ("always a iff not b\nP(a) = 0.33333333\nP(b) = 0.66666666", "line 2.*\n.*3.*\n.*4"),
    ],
)
def test_bad_statements_are_refused(laws, message):
    with pytest.raises(InputError, match=message):
        Microworld(f"atoms a, b, c\n{laws}")
