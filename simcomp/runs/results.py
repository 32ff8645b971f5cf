"""One run, from the world to the report. Everything after training can be redone from it."""

import platform
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch

from simcomp.core.defaults import defaults
from simcomp.core.files import write_table
from simcomp.network.steps import Comprehender, Steps
from simcomp.report.comprehension import comprehension_facts
from simcomp.report.run_report import run_report
from simcomp.runs import overview
from simcomp.runs.checkpoint import write_tensors
from simcomp.runs.config import input_paths, read_config, scientific
from simcomp.runs.delivery import delivering
from simcomp.runs.description import describe
from simcomp.runs.materials import Materials
from simcomp.runs.names import CONFIG, DYNAMICS, REPORT, WEIGHTS
from simcomp.runs.networks import comprehender_of
from simcomp.runs.settings import RunSettings
from simcomp.runs.training import Trained, Watch, outcome, trained_network
from simcomp.runs.words import prefix_table
from simcomp.simulation.formats.dispace import write_matrix
from simcomp.simulation.space.fidelity import fidelity
from simcomp.simulation.systematicity import systematicity
from simcomp.stats.regression import regress

PACKAGES = ("simcomp", "torch", "torchdiffeq", "numba", "numpy", "pandas", "statsmodels", "oxidd")


def write_results(settings: RunSettings, folder: Path, watch: Watch) -> None:
    """Train a network, and fill `folder` with its results. `watch` gets the training curve."""
    materials = Materials(settings)
    words = len(materials.task.tree.vocabulary)
    with materials.stage("exact"):  # a language too intricate for this is refused before training
        if materials.exact:
            materials.exact.of()
    with torch.random.fork_rng(devices=[]):  # the caller's random numbers stay as they were
        with materials.stage("training"):
            trained = trained_network(settings, materials, folder, watch)
        comprehender = comprehender_of(trained.network, settings, words)
    with materials.stage("measures"):
        tables = _measure(settings, materials, trained, comprehender)
        facts = _facts(settings, materials, trained) | comprehension_facts(tables)
    with materials.stage("regression"):
        paper = defaults("regress")
        fits = regress(tables["words"], paper["outcomes"], paper["predictors"], folder.name)
        tables["regression"] = fits
    kept = [CONFIG, *input_paths(read_config(folder)).values(), WEIGHTS]
    with delivering(folder, facts, kept) as stage:
        with materials.stage("files"):
            for name, table in tables.items():
                write_table(table, stage / f"{name}.csv")
            if space := materials.space:
                write_matrix(space.atoms, space.vectors, stage / "vectors.csv")
            if parameters := comprehender.settling.dynamics.state_dict():
                write_tensors(parameters, stage / DYNAMICS)
        with materials.stage("report"):
            description = describe([scientific(read_config(folder))], [settings.seed])
            run_report(tables, facts, folder.name, description).write(stage / REPORT)
        facts["timings"] = {name: round(s, 3) for name, s in materials.stage.seconds.items()}


def _measure(
    settings: RunSettings, materials: Materials, trained: Trained, comprehender: Comprehender
) -> dict[str, pd.DataFrame]:
    task, drawn = materials.task, trained.history.drawn
    frequencies = task.weights if settings.measures.frequencies == "exact" else drawn.astype(float)
    simulation = materials.simulation(frequencies, settings.measures.semantic_entropy)
    steps = Steps(task.tree, comprehender, lambda: simulation)
    sentences = overview.sentence_table(materials).assign(drawn=drawn[task.tree.path_of])
    tables = {
        "words": prefix_table(steps, settings.measures.unit),
        "curve": pd.DataFrame(trained.history.curve),
        "sentences": sentences.join(
            overview.comprehension_table(materials, steps.layers["output"])
        ),
    }
    if (world := materials.world) and (space := materials.space):
        tables["beliefs"] = fidelity(world, space)
        if groups := materials.held_out:
            outputs = steps.layers["output"][task.tree.sentence_ends]
            tables["systematicity"] = systematicity(
                world, space, materials.language, task.targets, groups, outputs
            )
    return tables


def _facts(settings: RunSettings, materials: Materials, trained: Trained) -> dict[str, Any]:
    task, last = materials.task, trained.history.curve[-1]
    held = task.weights == 0
    return {
        "command": "run",
        "unit": settings.measures.unit,
        **overview.counts(materials),
        "dimensions": task.targets.shape[1],
        "seed": settings.seed,
        "sentences_trained": trained.history.sentences,
        **outcome(settings, trained.history),
        **{name: last[name] for name in ("error", "error_share", "gap_closed")},
        "error_floor": task.floor,
        "error_baseline": task.baseline,
        "held_out": int(held.sum()),
        "held_out_drawn": int(np.count_nonzero(trained.history.drawn[held])),
        "published": settings.language.published,
        "training_key": trained.key,
        "reused_from": trained.reused_from,
        "versions": {"python": platform.python_version()} | {p: version(p) for p in PACKAGES},
    }
