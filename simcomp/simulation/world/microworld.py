"""A world given by laws: P(state) ∝ the product of the factors whose condition holds in it."""

from collections import defaultdict
from contextlib import suppress

import numpy as np

from simcomp.core.arrays import Bools, Floats
from simcomp.errors import InputError
from simcomp.simulation.logic.compiler import Function, Logic, TooLarge
from simcomp.simulation.logic.diagram import Diagram
from simcomp.simulation.logic.formula import atom, equivalence
from simcomp.simulation.logic.syntax import Source
from simcomp.simulation.world import chain
from simcomp.simulation.world.laws import Law, read_laws
from simcomp.simulation.world.ordering import candidates

BUDGETS = (200_000, 2_000_000)  # nodes; every order is tried cheaply before any is tried at length
Compiled = tuple[Logic, Function, dict[str, float]]  # all laws joined, and each factor's weight


class Contradiction(InputError):
    def __init__(self, message: str, conflict: tuple[str, ...] = ()) -> None:
        super().__init__(message)
        self.conflict = conflict


class Microworld:
    def __init__(self, text: str, name: str = "world") -> None:
        self.scope, laws = read_laws(Source(text, name))
        try:
            logic, joint, factors = _compile_in_some_order(list(self.scope.atoms), laws)
            if not joint.satisfiable():
                raise _contradiction(name, logic.variables, laws)
            self._chain = chain.chain_of(logic.flatten([joint]), factors)
        except TooLarge as error:
            raise TooLarge(f"{name}: {error}") from None
        self.states: int = joint.sat_count(len(logic.variables))
        self.logic = Logic([variable for variable in logic.variables if variable not in factors])

    def probabilities(self, diagram: Diagram) -> Floats:
        return chain.probabilities(self._chain, diagram)

    def sample(self, count: int, rng: np.random.Generator) -> Bools:
        levels = [self.logic.level[name] for name in self.scope.atoms]
        return np.ascontiguousarray(chain.sample(self._chain, count, rng)[levels].T)


def _compile(order: list[str], laws: list[Law], budget: int) -> Compiled:
    """Each factor is a variable, true when its condition is, placed after that condition."""
    level = {name: n for n, name in enumerate(order)}
    formulas, factors, after = [], {}, defaultdict(list)
    for n, law in enumerate(laws):
        if law.factor is None:
            formulas.append(law.formula)
        elif atoms := law.formula.atoms():
            factors[name := f"factor {n}"] = law.factor
            after[max(atoms, key=level.__getitem__)].append(name)
            formulas.append(equivalence(atom(name), law.formula))
    logic = Logic([v for name in order for v in (name, *after[name])], budget)
    return logic, logic.all_of(map(logic.compile, formulas)), factors


def _compile_in_some_order(atoms: list[str], laws: list[Law]) -> Compiled:
    for budget in BUDGETS:
        tried = []
        for order in candidates(atoms, [law.formula for law in laws]):
            with suppress(TooLarge):
                if order not in tried:
                    return _compile(order, laws, budget)
            tried.append(order)
    raise TooLarge(
        f"the decision diagram needs over {BUDGETS[-1]:,} nodes. "
        "Use fewer atoms, or fewer laws that tie different individuals together."
    )


def _contradiction(name: str, order: list[str], laws: list[Law]) -> Contradiction:
    from simcomp.simulation.world.conflict import smallest_conflict  # loads SciPy's solvers

    logic, constraints = Logic(order), [law for law in laws if law.factor is None]
    problem = f"{name}: no state meets all constraints."
    try:
        found, fewest = smallest_conflict(logic, [logic.compile(c.formula) for c in constraints])
    except (TooLarge, TimeoutError):
        return Contradiction(f"{problem} Too many are involved to list; try smaller sets.")
    labels = tuple(constraints[k].label for k in found)
    kind = "a smallest set that conflicts" if fewest else "a conflicting set with none to spare"
    return Contradiction("\n  ".join([f"{problem} Change one of {kind}:", *labels]), labels)
