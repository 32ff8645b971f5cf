"""Discourses in the notation, in tables and in Mesh sets, against brute force."""

import re
from functools import reduce

import numpy as np
import pandas as pd
import pytest
import torch
from scipy.stats import entropy

from simcomp.errors import InputError
from simcomp.network.backprop import Backprop
from simcomp.network.bptt import ThroughTime
from simcomp.network.recurrent import SRN
from simcomp.network.settling import Settling
from simcomp.network.steps import Comprehender, Steps
from simcomp.network.task import Task
from simcomp.runs.words import prefix_table
from simcomp.simulation.formats.mesh_set import read_set, write_set
from simcomp.simulation.language.holdout import read_holdout
from simcomp.simulation.language.language import Language
from simcomp.simulation.language.table import read_readings
from simcomp.simulation.language.tree import PrefixTree
from simcomp.simulation.logic.grounding import parse_formula
from simcomp.simulation.prefixes import Simulation
from simcomp.simulation.semantic import ExactProbabilities
from simcomp.simulation.space.space import Space
from simcomp.simulation.world.microworld import Microworld
from tests.helpers import DATA, ROOT, all_states, language_of, random_formula, settling_time

ATOMS, WORDS = list("abcd"), list("xyz")
STATES = all_states(ATOMS)
PEOPLE = Microworld(
    "set woman = ann, eva  set man = bob  set person = woman, man  atoms come(person), pay(person)"
)
RULES = """
    Come(p) -> Name came => Name(p) and come(p)
    Pay(p) -> Pronoun paid => Pronoun(p) and pay(p)
    Name(p) -> ann => p = ann
    Name(p) -> bob *2 => p = bob
    Name(p) -> someone => true
    Pronoun(p) -> she => p in woman
    Pronoun(p) -> he *3 => p in man
"""
SHARED = "discourse some p in person: Come(p) then Pay(p)"


def truth_table(formula):
    return np.array([formula(state) for state in STATES], bool)


def random_design(rng, path):
    """A world, and a table of discourses over three words, so that they share prefixes and even
    all their words. Beside them: each state's probability, and each discourse as truth tables."""
    (law, holds), (favoured, applies) = (random_formula(rng, ATOMS, 1) for _ in range(2))
    world = Microworld(f"atoms a, b, c, d  always a or {law}  factor 3 if {favoured}")
    chances = truth_table(lambda s: s["a"] or holds(s)) * np.where(truth_table(applies), 3, 1)
    rows, readings, weights = [], {}, {}
    for name in range(25):
        lengths = rng.integers(1, 3, rng.integers(1, 4))
        said = tuple(tuple(map(str, rng.choice(WORDS, length))) for length in lengths)
        texts, truths = zip(*(random_formula(rng, ATOMS, 1) for _ in said), strict=True)
        stated = rng.integers(1, 9, len(said))
        for place, row in enumerate(zip(map(" ".join, said), texts, stated, strict=True)):
            rows.append((place, name, *row))
        so_far = np.logical_and.accumulate([truth_table(truth) for truth in truths])
        readings[said] = readings.get(said, False) | so_far
        weights[said] = weights.get(said, 0) + stated[0]
    columns = ["place", "Story", "sentence", "meaning", "weight"]
    pd.DataFrame(sorted(rows), columns=columns).to_csv(path, index=False)  # stories interleave
    return world, chances / chances.sum(), readings, weights


