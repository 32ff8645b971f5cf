"""Factors that make a world meet its stated probabilities.

P(A | B) = p says that φ has a mean of 0, where φ is 1 − p in a hit (B and A), −p in a miss (B and
not A), and 0 elsewhere. Of all distributions that meet such statements, the nearest to the world's
own P₀, in relative entropy, is

    P(state) = P₀(state)·exp(Σ_k λ_k·φ_k(state)) / Z(λ)

with the λ that minimise ln Z. That function is convex, with the means of φ as its gradient and
their covariances as its Hessian. Both are computed exactly, and Newton's method finds λ.
"""

from typing import NamedTuple

import numpy as np

from simcomp.core.arrays import Floats
from simcomp.simulation.logic.compiler import TooLarge
from simcomp.simulation.world.layers import Layers
from simcomp.simulation.world.tilting import Statement, Tilted

TOLERANCE = 1e-10  # in the log odds of each statement
MAX_STEPS = 100  # a fit takes about 6, and about 25 when it has to rule states out
AT_REST = 1e-3  # a longer step, though all statements are met, is chasing some states towards 0
LONGEST = 1e4  # change of a λ in one step
FAR = 2.0  # in log odds; from further off, Newton's steps overshoot or crawl
ENOUGH = 1e-4  # the share of its promise that a step must keep, as usual in Armijo's rule
HALVINGS = 30  # of a step that does not help
RESOLUTION = 1e-9  # a smaller fall of ln Z is too near its rounding error to judge a step by
FLAT = 1e-13  # a smaller share of the greatest curvature is rounding error
MAX_WORK = 500_000_000  # nodes times statements: the numbers computed for one Hessian


class _Fit(NamedTuple):
    log_weights: list[Floats] | None  # None if the statements were not met
    final: bool  # whether ruling states out could make no difference


def fit(
    layers: Layers, log_weights: list[Floats], statements: list[Statement]
) -> list[Floats] | None:
    """The edges' weights with the fitted factors among them; None if the statements conflict.

    A statement's condition must stay possible, or its probability would be undefined.
    """
    if sum(successor.shape[1] for successor in layers.successors) * len(statements) > MAX_WORK:
        raise TooLarge(
            f"the stated probabilities times the decision diagram's nodes exceed {MAX_WORK:,}. "
            "State fewer, or tie fewer individuals together."
        )
    log_weights = list(log_weights)
    for statement in statements:
        if statement.probability in (0, 1):
            excluded = statement.hit if statement.probability == 0 else statement.miss
            log_weights[excluded] = np.array([[0], [-np.inf]])
    if not _all_possible(layers, log_weights, statements):
        return None
    uncertain = [statement for statement in statements if 0 < statement.probability < 1]
    if not uncertain:
        return log_weights
    fitted, final = _newton(layers, log_weights, uncertain)
    if final:
        return fitted
    from simcomp.simulation.world.support import without_excluded  # loads SciPy's solvers

    log_weights = without_excluded(layers, log_weights, uncertain)
    if not _all_possible(layers, log_weights, statements):
        return None
    return _newton(layers, log_weights, uncertain).log_weights


def _all_possible(layers: Layers, log_weights: list[Floats], statements: list[Statement]) -> bool:
    """Whether each statement has the hits and the misses that its probability calls for."""
    can_be_true = [edges[1].any() for edges in layers.used_edges(log_weights)]
    return all(
        (can_be_true[hit] or probability == 0) and (can_be_true[miss] or probability == 1)
        for hit, miss, probability in statements
    )


def _newton(layers: Layers, log_weights: list[Floats], statements: list[Statement]) -> _Fit:
    # If the statements can be met, Z never falls below the weight of the lightest state.
    hopeless = sum(weights[np.isfinite(weights)].min() for weights in log_weights) - 1
    world = Tilted(layers, log_weights, statements, np.zeros(len(statements)))
    if not np.isfinite(world.errors).all():
        raise TooLarge("a stated probability concerns an event too rare to compute with.")
    for _ in range(MAX_STEPS):
        step = _newton_step(world)
        if np.abs(world.errors).max() < TOLERANCE:
            return _Fit(world.log_weights, final=np.abs(step).max() < AT_REST)
        better = _improved(world, step, hopeless)
        if better is None or (np.abs(world.errors).max() > FAR and better.log_z > hopeless):
            # This step would be exact if the statements had no bearing on each other.
            direct = _improved(world, -world.errors, hopeless)
            if better is None or (direct and direct.misfit < better.misfit):
                better = direct
        if better is None:
            break
        if better.log_z < hopeless:
            return _Fit(None, final=True)
        world = better
    return _Fit(None, final=False)


def _newton_step(world: Tilted) -> Floats:
    """−Hessian⁻¹·gradient, scaled so that a statement on a rare event counts like any other."""
    products = world.mean_products()
    scale = np.sqrt(products.diagonal())
    hessian = (products - np.outer(world.means, world.means)) / np.outer(scale, scale)
    values, vectors = np.linalg.eigh(hessian)
    slopes = vectors.T @ (world.means / scale)
    # Along a flat direction, statements repeat each other. If ln Z slopes there they disagree,
    # and a long step will show it. If not, there is nothing to do.
    flat = FLAT * max(1, values[-1])
    slopes[(values < flat) & (np.abs(slopes) < TOLERANCE)] = 0
    return -(vectors @ (slopes / np.maximum(values, flat))) / scale


def _improved(world: Tilted, step: Floats, hopeless: float) -> Tilted | None:
    """The world after the step, or after the largest half, quarter… of it that helps."""
    step = step / max(1, np.abs(step).max() / LONGEST)
    for _ in range(HALVINGS):
        trial, expected_fall = world.moved(step), -(world.means @ step)
        if expected_fall > RESOLUTION * max(1, abs(world.log_z)):
            # ln Z hardly feels a statement on a rare event, which must not go astray meanwhile.
            helps = world.log_z - trial.log_z > ENOUGH * expected_fall
            helps = helps and np.abs(trial.errors).max() < np.abs(world.errors).max() + FAR
        else:
            helps = trial.misfit < (1 - ENOUGH) * world.misfit
        if helps or trial.log_z < hopeless:
            return trial
        step = step / 2
    return None
