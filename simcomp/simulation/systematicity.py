"""How well sentences that were never trained are understood."""

from collections import defaultdict

import numpy as np
import pandas as pd

from simcomp.core.arrays import Bools, Floats
from simcomp.simulation.language.language import Language
from simcomp.simulation.logic.formula import Formula, conjunction
from simcomp.simulation.logic.scope import ARGUMENT, Scope
from simcomp.simulation.space.space import Space, comprehension
from simcomp.simulation.world import World

COLUMNS = ["group", "sentence", "meaning_trained", "described", "competing", "score", "competitors"]


def _neighbours(scope: Scope) -> dict[str, set[str]]:
    """For each atom, those declared with it that differ in one argument at most."""
    slots = defaultdict(set)
    for name, family in scope.family.items():
        for argument in ARGUMENT.finditer(name):
            slots[family, name[: argument.start()], name[argument.end() :]].add(name)
    near: dict[str, set[str]] = {name: set() for name in scope.atoms}
    for names in slots.values():
        for name in names:
            near[name] |= names
    return near


def competitors(world: World, events: list[Formula]) -> list[list[str]]:
    """For each event, the atoms one argument away from its own that the world rules out with it.

    An impossible event has none, and an atom that is never true competes with nothing.
    """
    atoms, near = world.scope.atoms, _neighbours(world.scope)

    def possible(formulas: list[Formula]) -> Bools:
        return world.probabilities(world.logic.diagram(formulas)) > 0

    never = {name for name, ok in zip(atoms, possible([*atoms.values()]), strict=True) if not ok}
    pairs = []  # the number of an event, and an atom that may compete with it
    for n in np.flatnonzero(possible(events)):
        own = events[n].atoms()
        candidates = set().union(*(near[name] for name in own)) - own - never
        pairs += [(n, name) for name in sorted(candidates)]
    found: list[list[str]] = [[] for _ in events]
    together = possible([conjunction([events[n], atoms[name]]) for n, name in pairs])
    for (n, name), compatible in zip(pairs, together, strict=True):
        if not compatible:
            found[n].append(name)
    return found


# score = comprehension(described event) − the mean of comprehension(competitor)
def systematicity(
    world: World,
    space: Space,
    language: Language,
    situations: Floats,
    groups: dict[str, Bools],
    outputs: Floats,
) -> pd.DataFrame:
    """A row for each held-out sentence that has competitors. `outputs` are the last words'."""
    held = np.any(list(groups.values()), axis=0)
    events = {language.situation[s]: language.meanings[s] for s in np.flatnonzero(held)}
    rivals = dict(zip(events, competitors(world, list(events.values())), strict=True))
    tree, column = language.tree, {atom: j for j, atom in enumerate(space.atoms)}
    trained = set(language.situation[~tree.paths_with(held)[tree.path_of]])
    rows = []
    for group, members in groups.items():
        for s in np.flatnonzero(members):
            z = language.situation[s]
            if names := rivals[z]:
                vectors = np.vstack([situations[z], space.vectors.T[[column[a] for a in names]]])
                described, *competing = comprehension(vectors, outputs[s, None])[0]
                scores = described, np.mean(competing), described - np.mean(competing)
                sentence = language.texts_so_far[s]
                rows.append((group, sentence, z in trained, *scores, " | ".join(names)))
    return pd.DataFrame(rows, columns=COLUMNS)
