"""Weights & Biases: finished results go in, and runs come back out."""

import os
import secrets
import shutil
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd
from omegaconf import OmegaConf

from simcomp.core.defaults import defaults
from simcomp.core.files import read_table, write_text
from simcomp.errors import InputError, nearest
from simcomp.report.display import say
from simcomp.runs.config import flat, read_config
from simcomp.runs.names import CONFIG, FAILED, SUMMARY
from simcomp.runs.summary import read_summary

SCHEME = "wandb://"
RECORD = "simcomp"  # among a W&B run's files, the folder that `regress` reads
RECORDED = ("words.csv", CONFIG, SUMMARY)
FITTED = ["coefficient", "r2_added", "share"]
WORDING = ("prefix", "word", "sentence")  # columns that are text even if every word is a numeral


def log_run(folder: Path, **wandb: Any) -> None:
    """Logs the finished run in `folder`, unless it has been logged in this mode before.

    `wandb` are the keys of conf/wandb/default.yaml. If W&B fails, its error is raised.
    """
    destination = _destination(wandb)
    done = folder / "wandb" / f"logged-{destination['mode']}"
    if destination["mode"] == "disabled" or done.exists():
        return
    words = _read(folder / "words.csv", "word")
    regression = _read(folder / "regression.csv", "predictor")
    curve = _read(folder / "curve.csv", "sentences")
    with _start(folder, "run", read_config(folder), destination) as run:
        run.define_metric("train/*", step_metric="train/sentences")
        for point in curve.add_prefix("train/").to_dict("records"):
            run.log(point)
        results = _results(run, folder, {"words": words, "regression": regression})
        for predictor in regression["predictor"].unique():
            results[f"charts/time_by_{predictor}"] = _wandb().plot.scatter(
                results["words"], predictor, "time", f"time by {predictor}"
            )
        run.log(results | metrics(read_summary(folder), regression))
        record = Path(run.dir) / RECORD
        record.mkdir()
        for file in RECORDED:
            copy = shutil.copy(folder / file, record)
            run.save(copy, base_path=run.dir, policy="end", glob=False)
    write_text("", done)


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
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with _start(folder, command, settings, destination) as run:
            run.log(_results(run, folder, tables))
    except Exception as error:  # the results are safe, whatever W&B does
        say(f"W&B logging failed: {_first_line(error)} The results are complete.", "yellow")
        return False
    return True


def metrics(summary: dict[str, Any], regression: pd.DataFrame) -> dict[str, Any]:
    """A run's single numbers, under names that do not depend on the order of its steps."""
    found = {name: summary[name] for name in ("converged", "sentences_trained")}
    for (subset, outcome), fit in regression.groupby(["subset", "outcome"]):
        found[f"{subset}/{outcome}/r2"] = fit["r2_added"].sum(min_count=1)
        for row in fit.to_dict("records"):
            found |= {f"{subset}/{outcome}/{row['predictor']}/{name}": row[name] for name in FITTED}
    return found | {f"seconds/{stage}": time for stage, time in summary["timings"].items()}


def download(address: str, into: Path) -> None:
    """Fetches the runs of wandb://ENTITY/PROJECT, or the one of wandb://ENTITY/PROJECT/RUN.

    Each gets a folder under `into`, with the files that `regress` reads.
    """
    parts = address.removeprefix(SCHEME).strip("/").split("/")
    if len(parts) not in (2, 3) or not all(parts):
        raise InputError(f"{address}: write {SCHEME}ENTITY/PROJECT or {SCHEME}ENTITY/PROJECT/RUN.")
    wandb, path = _wandb(), "/".join(parts)
    # W&B raises this while it fetches a further page of runs or files. It is no wandb.Error.
    from wandb.sdk.lib.service.service_connection import WandbApiFailedError

    try:
        api = wandb.Api()
        for run in api.runs(path) if len(parts) == 2 else [api.run(path)]:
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


def _wandb() -> Any:
    """The library, which is slow to import, with its error reporting off."""
    os.environ.setdefault("WANDB_ERROR_REPORTING", "false")
    import wandb

    return wandb


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0]


def _destination(given: dict[str, Any]) -> dict[str, Any]:
    """Where to log: what is `given`, and the defaults for the rest."""
    default: Any = OmegaConf.to_object(OmegaConf.create(defaults("wandb/default")))
    for key in given:
        if key not in default:
            raise InputError(f"There is no setting wandb.{key}.{nearest(key, default)}")
    return default | given


def _start(
    folder: Path, command: str, config: Mapping[str, Any], destination: dict[str, Any]
) -> Any:
    """A new W&B run. It is never one that is open already, or that WANDB_RUN_ID names."""
    # An agent gives each trial an id, and W&B then accepts no other.
    under_agent = bool(os.environ.get("WANDB_SWEEP_ID"))
    if under_agent and (folder.parent / "multirun.yaml").exists():
        raise InputError("`wandb agent` would merge the jobs of -m into one run. Leave out -m.")
    wandb, group = _wandb(), destination["group"]
    settings = wandb.Settings(
        silent=destination["mode"] != "online",
        console="off",
        symlink=False,
        disable_git=True,
        save_code=False,
        x_disable_stats=True,
        x_disable_meta=True,
        x_disable_machine_info=True,
        x_save_requirements=False,
        login_timeout=60,
    )
    shown = flat({key: value for key, value in config.items() if key != "wandb"})
    return wandb.init(
        dir=folder,
        id=None if under_agent else secrets.token_hex(6),
        reinit="create_new",
        name=f"{group}/{folder.name}" if group else folder.name,
        job_type=command,
        config=shown,
        settings=settings,
        **destination | {"tags": destination["tags"] or None},  # [] would override WANDB_TAGS
    )


def _read(path: Path, known_column: str) -> pd.DataFrame:
    """A table of a run, with numbers in every column that holds nothing else."""
    table = read_table(path, [known_column])
    frame = table.frame()
    for name in frame.columns.difference(WORDING):
        with suppress(InputError):
            frame[name] = table.numbers(name)
    return frame


def _results(run: Any, folder: Path, tables: Mapping[str, pd.DataFrame]) -> dict[str, Any]:
    """The tables and the folder's figures, as `run.log` takes them."""
    results = {name: _table(run, name, frame) for name, frame in tables.items()}
    for figure in folder.glob("figures/*.png"):
        results[f"figures/{figure.stem}"] = _wandb().Image(str(figure))
    return results


def _table(run: Any, key: str, frame: pd.DataFrame) -> Any:
    """A table as one of the run's own files. As an artifact it would be staged under an absolute
    path, and an offline run would lose it on being moved."""
    wandb = _wandb()
    wandb.Table.MAX_ROWS = max(wandb.Table.MAX_ROWS, len(frame))
    table = wandb.Table(columns=[str(name) for name in frame.columns])
    table.data = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    table.bind_to_run(run, key, run.step)
    return table
