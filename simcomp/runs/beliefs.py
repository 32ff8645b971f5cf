"""What a network believes after each word, and while it settles on it."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
import torch

from simcomp.core.arrays import Floats
from simcomp.network.settling import STEP
from simcomp.network.steps import Steps
from simcomp.simulation.logic.compiler import Logic
from simcomp.simulation.logic.grounding import parse_formula
from simcomp.simulation.logic.scope import Scope
from simcomp.simulation.space.space import Space, comprehension
from simcomp.simulation.world.ordering import by_argument

Formulas = str | Iterable[str]
OTHER_COLUMNS = {"sentence", "position", "word", "elapsed", "rate", "run"}


@dataclass(frozen=True)
class Events:
    """What can be asked about: the atoms' vectors, and the names that formulas may use."""

    space: Space
    scope: Scope

    def scores(self, outputs: Floats, formulas: Formulas | None) -> pd.DataFrame:
        """A row for each output, with the comprehension score of each formula, or of every atom."""
        names, vectors = self.space.atoms, self.space.vectors.T
        if formulas is not None:
            names = [formulas] if isinstance(formulas, str) else list(dict.fromkeys(formulas))
            parsed = [parse_formula(text, self.scope) for text in names]
            vectors = self.space.of(Logic(by_argument(self.space.atoms)).diagram(parsed))
        columns = [f"({name})" if name in OTHER_COLUMNS else name for name in names]
        return pd.DataFrame(comprehension(vectors, outputs), columns=columns)


@torch.no_grad()
def settling_course(steps: Steps) -> tuple[pd.DataFrame, Floats]:
    """For one sentence, a row for each moment of its settling; and the output at each."""
    tree, comprehender = steps.tree, steps.comprehender
    states = torch.from_numpy(steps.layers[comprehender.moving])
    times = np.nan_to_num(steps.network_times(), nan=comprehender.settling.limit)
    moments, outputs = [], []
    for position, time in enumerate(times, 1):
        grid = torch.linspace(0, time, int(np.ceil(time / STEP)) + 1, dtype=torch.float64)
        path = comprehender.settling.trajectory(states[position - 1], states[position], grid)
        columns = {
            "position": position,
            "word": tree.vocabulary[tree.word[position]],
            "elapsed": times[: position - 1].sum() + grid.numpy(),
            "rate": path.rate.numpy(),
        }
        moments.append(pd.DataFrame(columns))
        outputs.append(path.output.numpy())
    return pd.concat(moments, ignore_index=True), np.concatenate(outputs)
