"""Fitting learnable dynamics to a table of starts, targets and times."""

import numpy as np
import torch
from numpy.typing import ArrayLike
from torch import Tensor

from simcomp.errors import InputError
from simcomp.network.settling import Settling


def fit_settling(
    settling: Settling,
    starts: ArrayLike,
    targets: ArrayLike,
    times: ArrayLike,
    *,
    epochs: int = 100,
    learning_rate: float = 0.01,
    batch_size: int = 256,
    seed: int = 0,
) -> list[float]:
    """Changes the parameters of `settling.dynamics` so that its times come closer to `times`.

    Adam lowers the mean squared error. A read-out stays as it is.

    Args:
        settling: A layer with learnable dynamics, such as `NeuralDynamics`.
        starts: The state before each word, as (row, unit).
        targets: The state that it settles on, likewise.
        times: The time wanted for each row, in the layer's own unit, where a word takes about 1
            to 3. A row whose time is empty is left out.
        epochs: How often every row is used.
        learning_rate: Adam's.
        batch_size: The number of rows in one update.
        seed: Decides the order of the rows.

    Returns:
        The mean squared error during each epoch.
    """
    start, target, wanted = map(_tensor, (starts, targets, times))
    if wanted.shape != start.shape[:1] or len(target) != len(start):
        raise InputError("Give one start, one target and one time for each row.")
    known = (~wanted.isnan()).nonzero()[:, 0]
    if not len(known) or wanted[known].min() < 0 or wanted[known].max() > settling.limit:
        raise InputError(
            f"Give times from 0 to {settling.limit:g}. A word takes about 1 to 3, so divide "
            "milliseconds by about 200."
        )
    parameters = [p for p in settling.dynamics.parameters() if p.requires_grad]
    if not parameters:
        raise InputError("These dynamics have nothing to learn. Use NeuralDynamics, or your own.")
    optimizer = torch.optim.Adam(parameters, learning_rate)
    generator, errors = torch.Generator().manual_seed(seed), []
    for epoch in range(1, epochs + 1):
        total = 0.0
        for rows in known[torch.randperm(len(known), generator=generator)].split(batch_size):
            squares = (settling(start[rows], target[rows]) - wanted[rows]).square()
            if squares.isnan().any():
                raise InputError(
                    f"In epoch {epoch}, row {int(rows[squares.isnan()][0]) + 1} does not settle. "
                    "Check its start and target, or lower the learning rate."
                )
            optimizer.zero_grad()
            squares.mean().backward(inputs=parameters)
            optimizer.step()
            total += squares.sum().item()
        errors.append(total / len(known))
    return errors


def _tensor(values: ArrayLike) -> Tensor:
    if isinstance(values, Tensor):
        return values.detach().double()
    return torch.tensor(np.asarray(values, dtype=float))
