"""World, language and space, built from their settings."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from time import perf_counter

import numpy as np
import pandas as pd

from simcomp.arrays import Bools, Floats
from simcomp.errors import InputError
from simcomp.files import read_text
from simcomp.formats.dispace import read_observations, read_vectors
from simcomp.formats.mesh_set import MeshSet, read_set
from simcomp.language.expansion import readings
from simcomp.language.holdout import read_holdout
from simcomp.language.language import Language
from simcomp.language.rules import read_grammar
from simcomp.language.table import read_readings
from simcomp.logic.compiler import Logic
from simcomp.logic.scope import Scope
from simcomp.logic.syntax import Source
from simcomp.measures.semantic import exact_probabilities
from simcomp.network.task import Task
from simcomp.pipeline.settings import Design, LanguageSettings, WorldSettings
from simcomp.space.competitive import competitive_layer
from simcomp.space.space import Space
from simcomp.space.subset import subset
from simcomp.world import World
from simcomp.world.microworld import Microworld
from simcomp.world.observed import ObservedWorld
from simcomp.world.ordering import by_argument


def source(settings: WorldSettings | LanguageSettings, group: str) -> Source:
    if settings.path:
        return Source(read_text(settings.path), settings.path)
    return Source(settings.text or "", f"{group}.text")


@dataclass
class Materials:
    """Each part is built when it is first asked for."""

    design: Design
    timings: dict[str, float] = field(default_factory=dict)

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        """Adds the seconds spent here, less those of the stages within, to `timings`."""
        start, within = perf_counter(), sum(self.timings.values())
        yield
        own = perf_counter() - start - (sum(self.timings.values()) - within)
        self.timings[name] = self.timings.get(name, 0) + own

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
            if settings.kind == "table":
                found = read_readings(str(settings.path), self.scope)
            else:
                found = readings(read_grammar(source(settings, "language"), self.scope))
            return Language.of(found, self.logic).biased(settings.length_bias)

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
                targets = self.space.of(self.logic.flatten(language.situations))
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
        probabilities = self.world.probabilities(self.logic.flatten(self.language.situations))
        return (probabilities > 0)[self.language.situation]

    def sentence_table(self) -> pd.DataFrame:
        """It can be read back as a language table."""
        language, groups = self.language, self.held_out
        text = {meaning: str(meaning) for meaning in set(language.meanings)}
        held = [[name if member else "" for member in groups[name]] for name in groups]
        return pd.DataFrame(
            {
                "sentence": language.texts,
                "meaning": [text[meaning] for meaning in language.meanings] or "",
                "weight": language.weights,
                "situation": language.situation,
                "possible": self.possible,
                "held_out": ["; ".join(filter(None, row)) for row in zip(*held, strict=True)] or "",
            }
        )

    def counts(self) -> dict[str, int | None]:
        counts = {
            "atoms": len(self.scope.atoms),
            "states": self.world.states if self.world else None,
        }
        if self.design.language.kind == "none":
            return counts
        tree, possible = self.language.tree, self.possible
        return counts | {
            "vocabulary": len(tree.vocabulary),
            "sentences": len(tree.ends),
            "situations": int(self.language.situation.max()) + 1,
            "impossible_sentences": None if possible is None else int((~possible).sum()),
            "prefixes": len(tree) - 1,
            "possible_prefixes": None
            if possible is None
            else int((tree.total(possible.astype(float))[1:] > 0).sum()),
        }
