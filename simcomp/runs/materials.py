"""World, language and space, built from their settings."""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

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
from simcomp.simulation.prefixes import Simulation
from simcomp.simulation.semantic import ExactProbabilities
from simcomp.simulation.space import MAX_DIMENSIONS
from simcomp.simulation.space.competitive import competitive_layer
from simcomp.simulation.space.covering import covered
from simcomp.simulation.space.space import Space
from simcomp.simulation.space.subset import subset
from simcomp.simulation.world import World
from simcomp.simulation.world.microworld import Microworld
from simcomp.simulation.world.observed import ObservedWorld
from simcomp.simulation.world.ordering import by_argument

MAX_CELLS = 300_000_000  # in one array: 2.4 GB


def _refuse_size(**sides: int) -> None:
    if math.prod(sides.values()) > MAX_CELLS:
        sizes = " by ".join(f"{size:,} {name}" for name, size in sides.items())
        raise InputError(f"{sizes} is over {MAX_CELLS:,} values. Use fewer of either.")


def _source(settings: WorldSettings | LanguageSettings, group: str) -> Source:
    if settings.path:
        return Source(read_text(settings.path), settings.path)
    return Source(settings.text or "", f"{group}.text")


def _is_built_in(language: Source) -> bool:
    return any(language.text == read_text(file) for file in CONF.glob("language/*.language"))


@dataclass
class Materials:
    """The parts that a `design` describes, each built when it is first asked for.

    A `twin` has the same world and language, and lends them. `stage` times the building.
    """

    design: Design
    twin: "Materials | None" = None
    stage: Stopwatch = field(default_factory=Stopwatch)

    @cached_property
    def world(self) -> World | None:
        """None for `world=none`, and for a Mesh set, which has no formulas to go with one."""
        settings = self.design.world
        if self.twin:
            return self.twin.world
        if settings.kind == "none" or self.design.language.kind == "mesh":
            return None
        with self.stage("world"):
            if settings.kind == "observations" and settings.path:
                return ObservedWorld(*read_observations(settings.path), settings.path)
            laws = _source(settings, "world")
            return Microworld(laws.text, laws.name)

    @cached_property
    def scope(self) -> Scope:
        """The names that formulas may use: the world's, or else the atoms of the vectors."""
        return self.world.scope if self.world else Scope.of(self.space.atoms if self.space else [])

    @cached_property
    def logic(self) -> Logic:
        """What compiles formulas over those atoms."""
        return self.world.logic if self.world else Logic(by_argument(list(self.scope.atoms)))

    @cached_property
    def space(self) -> Space | None:
        """The atoms' vectors. None if there is neither a world nor a file of them."""
        settings, world = self.design.space, self.world
        with self.stage("space"):
            if settings.kind == "file":
                return read_vectors(str(settings.path), list(world.scope.atoms) if world else None)
            if world is None:
                return None
            _refuse_size(samples=settings.samples, atoms=len(world.scope.atoms))
            if self.design.language.kind != "none":  # before the space is trained, which is slow
                _refuse_size(prefixes=len(self.language.tree), dimensions=settings.dimensions)
            rng = np.random.default_rng(self.design.seed)
            states = world.sample(settings.samples, rng)
            reduce = competitive_layer if settings.kind == "competitive" else subset
            options = settings.model_dump(exclude={"kind", "samples"})
            vectors = reduce(states, rng, **options)
            if settings.kind == "covering" and self.design.language.kind != "none":
                limit = min(MAX_DIMENSIONS, MAX_CELLS // len(self.language.tree))
                vectors = covered(vectors, world, self._diagram, rng, limit)
            return Space(list(world.scope.atoms), vectors)

    @cached_property
    def _mesh(self) -> MeshSet | None:
        settings = self.design.language
        return read_set(str(settings.path)) if settings.kind == "mesh" else None

    @cached_property
    def language(self) -> Language:
        """Every sentence or discourse, with its weight and its situations."""
        settings = self.design.language
        if self.twin:
            return self.twin.language
        with self.stage("language"):
            if self._mesh:
                language = self._mesh.language
            elif settings.kind == "table":
                rows = read_readings(str(settings.path), self.scope, settings.context)
                language = Language.of(rows, self.logic)
            else:
                language = self._from_rules(_source(settings, "language"))
            return language.biased(settings.length_bias)

    def _from_rules(self, rules: Source) -> Language:
        scope, logic = self.scope, self.logic
        try:
            return Language.of(readings(read_rules(rules, scope)), logic)
        except InputError as error:
            if _is_built_in(rules):
                hint = "Choose a language for this world; language=none checks a world alone."
                raise InputError(f"{error}\n{hint}") from None
            raise

    @cached_property
    def _diagram(self) -> Diagram:
        return self.twin._diagram if self.twin else self.logic.flatten(self.language.situations)

    @cached_property
    def inputs(self) -> Floats:
        """What a Mesh network gets for each word."""
        return self._mesh.inputs if self._mesh else np.eye(len(self.language.tree.vocabulary))

    @cached_property
    def held_out(self) -> dict[str, Bools]:
        """For each group of the holdout, which sentences are in it."""
        path = self.design.holdout.path
        return read_holdout(path, self.language, self.scope, self.logic) if path else {}

    @cached_property
    def situations(self) -> Floats:
        """The vector of each situation that the language describes."""
        space = self.space
        if self._mesh:
            dimensions = self._mesh.situations.shape[1]
            if space and len(space.vectors) != dimensions:
                raise InputError(
                    f"The set's targets have {dimensions} dimensions and the vectors "
                    f"{len(space.vectors)}. Use the vectors that the set was made from."
                )
            return self._mesh.situations
        assert space
        _refuse_size(prefixes=len(self.language.tree), dimensions=len(space.vectors))
        with self.stage("space"):
            return space.of(self._diagram)

    @cached_property
    def task(self) -> Task:
        """What a network has to learn."""
        language, weights = self.language, self.language.weights.copy()
        for sentences in self.held_out.values():
            weights[language.tree.paths_with(sentences)] = 0
        return Task(language.tree, weights, language.situation, self.situations)

    @cached_property
    def possible(self) -> Bools | None:
        """Whether each sentence can be true. None without a world."""
        if self.world is None:
            return None
        return (self.world.probabilities(self._diagram) > 0)[self.language.situation]

    @cached_property
    def exact(self) -> ExactProbabilities | None:
        """The probabilities of the prefixes' meanings. None without a world."""
        if self.twin:
            return self.twin.exact
        return ExactProbabilities(self.world, self.language) if self.world else None

    def simulation(
        self, frequencies: Floats, semantic_entropy: Literal["situations", "dimensions"]
    ) -> Simulation:
        """What the information measures need, where the sentences have these frequencies."""
        return Simulation(self.language, self.situations, frequencies, self.exact, semantic_entropy)
