"""The runs that a composed config asks for."""

import os
from pathlib import Path

from hydra.core.config_loader import ConfigLoader
from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode
from omegaconf import DictConfig

from simcomp.errors import InputError
from simcomp.interface.composition import STAMP, Config, as_current, expand, plain
from simcomp.runs.job import Job, reserve

__all__ = ["current_job", "jobs_of", "reserve"]


def current_job(config: Config, folder: Path) -> Job:
    """The job with these settings. Hydra's own, which say how it was launched, must be current."""
    hydra = HydraConfig.get()
    in_sweep = hydra.mode == RunMode.MULTIRUN
    if config["resume"]:
        folder = Path(str(config["resume"])).expanduser().resolve()
        config = {"resume": str(folder), "wandb": _changes_to_wandb(config)}
    elif in_sweep:
        config["wandb"]["group"] = config["wandb"]["group"] or Path(hydra.sweep.dir).name
    if not in_sweep:
        return Job(config, folder)
    return Job(config, folder, os.environ[STAMP], hydra.job.override_dirname)


def jobs_of(composed: DictConfig, loader: ConfigLoader) -> list[Job]:
    """One job, or each job of a sweep."""
    if composed.hydra.mode != RunMode.MULTIRUN:
        with as_current(composed) as hydra:
            return [current_job(plain(composed), Path(hydra.run.dir).absolute())]
    jobs = []
    for own in expand(composed, loader):
        with as_current(own):
            folder = Path(own.hydra.sweep.dir, str(own.hydra.sweep.subdir)).absolute()
            jobs.append(current_job(plain(own), folder))
    return jobs


def _changes_to_wandb(config: Config) -> Config:
    """A resumed run keeps its own settings. Only where it logs can change."""
    changes: Config = {}
    for override in HydraConfig.get().overrides.task:
        group, _, key = override.lstrip("+~").partition("=")[0].partition(".")
        if group == "wandb":
            changes |= {key: config["wandb"].get(key)} if key else config["wandb"]
        elif group != "resume":
            raise InputError(f"resume goes on with the run's own settings. Leave out {override}.")
    return changes
