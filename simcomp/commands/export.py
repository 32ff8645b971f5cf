"""`python -m simcomp.export`: worlds, spaces, languages and networks for dispace and Mesh."""

from pathlib import Path
from typing import Any

import numpy as np

from simcomp.core.arrays import Floats
from simcomp.core.files import write_table
from simcomp.network.mesh_weights import LAYOUT, write_weights
from simcomp.report.display import say
from simcomp.runs import overview
from simcomp.runs.claim import clear_outputs
from simcomp.runs.materials import Materials
from simcomp.runs.settings import Design, FileSpace, Samples
from simcomp.runs.summary import write_summary
from simcomp.simulation.formats.dispace import write_matrix
from simcomp.simulation.formats.mesh_set import MeshSet, write_set
from simcomp.simulation.world.observed import ObservedWorld


class ExportSettings(Design):
    run: str | None
    observations: Samples


def _stored(run: Path) -> tuple[Design, dict[str, Floats]]:
    """A run's settings, with the very vectors that it used, and its parameters."""
    from simcomp.runs.checkpoint import load_checkpoint
    from simcomp.runs.stored import stored_settings  # loads torch

    settings = stored_settings(run)
    if (vectors := run / "vectors.csv").exists():
        settings = settings.model_copy(update={"space": FileSpace(kind="file", path=str(vectors))})
    return settings, {name: v.numpy() for name, v in load_checkpoint(run).parameters.items()}


def main(config: dict[str, Any], folder: Path) -> None:
    settings = ExportSettings.parse(config)
    design, parameters = (
        _stored(Path(settings.run).expanduser()) if settings.run else (settings, {})
    )
    materials = Materials(design)
    counts, world, space = overview.counts(materials), materials.world, materials.space
    task = None if design.language.kind == "none" else materials.task
    clear_outputs(folder, "export")
    if task:
        one_hot = np.eye(len(task.tree.vocabulary))
        if not write_set(
            MeshSet(materials.language, task.targets, one_hot), folder / "sentences.set"
        ):
            say("A set holds only whole weights, so each sentence is in it once.", "yellow")
        write_table(overview.sentence_table(materials), folder / "sentences.csv")
    if world:
        if isinstance(world, ObservedWorld):
            states = world.observations
        else:
            states = world.sample(settings.observations, np.random.default_rng(design.seed))
        write_matrix(list(world.scope.atoms), states, folder / "world.observations")
    if space:
        write_matrix(space.atoms, space.vectors, folder / "space.vectors")
    if parameters.keys() == LAYOUT.keys():
        write_weights(parameters, folder / "network.weights")
    write_summary(folder, "export", None, **counts)
    say(f"Results: {folder}")
