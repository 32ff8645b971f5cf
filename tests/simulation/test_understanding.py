"""Comprehension in closed form, and the space that holds rare events."""

import numpy as np
import pytest
from scipy.stats import chisquare

from simcomp.errors import InputError
from simcomp.simulation import understanding as u
from simcomp.simulation.logic.grounding import parse_formula
from simcomp.simulation.space.covering import covered
from simcomp.simulation.space.space import Space
from simcomp.simulation.world.microworld import Microworld
from simcomp.simulation.world.observed import ObservedWorld
from tests.helpers import all_states, random_formula

SPACE = Space(["a", "b"], np.array([[1.0, 1], [1, 0], [0, 1], [0, 0]]))
A, NOT_A = [1.0, 1, 0, 0], [0.0, 0, 1, 1]


def test_scores_and_verdicts_in_closed_form(monkeypatch):
    monkeypatch.setattr(u, "ROWS", 3)
    targets = np.array([A, [1, 0, 0, 0], NOT_A, [0, 0, 0, 0]])
    cases = [  # the target, the output, and what must come of them
        (0, [0.3, 0.3, 0.1, 0.1], 0.5, True, ""),
        (0, [0.1, 0.1, 0.3, 0.3], -0.5, False, "a"),
        (1, [0.2, 0.6, 0.1, 0.1], -0.2, False, "b"),
        (1, [0.1, 0.1, 0.1, 0.7], -0.6, False, "a | b"),
        (2, [0.1, 0.1, 0.4, 0.4], 0.6, True, ""),  # no atom is likely: half the ceiling decides
        (2, [0.2, 0.2, 0.3, 0.3], 0.2, False, ""),
        (3, [0.2, 0.2, 0.3, 0.3], np.nan, False, ""),
    ]
    situation, outputs, scores, understood, missed = map(np.array, zip(*cases, strict=True))
    found = u.understanding(targets, situation, outputs, np.arange(7), SPACE)
    np.testing.assert_allclose(found["comprehension"], scores)
    assert list(found["understood"]) == list(understood) and list(found["missed"]) == list(missed)
    without_atoms = u.understanding(targets, situation, outputs, np.arange(7), None)
    assert list(without_atoms["understood"][3:]) == [False, True, False, False]


def test_a_faint_target_has_a_low_ceiling():
    targets = np.array([A, [0.5, 0.5, 0, 0], [0.08, 0, 0, 0], [0, 0, 0, 0], [1, 1, 1, 1]])
    np.testing.assert_allclose(u.own_score(targets, targets), [1, 1 / 3, 0.06 / 0.98, np.nan, 0])
    assert list(u.in_space(targets)) == [True, True, False, False, True]


@pytest.mark.parametrize("kind", ["laws", "observations"])
def test_a_state_given_a_formula_is_drawn_with_its_exact_probability(kind):
    rng, atoms = np.random.default_rng(0), list("abcd")
    world = Microworld("atoms a, b, c, d  never a and d  factor 3 if b iff d  factor 0.5 if c")
    states = all_states(atoms)
    weights = np.array(
        [(not (s["a"] and s["d"])) * (1 + 2 * (s["b"] == s["d"])) * (2 - s["c"]) for s in states]
    )
    if kind == "observations":
        world = ObservedWorld(atoms, np.repeat([list(s.values()) for s in states], weights, axis=0))
    for _ in range(3):
        text, holds = random_formula(rng, atoms, 2)
        expected = weights * [holds(s) or (s["a"] and s["c"]) for s in states]
        given = world.logic.diagram([parse_formula(f"{text} or a and c", world.scope)])
        drawn = [world.sample_given(given, rng) @ [8, 4, 2, 1] for _ in range(600)]
        counts, can = np.bincount(drawn, minlength=16), expected > 0
        assert not counts[~can].any()
        assert chisquare(counts[can], 600 * expected[can] / expected.sum()).pvalue > 1e-4


def test_a_covering_space_holds_what_no_sample_would():
    world = Microworld("atoms a, b, c  factor 1e-40 if a  factor 1e-9 if b  never a and c")
    texts = ["b", "a", "a and b", "a and c", "c", "a and not b"]
    situations = world.logic.diagram([parse_formula(text, world.scope) for text in texts])
    rng = np.random.default_rng(0)
    sampled = world.sample(30, rng).astype(float)
    vectors = covered(sampled, world, situations, rng, limit=32)
    assert vectors[:30].tolist() == sampled.tolist()
    assert vectors[30:].tolist() == [[1, 1, 0], [1, 0, 0]]  # the rarest also serves a, and b
    with pytest.raises(InputError, match="over 31 dimensions"):
        covered(sampled, world, situations, rng, limit=31)
