"""One regression, by maximum likelihood: least squares, or mixed if there are participants."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from threadpoolctl import ThreadpoolController

from simcomp.core.arrays import Bools, Floats, Ints
from simcomp.stats.comparison.intercepts import Crossed

EXACT = 1e-12  # the least share of an outcome's variance that counts as unexplained
LARGEST = 25.0  # of log(1 + λ · rows at a level); beyond it the rows of a level are all alike
USUAL_RATIOS = (0.1, 0.5)  # λ of words and of participants, from which a first search starts


class Groups(NamedTuple):
    """Each row's word and participant, counted from 0, and how many there are of each."""

    factors: list[Ints]
    sizes: list[int]

    def take(self, rows: Bools) -> "Groups":
        """The same for some of the rows."""
        return Groups([levels[rows] for levels in self.factors], self.sizes)


@dataclass(frozen=True)
class Fit:
    """A fitted regression of the last of some columns, y, on the others, X.

    Attributes:
        loglik: The log-likelihood, in nats.
        slopes: A coefficient for each column of X.
        unscaled: (X'V⁻¹X)⁻¹. Times `variance` it is the covariance of the slopes.
        variance: σ², of one row around its word's and participant's intercepts.
        ratios: The variances of the words' and the participants' intercepts, over σ².
        intercepts: For words and for participants, what each level is predicted to add to each
            column. Empty under least squares.
        rows_of_participant: How many rows each participant had.
    """

    loglik: float
    slopes: Floats
    unscaled: Floats
    variance: float
    ratios: Floats
    intercepts: list[Floats]
    rows_of_participant: Floats

    @property
    def to_residual(self) -> Floats:
        """The weights that turn the columns into y − Xβ."""
        return np.append(-self.slopes, 1)

    @property
    def participant_intercepts(self) -> Floats:
        """What each participant is predicted to add to y − Xβ. Only a mixed fit has them."""
        return self.intercepts[1] @ self.to_residual


def fit(columns: Floats, groups: Groups | None, start: Fit | None = None) -> Fit:
    """Regress the last of `columns` on the others, which are standardised and include a constant.

    With `groups`, the model is lme4's `y ~ X + (1 | word) + (1 | participant)`, with REML off.
    `start` is a similar fit, from whose variances the search begins.
    """
    n, none = len(columns), np.empty(0)
    if groups is None:
        return Fit(*_profiled(columns.T @ columns, 0.0, n), none, [], none)
    crossed = Crossed(columns, *groups)
    ratios = _best_ratios(crossed, n, start.ratios if start else np.array(USUAL_RATIOS))
    solution = crossed.solve(ratios)
    fitted = _profiled(solution.products, solution.log_determinant, n)
    return Fit(*fitted, ratios, crossed.intercepts(solution), crossed.counts[1])


# β = (X'V⁻¹X)⁻¹ X'V⁻¹y     σ² = (y − Xβ)'V⁻¹(y − Xβ) / n     −2 log L = log |V| + n (1 + log 2πσ²)
def _profiled(
    products: Floats, log_determinant: float, n: int
) -> tuple[float, Floats, Floats, float]:
    """The first four fields of a `Fit`, from [X y]'V⁻¹[X y] and log |V|."""
    unscaled = np.linalg.pinv(products[:-1, :-1], EXACT, hermitian=True)  # a fold may lack a column
    slopes = unscaled @ products[:-1, -1]
    variance = max((products[-1, -1] - slopes @ products[:-1, -1]) / n, EXACT)
    loglik = -(log_determinant + n * (1 + np.log(2 * np.pi * variance))) / 2
    return loglik, slopes, unscaled.astype(float), variance


# The search turns from NumPy to SciPy and back, whose threads would wait on each other's cores.
@ThreadpoolController().wrap(limits=1, user_api="blas")
def _best_ratios(crossed: Crossed, n: int, start: Floats) -> Floats:
    """The λ of words and of participants that make the data likeliest.

    The search is over √levels · log(1 + λ · rows at a level). On that scale the likelihood is
    about as curved for both factors, and still has a slope where a variance is 0.
    """
    levels = np.array([np.count_nonzero(counts) for counts in crossed.counts])

    def ratios(point: Floats) -> Floats:
        return np.expm1(point / np.sqrt(levels)) * levels / n

    def cost(point: Floats) -> float:
        solution = crossed.solve(ratios(point))
        return -_profiled(solution.products, solution.log_determinant, n)[0]

    first = np.sqrt(levels) * np.log1p(start * n / levels)
    bounds = [(0, LARGEST * np.sqrt(count)) for count in levels]
    # The step is large enough for a sum of a million terms; the gradient leaves under 1e-5 nats.
    options = {"eps": 1e-5, "gtol": 1e-3, "ftol": 1e-14}
    return ratios(minimize(cost, first, method="L-BFGS-B", bounds=bounds, options=options).x)


def log_densities(fitted: Fit, columns: Floats, groups: Groups | None) -> Floats:
    """The log density of rows that the fit has not seen, as a share for each row.

    Their words are new, so a word's rows share an unknown intercept. Their participants'
    intercepts are those of the fit, as uncertain as the number of rows behind them leaves them.
    """
    residual = columns @ fitted.to_residual
    if groups is None:
        return -(np.log(2 * np.pi * fitted.variance) + residual**2 / fitted.variance) / 2
    (word, participant), (of_words, of_participants) = groups.factors, fitted.ratios
    residual -= fitted.participant_intercepts[participant]
    uncertainty = of_participants / (1 + of_participants * fitted.rows_of_participant)
    variance = fitted.variance * (1 + uncertainty[participant])
    alone = -(np.log(2 * np.pi * variance) + residual**2 / variance) / 2

    # For a word's rows, with covariance diag(v) + τ², add ½ τ² (Σ r/v)² / k − ½ log k,
    # where k = 1 + τ² Σ 1/v.
    shared = fitted.variance * of_words
    k = 1 + shared * np.bincount(word, 1 / variance)
    together = (shared * np.bincount(word, residual / variance) ** 2 / k - np.log(k)) / 2
    return alone + together[word] / np.bincount(word)[word]
