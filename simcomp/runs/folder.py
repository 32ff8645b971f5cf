"""The states of a run folder: being worked in, finished, failed or unfinished."""

import os
import shlex
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from simcomp.core.files import read_text
from simcomp.errors import InputError
from simcomp.runs.claim import CONFIG, FAILED, SUMMARY, WEIGHTS, refuse_to_overwrite
from simcomp.runs.config import Config, store_config


@contextmanager
def working_in(folder: Path, config: Config | None, groups: Iterable[str]) -> Iterator[None]:
    """Holds the folder for a new run with this `config` or, with None, for a resumed one.

    A new run whose input is refused before it has trained leaves nothing behind.
    """
    try:
        held = FileLock(folder / ".lock", timeout=0).acquire()
    except Timeout:
        raise InputError(f"{folder} is in use by another run. Wait, or choose another.") from None
    with held:
        if config:
            refuse_to_overwrite(folder, "run")
        try:
            if config:
                store_config(config, groups, folder)
            yield
        except BaseException as error:
            refused = isinstance(error, InputError) and not (folder / WEIGHTS).exists()
            if config and (refused or not (folder / CONFIG).exists()):
                shutil.rmtree(folder / "inputs", ignore_errors=True)
                for name in (CONFIG, ".lock"):
                    (folder / name).unlink(missing_ok=True)
            elif not isinstance(error, InputError) and trouble(folder):
                resume = shlex.quote(f"resume={folder}")
                print(f"To go on: python -m simcomp.run {resume}", file=sys.stderr)
            raise


def find_folders(root: Path) -> list[Path]:
    """The folders at or below `root` that hold a table of words, or were meant to."""
    found = []
    for place, below, names in os.walk(root):
        finished = SUMMARY in names and "words.csv" in names
        if finished or FAILED in names or (CONFIG in names and "inputs" in below):
            found.append(Path(place))
            below.clear()
        below[:] = sorted((n for n in below if not n.startswith(".")), key=lambda n: (len(n), n))
    return found


def trouble(folder: Path) -> str:
    """Why a folder has no results; empty if it has."""
    if (folder / SUMMARY).exists():
        return ""
    failed = folder / FAILED
    return f"failed: {read_text(failed).strip()}" if failed.exists() else "unfinished"
