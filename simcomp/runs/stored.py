"""A finished run, opened again."""

from pathlib import Path

import pandas as pd

from simcomp.core.columns import NUMERIC
from simcomp.core.files import read_table
from simcomp.errors import InputError
from simcomp.network.settling import Settling
from simcomp.runs.checkpoint import load_checkpoint
from simcomp.runs.claim import WEIGHTS
from simcomp.runs.config import runnable_config
from simcomp.runs.folder import trouble
from simcomp.runs.materials import source
from simcomp.runs.networks import new_network
from simcomp.runs.reader import Reader
from simcomp.runs.settings import RunSettings
from simcomp.runs.summary import read_summary
from simcomp.simulation.formats.dispace import read_vectors
from simcomp.simulation.logic.scope import Scope
from simcomp.simulation.world.laws import read_laws


def read_words(folder: Path) -> pd.DataFrame:
    words = read_table(folder / "words.csv", ["prefix", "word", *NUMERIC]).frame(NUMERIC)
    return words.astype({"position": int, "tokens": int, "possible": "boolean"})


def stored_settings(folder: Path) -> RunSettings:
    settings = RunSettings.parse(runnable_config(folder))
    if reason := trouble(folder):
        raise InputError(f"{folder}: {reason}. Finish it with resume={folder}.")
    return settings


def load(path: str | Path) -> Reader:
    folder = Path(path).expanduser()
    settings, summary = stored_settings(folder), read_summary(folder)
    parameters, model = load_checkpoint(folder).parameters, settings.model
    if model.path:
        model = model.model_copy(update={"hidden": len(parameters["bias"])})
    network = new_network(model, summary["vocabulary"], summary["dimensions"])
    try:
        network.load_state_dict(parameters)
    except RuntimeError:
        raise InputError(f"{folder / WEIGHTS} does not fit {model.target} as it is now.") from None
    space = read_vectors(folder / "vectors.csv") if summary["atoms"] else None
    if settings.world.kind == "rules" and summary["states"]:
        scope, _ = read_laws(source(settings.world, "world"))
    else:
        scope = Scope.of(space.atoms if space else [])
    settling = Settling(**settings.settling.model_dump())
    return Reader(network.double(), settling, read_words(folder), summary["unit"], space, scope)
