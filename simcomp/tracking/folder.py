"""A run folder's config, the copies of its input files, and the search for such folders."""

import copy
import hashlib
import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml
from filelock import FileLock, Timeout

from simcomp.errors import InputError
from simcomp.files import read_text, write_text
from simcomp.tracking.claim import CONFIG, FAILED, SUMMARY, WEIGHTS, refuse_to_overwrite

Config = dict[str, Any]


def _store_config(config: Config, groups: Iterable[str], folder: Path) -> None:
    """Each input file is copied in, under a name that also tells its contents apart."""
    stored = copy.deepcopy(config)
    (folder / "inputs").mkdir()
    for group in (group for group in groups if config[group].get("path")):
        original = Path(config[group]["path"])
        text = read_text(original)
        digest = hashlib.sha256(text.encode()).hexdigest()[:8]
        stem = original.stem[:80].removesuffix(f"-{digest}")
        stored[group]["path"] = f"inputs/{stem}-{digest}{original.suffix}"
        write_text(text, folder / stored[group]["path"])
    write_text(yaml.safe_dump(stored, sort_keys=False, allow_unicode=True), folder / CONFIG)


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
                _store_config(config, groups, folder)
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


def read_config(folder: Path) -> Config:
    if not (folder / CONFIG).exists():
        raise InputError(
            f"{folder} holds no run: it has no {CONFIG}. Check the path, or start anew."
        )
    config = yaml.safe_load(read_text(folder / CONFIG))
    if not isinstance(config, dict):
        raise InputError(f"{folder / CONFIG} is damaged. Restore the file.")
    return config


def _imports_from(target: str, folder: Path) -> bool:
    names = re.split(r"[.:]", target)
    places = (Path(root, *names[: n + 1]) for root in sys.path for n in range(len(names)))
    return any(
        place.resolve().is_relative_to(folder.resolve())
        for place in places
        if place.is_dir() or Path(f"{place}.py").exists()
    )


def runnable_config(folder: Path) -> Config:
    """With its paths pointing at the copies, wherever the folder is now."""
    config = read_config(folder)
    for key, target in flat(config).items():
        if key.endswith("_target_") and _imports_from(str(target), folder):
            raise InputError(f"{folder}: {key}={target} would run code from the run's own folder.")
    for group in config.values():
        if isinstance(group, dict) and group.get("path"):
            group["path"] = str(folder / group["path"])
    return config


def flat(config: Config, prefix: str = "") -> Config:
    """Under the dotted keys of the command line."""
    found: Config = {}
    for key, value in config.items():
        found |= (
            flat(value, f"{prefix}{key}.") if isinstance(value, dict) else {f"{prefix}{key}": value}
        )
    return found


def scientific(config: Config) -> Config:
    """The settings that can change a result, the seed aside."""
    aside = ("seed", "reuse", "resume", "wandb.", "language.training.", "language.published")
    return {key: value for key, value in flat(config).items() if not key.startswith(aside)}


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
    return (
        f"failed: {read_text(folder / FAILED).strip()}"
        if (folder / FAILED).exists()
        else "unfinished"
    )
