"""What a language and its world say of each prefix: how likely it is, and what it leaves open."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from simcomp.core.arrays import Floats, Ints
from simcomp.simulation import semantic
from simcomp.simulation.information import entropy, entropy_from_sums, x_log_x
from simcomp.simulation.language.language import Language


@dataclass(frozen=True)
class Simulation:
    """All that the information measures need.

    Args:
        language: The sentences, each with its situation.
        situations: The vector of each situation.
        frequencies: How often each sentence occurs.
        exact: The world's own probabilities, if there is a world.
        semantic_entropy: What semantic entropy is taken over.
    """

    language: Language
    situations: Floats
    frequencies: Floats
    exact: semantic.ExactProbabilities | None
    semantic_entropy: Literal["situations", "dimensions"]

    @cached_property
    def frequency(self) -> Floats:
        """For each prefix, the summed frequency of the sentences that start with it."""
        return self.language.tree.total(self.frequencies)

    # H_syn(i) = −Σ_sentences P(sentence | w_1…i)·ln P(sentence | w_1…i)      Eq. 2
    @cached_property
    def syntactic_entropy(self) -> Floats:
        """For each prefix. A sentence that ends there is one of its continuations."""
        return entropy_from_sums(
            self.frequency, self.language.tree.total(x_log_x(self.frequencies))
        )


@dataclass(frozen=True)
class Prefixes:
    """Some `nodes` of the language's tree, the empty prefix first; −1 is one that it lacks.

    Each property has a value for each node, or NaN where that has no definition.
    """

    simulation: Simulation
    nodes: Ints

    @property
    def frequency(self) -> Floats:
        """The frequency of the sentences that start with it."""
        return self._in_language(self.simulation.frequency[self.nodes])

    @property
    def syntactic_entropy(self) -> Floats:
        """The entropy over the sentences that start with it."""
        return self._in_language(self.simulation.syntactic_entropy[self.nodes])

    @property
    def belief(self) -> Floats:
        """The belief τ that some situation which it leaves open is the case."""
        return self._in_language(self.vectors.mean(axis=1)[self.row])

    @property
    def semantic_entropy(self) -> Floats:
        """The entropy of the beliefs in the situations, or of its own vector."""
        if self.simulation.semantic_entropy == "situations":
            values = semantic.entropy_of_sets(self._sets, self.vectors, self.simulation.situations)
        else:
            values = entropy(self.vectors)
        return self._in_language(values[self.row])

    @cached_property
    def probability(self) -> Floats:
        """The world's exact probability that some situation which it leaves open is the case."""
        if self.simulation.exact is None:
            return np.full(len(self.nodes), np.nan)
        return self._in_language(self.simulation.exact.of(self._meanings[0])[self.row])

    @cached_property
    def vectors(self) -> Floats:
        """A row for each distinct meaning among the prefixes."""
        return semantic.disjunctions(self.simulation.situations, self._sets)

    def targets(self, among: Ints) -> Floats:
        """For the nodes at these places, the vector of the sentence that ends there; else zeros.

        Where the same words end sentences with different meanings, it is their disjunction.
        """
        ending = self.simulation.language.situations_by_end
        sets = [ending.get(node, ()) for node in self.nodes[among].tolist()]
        return semantic.disjunctions(self.simulation.situations, [(), *sets])[1:]

    @property
    def row(self) -> Ints:
        """Each node's row of `vectors`. A node outside the language has the empty prefix's."""
        return self._meanings[1]

    @property
    def _sets(self) -> semantic.Sets:
        """For each row of `vectors`, the situations that its prefixes leave open."""
        sets = self.simulation.language.situations_by_prefix[0]
        return [sets[number] for number in self._meanings[0]]

    @cached_property
    def _meanings(self) -> tuple[Ints, Ints]:
        """The numbers of the sets of situations that the nodes leave open, and each node's."""
        own = self.simulation.language.situations_by_prefix[1]
        return np.unique(own[self.nodes.clip(min=0)], return_inverse=True)

    def _in_language(self, values: Floats) -> Floats:
        return np.where(self.nodes < 0, np.nan, values)
