"""`python -m simcomp.run`: claim a folder, fill it, and log it."""

from pathlib import Path
from typing import Any

from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode

from simcomp.errors import InputError
from simcomp.runs.claim import FAILED, SUMMARY
from simcomp.runs.config import runnable_config
from simcomp.runs.folder import working_in
from simcomp.runs.settings import INPUTS, RunSettings


def _resumed(config: dict[str, Any], folder: Path) -> dict[str, Any]:
    """The run's own settings. Only where it logs can change."""
    stored = runnable_config(folder)
    for override in HydraConfig.get().overrides.task:
        group, _, key = override.lstrip("+~").partition("=")[0].partition(".")
        if group == "wandb":
            stored["wandb"] |= {key: config["wandb"].get(key)} if key else config["wandb"]
        elif group != "resume":
            raise InputError(f"resume goes on with the run's own settings. Leave out {override}.")
    return stored | {"reuse": False}


def main(config: dict[str, Any], folder: Path) -> None:
    hydra, resuming = HydraConfig.get(), bool(config["resume"])
    in_sweep = hydra.mode == RunMode.MULTIRUN
    if resuming:
        folder = Path(str(config["resume"])).expanduser().resolve()
        config = _resumed(config, folder)
    elif in_sweep:
        config["wandb"]["group"] = config["wandb"]["group"] or Path(hydra.sweep.dir).name
    settings = RunSettings.parse(config)
    with working_in(folder, None if resuming else config, INPUTS):
        _complete(settings, folder, hydra.job.override_dirname if in_sweep else None)


def _complete(settings: RunSettings, folder: Path, job: str | None) -> None:
    """A job of a sweep prints one line. The imports are slow, so they follow the claim."""
    from simcomp.report.display import say
    from simcomp.report.progress import training_progress
    from simcomp.runs.results import run
    from simcomp.runs.summary import read_summary
    from simcomp.runs.tracking import log_run

    if not (folder / SUMMARY).exists():
        with training_progress(
            settings.train.gap_closed, settings.train.error_share, job is None
        ) as watch:
            page = run(settings, folder, watch)
        (folder / FAILED).unlink(missing_ok=True)
        if job is None:
            page.echo()
    try:
        log_run(folder, **settings.wandb.model_dump())
    except Exception as error:  # the results are safe, whatever W&B does
        reason = str(error).strip().partition("\n")[0]
        say(
            f"W&B logging failed: {reason} The results are complete; resume={folder} tries again.",
            "yellow",
        )
    state = "converged" if read_summary(folder)["converged"] else "did NOT converge"
    say(f"\nResults: {folder}/report.html" if job is None else f"{folder} {job}: {state}")
