"""A run folder's config, with the copies of the files that it names."""

import copy
import hashlib
import re
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import yaml

from simcomp.core.files import read_text, write_text
from simcomp.errors import InputError
from simcomp.runs.claim import CONFIG

Config = dict[str, Any]


def store_config(config: Config, groups: Iterable[str], folder: Path) -> None:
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
        name = f"{prefix}{key}"
        found |= flat(value, f"{name}.") if isinstance(value, dict) else {name: value}
    return found


def scientific(config: Config) -> Config:
    """The settings that can change a result, the seed aside."""
    aside = ("seed", "reuse", "resume", "wandb.", "language.training.", "language.published")
    return {key: value for key, value in flat(config).items() if not key.startswith(aside)}
