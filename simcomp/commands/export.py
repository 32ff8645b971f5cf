"""`python -m simcomp.export`: worlds, spaces, languages and networks for dispace and Mesh."""

from pathlib import Path
from typing import Any

import numpy as np

from simcomp.analysis.display import say
from simcomp.files import write_table
from simcomp.formats.dispace import write_matrix
from simcomp.formats.mesh_set import MeshSet, write_set
from simcomp.formats.mesh_weights import LAYOUT, write_weights
from simcomp.pipeline.materials import Materials
from simcomp.pipeline.settings import Design, FileSpace, Samples
from simcomp.tracking.summary import write_summary
from simcomp.world.observed import ObservedWorld


class ExportSettings(Design):
    run: str | None
    observations: Samples


def _from_run(run: Path, folder: Path) -> Materials:
    """The run's own materials. Its network is written if it is an SRN."""
    from simcomp.pipeline.stored import stored_settings
    from simcomp.tracking.checkpoint import load_checkpoint

    settings = stored_settings(run)
    if (vectors := run / "vectors.csv").exists():
        settings = settings.model_copy(update={"space": FileSpace(kind="file", path=str(vectors))})
    if (parameters := load_checkpoint(run).parameters).keys() == LAYOUT.keys():
        write_weights({n: v.numpy() for n, v in parameters.items()}, folder / "network.weights")
    return Materials(settings)


def main(config: dict[str, Any], folder: Path) -> None:
    settings = ExportSettings.parse(config)
    materials = (
        _from_run(Path(settings.run).expanduser(), folder) if settings.run else Materials(settings)
    )
    counts = materials.counts()
    if materials.design.language.kind != "none":
        language = materials.language
        one_hot = np.eye(len(language.tree.vocabulary))
        if not write_set(
            MeshSet(language, materials.task.targets, one_hot), folder / "sentences.set"
        ):
            say("A set holds only whole weights, so each sentence is in it once.", "yellow")
        write_table(materials.sentence_table(), folder / "sentences.csv")
    if world := materials.world:
        rng = np.random.default_rng(materials.design.seed)
        states = (
            world.observations
            if isinstance(world, ObservedWorld)
            else world.sample(settings.observations, rng)
        )
        write_matrix(list(world.scope.atoms), states, folder / "world.observations")
    if space := materials.space:
        write_matrix(space.atoms, space.vectors, folder / "space.vectors")
    write_summary(folder, "export", None, **counts)
    say(f"Results: {folder}")