@pytest.mark.parametrize("seed", range(8))
def test_every_measure_and_error_equals_brute_force(seed, tmp_path):
    rng = np.random.default_rng(seed)
    world, chances, readings, weights = random_design(rng, tmp_path / "stories.csv")
    rows = read_readings(tmp_path / "stories.csv", world.scope, "story")
    language, space = Language.of(rows, world.logic), Space(ATOMS, rng.random((6, 4)))
    targets = space.of(world.logic.flatten(language.situations))
    network = SRN(3, 6, hidden=5, init_range=1).double().requires_grad_(False)
    exact = ExactProbabilities(world, language)
    simulation = Simulation(language, targets, language.weights, exact, "situations")
    steps = Steps(language.tree, Comprehender(network, Settling()), lambda: simulation)

    truths = np.array([list(state.values()) for state in STATES])[:, None]
    in_dimension = np.where(truths, space.vectors, 1 - space.vectors).prod(axis=2)

    def vector(meaning):
        return np.array(meaning) @ in_dimension

    def due(prefix):
        """The weight and the target of each discourse that starts like this."""
        return [
            (weights[said], tuple(np.repeat(meant, list(map(len, said)), axis=0)[len(prefix) - 1]))
            for said, meant in readings.items()
            if sum(said, ())[: len(prefix)] == prefix
        ]

    def output(prefix):
        return network(torch.eye(3).double()[list(map(WORDS.index, prefix))][None])[0, -1].numpy()

    def state(prefix):
        if not prefix:
            return np.array(list(weights.values())), np.ones(6), 1, np.ones(6)
        counts, meanings = zip(*due(prefix), strict=True)
        folded = reduce(lambda a, b: a + b - a * b, map(vector, set(meanings)))
        return np.array(counts), folded, chances @ np.any(meanings, axis=0), output(prefix)

    situations = np.array([vector(m) for m in {tuple(m) for ms in readings.values() for m in ms}])
    table = prefix_table(steps, "nats")
    every_prefix = {sum(said, ())[: n + 1] for said in readings for n in range(6)}
    assert sorted(table["prefix"]) == sorted(map(" ".join, every_prefix))
    for row in table.itertuples():
        prefix = tuple(row.prefix.split())
        (f0, v0, p0, o0), (f1, v1, p1, o1) = state(prefix[:-1]), state(prefix)
        with np.errstate(all="ignore"):
            expected = {
                "s_syn": np.log(f0.sum() / f1.sum()),
                "dh_syn": entropy(f0) - entropy(f1),
                "s_sem": np.log((v0.mean() or np.nan) / (v1.mean() or np.nan)),
                "dh_sem": entropy(situations @ v0) - entropy(situations @ v1),
                "s_sem_exact": np.log((p0 or np.nan) / (p1 or np.nan)),
                "s_online": -np.log(o1 @ o0 / o0.sum()),
            }
        found = {name: getattr(row, name) for name in expected}
        assert found == pytest.approx(expected, abs=1e-9, nan_ok=True)
        times = settling_time(o0, o1), settling_time(v0, v1)
        assert (row.time, row.time_ideal) == pytest.approx(times, abs=1e-4)
        assert (row.possible, row.tokens) == (p1 > 0, len(f1))

    def ideal(prefix):
        counts, meanings = zip(*due(prefix), strict=True)
        return np.average(list(map(vector, meanings)), axis=0, weights=counts)

    task = Task(language.tree, language.weights, language.situation, targets)
    ends = [
        (sum(said[: n + 1], ()), vector(meaning))
        for said in sorted(readings)
        for n, meaning in enumerate(readings[said])
    ]
    judged = [ends[n] for n in task.judged]
    mean = np.mean([target for _, target in judged], axis=0)
    errors = [
        sum(np.square(guess(prefix) - target).sum() for prefix, target in judged)
        for guess in (output, ideal, lambda _: mean)
    ]
    assert [task.error(steps.layers["output"]), task.floor, task.baseline] == pytest.approx(errors)


def meanings_of(language):
    meant = map(PEOPLE.logic.compile, language.meanings)
    return {
        " | ".join(map(" ".join, said)): ([next(meant) for _ in said], weight)
        for said, weight in zip(language.discourses, language.weights, strict=True)
    }


def test_later_sentences_share_a_referent_and_agree_with_it():
    anyone, ann, bob = "some p in person: come(p)", "come(ann)", "come(bob)"
    expected = {
        "ann came | she paid": ([ann, "come(ann) and pay(ann)"], 5),
        "bob came | he paid": ([bob, "come(bob) and pay(bob)"], 30),
        "someone came | he paid": ([anyone, "come(bob) and pay(bob)"], 15),
        "someone came | she paid": ([anyone, "some p in woman: come(p) and pay(p)"], 5),
    }
    assert meanings_of(language_of(f"{SHARED} *5 {RULES}", PEOPLE)) == {
        said: ([PEOPLE.logic.compile(parse_formula(text, PEOPLE.scope)) for text in texts], weight)
        for said, (texts, weight) in expected.items()
    }


