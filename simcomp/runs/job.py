"""One run's life: claim a folder, fill it, and log it."""

import shlex
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from simcomp.errors import InputError
from simcomp.runs.claim import REMEDY, refuse_to_overwrite
from simcomp.runs.config import (
    Config,
    as_stored,
    input_paths,
    read_config,
    runnable_config,
    scientific,
    store_config,
)
from simcomp.runs.delivery import holding
from simcomp.runs.folder import holds_runs, trouble
from simcomp.runs.names import CONFIG, DYNAMICS, FAILED, INPUTS, SUMMARY, VECTORS, WEIGHTS
from simcomp.runs.settings import RunSettings
from simcomp.runs.wandb_session import warm_up

if TYPE_CHECKING:  # this loads torch, which a run waits with until it has claimed its folder
    from simcomp.runs.results import Results

TABLES = ("words", "sentences", "regression", "curve", "beliefs", "systematicity")
OUTPUTS = (*(f"{name}.csv" for name in TABLES), VECTORS, CONFIG, WEIGHTS, DYNAMICS)
LAUNCH = ".launch"  # in a folder claimed for a job of a sweep: which launch that was


@dataclass(frozen=True)
class Job:
    """A run to be made or finished.

    Args:
        config: Its settings. To resume, `resume` is the folder, and `wandb` has only what changes.
        folder: Where it goes.
        launch: For a job of a sweep, what tells that sweep's start from any other.
        label: For a job of a sweep, the settings that it was given.
    """

    config: Config
    folder: Path
    launch: str | None = None
    label: str = ""

    @property
    def resumes(self) -> bool:
        """Whether it goes on with the settings that its folder has."""
        return bool(self.config.get("resume"))

    @property
    def resumes_sweep(self) -> bool:
        """Whether it goes on with a folder of runs, and so stands for a job in each."""
        return self.resumes and holds_runs(self.folder)


def reserve(jobs: list[Job]) -> None:
    """Give each job of a sweep its folder, with its settings and inputs, before any job starts.

    So every job runs from the inputs as they are now, and one that never begins can be resumed.
    """
    new = [job for job in jobs if not job.resumes]
    if len({job.folder for job in new}) < len(new):
        raise InputError("Two jobs have the same folder. Let hydra.sweep.subdir tell them apart.")
    for job in new:
        if (job.folder / CONFIG).exists():
            _refuse_another_run(job)
    for job in new:
        try:
            with holding(job.folder):
                _claim(job)
                (job.folder / LAUNCH).write_text(str(job.launch), encoding="utf-8")
        except InputError:
            continue  # the job itself will fail with this error, and the others go on


def carry_out(job: Job) -> "Results | None":
    """Train, measure and log, as far as that is not yet done.

    It gives the results that it wrote, or None if the folder had them already.
    A new run whose input is refused before it has trained leaves nothing behind.
    """
    folder = job.folder
    if job.resumes:
        read_config(folder)  # refuses a folder that holds no run, before a lock is left in it
    with holding(folder):
        if not (job.resumes or _is_reserved(job)):
            RunSettings.parse(job.config)
            _claim(job)
        config = runnable_config(folder)
        config["wandb"] |= job.config["wandb"]
        if not job.resumes:
            config["reuse"] = job.config["reuse"]
        elif isinstance(config["reuse"], str):  # the run that it named may have moved since
            config["reuse"] = False
        try:
            return _complete(RunSettings.parse(config), job)
        except InputError as error:
            if not job.resumes and not (folder / WEIGHTS).exists():
                _release(folder)
            raise _naming_originals(error, config, job.config) from None
        except BaseException:
            if trouble(folder) and not job.launch:
                resume = shlex.quote(f"resume={folder}")
                print(f"To go on: python -m simcomp.run {resume}", file=sys.stderr)
            raise


def _is_reserved(job: Job) -> bool:
    marker = job.folder / LAUNCH
    return marker.exists() and marker.read_text(encoding="utf-8") == job.launch


def _refuse_another_run(job: Job) -> None:
    """The same job, started again, goes on in its folder. That is how a cluster requeues one."""
    there, here = read_config(job.folder), as_stored(job.config)
    same = scientific(there) == scientific(here) and there["seed"] == here["seed"]
    finished = (job.folder / SUMMARY).exists()
    if not same or (finished and not job.launch):  # a sweep keeps its finished jobs
        refuse_to_overwrite(job.folder, "run", OUTPUTS)


def _claim(job: Job) -> None:
    """Store the job's settings and inputs in its folder, unless they are there already."""
    if (job.folder / CONFIG).exists() and (job.folder / INPUTS).is_dir():
        _refuse_another_run(job)
        return
    refuse_to_overwrite(job.folder, "run", OUTPUTS)
    if (job.folder / INPUTS).exists():
        raise InputError(f"{job.folder / INPUTS} exists and would be overwritten. {REMEDY}")
    try:
        store_config(job.config, job.folder)
    except BaseException:
        _release(job.folder)
        raise


def _release(folder: Path) -> None:
    """Undo `_claim`."""
    for name in (CONFIG, LAUNCH):
        (folder / name).unlink(missing_ok=True)
    shutil.rmtree(folder / INPUTS, ignore_errors=True)


def _naming_originals(error: InputError, copies: Config, originals: Config) -> InputError:
    """The run reads its copies, but the file to mend is the user's own."""
    message = str(error)
    for group, original in input_paths(originals).items():
        message = message.replace(copies[group]["path"], original)
    return InputError(message)


def _complete(settings: RunSettings, job: Job) -> "Results | None":
    warm_up(settings.wandb.model_dump())
    # These imports are slow, so they come after the folder is claimed.
    from simcomp.core.progress import progress
    from simcomp.report.progress import training_state
    from simcomp.runs.results import write_results
    from simcomp.runs.watching import Watcher

    folder, watcher = job.folder, Watcher(job.folder, settings.wandb)
    goals = settings.train.gap_closed, settings.train.error_share
    title = f"Training {folder}" if job.launch else "Training"
    results = None
    try:
        if not (folder / SUMMARY).exists():
            with progress(title, bar=not job.launch) as update:

                def watch(curve: list[dict[str, float]]) -> None:
                    update(*training_state(curve, *goals))
                    watcher.watch(curve)

                results = write_results(settings, folder, watch)
    except BaseException as error:
        if not isinstance(error, InputError) or watcher.is_open:  # refused input is no crash
            watcher.fail()
        raise
    for name in (FAILED, LAUNCH):
        (folder / name).unlink(missing_ok=True)
    watcher.finish(results.tables if results else None)
    return results
