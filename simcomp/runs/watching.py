"""A run on W&B: its curve as it trains, and then its results."""

import shlex
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import pandas as pd

from simcomp.core.files import write_text
from simcomp.network.training import Point
from simcomp.runs.checkpoint import load_checkpoint
from simcomp.runs.config import read_config
from simcomp.runs.names import SUMMARY, WEIGHTS
from simcomp.runs.settings import WandbSettings
from simcomp.runs.summary import read_summary
from simcomp.runs.tables import Tables, stored_table
from simcomp.runs.tracking import RECORD, RECORDED, announce, contents, options, warn
from simcomp.runs.wandb_session import Session

FITTED = ["coefficient", "r2_added", "share"]
CHART_ROWS = 10_000  # the site's charts draw no more, and would take the first


class Watcher:
    """Logs the run in `folder`, unless that is disabled or has been done in this mode.

    None of its methods raises an error of W&B's: one line reports it, and logging stops.
    """

    def __init__(self, folder: Path, wandb: WandbSettings) -> None:
        self._folder, self._wandb = folder, wandb
        self._done = folder / "wandb" / f"logged-{wandb.mode}"
        self._bookmark = folder / "wandb" / f"bookmark-{wandb.mode}.json"
        logged = self._done.exists() and (folder / SUMMARY).exists()
        self._wanted = wandb.mode != "disabled" and not logged
        self._session: Session | None = None
        self._checks = 0  # that have been sent

    @property
    def is_open(self) -> bool:
        """Whether W&B has been told of the run."""
        return self._session is not None

    def watch(self, curve: Sequence[Point]) -> None:
        """Log the new checks of the training `curve`. The first call opens the W&B run."""
        if not self._wanted:
            return
        session = self._opened()
        if checks := curve[self._checks :]:
            session.send("log_checks", checks=checks)
            self._checks = len(curve)

    def finish(self, tables: Tables | None = None) -> None:
        """Log the results, and close the W&B run. Without `tables`, it reads the folder's."""
        if not self._wanted:
            return
        folder, session = self._folder, self._opened()
        with _reporting_to(session):
            if tables is None:  # it was trained before, and only its logging is left
                tables = {name: stored_table(folder, name) for name in ("words", "regression")}
                self.watch(stored_table(folder, "curve").to_dict("records"))
            words, fits = tables["words"], tables["regression"]
            predictors = fits["predictor"].unique()
            numbers = metrics(read_summary(folder), fits)
            session.send("summarise", numbers=numbers)
            session.send(
                "log_results",
                numbers={name: value for name, value in numbers.items() if name.endswith("/r2")},
                charts={f"charts/time_by_{x}": _chart(words, x) for x in predictors},
                **contents(folder, {"words": words, "regression": fits}),
            )
            session.send("save", paths=[folder / name for name in RECORDED], into=RECORD)
        if session.close():
            with suppress(OSError):  # at worst, resuming logs the results again
                write_text("", self._done)

    def fail(self) -> None:
        """Close the W&B run as failed."""
        if self._wanted:
            self._opened().close(failed=True)

    def _opened(self) -> Session:
        if self._session is None:
            folder = self._folder
            resume = shlex.quote(f"resume={folder}")
            advice = f"No result is lost; once the run has ended, {resume} tries again."
            self._session = Session(lambda error: warn(error, advice))
            with _reporting_to(self._session):
                if self._done.exists():  # for results that have since been deleted
                    self._bookmark.unlink(missing_ok=True)
                    self._done.unlink()
                self._session.send(
                    "start_training",
                    announce,
                    options=options(folder, "run", read_config(folder), self._wandb.model_dump()),
                    bookmark=self._bookmark,
                    key=load_checkpoint(folder).key if (folder / WEIGHTS).exists() else None,
                )
        return self._session


def metrics(summary: dict[str, Any], regression: pd.DataFrame) -> dict[str, Any]:
    """A run's single numbers, under names that do not depend on the order of its steps."""
    found = {name: summary[name] for name in ("converged", "sentences_trained")}
    for (subset, outcome), fit in regression.groupby(["subset", "outcome"]):
        found[f"{subset}/{outcome}/r2"] = fit["r2_added"].sum(min_count=1)
        for row in fit.to_dict("records"):
            found |= {f"{subset}/{outcome}/{row['predictor']}/{name}": row[name] for name in FITTED}
    return found | {f"seconds/{stage}": time for stage, time in summary["timings"].items()}


@contextmanager
def _reporting_to(session: Session) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # the results are safe, whatever goes wrong in logging them
        session.fail(error)


def _chart(words: pd.DataFrame, predictor: str) -> dict[str, Any]:
    """Time against `predictor`. Of too many words it takes a sample, and its title says so."""
    points, title = words[[predictor, "time"]].dropna(), f"time by {predictor}"
    if len(points) > CHART_ROWS:
        title += f" (a random {CHART_ROWS:,} of {len(points):,} rows)"
        points = points.sample(CHART_ROWS, random_state=0)
    return {"columns": [predictor, "time"], "rows": points.to_numpy().tolist(), "title": title}
