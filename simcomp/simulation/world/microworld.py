"""A world given by laws: P(state) ∝ the product of the factors whose condition holds in it."""

import numpy as np

from simcomp.core.arrays import Bools, Floats
from simcomp.errors import InputError
from simcomp.simulation.logic.compiler import Logic, TooLarge
from simcomp.simulation.logic.diagram import Diagram
from simcomp.simulation.logic.syntax import Source
from simcomp.simulation.world import chain
from simcomp.simulation.world.conflict import contradiction, unmet
from simcomp.simulation.world.laws import SMALLEST, read_laws
from simcomp.simulation.world.weighing import layers_of, log_weights_of


class Microworld:
    """The `World` that a text in the notation describes. `name` stands for it in messages.

    Raises:
        Contradiction: If its laws cannot all hold.
        InputError: If the text is faulty, or the world is past a limit.
    """

    def __init__(self, text: str, name: str = "world") -> None:
        self.name = name
        self.scope, laws = read_laws(Source(text, name))
        try:
            layers = layers_of(list(self.scope.atoms), laws)
            order = [variable for variable in layers.variables if variable in self.scope.atoms]
            if not layers.accepting.any():
                raise contradiction(name, order, laws)
            log_weights = log_weights_of(layers, laws)
        except TooLarge as error:
            raise TooLarge(f"{name}: {error}") from None
        if log_weights is None:
            raise unmet(name, order, laws)
        self._chain, self._possible = chain.chains_of(layers, log_weights, self.scope.atoms)
        self.states = layers.count_states(log_weights)
        self.logic = Logic(order)
        self._levels = [self.logic.level[atom] for atom in self.scope.atoms]
        self._refuse_rare_atoms()
        # No state is less likely than the least likely choices of all steps together.
        choices = zip(self._chain, self._possible, strict=True)
        rarest = [step.probability[allowed.probability].min() for step, allowed in choices]
        self._may_underflow = np.prod(rarest) < SMALLEST

    def probabilities(self, diagram: Diagram) -> Floats:
        """The exact probability of each root. It is 0 only for what is impossible."""
        found = chain.probabilities(self._chain, diagram)
        vanishing = diagram.roots[found < SMALLEST]
        if self._may_underflow and len(vanishing):
            possible = chain.probabilities(self._possible, diagram.select(vanishing))
            if possible.any():
                raise self._too_rare("a combination of atoms")
        return found

    def sample(self, count: int, rng: np.random.Generator) -> Bools:
        """`count` independent states, as (state, atom), with the atoms in the scope's order."""
        return np.ascontiguousarray(chain.sample(self._chain, count, rng)[self._levels].T)

    def sample_given(self, diagram: Diagram, rng: np.random.Generator) -> Bools:
        """One state, drawn exactly from those in which the diagram's one formula holds."""
        return chain.sample_given(self._chain, diagram, rng)[self._levels]

    def _refuse_rare_atoms(self) -> None:
        for name, step, allowed in zip(
            self.logic.variables, self._chain, self._possible, strict=True
        ):
            rare = (step.probability * step.reach).sum(axis=1) < SMALLEST
            possible = (allowed.probability & allowed.reach).any(axis=1)
            if_false, if_true = rare & possible
            if if_false or if_true:
                raise self._too_rare(f"'{name}'" if if_true else f"'not {name}'")

    def _too_rare(self, what: str) -> InputError:
        return InputError(
            f"{self.name}: {what} is possible, but its probability is under {SMALLEST}, too small "
            "to compute with. Use factors nearer to 1, or rule it out with 'never'."
        )
