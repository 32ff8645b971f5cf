"""Worlds, spaces, languages and networks as files for dispace and Mesh."""

import os
from pathlib import Path
from typing import Any

import numpy as np

from simcomp.core.arrays import Bools, Floats
from simcomp.core.files import write_table
from simcomp.interface.composition import Config
from simcomp.interface.keywords import one_config
from simcomp.network.mesh_weights import write_weights
from simcomp.runs import overview
from simcomp.runs.claim import named_files, refuse_to_overwrite
from simcomp.runs.delivery import delivering, holding
from simcomp.runs.materials import Materials
from simcomp.runs.settings import Design, Samples
from simcomp.simulation.formats.dispace import write_matrix
from simcomp.simulation.formats.mesh_set import MeshSet, write_set
from simcomp.simulation.world import World
from simcomp.simulation.world.observed import ObservedWorld

OUTPUTS = (
    "sentences.set",
    "sentences.csv",
    "space.vectors",
    "world.observations",
    "network.weights",
)


class ExportSettings(Design):
    """The settings of `export`."""

    run: str | None
    observations: Samples


def export_files(
    *overrides: str | Config, folder: str | os.PathLike[str], **settings: Any
) -> list[str]:
    """Do what `python -m simcomp.export` does: write files for dispace and Mesh to `folder`.

    It takes settings as `train` does, or `run=FOLDER`. It gives a remark on each thing that those
    files cannot hold.
    """
    config = one_config("export", overrides, settings)
    design = ExportSettings.parse(config)
    folder, remarks = Path(folder).expanduser(), []
    materials, weights = Materials(design), None
    if design.run:
        materials, weights = _of_run(Path(design.run).expanduser())
        if weights is None:
            remarks.append("No network.weights: Mesh's format holds only the paper's SRN.")
    with holding(folder):
        refuse_to_overwrite(folder, "export", OUTPUTS, named_files(config))
        summary = {"command": "export", "unit": None, **overview.counts(materials)}
        with delivering(folder, summary) as stage:
            if materials.design.language.kind != "none":
                kept_weights = _write_language(materials, stage)
                if not kept_weights:
                    remarks.append(
                        "A set holds only whole weights, so each sentence is in it once."
                    )
            if world := materials.world:
                states = _states(world, design.observations, materials.design.seed)
                write_matrix(list(world.scope.atoms), states, stage / "world.observations")
            if space := materials.space:
                write_matrix(space.atoms, space.vectors, stage / "space.vectors")
            if weights:
                write_weights(weights, stage / "network.weights")
    return remarks


def _of_run(folder: Path) -> tuple[Materials, dict[str, Floats] | None]:
    """A run's materials, with the very vectors that it used, and its weights if it is an SRN."""
    from simcomp.network.recurrent import SRN  # these load torch
    from simcomp.runs.stored import StoredRun

    run = StoredRun(folder)
    materials = Materials(run.materials.design.model_copy(update={"holdout": run.settings.holdout}))
    network = run.comprehender.network
    if type(network) is not SRN:
        return materials, None
    return materials, {name: values.numpy() for name, values in network.state_dict().items()}


def _write_language(materials: Materials, folder: Path) -> bool:
    """Writes the table and the set, and says whether the set kept the sentences' weights."""
    write_table(overview.sentence_table(materials), folder / "sentences.csv")
    one_hot = np.eye(len(materials.language.tree.vocabulary))
    contents = MeshSet(materials.language, materials.situations, one_hot)
    return write_set(contents, folder / "sentences.set")


def _states(world: World, count: int, seed: int) -> Bools:
    """The observations as they were given, or else a sample of `count` states."""
    if isinstance(world, ObservedWorld):
        return world.observations
    return world.sample(count, np.random.default_rng(seed))
