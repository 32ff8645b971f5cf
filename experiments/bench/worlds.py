"""Compiling and sampling worlds, and making spaces of them."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

from experiments.bench.inputs import town
from experiments.bench.timing import Timing, best_of, cold_and_warm
from simcomp.core.paths import CONF
from simcomp.simulation.space.competitive import competitive_layer
from simcomp.simulation.space.subset import subset
from simcomp.simulation.world.microworld import Microworld


def _sample(text: str) -> np.ndarray:
    return Microworld(text).sample(25_000, np.random.default_rng(0))


def timings(_: Path) -> Iterator[Timing]:
    frank, rng = (CONF / "world/frank.world").read_text(), np.random.default_rng(0)
    work = "compile and draw 25,000 states"
    yield cold_and_warm(f"{work}, 44 atoms", partial(_sample, frank))
    yield Timing(f"{work}, 300 atoms", best_of(partial(_sample, town(20))))
    for text, dimensions in ((frank, 150), (frank, 1500), (town(30), 150)):
        states = _sample(text)
        size = f"{states.shape[1]} atoms, {dimensions:,} dimensions"
        layer = best_of(partial(competitive_layer, states, rng, dimensions=dimensions), 2)
        yield Timing(f"competitive layer, {size}", 1e3 * layer / 20, "ms/epoch")
        yield Timing(
            f"subset, {size}", best_of(partial(subset, states, rng, dimensions=dimensions), 1)
        )
    yield Timing(f"{work}, 3,000 atoms", best_of(partial(_sample, town(200)), 1))
