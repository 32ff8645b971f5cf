"""One run, from the world to the report. Everything after training can be redone from it."""

import platform
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import torch

from simcomp.core.defaults import defaults
from simcomp.core.files import write_table
from simcomp.network.training import Point
from simcomp.runs import overview
from simcomp.runs.checkpoint import write_tensors
from simcomp.runs.config import input_paths, read_config, scientific
from simcomp.runs.delivery import delivering
from simcomp.runs.description import describe
from simcomp.runs.materials import Materials
from simcomp.runs.names import CONFIG, DYNAMICS, REPORT, VECTORS, WEIGHTS
from simcomp.runs.networks import comprehender_of
from simcomp.runs.settings import RunSettings
from simcomp.runs.tables import Tables, measured_tables
from simcomp.runs.training import Trained, Watch, outcome, trained_network
from simcomp.simulation.formats.dispace import write_matrix
from simcomp.stats.regression import regress

PACKAGES = ("simcomp", "torch", "torchdiffeq", "numba", "numpy", "pandas", "statsmodels", "oxidd")
AFTER_TRAINING = (  # modules that are slow to load, and that training does without
    "statsmodels.regression.linear_model",
    "simcomp.report.run_report",
    "matplotlib.backends.backend_svg",
)


class Results(NamedTuple):
    """A run's `tables` by name, and the facts of its `summary`."""

    tables: Tables
    summary: dict[str, Any]


def write_results(settings: RunSettings, folder: Path, watch: Watch) -> Results:
    """Train a network, and fill `folder` with its results. `watch` gets the training curve."""
    materials = Materials(settings)
    inputs = len(materials.task.tree.vocabulary)
    with materials.stage("exact"):  # a language too intricate for this is refused before training
        if materials.exact:
            materials.exact.of()
    with torch.random.fork_rng(devices=[]):  # the caller's random numbers stay as they were
        with materials.stage("training"):
            trained = _train_while_loading(settings, materials, folder, watch)
        comprehender = comprehender_of(trained.network, settings, inputs)

    # Imported only now, so that they could load while the network trained.
    from simcomp.report.comprehension import comprehension_facts
    from simcomp.report.run_report import run_report

    with materials.stage("measures"):
        tables = measured_tables(materials, comprehender, trained.history.drawn, settings.measures)
        tables["curve"] = pd.DataFrame(trained.history.curve)
        facts = _facts(settings, materials, trained) | comprehension_facts(tables)
    with materials.stage("regression"):
        paper = defaults("regress")
        fits = regress(tables["words"], paper["outcomes"], paper["predictors"], folder.name)
        tables["regression"] = fits
    config = read_config(folder)
    with delivering(folder, facts, [CONFIG, *input_paths(config).values(), WEIGHTS]) as aside:
        with materials.stage("files"):
            for name, table in tables.items():
                write_table(table, aside / f"{name}.csv")
            if space := materials.space:
                write_matrix(space.atoms, space.vectors, aside / VECTORS)
            if parameters := comprehender.settling.dynamics.state_dict():
                write_tensors(parameters, aside / DYNAMICS)
        with materials.stage("report"):
            description = describe([scientific(config)], [settings.seed])
            run_report(tables, facts, folder.name, description).write(aside / REPORT)
        facts["timings"] = {name: round(s, 3) for name, s in materials.stage.seconds.items()}
    return Results(tables, facts)


def _train_while_loading(
    settings: RunSettings, materials: Materials, folder: Path, watch: Watch
) -> Trained:
    """Train, while a second thread imports what is needed afterwards.

    That starts after the first block. Until then both would run Python, which only one thread can
    at a time. A module that fails to load here fails again, and is reported, where it is used.
    """
    with ThreadPoolExecutor(1) as thread:

        @cache  # so that only the first call does anything
        def start_loading() -> None:
            for module in AFTER_TRAINING:
                thread.submit(import_module, module)

        def after_each_block(curve: list[Point]) -> None:
            watch(curve)
            start_loading()

        return trained_network(settings, materials, folder, after_each_block)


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
