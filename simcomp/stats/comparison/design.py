"""The rows and columns on which all predictors of one outcome are compared."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from simcomp.core.arrays import Bools, Floats, Ints
from simcomp.errors import InputError
from simcomp.human.alignment import Aligned
from simcomp.human.baseline import word_types
from simcomp.stats.comparison.fitting import Groups

REDUNDANT = 1e-9  # a column with less of its variance to itself repeats those before it
FEWEST_UNITS = 8  # with fewer, no permutation of them gives p < 0.01
MAX_LEVELS = 5_000  # of words or participants, whichever are fewer; time grows with its cube
CONDITION_MEAN = "condition mean"


class Terms(NamedTuple):
    """The names of the columns in a comparison, and how many previous words count."""

    predictors: list[str]
    baseline: list[str]
    spillover: int
    exclude: list[str]


class Columns(NamedTuple):
    """The columns of a regression with a predictor.

    Attributes:
        values: The columns, standardised: the baseline's, the predictor's, then the outcome.
        added: For each of the predictor's, how many words back it is and what it was divided by.
    """

    values: Floats
    added: list[tuple[int, float]]


class Design:
    """One outcome's usable rows, how they are grouped, and the baseline's columns.

    Too few rows are refused, as are two for one word without participants. If the outcome holds
    condition means, the rows that share one are averaged into a single row.

    Attributes:
        aligned: The data.
        outcome: The column to explain.
        terms: What is compared.
        left_out: How many rows were lost for each reason; a row counts under its first.
        word: For each row that is used, its word as a row of the texts' words.
        word_type: For each row, a number that all occurrences of its word share.
        unit: For each row, its item, text or sentence, which is held out or permuted as a whole.
        unit_name: Which of these it is.
        groups: The rows' words and participants, if there are several participants.
        baseline: The constant, the baseline with its previous values, and the outcome.
        outcome_scale: What the outcome was divided by.
    """

    def __init__(self, aligned: Aligned, outcome: str, terms: Terms) -> None:
        self.aligned, self.outcome, self.terms = aligned, outcome, terms
        self._rows, self.left_out = _usable_rows(aligned, outcome, terms)
        self._lags = range(terms.spillover + 1)
        self._shared_mean = aligned.shared_means(outcome)
        self.word = aligned.texts.word_of_row[self._rows]
        if not len(self.word):
            raise self._too_few()
        if self._shared_mean is None:
            self.word_type = pd.factorize(word_types(aligned.texts.words["word"]))[0][self.word]
            self.unit, self.unit_name = _units(aligned, self._rows)
            self.groups = _groups(aligned, self._rows)
        else:
            self._shared_mean = self._shared_mean[self._rows]
            self.word = self.word[np.unique(self._shared_mean, return_index=True)[1]]
            self.word_type = self.unit = np.arange(len(self.word))
            self.unit_name, self.groups = CONDITION_MEAN, None

        known = [self.values(name, back) for name in terms.baseline for back in self._lags]
        columns = np.column_stack([np.ones(len(self.word)), *(_standardised(c)[0] for c in known)])
        columns = columns[:, _independent(columns)]
        if len(np.unique(self.word)) <= columns.shape[1] + len(self._lags):
            raise self._too_few()
        y, self.outcome_scale = _standardised(self.values(outcome))
        if not y.any():
            raise InputError(f"{aligned.data.source}: '{outcome}' never varies. Leave it out.")
        self.baseline: Floats = np.column_stack([columns, y])

    def values(self, name: str, back: int = 0) -> Floats:
        """For each row that is used, the column `name` at the word `back` words before."""
        values = self.aligned.values(name, back)[self._rows]
        if self._shared_mean is None:
            return values
        return pd.Series(values).groupby(self._shared_mean).mean().to_numpy()

    def with_predictor(self, name: str) -> Columns:
        """The baseline's columns, and those of `name` and its previous values that are new."""
        own, divisors = zip(
            *(_standardised(self.values(name, back)) for back in self._lags), strict=True
        )
        known = self.baseline.shape[1] - 1
        values = np.column_stack([self.baseline[:, :-1], *own, self.baseline[:, -1]])
        kept = _independent(values[:, :-1])
        added = [(column - known, divisors[column - known]) for column in kept[known:]]
        return Columns(values if len(added) == len(own) else values[:, [*kept, -1]], added)

    def _too_few(self) -> InputError:
        what = "words" if self._shared_mean is None else "condition means"
        lost = "".join(f" {n:,} rows: {reason}." for reason, n in self.left_out.items())
        return InputError(
            f"{self.aligned.data.source}: '{self.outcome}' can be used at "
            f"{len(np.unique(self.word))} {what}, too few for these regressions.{lost} "
            "Try spillover=0, a shorter baseline such as baseline=[], or fewer predictors."
        )


