"""What the studies of Frank's model share: a command line, sweeps, and a report."""

import argparse
import subprocess
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from simcomp.core.files import write_table
from simcomp.errors import InputError
from simcomp.report.display import say
from simcomp.report.page import Page


@dataclass
class Study:
    out: Path
    seeds: int
    overrides: list[str]

    def sweep(self, name: str, *overrides: str) -> None:
        """One run for each seed, in runs/NAME-SEED. Runs that train alike share a network."""
        where = f"hydra.sweep.dir='{self.out / 'runs'}'", f"hydra.sweep.subdir={name}-${{seed}}"
        _command("run", "-m", f"seed=range({self.seeds})", *where, *overrides, *self.overrides)

    def command(self, name: str, folder: str, *arguments: str, quiet: bool = True) -> Path:
        _command(name, *arguments, f"hydra.run.dir='{self.out / folder}'", quiet=quiet)
        return self.out / folder

    def pool(self, *arguments: str, folder: str = "pooled", quiet: bool = True) -> pd.DataFrame:
        """regression.csv of all runs, with each run's sweep as its `variant`."""
        self.command("regress", folder, f"runs='{self.out / 'runs'}'", *arguments, quiet=quiet)
        regression = pd.read_csv(self.out / folder / "regression.csv")
        return regression.assign(variant=regression["run"].str.rpartition("-")[0])


def _command(name: str, *arguments: str, quiet: bool = False) -> None:
    output = subprocess.DEVNULL if quiet else None
    if subprocess.run(
        [sys.executable, "-m", f"simcomp.{name}", *arguments], stdout=output
    ).returncode:
        sys.exit(1)


def publish(out: Path, page: Page, tables: dict[str, pd.DataFrame], prefix: str) -> None:
    out.mkdir(parents=True, exist_ok=True)
    for name, table in tables.items():
        write_table(table, out / f"{name}.csv")
    for name, image in page.images.items():
        (out / f"{prefix}-{name}.png").write_bytes(image)
    page.write(out / "report.html")
    page.echo()
    say(f"\nResults: {out}/report.html")


def launch(
    name: str,
    conduct: Callable[..., tuple[Page, dict[str, pd.DataFrame]]],
    seeds: int,
    **files: str,
) -> None:
    """`files` are optional paths that `conduct` takes, with their help."""
    parser = argparse.ArgumentParser(f"python -m experiments.{name}", description=conduct.__doc__)
    out = Path("outputs") / f"{name}_{time.strftime('%Y-%m-%d_%H-%M-%S')}"
    parser.add_argument("--out", type=Path, default=out, metavar="DIR")
    parser.add_argument("--seeds", type=int, default=seeds, metavar="N", help="at least 2")
    parser.add_argument("overrides", nargs="*", metavar="key=value", help="for every run")
    for option, description in files.items():
        parser.add_argument(f"--{option}", type=Path, metavar="FILE", help=description)
    options = vars(parser.parse_args())
    if options["seeds"] < 2:
        parser.error("a study needs at least 2 seeds")
    study = Study(*(options.pop(key) for key in ("out", "seeds", "overrides")))
    try:
        publish(study.out, *conduct(study, **options), prefix=name)
    except (InputError, OSError) as error:
        sys.exit(f"error: {error}")