def test_sentences_may_stand_alone_beside_discourses_with_guards():
    rules = "S -> x => pay(ann)  S -> y => pay(bob)  discourse S1 then S2 {S1 != S2}"
    language = language_of(rules, PEOPLE)
    assert list(meanings_of(language)) == ["x", "x | y", "y", "y | x"]
    assert language.situation.tolist() == [0, 0, 1, 2, 2, 1]


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("discourse Come(ann) then pay(ann)", "lists categories, and 'pay' is none"),
        ("discourse Come(ann) then Pays(ann)", "no rule for 'Pays'. Did you mean"),
        ("discourse Come(ann) then Come(bob)", "Write Come1 and Come2"),
        ("discourse Come(p) then Pay(p)", "'p' is in no set"),
        ("discourse Come then Pay", "'Come' takes 1"),
        ("discourse Come(ann) then A  A -> x => ann = bob", "has no sentences that agree"),
        ("discourse Come(ann) then A  A -> [x] => true", "A can be empty"),
        ("discourse " + " then ".join(f"Come{n}(ann)" for n in range(11)), "over 500,000"),
        ("", "needs a rule for sentences"),
    ],
)
def test_a_faulty_discourse_is_refused(statement, message):
    with pytest.raises(InputError, match=re.escape(message)):
        language_of(statement + RULES, PEOPLE)


def test_the_visit_language_has_each_move_with_each_thing():
    world = Microworld((ROOT / "conf/world/visit.world").read_text())
    language = language_of((ROOT / "conf/language/visit.language").read_text(), world)
    assert len(language.discourses) == 2 * 12 * 6 and len(language.situations) == 24 + 144
    assert sorted(set(language.weights)) == [1, 5] and not language.ambiguous


def test_a_held_out_sentence_takes_its_discourse_along(tmp_path):
    language = language_of(SHARED + RULES, PEOPLE)
    (tmp_path / "held.csv").write_text("group,words\nalone,he paid\nafter,ann * paid")
    groups = read_holdout(tmp_path / "held.csv", language, PEOPLE.scope, PEOPLE.logic)
    held = {name: language.tree.paths_with(group).tolist() for name, group in groups.items()}
    assert held == {"alone": [False, True, True, False], "after": [True, False, False, False]}


def test_a_set_from_dfs_tools_keeps_its_targets_and_can_be_written_back(tmp_path):
    given = read_set(DATA / "discourse.set")
    assert write_set(given, tmp_path / "again.set")
    lines = (DATA / "discourse.set").read_text().splitlines()
    written = [list(map(float, line.split("Target")[1].split())) for line in lines if "Tar" in line]
    for language, situations, _ in (given, read_set(tmp_path / "again.set")):
        assert language.texts == ["john entered", "he left", "john entered", "he ordered"]
        assert language.tree.vocabulary == ["entered", "he", "john", "left", "ordered"]
        due = situations[language.situation[language.tree.sentence_at]]
        assert due.tolist() == written[4:] + written[:4]


@pytest.mark.parametrize("rule", ["backprop", "squared", "cross_entropy"])
def test_both_rules_carry_the_state_on_and_take_each_sentences_own_target(rule):
    tree = PrefixTree.of_discourses([(("x", "y"), ("z",), ("x", "x"))])
    targets = np.random.default_rng(0).random((3, 4))
    task = Task(tree, np.ones(1), np.array([2, 0, 1]), targets)
    network, twin = SRN(3, 4, hidden=5, init_range=1), SRN(3, 4, hidden=5)
    twin.load_state_dict(network.state_dict())
    words, due = torch.eye(3)[[0, 1, 2, 0, 0]][None], torch.tensor(targets[[2, 2, 0, 1, 1]])
    descent = torch.optim.SGD(twin.parameters(), 0.5)
    if rule != "backprop":
        own = torch.optim.SGD(network.parameters(), 0.5)
        ThroughTime(network, task, own, 1, loss=rule).learn(np.array([0]))
        o = twin(words)[0]
        losses = {"squared": (o - due) ** 2 / 2}
        losses["cross_entropy"] = -due * o.log() - (1 - due) * (1 - o).log()
        losses[rule].sum().backward()
        descent.step()
    else:
        Backprop(network, task, 0.5).learn(np.array([0]))
        context = torch.full((5,), 0.5)
        for word, target in zip(words[0], due, strict=True):
            hidden = torch.sigmoid(twin.w_in @ word + twin.w_rec @ context + twin.bias)
            descent.zero_grad()
            ((torch.sigmoid(twin.output(hidden)) - target).square().sum() / 2).backward()
            descent.step()
            context = hidden.detach()
    for learnt, expected in zip(network.parameters(), twin.parameters(), strict=True):
        assert torch.allclose(learnt, expected, atol=1e-5)