def _standardised(values: Floats) -> tuple[Floats, float]:
    """With mean 0 and variance 1, and the divisor. A constant, up to rounding, becomes 0."""
    scale = float(values.std())
    if scale <= 1e-12 * np.abs(values).max():
        return np.zeros(len(values)), 1.0
    return (values - values.mean()) / scale, scale


def _independent(columns: Floats) -> list[int]:
    """The columns that those before them do not add up to."""
    left, kept = columns.T @ columns, []
    for column in range(len(left)):
        if left[column, column] > REDUNDANT * len(columns):
            kept.append(column)
            left = left - np.outer(left[column], left[column]) / left[column, column]
    return kept


def _usable_rows(aligned: Aligned, outcome: str, terms: Terms) -> tuple[Bools, dict[str, int]]:
    """Which rows every regression of the outcome can use, and how many each reason cost."""
    rows = np.ones(len(aligned.data.table), bool)
    left_out: dict[str, int] = {}

    def lose(lost: Bools, reason: str) -> None:
        if count := int((rows & lost).sum()):
            left_out[reason] = left_out.get(reason, 0) + count
            rows[lost] = False

    lose(~np.isfinite(aligned.values(outcome)), f"no value of {outcome}")
    if aligned.participant is not None:
        lose(aligned.participant < 0, "no participant")
    for name in terms.exclude:
        lose(aligned.is_marked(name), f"excluded by {name}")
    too_early = aligned.words_before[aligned.texts.word_of_row] < terms.spillover
    lose(too_early, "too near the start of a text for spillover")
    for back in range(terms.spillover + 1):
        for name in [*terms.baseline, *terms.predictors]:
            reason = f"no value of {name}" + (" at a previous word" if back else "")
            lose(~np.isfinite(aligned.values(name, back)), reason)
    return rows, left_out


def _groups(aligned: Aligned, rows: Bools) -> Groups | None:
    """The rows' words and participants; or None for one reader, who may read a word only once."""
    word = aligned.texts.word_of_row[rows]
    if aligned.participant is not None and np.ptp(aligned.participant[rows]) > 0:
        factors = [pd.factorize(levels)[0] for levels in (word, aligned.participant[rows])]
        sizes = [int(levels.max()) + 1 for levels in factors]
        if min(sizes) > MAX_LEVELS:
            raise InputError(
                f"{aligned.data.source} has {sizes[0]:,} words and {sizes[1]:,} participants; the "
                f"limit is {MAX_LEVELS:,} for one of the two. Compare the words' means."
            )
        return Groups(factors, sizes)
    if (again := pd.Series(word).duplicated().to_numpy()).any():
        twice = np.flatnonzero(rows)[word == word[again.argmax()]]
        raise InputError(
            f"{aligned.data.where(twice[1])} is about the same word as "
            f"{aligned.data.where(twice[0])}. If people differ there, add "
            "columns.participant=NAME. If texts do, add context=NAME. Average anything else, such "
            "as a network's seeds."
        )
    return None


def _units(aligned: Aligned, rows: Bools) -> tuple[Ints, str]:
    """Each row's unit, and what the units are: items or texts if there are enough, else sentences.

    They are numbered by the alphabetical order of their sentences, so that the order of a file's
    rows does not change the folds.
    """
    words, word = aligned.texts.words, aligned.texts.word_of_row[rows]
    sentence = pd.Series(pd.factorize(words["sentence"], sort=True)[0][word])
    text = pd.factorize(words["text"])[0][word]
    larger = {}
    if "item" in aligned.data.table:
        item = aligned.data.labels("item", gaps=True).codes[rows]
        holds_whole_texts = pd.Series(item).groupby(text).nunique().max() == 1
        if item.min() >= 0 and holds_whole_texts:
            larger["item"] = item
    if words["text"].nunique() < words["sentence_id"].max():
        larger["text"] = text
    for name, ids in larger.items():
        if len(np.unique(ids)) >= FEWEST_UNITS:
            by_unit = sentence.groupby(ids)
            keys = pd.DataFrame({"least": by_unit.min(), "mean": by_unit.mean()})
            return keys.sort_values(["least", "mean"]).index.get_indexer(ids), name
    return pd.factorize(sentence, sort=True)[0], "sentence"
