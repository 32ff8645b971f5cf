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
from simcomp.interface.jobs import current_job, jobs_of, reserve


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
    model = simcomp.train(job)

    # These are slow to load, so they come after the folder is claimed.
    from simcomp.report.comprehension import share
    from simcomp.report.display import say
    from simcomp.report.run_report import run_summary

    if isinstance(model, simcomp.Sweep):
        say(f"{job.folder}: finished. Runs that converged: {len(model.runs)}.")
    elif job.launch:
        state = "converged" if model.summary["converged"] else "did NOT converge"
        if model.summary["stopped"] == "flat":
            state += ": training went flat"
        understood = share(model.summary["understood"])
        say(f"{job.folder} {job.label}: {state}, {understood} of the sentences understood")
    else:
        names = {"words", "sentences", "regression", "systematicity"}
        tables = {name: model.table(name) for name in names.intersection(model.tables)}
        run_summary(tables, model.summary).echo()
        say(f"\nResults: {job.folder / 'report.html'}")
