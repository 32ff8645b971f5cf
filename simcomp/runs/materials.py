"""World, language and space, built from their settings."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import numpy as np

from simcomp.core.arrays import Bools, Floats
from simcomp.core.files import read_text
from simcomp.core.paths import CONF
from simcomp.errors import InputError
from simcomp.network.task import Task
from simcomp.runs.settings import Design, LanguageSettings, WorldSettings
from simcomp.runs.stopwatch import Stopwatch
from simcomp.simulation.formats.dispace import read_observations, read_vectors
from simcomp.simulation.formats.mesh_set import MeshSet, read_set
from simcomp.simulation.language.expansion import readings
from simcomp.simulation.language.holdout import read_holdout
from simcomp.simulation.language.language import Language
from simcomp.simulation.language.rules import read_rules
from simcomp.simulation.language.table import read_readings
from simcomp.simulation.logic.compiler import Logic
from simcomp.simulation.logic.diagram import Diagram
from simcomp.simulation.logic.scope import Scope
from simcomp.simulation.logic.syntax import Source
from simcomp.simulation.semantic import exact_probabilities
from simcomp.simulation.space.competitive import competitive_layer
from simcomp.simulation.space.space import Space
from simcomp.simulation.space.subset import subset
from simcomp.simulation.world import World
from simcomp.simulation.world.microworld import Microworld
from simcomp.simulation.world.observed import ObservedWorld
from simcomp.simulation.world.ordering import by_argument

MAX_CELLS = 300_000_000


def _refuse_size(**sides: int) -> None:
    if math.prod(sides.values()) > MAX_CELLS:
        sizes = " by ".join(f"{size:,} {name}" for name, size in sides.items())
        raise InputError(f"{sizes} is over {MAX_CELLS:,} values. Use fewer of either.")


def source(settings: WorldSettings | LanguageSettings, group: str) -> Source:
    if settings.path:
        return Source(read_text(settings.path), settings.path)
    return Source(settings.text or "", f"{group}.text")


@dataclass
class Materials:
    """Each part is built when it is first asked for."""

    design: Design
    stage: Stopwatch = field(default_factory=Stopwatch)

    @cached_property
    def world(self) -> World | None:
        settings = self.design.world
        if self.design.language.kind == "mesh":  # a set has no formulas to go with a world
            return None
        with self.stage("world"):
            if settings.kind == "observations" and settings.path:
                return ObservedWorld(*read_observations(settings.path), settings.path)
            text = source(settings, "world")
            return Microworld(text.text, text.name) if settings.kind == "rules" else None

    @cached_property
    def scope(self) -> Scope:
        return self.world.scope if self.world else Scope.of(self.space.atoms if self.space else [])

    @cached_property
    def logic(self) -> Logic:
        return self.world.logic if self.world else Logic(by_argument(list(self.scope.atoms)))

    @cached_property
    def space(self) -> Space | None:
        settings, world = self.design.space, self.world
        with self.stage("space"):
            if settings.kind == "file":
                return read_vectors(str(settings.path), list(world.scope.atoms) if world else None)
            if world is None:
                return None
            _refuse_size(samples=settings.samples, atoms=len(world.scope.atoms))
            rng = np.random.default_rng(self.design.seed)
            states = world.sample(settings.samples, rng)
            reduce = competitive_layer if settings.kind == "competitive" else subset
            options = settings.model_dump(exclude={"kind", "samples"})
            return Space(list(world.scope.atoms), reduce(states, rng, **options))

    @cached_property
    def _mesh(self) -> MeshSet | None:
        settings = self.design.language
        return read_set(str(settings.path)) if settings.kind == "mesh" else None

    @cached_property
    def language(self) -> Language:
        settings = self.design.language
        with self.stage("language"):
            if self._mesh:
                return self._mesh.language.biased(settings.length_bias)
            scope = self.scope
            try:
                if settings.kind == "table":
                    found = read_readings(str(settings.path), scope)
                else:
                    found = readings(read_rules(source(settings, "language"), scope))
                return Language.of(found, self.logic).biased(settings.length_bias)
            except InputError as error:
                if Path(settings.path or "").is_relative_to(CONF):
                    hint = "Choose a language for this world; language=none checks a world alone."
                    raise InputError(f"{error}\n{hint}") from None
                raise

    @cached_property
    def _situations(self) -> Diagram:
        return self.logic.flatten(self.language.situations)

    @cached_property
    def inputs(self) -> Floats:
        """What a Mesh network gets for each word."""
        return self._mesh.inputs if self._mesh else np.eye(len(self.language.tree.vocabulary))

    @cached_property
    def held_out(self) -> dict[str, Bools]:
        path = self.design.holdout.path
        return read_holdout(path, self.language, self.scope, self.logic) if path else {}

    @cached_property
    def task(self) -> Task:
        language, held = self.language, np.any(list(self.held_out.values()), axis=0)
        with self.stage("space"):
            if self._mesh:
                targets = self._mesh.situations
            else:
                assert self.space
                _refuse_size(prefixes=len(language.tree), dimensions=len(self.space.vectors))
                targets = self.space.of(self._situations)
        if self.space and len(self.space.vectors) != targets.shape[1]:
            raise InputError(
                f"The set's targets have {targets.shape[1]} dimensions and the vectors "
                f"{len(self.space.vectors)}. Use the vectors that the set was made from."
            )
        return Task(language.tree, language.weights * ~held, language.situation, targets)

    @cached_property
    def prefix_probabilities(self) -> Floats | None:
        if self.world is None:
            return None
        with self.stage("exact"):
            sets, own = self.language.situations_by_prefix
            return exact_probabilities(self.world, self.language, sets)[own]

    @cached_property
    def possible(self) -> Bools | None:
        """Of each sentence."""
        if self.world is None:
            return None
        probabilities = self.world.probabilities(self._situations)
        return (probabilities > 0)[self.language.situation]
