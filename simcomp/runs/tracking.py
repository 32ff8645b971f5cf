"""Weights & Biases: a finished run folder goes in, and comes back out."""

import os
import shutil
from pathlib import Path
from typing import Any

import pandas as pd

from simcomp.core.columns import INFORMATION, NUMERIC
from simcomp.core.files import read_table, write_text
from simcomp.errors import InputError
from simcomp.runs.claim import CONFIG, FAILED, SUMMARY
from simcomp.runs.config import flat, read_config
from simcomp.runs.summary import read_summary

SCHEME = "wandb://"
RECORD = "simcomp"  # among a W&B run's files, the folder that `regress` reads
RECORDED = ("words.csv", CONFIG, SUMMARY)
FITTED = ["coefficient", "r2_added", "share"]


def _wandb() -> Any:
    os.environ.setdefault("WANDB_ERROR_REPORTING", "false")
    import wandb

    return wandb


def _read(path: Path, numeric: list[str]) -> pd.DataFrame:
    return read_table(path, numeric).frame(numeric)


def metrics(summary: dict[str, Any], regression: pd.DataFrame) -> dict[str, Any]:
    """Under names that stay the same from run to run, whatever the order of the steps."""
    found = {name: summary[name] for name in ("converged", "sentences_trained")}
    for (subset, outcome), fit in regression.groupby(["subset", "outcome"]):
        found[f"{subset}/{outcome}/r2"] = fit["r2_added"].sum(min_count=1)
        for row in fit.to_dict("records"):
            found |= {f"{subset}/{outcome}/{row['predictor']}/{name}": row[name] for name in FITTED}
    return found | {f"seconds/{stage}": time for stage, time in summary["timings"].items()}


def _table(run: Any, key: str, frame: pd.DataFrame) -> Any:
    """A table as one of the run's own files. As an artifact it would be staged under an absolute
    path, and an offline run would lose it on being moved."""
    wandb = _wandb()
    wandb.Table.MAX_ROWS = max(wandb.Table.MAX_ROWS, len(frame))
    table = wandb.Table(columns=list(frame.columns))
    table.data = frame.astype(object).where(frame.notna(), None).to_numpy().tolist()
    table.bind_to_run(run, key, run.step)
    return table


def log_run(folder: Path, *, mode: str, **destination: Any) -> None:
    """Once for each mode."""
    done = folder / "wandb" / f"logged-{mode}"
    if mode == "disabled" or done.exists():
        return
    wandb, config = _wandb(), read_config(folder)
    settings = wandb.Settings(
        silent=mode != "online",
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
    group = destination.pop("group")
    name = f"{group}/{folder.name}" if group else folder.name
    shown = {key: value for key, value in flat(config).items() if not key.startswith("wandb.")}
    regression = _read(folder / "regression.csv", ["step", "p", "n", *FITTED])
    words = _read(folder / "words.csv", NUMERIC)
    with wandb.init(
        dir=folder,
        mode=mode,
        name=name,
        group=group,
        config=shown,
        settings=settings,
        **destination,
    ) as run:
        run.define_metric("train/*", step_metric="train/sentences")
        curve = _read(folder / "curve.csv", ["sentences", "error", "error_share", "gap_closed"])
        for point in curve.add_prefix("train/").to_dict("records"):
            run.log(point)
        tables = {
            "words": _table(run, "words", words),
            "regression": _table(run, "regression", regression),
        }
        charts = {
            f"charts/time_by_{x}": wandb.plot.scatter(tables["words"], x, "time", f"time by {x}")
            for x in INFORMATION
        }
        figures = {f"figures/{p.stem}": wandb.Image(str(p)) for p in folder.glob("figures/*.png")}
        run.log(tables | charts | figures | metrics(read_summary(folder), regression))
        (record := Path(run.dir) / RECORD).mkdir()
        for file in RECORDED:
            run.save(
                shutil.copy(folder / file, record), base_path=run.dir, policy="end", glob=False
            )
    write_text("", done)


def download(address: str, into: Path) -> None:
    """The record of each run of wandb://ENTITY/PROJECT, or of wandb://ENTITY/PROJECT/RUN."""
    parts = address.removeprefix(SCHEME).strip("/").split("/")
    if len(parts) not in (2, 3) or not all(parts):
        raise InputError(f"{address}: write {SCHEME}ENTITY/PROJECT or {SCHEME}ENTITY/PROJECT/RUN.")
    wandb, path = _wandb(), "/".join(parts)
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
    except (wandb.Error, ValueError) as error:
        reason = str(error).strip().partition("\n")[0]
        raise InputError(f"{address}: {reason} Check the address and `wandb login`.") from None
