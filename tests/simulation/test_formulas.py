import math

import numpy as np
import pytest

from simcomp.errors import InputError
from simcomp.simulation.logic import diagram
from simcomp.simulation.logic.compiler import Logic, TooLarge
from simcomp.simulation.logic.grounding import parse_formula
from simcomp.simulation.logic.scope import Scope
from simcomp.simulation.space.space import Space
from tests.helpers import all_states, random_formula

ATOMS = ["a", "f(b,c)", "notice", "at(g(b),c)", "order"]
SCOPE = Scope.of(ATOMS)


@pytest.mark.parametrize("seed", range(30))
def test_a_vector_is_the_probability_under_independent_atoms(seed, monkeypatch):
    monkeypatch.setattr(diagram, "CELLS", 16)
    rng = np.random.default_rng(seed)
    text, truth = random_formula(rng, ATOMS)
    vectors, logic = rng.random((3, len(ATOMS))), Logic(rng.permutation(ATOMS).tolist(), 10_000)
    expected = sum(
        np.where(list(state.values()), vectors, 1 - vectors).prod(axis=1) * truth(state)
        for state in all_states(ATOMS)
    )
    formula = parse_formula(text, SCOPE)
    np.testing.assert_allclose(Space(ATOMS, vectors).of(logic.diagram([formula]))[0], expected)
    assert logic.compile(parse_formula(str(formula), SCOPE)) == logic.compile(formula)


def test_tiny_beliefs_keep_their_digits():
    either = Logic(ATOMS).diagram([parse_formula("a or order", SCOPE)])
    assert math.isclose(Space(ATOMS, np.full((1, 5), 1e-60)).of(either)[0, 0], 2e-60)


@pytest.mark.parametrize(
    ("text", "same"),
    [
        ("a and (a or order)", "a"),
        ("not a and order or notice", "((not a) and order) or notice"),
        ("a implies order implies notice", "a implies (order implies notice)"),
        ("a and some x in {b}: f(x, c) or order", "a and (f(b,c) or order)"),
        ("every x in {b, c}: x != c implies at( g(x) , c )", "at(g(b),c)"),
        ("some (x, y) in {(b, c)}: f(x, y) and y in {c}", "f(b,c)"),
        ("exactly 1 x in {b, c}: x = b", "true"),
    ],
)
def test_equivalent_formulas_are_one_node(text, same):
    logic = Logic(ATOMS, 1000)
    assert logic.compile(parse_formula(text, SCOPE)) == logic.compile(parse_formula(same, SCOPE))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a and ordr", "no atom 'ordr'. Did you mean 'order'"),
        ("a and", "the text ends"),
        ("a & order", "'&' is out of place"),
        ("some x in things: a", "no set 'things'"),
        ("some x in {b}: x = d", "'d' is in no set"),
        ("not " * 5000 + "a", "nested over 100"),
        ("f(" * 5000 + "a" + ")" * 5000, "nested over 100"),
        ("some x in {b, c}: " * 40 + "a", "expands to over"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_formula_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        parse_formula(text, SCOPE)


def test_a_diagram_past_its_limit_is_refused():
    names = [f"{side}{n}" for side in "xy" for n in range(20)]
    formula = parse_formula(" and ".join(f"(x{n} iff y{n})" for n in range(20)), Scope.of(names))
    with pytest.raises(TooLarge, match="5,000 nodes"):
        Logic(names, 5000).compile(formula)
