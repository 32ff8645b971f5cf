"""What the studies share: a command line, sweeps, and a report."""

import argparse
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

import simcomp
from simcomp.core.files import write_table
from simcomp.errors import InputError
from simcomp.report.display import say
from simcomp.report.page import Page

Tables = dict[str, pd.DataFrame]
Conduct = Callable[..., tuple[Page, Tables]]


@dataclass
class Study:
    """Where a study writes, how many seeds it takes, and the user's settings for every run."""

    out: Path
    seeds: int
    overrides: list[str]

    def sweep(self, variant: str, *overrides: str) -> "simcomp.Sweep":
        """One run for each seed, in runs/VARIANT-SEED. Those that are there already are kept."""
        names = f"hydra.sweep.subdir={variant}-${{seed}}"
        return simcomp.train(
            names, *overrides, *self.overrides, seed=range(self.seeds), folder=self.out / "runs"
        )

    def pool(self, predictors: list[str] | None = None):
        """The regression on all the runs so far."""
        return simcomp.regress_runs(self.out / "runs", predictors=predictors)


def with_variant(table: pd.DataFrame) -> pd.DataFrame:
    """A table that has a column `run`, with the `variant` whose sweep each run belongs to."""
    return table.assign(variant=table["run"].str.rpartition("-")[0])


def publish(out: Path, page: Page, tables: Tables, prefix: str) -> None:
    """Write the tables, the report and its figures, as PREFIX-NAME, to `out`, and show the page."""
    out.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        write_table(table, out / f"{name}.csv")
    page.write_figures(out, f"{prefix}-")
    page.write(out / "report.html")
    page.echo()
    say(f"\nResults: {out}/report.html")


@contextmanager
def brief_errors() -> Iterator[None]:
    """End the program with one line, and no traceback, if the user's input is at fault."""
    try:
        yield
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")


def _command_line(name: str, conduct: Conduct, out: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(f"python -m experiments.{name}", description=conduct.__doc__)
    parser.add_argument("--out", type=Path, default=Path("outputs", out), metavar="DIR")
    return parser


def launch(name: str, conduct: Conduct, seeds: int, **files: str) -> None:
    """Publish what `conduct` gives for the `Study` that the command line asks for.

    `files` are the optional paths that `conduct` also takes, with their help.
    """
    parser = _command_line(name, conduct, f"{name}_{time.strftime('%Y-%m-%d_%H-%M-%S')}")
    parser.add_argument("--seeds", type=int, default=seeds, metavar="N", help="at least 2")
    parser.add_argument("overrides", nargs="*", metavar="key=value", help="for every run")
    for option, description in files.items():
        parser.add_argument(f"--{option}", type=Path, metavar="FILE", help=description)
    options = vars(parser.parse_args())
    if options["seeds"] < 2:
        parser.error("a study needs at least 2 seeds")
    study = Study(*(options.pop(key) for key in ("out", "seeds", "overrides")))
    with brief_errors():
        publish(study.out, *conduct(study, **options), prefix=name)


def launch_without_runs(name: str, conduct: Conduct, **folders: str) -> None:
    """`launch` for a study that trains nothing. `conduct` takes just the optional `folders`."""
    parser = _command_line(name, conduct, name)
    for option, description in folders.items():
        flag = f"--{option.replace('_', '-')}"
        parser.add_argument(flag, type=Path, metavar="DIR", help=description)
    options = vars(parser.parse_args())
    out = options.pop("out")
    with brief_errors():
        publish(out, *conduct(**options), prefix=name)
