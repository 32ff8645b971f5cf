"""Semantic entropy for a large language: in bulk, and prefix by prefix in float64."""

import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from experiments.bench.inputs import town, town_talk
from experiments.bench.timing import Timing
from simcomp.simulation import semantic
from simcomp.simulation.language.expansion import readings
from simcomp.simulation.language.language import Language
from simcomp.simulation.language.rules import read_rules
from simcomp.simulation.logic.syntax import Source
from simcomp.simulation.space.competitive import competitive_layer
from simcomp.simulation.space.space import Space
from simcomp.simulation.world.microworld import Microworld

SAMPLED = 2_048  # prefixes for the slow way, whose time is proportional to their number


def timings(_: Path, people: int = 33) -> Iterator[Timing]:
    world, rng = Microworld(town(people)), np.random.default_rng(0)
    rules = read_rules(Source(town_talk(people), "town"), world.scope)
    language = Language.of(readings(rules), world.logic)
    space = Space(list(world.scope.atoms), competitive_layer(world.sample(25_000, rng), rng))
    situations = space.of(world.logic.flatten(language.situations))
    sets = language.situations_by_prefix[0]
    vectors, some = semantic.disjunctions(situations, sets), rng.choice(len(sets), SAMPLED)
    start = time.perf_counter()
    found = semantic.entropy_of_sets(sets, vectors, situations)
    middle = time.perf_counter()
    exact = semantic.entropy_over_situations(vectors[some], situations)
    slow = (time.perf_counter() - middle) * len(sets) / SAMPLED
    error = np.nanmax(np.abs(found[some] - exact))
    assert error < 1e-6
    work = f"semantic entropy, {len(language.sentences):,} sentences, within {error:.0e}"
    yield Timing(work, middle - start, peer="float64", theirs=slow, target="3 times")
