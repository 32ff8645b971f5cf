"""The runs that a composed config asks for, for `simcomp.train` and the command alike."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from hydra.core.config_loader import ConfigLoader
from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode
from omegaconf import DictConfig

from simcomp.errors import InputError
from simcomp.interface.composition import STAMP, Config, as_current, expand, plain
from simcomp.runs.folder import find_folders, trouble
from simcomp.runs.job import Job, carry_out, reserve
from simcomp.runs.parallel import resume_sweep
from simcomp.runs.summary import read_summary

if TYPE_CHECKING:  # this loads torch
    from simcomp.runs.results import Results

__all__ = ["Job", "complete", "converged_runs", "current_job", "jobs_of", "reserve"]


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


def complete(job: Job) -> "Results | None":
    """Do what is left of a job. If that was to train one run, it gives that run's results."""
    if job.resumes_sweep:
        resume_sweep(job)
        return None
    return carry_out(job)


def converged_runs(sweep: Path) -> int:
    """How many of the runs in a sweep's folder have converged."""
    finished = (folder for folder in find_folders(sweep) if not trouble(folder))
    return sum(read_summary(folder).get("converged", False) for folder in finished)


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
