"""How well sentences are understood, and how well the space would let them be."""

import numpy as np
import pandas as pd

from simcomp.core.arrays import Bools, Floats, Ints, batches
from simcomp.core.measure import Measure
from simcomp.simulation.space.space import Space, comprehension_score, ratio

COMPREHENSION = Measure(
    "comprehension",
    "Comprehension",
    "How far the belief in the sentence's meaning has moved after its last word, from −1 (ruled "
    "out) to 1 (certain)",
    combine="last",
)
CEILING = Measure(
    "comprehension_ceiling",
    "Comprehension ceiling",
    "The comprehension of an output that equals the sentence's own target",
    combine="last",
)
SCORES = (COMPREHENSION, CEILING)

LIKELY, BELIEVED = 0.9, 0.5  # what a target makes over 0.9 likely must be believed at 0.5 or more
SHARE_OF_CEILING = 0.5  # asked for instead, where a target makes no atom that likely
LOW_CEILING = 0.1  # below it, even a perfect network would hardly come to believe the sentence
ROWS = 4_096  # sentences at a time, so that their vectors are never all copied at once


# τ(z|o) = Σ_j μ_j(z)·o_j / Σ_j o_j, as a share of the way from τ(z) to 1, or to 0
def own_score(targets: Floats, outputs: Floats) -> Floats:
    """The comprehension score of each row of `targets`, after the same row of `outputs`.

    A target of all zeros has none.
    """
    conditional = ratio(np.einsum("ij,ij->i", targets, outputs), outputs.sum(axis=1))
    return comprehension_score(conditional, targets.mean(axis=1))


def in_space(targets: Floats) -> Bools:
    """Whether the space can hold each target: its ceiling is not low, or it is believed anyway."""
    return (own_score(targets, targets) >= LOW_CEILING) | (targets.mean(axis=1) > LIKELY)


def understanding(
    targets: Floats, situation: Ints, outputs: Floats, ends: Ints, space: Space | None
) -> pd.DataFrame:
    """A row for each sentence, whose target is `targets[situation]` and whose last word gave
    `outputs[ends]`.

    The columns are `comprehension`, `understood`, and `missed`: the atoms that the target makes
    likely and the output does not. Without a `space` there are no atoms.
    """
    space = space or Space([], np.empty((targets.shape[1], 0)))
    blocks = zip(batches(situation, ROWS), batches(ends, ROWS), strict=True)
    tables = [_judged(targets[z], outputs[nodes], space) for z, nodes in blocks]
    return pd.concat(tables, ignore_index=True)


def _judged(targets: Floats, outputs: Floats, space: Space) -> pd.DataFrame:
    def beliefs(states: Floats) -> Floats:
        return ratio(states @ space.vectors, states.sum(axis=1, keepdims=True))

    score = own_score(targets, outputs)
    likely = beliefs(targets) > LIKELY
    missed = likely & ~(beliefs(outputs) >= BELIEVED)
    near_ceiling = score >= SHARE_OF_CEILING * own_score(targets, targets)
    names = np.full(len(targets), "", object)
    for row in np.flatnonzero(missed.any(axis=1)):
        names[row] = " | ".join(space.atoms[atom] for atom in np.flatnonzero(missed[row]))
    understood = np.where(likely.any(axis=1), ~missed.any(axis=1), near_ceiling)
    return pd.DataFrame({COMPREHENSION.name: score, "understood": understood, "missed": names})
