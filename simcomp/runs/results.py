"""One run, from the world to the report. Everything after training can be redone from it."""

import platform
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from simcomp.core.columns import PREDICTORS, TIMES
from simcomp.core.files import replacing, write_table
from simcomp.network.forward import activations
from simcomp.network.settling import Settling
from simcomp.report.page import Page
from simcomp.report.run_report import run_report
from simcomp.runs import overview
from simcomp.runs.materials import Materials
from simcomp.runs.networks import in_float64
from simcomp.runs.settings import RunSettings
from simcomp.runs.summary import write_summary
from simcomp.runs.table import word_table
from simcomp.runs.training import Trained, trained_network
from simcomp.simulation.formats.dispace import write_matrix
from simcomp.simulation.space.fidelity import fidelity
from simcomp.simulation.systematicity import systematicity
from simcomp.stats.regression import regress

PACKAGES = ("simcomp", "torch", "torchdiffeq", "numba", "numpy", "pandas", "statsmodels", "oxidd")


def _measure(
    settings: RunSettings, materials: Materials, trained: Trained
) -> dict[str, pd.DataFrame]:
    language, task, drawn = materials.language, materials.task, trained.history.drawn
    world, space, network = materials.world, materials.space, in_float64(trained.network)
    frequencies = {"exact": task.weights, "sampled": drawn.astype(float)}
    tables = {
        "words": word_table(
            language,
            task.targets,
            network,
            frequencies=frequencies[settings.measures.frequencies],
            probabilities=materials.prefix_probabilities,
            settling=Settling(**settings.settling.model_dump()),
            semantic_entropy=settings.measures.semantic_entropy,
            unit=settings.measures.unit,
        ),
        "curve": pd.DataFrame(trained.history.curve),
        "sentences": overview.sentence_table(materials).assign(drawn=drawn),
    }
    if world and space:
        tables["beliefs"] = fidelity(world, space)
        if groups := materials.held_out:
            outputs = activations(network, task.tree).outputs[task.tree.ends].numpy()
            tables["systematicity"] = systematicity(
                world, space, language, task.targets, groups, outputs
            )
    return tables


def _facts(settings: RunSettings, materials: Materials, trained: Trained) -> dict[str, Any]:
    task, last = materials.task, trained.history.curve[-1]
    held = task.weights == 0
    return overview.counts(materials) | {
        "dimensions": task.targets.shape[1],
        "seed": settings.seed,
        "sentences_trained": trained.history.sentences,
        "converged": trained.converged,
        **{name: last[name] for name in ("error", "error_share", "gap_closed")},
        "error_floor": task.floor,
        "error_baseline": task.baseline,
        "criterion": settings.train.model_dump(include={"error_share", "gap_closed"}),
        "held_out": int(held.sum()),
        "held_out_drawn": int(np.count_nonzero(trained.history.drawn[held])),
        "published": settings.language.published,
        "training_key": trained.key,
        "reused_from": trained.reused_from,
        "versions": {"python": platform.python_version()} | {p: version(p) for p in PACKAGES},
    }


def run(settings: RunSettings, folder: Path, watch: Callable[[dict[str, float]], None]) -> Page:
    """Writes every result to `folder`, and returns the report."""
    materials = Materials(settings)
    _ = materials.task, materials.prefix_probabilities  # bad input is refused before training
    with materials.stage("training"):
        trained = trained_network(settings, materials, folder, watch)
    with materials.stage("measures"):
        tables, facts = _measure(settings, materials, trained), _facts(settings, materials, trained)
    with materials.stage("regression"):
        tables["regression"] = regress(tables["words"], TIMES, PREDICTORS, folder.name)
    with materials.stage("files"):
        for name, table in tables.items():
            write_table(table, folder / f"{name}.csv")
        if space := materials.space:
            write_matrix(space.atoms, space.vectors, folder / "vectors.csv")
    with materials.stage("report"):
        page = run_report(tables, facts | {"unit": settings.measures.unit}, folder.name)
        page.write(folder / "report.html")
        (folder / "figures").mkdir(exist_ok=True)
        for name, image in page.images.items():
            with replacing(folder / "figures" / f"{name}.png") as scratch:
                scratch.write_bytes(image)
    timings = {name: round(seconds, 3) for name, seconds in materials.stage.seconds.items()}
    write_summary(folder, "run", settings.measures.unit, **facts, timings=timings)
    return page
