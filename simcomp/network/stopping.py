"""Integrating any dynamics until each row meets the rule that stops it."""

from collections.abc import Callable
from typing import NamedTuple

import torch
from torch import Tensor, nn

from simcomp.errors import InputError
from simcomp.network.stepping import Step, advance, next_size, try_step

LONGEST = 0.2  # step; the rule is checked after each, so a briefer pause can be missed
SHORTEST = 1e-12  # step; a row that needs shorter ones has left the field's domain, or exploded
EXPLODED = 1e12  # the size of a state that is not coming back
MAX_STEPS = 10_000  # enough for rates that differ a thousandfold
PRECISION = 1e-9  # of the search for the stop, as a share of the last step
MAX_GUESSES = 60  # in that search; it takes about four, and more only at a jump in the rate

Margin = Callable[[Tensor, Tensor], Tensor]  # of states and rates; below 0 for a row that is done


class Stops(NamedTuple):
    """Each row's time, NaN if it never settled; and the sizes of its steps, as (step, row).

    A size is 0 where a row took no step. A row's sizes add up to its time.
    """

    times: Tensor
    sizes: Tensor


@torch.no_grad()
def find_stops(
    dynamics: nn.Module, margin: Margin, start: Tensor, target: Tensor, limit: float
) -> Stops:
    """When each row's `margin` first falls below 0, on its way from `start`, up to `limit`."""
    rate = dynamics(start, target)
    at_start = margin(start, rate)
    settled = at_start < 0
    rows = (at_start >= 0).nonzero()[:, 0]
    state, rate, goal = start[rows], rate[rows], target[rows]
    size = torch.full_like(at_start[rows], LONGEST / 2)
    elapsed = torch.zeros_like(at_start)
    sizes: list[Tensor] = []
    last_steps: list[tuple[Tensor, Step]] = []
    while len(rows):
        if len(sizes) == MAX_STEPS:
            raise InputError(
                f"The dynamics change too abruptly: {MAX_STEPS:,} steps did not reach a word's "
                "end. Smooth any jump in the rate, or bring its fastest and slowest parts closer."
            )
        step, error = try_step(dynamics, state, rate, goal, size)
        good = error <= 1
        stopped = good & (margin(step.after, step.rate_after) < 0)
        if stopped.any():
            last_steps.append((rows[stopped], step.of(stopped)))
        sizes.append(torch.zeros_like(elapsed).index_copy(0, rows, size.where(good & ~stopped, 0)))
        elapsed += sizes[-1]
        state = step.after.where(good[:, None], state)
        rate = step.rate_after.where(good[:, None], rate)
        size = next_size(size, error).clamp_max(LONGEST)
        lost = (elapsed[rows] > limit) | (size < SHORTEST) | (state.norm(dim=1) > EXPLODED)
        going = ~(stopped | lost)
        if not going.all():
            rows, state, rate, goal, size = (x[going] for x in (rows, state, rate, goal, size))
    rest = torch.zeros_like(elapsed)
    if last_steps:
        numbers, steps = zip(*last_steps, strict=True)
        rows, last = torch.cat(numbers), Step(*map(torch.cat, zip(*steps, strict=True)))
        rest[rows] = last.size * _crossing(dynamics, margin, last, target[rows])
        settled[rows] = True
    return Stops((elapsed + rest).where(settled, torch.nan), torch.stack([*sizes, rest]))


def retrace(dynamics: nn.Module, start: Tensor, target: Tensor, sizes: Tensor) -> Tensor:
    """The state after steps of the `sizes` that `find_stops` gave, this time with gradients."""
    state = start
    for size in sizes[sizes.any(dim=1)]:
        rows = size.nonzero()[:, 0]
        before, goal = state[rows], target[rows]
        after = advance(dynamics, before, dynamics(before, goal), goal, size[rows])
        state = state.index_copy(0, rows, after)
    return state


def _crossing(dynamics: nn.Module, margin: Margin, step: Step, target: Tensor) -> Tensor:
    """The share of its step after which each row's margin is 0, by the Illinois method.

    The newest guess and an older one always lie on opposite sides of the crossing, and the next
    is where the line through their margins meets 0.
    """
    old, old_margin = torch.zeros_like(step.size), margin(step.before, step.rate_before)
    new, new_margin = torch.ones_like(step.size), margin(step.after, step.rate_after)
    shares, rows = new.clone(), torch.arange(len(new))
    for _ in range(MAX_GUESSES):
        guess = new - new_margin * (new - old) / (new_margin - old_margin)
        shares[rows] = guess
        going = (guess - new).abs() > PRECISION
        if not going.any():
            break
        if not going.all():
            rows, step, target, guess = rows[going], step.of(going), target[going], guess[going]
            old, old_margin, new, new_margin = (
                x[going] for x in (old, old_margin, new, new_margin)
            )
        state = step.state_at(guess)
        found = margin(state, dynamics(state, target))
        crossed = (found < 0) != (new_margin < 0)
        old, old_margin = new.where(crossed, old), new_margin.where(crossed, old_margin / 2)
        new, new_margin = guess, found
    return shares
