"""Training networks, and opening them again."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from simcomp.core.arguments import literal
from simcomp.errors import InputError
from simcomp.interface.composition import compose, explained
from simcomp.interface.jobs import complete, jobs_of
from simcomp.interface.keywords import as_arguments
from simcomp.runs.folder import holds_runs
from simcomp.runs.job import reserve
from simcomp.runs.parallel import carry_out_all

if TYPE_CHECKING:  # these load torch, which a run waits with until it has claimed its folder
    from simcomp.runs.run import Run
    from simcomp.runs.sweep import Sweep

Place = str | os.PathLike[str]


def train(*overrides: str, folder: Place | None = None, **settings: Any) -> "Run | Sweep":
    """Do what `python -m simcomp.run` does, and give the result as `load` does.

    Args:
        overrides: The command's own arguments, such as `"model.hidden=60"`.
        folder: Where the run or the sweep goes. By default, a new folder under outputs/.
        settings: The same as keywords: `seed=1`, `world="restaurant"`, `model={"hidden": 60}`.
            A world or a language may be its text or its file, and a model its class. A list or a
            range is swept, on all cores: `seed=range(4)`.
    """
    arguments = as_arguments(overrides, settings)
    if folder is not None:
        place = literal(str(Path(folder).expanduser()))
        arguments += [f"hydra.run.dir={place}", f"hydra.sweep.dir={place}"]
    with explained():
        composed, loader = compose("run", arguments)
        jobs = jobs_of(composed, loader)
    first = jobs[0]
    if not first.launch:
        complete(first)
        return load(first.folder)
    launcher = composed.hydra.launcher
    if "submitit" in launcher["_target_"]:
        raise InputError("Python sweeps on this machine. For a cluster, use the command.")
    reserve(jobs)
    carry_out_all(jobs, launcher.get("n_jobs", 1))
    sweep = load([job.folder for job in jobs])
    sweep.name = first.folder.parent.name
    return sweep


def load(path: Place | Sequence[Place]) -> "Run | Sweep":
    """The trained model in a run's folder, ready to `read`, `infer` and give a `trajectory`.

    A folder of runs, or a list of folders, gives a `Sweep`: one model, whose tables have a `run`
    column. It raises an `InputError` if a run's code or files have changed so that it would no
    longer give its own values.
    """
    from simcomp.runs.run import Run
    from simcomp.runs.stored import StoredRun
    from simcomp.runs.sweep import Sweep

    if not isinstance(path, str | os.PathLike):
        return Sweep([Path(place) for place in path])
    folder = Path(path).expanduser().absolute()
    return Sweep([folder]) if holds_runs(folder) else Run(StoredRun(folder))
