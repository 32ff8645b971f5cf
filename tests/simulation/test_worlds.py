import itertools

import numpy as np
import pytest
from scipy.stats import chisquare

from experiments.bench.inputs import town
from simcomp.errors import InputError
from simcomp.simulation.logic.grounding import parse_formula
from simcomp.simulation.world import chain
from simcomp.simulation.world.conflict import Contradiction
from simcomp.simulation.world.microworld import Microworld
from simcomp.simulation.world.observed import ObservedWorld
from tests.helpers import DATA, ROOT, all_states, random_formula, table

ATOMS = ["f(a,x)", "f(b,x)", "g(a)", "g(b)", "rain", "f(a,y)"]


def probabilities(world, texts):
    return world.probabilities(world.logic.diagram(parse_formula(t, world.scope) for t in texts))


def test_franks_world(frank_world):
    priors = table(DATA / "frank_priors.csv")
    assert (list(frank_world.scope.atoms), frank_world.states) == (list(priors["atom"]), 17_012)
    np.testing.assert_allclose(
        probabilities(frank_world, priors["atom"]), priors["probability"], atol=1e-9
    )


def test_the_restaurant():
    world = Microworld((ROOT / "conf/world/restaurant.world").read_text())
    assert (len(world.scope.atoms), world.states) == (45, 14_278_164_775)


@pytest.mark.parametrize("seed", range(25))
def test_against_a_list_of_states(seed, monkeypatch):
    monkeypatch.setattr(chain, "CELLS", 30 if seed % 2 else 10**6)
    rng = np.random.default_rng(seed)
    laws = [random_formula(rng, ATOMS, 2) for _ in range(6)]
    factors = rng.uniform(0.3, 3, 4).round(2)
    lines = [f"atoms {', '.join(ATOMS)}", *(f"always rain or {text}" for text, _ in laws[:2])]
    lines += [f"factor {f} if {text}" for f, (text, _) in zip(factors, laws[2:], strict=True)]
    world, states = Microworld("\n".join(lines)), all_states(ATOMS)
    allowed = np.array([s["rain"] or all(truth(s) for _, truth in laws[:2]) for s in states])
    weights = allowed * np.where([[t(s) for _, t in laws[2:]] for s in states], factors, 1).prod(1)
    weights /= weights.sum()
    queries = [random_formula(rng, ATOMS) for _ in range(10)]
    expected = [weights @ [truth(state) for state in states] for _, truth in queries]
    assert world.states == allowed.sum()
    np.testing.assert_allclose(probabilities(world, [text for text, _ in queries]), expected)
    drawn = np.bincount(world.sample(50_000, rng) @ 2 ** np.arange(6)[::-1], minlength=64)
    assert not drawn[~allowed].any()
    assert chisquare(drawn[allowed], 50_000 * weights[allowed]).pvalue > 1e-5


def test_a_world_too_large_to_list():
    world = Microworld(town(20))
    states = world.sample(25_000, np.random.default_rng(0))
    assert states.shape == (25_000, 300) and world.states > 1e45
    np.testing.assert_allclose(
        states.mean(axis=0), probabilities(world, world.scope.atoms), atol=0.015
    )


def test_extreme_factors_do_not_overflow():
    names = ", ".join(f"n{k}" for k in range(50))
    world = Microworld(f"set s = {names}\natoms on(s)\nfor x in s: factor 1e100 if on(x) end")
    np.testing.assert_allclose(probabilities(world, ["not on(n7)"]), [1e-100])


def test_an_order_is_found_when_individuals_come_second():
    names = ", ".join(f"n{k}" for k in range(40))
    text = f"set s = {names}\natoms f(a, s, z), f(b, s, z)\n"
    text += "for x in s: always f(a,x,z) iff f(b,x,z) end"
    assert Microworld(text).states == 2**40


