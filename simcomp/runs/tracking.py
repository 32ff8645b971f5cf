"""Weights & Biases: tables go in, and runs come back out. `watching` logs a run as it trains."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd
from omegaconf import OmegaConf
from pydantic_core import to_json

from simcomp.core.defaults import defaults
from simcomp.core.files import write_text
from simcomp.errors import InputError, nearest
from simcomp.report.display import say
from simcomp.runs.config import flat
from simcomp.runs.names import CONFIG, FAILED, SUMMARY
from simcomp.runs.wandb_session import Session, plain_value

SCHEME = "wandb://"
RECORD = "simcomp"  # among a W&B run's files, the folder that `regress` reads
RECORDED = ("words.csv", CONFIG, SUMMARY)


def log_tables(
    folder: str | Path,
    command: str,
    tables: Mapping[str, pd.DataFrame],
    settings: Mapping[str, Any],
    **wandb: Any,
) -> bool:
    """Logs tables, and any figures/*.png of `folder`, as one W&B run.

    Args:
        folder: Where the results are. W&B keeps its own files in `wandb/` under it.
        command: What made the tables, such as `compare`. W&B shows it as the job type.
        tables: Each table under its name.
        settings: What W&B shows as the config. Nested settings get dotted keys.
        **wandb: Any of `mode`, `project`, `entity`, `group` and `tags`. The default is offline.

    Returns:
        Whether the tables were logged. If W&B fails, one line says so and nothing is raised.
    """
    destination, folder = _destination(wandb), Path(folder).expanduser().resolve()
    if destination["mode"] == "disabled":
        return False
    session = Session(lambda error: warn(error, "The results are complete."))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        session.send("start", announce, options=options(folder, command, settings, destination))
        session.send("log_results", **contents(folder, tables), numbers={}, charts={})
    except Exception as error:  # the results are safe, whatever W&B does
        session.fail(error)
    return session.close()


def options(
    folder: Path, command: str, config: Mapping[str, Any], destination: dict[str, Any]
) -> dict[str, Any]:
    """The arguments of `wandb.init` for the results of `command` in `folder`."""
    if os.environ.get("WANDB_SWEEP_ID") and (folder.parent / "multirun.yaml").exists():
        raise InputError("`wandb agent` would merge the jobs of -m into one run. Leave out -m.")
    group = destination["group"]
    return destination | {
        "dir": folder,
        "name": f"{group}/{folder.name}" if group else folder.name,
        "job_type": command,
        "config": flat({key: value for key, value in config.items() if key != "wandb"}),
        "tags": destination["tags"] or None,  # [] would override WANDB_TAGS
    }


def contents(folder: Path, tables: Mapping[str, pd.DataFrame]) -> dict[str, Any]:
    """The `tables`, and the folder's figures as `images`, in the form that W&B is sent."""
    figures = sorted(folder.glob("figures/*.png"))
    return {
        "tables": {name: _table(frame) for name, frame in tables.items()},
        "images": {f"figures/{figure.stem}": figure for figure in figures},
    }


def announce(address: str | None) -> None:
    """Say where an online run can be watched."""
    if address:
        say(f"W&B: {address}")


def warn(error: Exception, advice: str) -> None:
    """Say in one line that W&B has failed."""
    say(f"W&B logging failed: {_first_line(error).rstrip('.')}. {advice}", "yellow")


def download(address: str, into: Path) -> None:
    """Fetches the trained runs of wandb://ENTITY/PROJECT, or wandb://ENTITY/PROJECT/RUN.

    Each gets a folder under `into`, with the files that `regress` reads.
    """
    parts = address.removeprefix(SCHEME).strip("/").split("/")
    if len(parts) not in (2, 3) or not all(parts):
        raise InputError(f"{address}: write {SCHEME}ENTITY/PROJECT or {SCHEME}ENTITY/PROJECT/RUN.")
    os.environ.setdefault("WANDB_ERROR_REPORTING", "false")
    import wandb  # slow, so only now

    # W&B raises this while it fetches a further page of runs or files. It is no wandb.Error.
    from wandb.sdk.lib.service.service_connection import WandbApiFailedError

    try:
        api, path = wandb.Api(), "/".join(parts)
        for run in api.runs(path) if len(parts) == 2 else [api.run(path)]:
            if getattr(run, "job_type", None) not in (None, "run"):
                continue  # such as the tables of an earlier `regress`
            (place := into / Path(run.id).name).mkdir()
            files = list(run.files([f"{RECORD}/{name}" for name in RECORDED]))
            if sum(file.size > 0 for file in files) < len(RECORDED):
                write_text(f"no results on W&B (state: {run.state})", place / FAILED)
                continue
            for file in files:
                file.download(root=str(place)).close()
                (place / file.name).rename(place / Path(file.name).name)
    except (wandb.Error, WandbApiFailedError, ValueError) as error:
        raise InputError(
            f"{address}: {_first_line(error)} Check the address and `wandb login`."
        ) from None


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]


def _destination(given: dict[str, Any]) -> dict[str, Any]:
    """Where to log: what is `given`, and the defaults for the rest."""
    default: Any = OmegaConf.to_object(OmegaConf.create(defaults("wandb/default")))
    for key in given:
        if key not in default:
            raise InputError(f"There is no setting wandb.{key}.{nearest(key, default)}")
    return default | given


def _table(frame: pd.DataFrame) -> dict[str, Any]:
    rows = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    table = {"columns": [str(name) for name in frame.columns], "data": rows}
    text = to_json(table, fallback=plain_value).decode()  # several times as fast as `json`
    return {"text": text, "nrows": len(frame), "ncols": len(frame.columns)}
