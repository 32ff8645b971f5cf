"""A finished run's folder, opened again and checked against what it recorded."""

import math
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch

from simcomp.core.files import read_table
from simcomp.errors import InputError, nearest
from simcomp.network.contract import check_contract
from simcomp.network.measures import MEASURES
from simcomp.network.steps import Comprehender, Steps
from simcomp.runs.checkpoint import load_checkpoint
from simcomp.runs.code import is_built_in
from simcomp.runs.config import runnable_config
from simcomp.runs.folder import trouble
from simcomp.runs.materials import Materials
from simcomp.runs.names import CONFIG, DYNAMICS, INPUTS, VECTORS, WEIGHTS
from simcomp.runs.networks import comprehender_of, in_float64, stored_network
from simcomp.runs.overview import DISCOURSE
from simcomp.runs.settings import FileSpace, Holdout, LanguageSettings, RunSettings, WorldSettings
from simcomp.runs.summary import checksum, read_summary
from simcomp.runs.tables import stored_table
from simcomp.simulation.language.tree import PrefixTree
from simcomp.simulation.prefixes import Simulation

# The columns of words.csv that show whether the network is the one trained. They need only it.
WITNESSES = ("time", "s_online", "dh_online", "erp_hidden")
SAMPLED = 300  # prefixes checked where all the code is simcomp's; otherwise, every one
TOLERANCE = 1e-6  # well above the rounding of another processor, and that of a settling time


class StoredRun:
    """The parts of the run in `folder`. Any of the `others` with the same world and language
    lends them, which saves building them again."""

    def __init__(self, folder: Path, others: Sequence["StoredRun"] = ()) -> None:
        self.folder = folder
        self.settings = RunSettings.parse(runnable_config(folder))
        if reason := trouble(folder):
            raise InputError(f"{folder}: {reason}. Finish it with resume={folder}.")
        self.summary = read_summary(folder)
        self._refuse_edits()
        recorded = self._recorded_values()
        self.vocabulary: list[str] = sorted(recorded["word"].unique())
        self._checkpoint = load_checkpoint(folder)
        with torch.random.fork_rng(devices=[]):  # the caller's random numbers stay as they were
            self.comprehender = self._comprehender()
        self._refuse_other_values(recorded)
        self._twin = next((other for other in others if other._meanings == self._meanings), None)

    @cached_property
    def materials(self) -> Materials:
        """The world, the language and the space, from the run's own files.

        An earlier release may have accepted a world or rules that are now refused. Then the
        sentences and vectors that it stored stand in, and only exact probabilities are lacking.
        """
        materials = Materials(self._design(), twin=self._twin.materials if self._twin else None)
        try:
            materials.language  # noqa: B018  (builds it, and the world)
        except InputError:
            tables = {"world": WorldSettings(kind="none"), "language": self._stored_language()}
            return Materials(self._design().model_copy(update=tables))
        return materials

    @property
    def tables(self) -> list[str]:
        """The names of the run's CSV files."""
        return [Path(name).stem for name in self.summary["files"] if name.endswith(".csv")]

    def table(self, name: str) -> pd.DataFrame:
        """The run's file NAME.csv."""
        if name not in self.tables:
            raise InputError(f"{self.folder} has no table '{name}'.{nearest(name, self.tables)}")
        return stored_table(self.folder, name)

    @cached_property
    def simulation(self) -> Simulation:
        """The language and the world, built again from the run's own files."""
        language, drawn = self.materials.language, self._checkpoint.history.drawn
        if (language.tree.vocabulary, len(language.weights)) != (self.vocabulary, len(drawn)):
            raise InputError(f"{self.folder}: its language is not the one trained. Run it anew.")
        frequencies = drawn.astype(float)
        if self.settings.measures.frequencies == "exact":
            frequencies = language.weights
            if self.summary["held_out"]:
                held = self.table("sentences")["held_out"].ne("").to_numpy()
                frequencies = np.where(language.tree.paths_with(held), 0.0, frequencies)
        return self.materials.simulation(frequencies, self.settings.measures.semantic_entropy)

    def _design(self) -> RunSettings:
        """The settings by which the materials are read from the run's results, and not drawn again.

        The space is its vectors.csv. A language that was given as a table is its sentences.csv.
        """
        changes: dict[str, Any] = {"holdout": Holdout()}
        if self.summary["atoms"]:
            changes["space"] = FileSpace(kind="file", path=str(self.folder / VECTORS))
        if self.settings.language.kind == "table":
            changes["language"] = self._stored_language()
        return self.settings.model_copy(update=changes)

    def _stored_language(self) -> LanguageSettings:
        path = str(self.folder / "sentences.csv")
        context = DISCOURSE if "discourses" in self.summary else None
        return LanguageSettings(kind="table", path=path, context=context)

    @property
    def _meanings(self) -> object:
        """Equal for runs with one world and language. An input's name tells its contents.

        Without a world a run has no `states`, and its atoms are its own, so it equals no other.
        """
        parts = self.settings.world, self.settings.language
        named = [(p.kind, Path(p.path or "").name, p.text) for p in parts]
        reading = self.settings.language.length_bias, self.settings.language.context
        return named, reading, self.summary["states"] or self.folder

    def _refuse_edits(self) -> None:
        needed: tuple[str, ...] = (CONFIG, WEIGHTS, DYNAMICS, VECTORS, f"{INPUTS}/")
        if self.settings.language.kind == "table":
            needed += ("sentences.csv",)
        for name, recorded in self.summary["checksums"].items():
            if name.startswith(needed) and not checksum(self.folder / name).startswith(recorded):
                raise InputError(
                    f"{self.folder / name} has changed since the run, whose results no longer "
                    "follow from it. Restore the file, or make a new run with the change."
                )

    def _comprehender(self) -> Comprehender:
        shape = len(self.vocabulary), self.summary["dimensions"]
        network = stored_network(self.settings, *shape, self._checkpoint, self.folder / WEIGHTS)
        saved = self.folder / DYNAMICS if DYNAMICS in self.summary["files"] else None
        return comprehender_of(in_float64(network), self.settings, len(self.vocabulary), saved)

    def _recorded_values(self) -> pd.DataFrame:
        """As much of words.csv as opening the run takes."""
        columns = ["prefix", "word", *WITNESSES]
        file = read_table(self.folder / "words.csv", columns, numeric=WITNESSES, others=False)
        return file.frame(WITNESSES)

    def _refuse_other_values(self, rows: pd.DataFrame) -> None:
        """A class may have been edited since the run, in ways that its weights still fit."""
        network = self.comprehender.network
        built_in = is_built_in(network, self.comprehender.settling)
        if built_in:
            rows = rows.iloc[:: math.ceil(len(rows) / SAMPLED)]
        prefixes = [tuple(prefix.split()) for prefix in rows["prefix"]]
        if not built_in:
            check_contract(network, prefixes, self.vocabulary, self.summary["dimensions"])
        tree = PrefixTree.of(prefixes, self.vocabulary)
        steps = Steps(tree, self.comprehender, lambda: self.simulation)
        for measure, compute in MEASURES.items():
            if measure.name not in WITNESSES:
                continue
            now = compute(steps)[tree.ends - 1] * measure.scale(self.settings.measures.unit)
            if not np.allclose(now, rows[measure.name], rtol=0, atol=TOLERANCE, equal_nan=True):
                raise InputError(
                    f"{self.folder}: {self.settings.model.target} no longer gives the "
                    f"'{measure.name}' in words.csv. Restore the code, settings or file that "
                    "changed, or make a new run."
                )