@pytest.mark.parametrize("seed", range(8))
def test_a_conflict_is_a_smallest_one(seed):
    rng, states = np.random.default_rng(seed), all_states(ATOMS[:4])
    clauses = []
    while (
        any(all(any(s[a] == v for a, v in c) for c in clauses) for s in states) or len(clauses) < 12
    ):
        clauses.append([(a, rng.random() < 0.5) for a in rng.choice(ATOMS[:4], 2, replace=False)])

    def conflicts(chosen):
        return not any(all(any(s[a] == v for a, v in c) for c in chosen) for s in states)

    lines = ["always " + " or ".join(("" if v else "not ") + a for a, v in c) for c in clauses]
    with pytest.raises(Contradiction, match="a smallest set") as caught:
        Microworld("\n".join([*lines, f"atoms {', '.join(ATOMS)}"]))
    found = [clauses[int(label.split(":")[0].split()[1]) - 1] for label in caught.value.conflict]
    assert conflicts(found)
    assert not any(map(conflicts, itertools.combinations(clauses, len(found) - 1)))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("set s = a, b\natoms win(s)\n\nalways wins(a)", r"w, line 4, column 8: .*mean 'win\(a\)'"),
        ("atoms a\nfactor 0 if a", "line 2.*above 0"),
        ("set s = a\natoms f(s)\nfor x in s: always f(x)", "the text ends.*'end'"),
        ("set s = a", "no atoms"),
        ("set s = a, b\natoms f(" + ", ".join("s" * 40) + ")", "over 5,000 atoms"),
        ("set s = a, (b, c)", "same length"),
        ("atoms a\ndefine a = true", "already an atom"),
    ],
)
def test_a_bad_world_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        Microworld(text, "w")


def test_with_observations_possible_means_observed():
    rows = np.array([[1, 0], [1, 0], [1, 1], [0, 0]], bool)
    world = ObservedWorld(["a", "b"], rows)
    assert probabilities(world, ["a", "a and b", "b and not a"]).tolist() == [0.75, 0.25, 0]
    assert world.sample(10, np.random.default_rng(0)).mean(axis=0).tolist() == [0.75, 0.25]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "set s = x, y\natoms f(x), f(y), f(z)\nfor p in s: never f(p) end\nset s = z",
            "line 4, column 5: the set 's' is already on line 1",
        ),
        ("set s = x\natoms f(x), f(y)\ndefine d = some p in s: f(p)\nset s = s, y", "on line 1"),
        ("atoms a\ndefine b = a\nalways b\natoms b", "line 4: 'b' has the name of a definition"),
        ("atoms f(s)\nset s = a", "already a member"),
    ],
)
def test_no_statement_changes_an_earlier_one(text, message):
    with pytest.raises(InputError, match=message):
        Microworld(text)


@pytest.mark.parametrize(("factor", "rare"), [("1e-300", "'a'"), ("1e300", "'not a'")])
def test_an_atom_too_rare_for_a_float_is_not_called_impossible(factor, rare):
    with pytest.raises(InputError, match=f"{rare} is possible, but"):
        Microworld(f"atoms a, b\nfactor {factor} if a\nfactor {factor} if a")


def test_a_formula_has_probability_0_only_if_it_is_impossible():
    world = Microworld("atoms a, b, c\nfactor 1e-200 if a\nfactor 1e-200 if b\nnever a and c")
    assert probabilities(world, ["a", "a and c"]).tolist() == [pytest.approx(5e-201, 1e-9, 0), 0]
    with pytest.raises(InputError, match="is possible, but"):
        probabilities(world, ["a and c", "a and b"])
    names = ", ".join(f"n{k}" for k in range(1100))
    with pytest.raises(InputError, match="is possible, but"):
        probabilities(Microworld(f"set s = {names}\natoms on(s)"), ["every x in s: on(x)"])


def test_names_in_any_script_and_either_unicode_form():
    world = Microworld("set लोग = सीता, Jo\u0308rg\natoms जीता(लोग), x₁\nalways जीता(Jörg)")
    assert list(world.scope.atoms) == ["जीता(सीता)", "जीता(Jörg)", "x₁"]
    assert probabilities(world, ["जीता(सीता)", "जीता(Jo\u0308rg)"]).tolist() == [0.5, 1]
    observed = ObservedWorld(["wins(Jo\u0308rg)"], np.array([[True], [False]]))
    assert probabilities(observed, ["some p in {Jörg}: wins(p)"]).tolist() == [0.5]
