"""What a network has to learn, and the errors to judge it by."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from simcomp.core.arrays import Bools, Floats, Ints, batches
from simcomp.simulation.language.tree import PrefixTree


@dataclass(frozen=True)
class Task:
    """After every word of a sentence, the target is the vector of the whole sentence.

    Training draws the paths of the tree: sentences, or whole discourses. An error is the squared
    error at each sentence's last word, summed over the sentences that are `judged`.
    """

    tree: PrefixTree
    weights: Floats  # of each path; 0 for one that is held out
    situation: Ints  # of each sentence
    targets: Floats  # one row for each situation

    @property
    def judged(self) -> Ints:
        """The trained sentences. If those that can go on leave an ideal learner no clear lead
        over a constant, only the others."""
        return self._standard[0]

    @property
    def baseline(self) -> float:
        """The error of the best constant output."""
        return self._standard[1]

    @property
    def floor(self) -> float:
        """The error of an ideal learner, whose output is the mean target of what may follow."""
        return self._standard[2]

    @cached_property
    def word_situation(self) -> Ints:
        """For each entry of `tree.paths`, the row of `targets` that is due after that word."""
        return self.situation[self.tree.sentence_at]

    def flushed_targets(self) -> Floats:
        """The targets without the tiny values that would be slow, subnormal numbers in float32."""
        return np.where(self.targets < 1e-20, 0, self.targets)

    def error(self, outputs: np.ndarray) -> float:
        """The error of these `outputs`, a row for each node of the tree, in their own precision."""
        targets, error = self.targets.astype(outputs.dtype), 0.0
        for rows in batches(self.judged, 512):  # so that the misses stay in cache
            miss = outputs[self.tree.sentence_ends[rows]] - targets[self.situation[rows]]
            error += float(np.square(miss).sum())
        return error

    # (baseline − error) / (baseline − floor)
    def gap_closed(self, error: float) -> float:
        """How far `error` is from the baseline (0) to the floor (1)."""
        gap = self.baseline - self.floor
        if gap < 1e-20:  # all targets are the same: measure against a miss of 0.1 a unit
            gap = 0.01 * len(self.judged) * self.targets.shape[1]
        return 1 - max(error - self.floor, 0) / gap

    @cached_property
    def _standard(self) -> tuple[Ints, float, float]:
        trained = np.flatnonzero(self.weights[self.tree.path_of])
        baseline, floor = self._baseline(trained), self._floor(trained)
        if floor < baseline / 2:
            return trained, baseline, floor
        complete = trained[~self._goes_on[trained]]
        return complete, self._baseline(complete), self._floor(complete)

    @cached_property
    def _goes_on(self) -> Bools:
        """For each sentence, whether a trained one has the same words and then more."""
        tree = self.tree
        within = self.weights[tree.owners] > 0
        within[tree.sentence_starts[1:] - 1] = False
        return np.isin(tree.sentence_ends, tree.paths[within])

    def _baseline(self, sentences: Ints) -> float:
        uses = np.bincount(self.situation[sentences], minlength=len(self.targets))
        return float(uses @ np.square(self.targets - uses @ self.targets / uses.sum()).sum(axis=1))

    def _floor(self, sentences: Ints) -> float:
        tree = self.tree
        entries = self.weights[tree.owners], (tree.paths, self.word_situation)
        due = csr_array(entries, shape=(len(tree), len(self.targets)))  # the weight of each target
        due.eliminate_zeros()
        undecided = sentences[np.diff(due.indptr)[tree.sentence_ends[sentences]] > 1]
        following = due[tree.sentence_ends[undecided]]
        ideal = following @ self.targets / following.sum(axis=1)[:, None]
        return float(np.square(ideal - self.targets[self.situation[undecided]]).sum())
