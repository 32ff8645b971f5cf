from functools import reduce

import numpy as np
import pytest
import torch
from scipy.spatial.distance import cosine
from scipy.stats import entropy

from simcomp.network.recurrent import SRN
from simcomp.network.settling import Settling
from simcomp.network.steps import Comprehender, Steps
from simcomp.runs.words import prefix_table
from simcomp.simulation import semantic
from simcomp.simulation.logic.formula import disjunction
from simcomp.simulation.logic.grounding import parse_formula
from simcomp.simulation.prefixes import Simulation
from simcomp.simulation.systematicity import competitors
from tests.helpers import settling_time


def words_of(network, simulation, unit="nats"):
    steps = Steps(simulation.language.tree, Comprehender(network, Settling()), lambda: simulation)
    return prefix_table(steps, unit)


@pytest.mark.parametrize(("over", "unit"), [("situations", "nats"), ("dimensions", "bits")])
def test_every_measure_against_its_definition(pets_world, pets_language, over, unit, monkeypatch):
    monkeypatch.setattr(semantic, "TILE", (5, 4))
    language, world, rng = pets_language, pets_world, np.random.default_rng(0)
    vocabulary = language.tree.vocabulary
    situations = rng.random((len(language.situations), 7)) ** 5
    counts = rng.integers(1, 9, len(language.sentences)).astype(float)
    network = SRN(len(vocabulary), 7, hidden=5, init_range=1).double().requires_grad_(False)
    exact = semantic.ExactProbabilities(world, language)
    words = words_of(network, Simulation(language, situations, counts, exact, over), unit)

    def state(prefix):
        open_ = [s for s, text in enumerate(language.sentences) if text[: len(prefix)] == prefix]
        vector, output, hidden, truth = np.ones(7), np.ones(7), np.full(5, 0.5), 1
        if prefix:
            vector = reduce(
                lambda a, b: a + b - a * b, situations[list(set(language.situation[open_]))]
            )
            said = torch.eye(len(vocabulary)).double()[[vocabulary.index(w) for w in prefix]][None]
            output, hidden = (
                network(said)[0, -1].numpy(),
                network.recur(said, None)[0][0, -1].numpy(),
            )
            meaning = disjunction(language.meanings[s] for s in open_)
            truth = world.probabilities(world.logic.diagram([meaning]))[0] or np.nan
        return counts[open_], vector, output, hidden, truth

    for row in words.itertuples():
        prefix = tuple(row.prefix.split())
        (f0, v0, o0, h0, p0), (f1, v1, o1, h1, p1) = state(prefix[:-1]), state(prefix)
        spread = situations if over == "situations" else np.eye(7)
        expected = {
            "s_syn": np.log(f0.sum() / f1.sum()),
            "dh_syn": entropy(f0) - entropy(f1),
            "s_sem": np.log(v0.mean() / v1.mean()),
            "dh_sem": entropy(spread @ v0) - entropy(spread @ v1),
            "s_sem_exact": np.log(p0 / p1),
            "s_online": -np.log(o1 @ o0 / o0.sum()),
            "dh_online": entropy(o0) - entropy(o1),
        }
        expected = {name: v / np.log(2 if unit == "bits" else np.e) for name, v in expected.items()}
        expected |= {"erp_hidden": cosine(h0, h1), "erp_output": cosine(o0, o1), "tokens": len(f1)}
        assert {name: getattr(row, name) for name in expected} == pytest.approx(
            expected, abs=1e-10, nan_ok=True
        )
        assert [row.time, row.time_ideal] == pytest.approx(
            [settling_time(o0, o1), settling_time(v0, v1)], abs=1e-4
        )
        assert row.possible == (p1 > 0)


def test_a_value_with_no_definition_is_empty(pets_language):
    language = pets_language
    situations, counts = (
        np.full((len(language.situations), 3), 0.5),
        np.ones(len(language.sentences)),
    )
    situations[language.situation[language.texts.index("cat is null")]] = 0
    counts[language.texts.index("no is null")] = 0
    network = SRN(len(language.tree.vocabulary), 3).double()
    words = words_of(network, Simulation(language, situations, counts, None, "situations"))
    empty = words.set_index("prefix").isna()
    assert list(empty.query("s_sem or dh_sem").index) == ["cat is null"]
    assert list(empty.query("s_syn or dh_syn").index) == ["no is null"]
    assert empty["possible"].all() and not empty["time_ideal"].any()


def test_competitors_follow_from_the_constraints(frank_world):
    texts = ["play(charlie,soccer)", "win(charlie) and lose(heidi)", "win(heidi) and lose(heidi)"]
    found = competitors(frank_world, [parse_formula(text, frank_world.scope) for text in texts])
    assert found == [
        ["play(charlie,chess)", "play(charlie,hide_and_seek)"],
        ["lose(charlie)", "win(heidi)", "win(sophia)"],
        [],
    ]


@pytest.mark.parametrize("kind", ["graded", "binary", "faint"])
def test_the_entropy_of_a_large_language_is_within_a_millionth(kind, monkeypatch):
    monkeypatch.setattr(semantic, "TILE", (64, 128))
    monkeypatch.setattr(semantic, "MANY", 100)
    rng = np.random.default_rng(0)
    situations = rng.random((700, 30)) ** 40
    if kind == "binary":
        situations = (situations > 0.1).astype(float)
    if kind == "faint":  # down to 1e-200, and some only where all others are fainter still
        situations *= 10.0 ** -rng.choice([0, 5, 30, 200], (700, 1))
        situations[:, 0], situations[:5] = 1e-60 * situations[:, 0], 0
        situations[:4, 0] = 1e-50
    several = [tuple(rng.choice(700, 3)) for _ in range(200)]
    sets = [(), *[(z,) for z in rng.permutation(700)], *several]
    vectors = semantic.disjunctions(situations, sets)
    beliefs = vectors / vectors.max(axis=1, keepdims=True).clip(1e-300) @ situations.T
    with np.errstate(invalid="ignore"):
        expected = entropy((beliefs / beliefs.sum(axis=1, keepdims=True)).astype(float), axis=1)
    found = semantic.entropy_of_sets(sets, vectors, situations)
    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-6)
    assert np.nanmax(np.abs(found - expected)) > 1e-12, "this was to test the way in float32"
