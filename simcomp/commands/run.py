"""`python -m simcomp.run`: train a network, or one job of a sweep, and show the result."""

import sys
from pathlib import Path
from typing import Any

from hydra.core.global_hydra import GlobalHydra
from hydra.experimental.callback import Callback
from omegaconf import DictConfig
from omegaconf.errors import OmegaConfBaseException

import simcomp
from simcomp.errors import InputError
from simcomp.interface.jobs import Job, complete, converged_runs, current_job, jobs_of, reserve


class ReserveFolders(Callback):
    """Hydra calls this before a sweep, so that every job has its folder before any starts."""

    def on_multirun_start(self, config: DictConfig, **kwargs: Any) -> None:
        """Stops the sweep if a folder holds another run."""
        if not config.hydra.sweeper["_target_"].endswith(".BasicSweeper"):
            return  # another sweeper chooses its jobs as it goes
        try:
            reserve(jobs_of(config, GlobalHydra.instance().config_loader()))
        except OmegaConfBaseException:
            return  # a value is missing, which the jobs report, or known only once they run
        except (InputError, OSError) as error:
            sys.exit(f"error: {error}")


def main(config: dict[str, Any], folder: Path) -> None:
    """A run shows its tables. A job of a sweep prints one line."""
    job = current_job(config, folder)
    results = complete(job)

    from simcomp.report.display import say  # slow to load, so only after the folder is claimed

    if results:
        _show(job, results.tables, results.summary)
    elif job.resumes_sweep:
        say(f"{job.folder}: finished. Runs that converged: {converged_runs(job.folder)}.")
    else:  # it was finished before, perhaps by an earlier release
        run: Any = simcomp.load(job.folder)
        names = [] if job.launch else run.tables
        _show(job, {name: run.table(name) for name in names}, run.summary)


def _show(job: Job, tables: dict[str, Any], summary: dict[str, Any]) -> None:
    from simcomp.report.comprehension import share
    from simcomp.report.display import say
    from simcomp.report.run_report import run_summary

    if job.launch:
        state = "converged" if summary["converged"] else "did NOT converge"
        if summary["stopped"] == "flat":
            state += ": training went flat"
        understood = share(summary["understood"])
        say(f"{job.folder} {job.label}: {state}, {understood} of the sentences understood")
    else:
        run_summary(tables, summary).echo()
        say(f"\nResults: {job.folder / 'report.html'}")
