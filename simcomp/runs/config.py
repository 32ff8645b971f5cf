"""A run folder's config, with the copies of the files that it names."""

import copy
import re
import sys
from pathlib import Path
from typing import Any

import yaml

from simcomp.core.files import read_text, replacing, write_text
from simcomp.errors import InputError
from simcomp.runs.migrations import CONFIG_STEPS, FORMAT_VERSION, migrated
from simcomp.runs.names import CONFIG, INPUTS
from simcomp.runs.summary import checksum

Config = dict[str, Any]


def input_paths(config: Config) -> dict[str, str]:
    """The file that each group of settings names, if it does."""
    groups = {name: group for name, group in config.items() if isinstance(group, dict)}
    return {name: str(group["path"]) for name, group in groups.items() if group.get("path")}


def as_stored(config: Config) -> Config:
    """`config` with the names of the copies for its files. A name also tells the contents apart."""
    stored = copy.deepcopy(config)
    for group, path in input_paths(config).items():
        original = Path(path).expanduser()
        if not original.is_file():
            raise InputError(f"{path}: No such file. Check the path.")
        digest = checksum(original)[:8]
        stem = original.stem[:80].removesuffix(f"-{digest}")
        stored[group]["path"] = f"{INPUTS}/{stem}-{digest}{original.suffix}"
    return stored


def store_config(config: Config, folder: Path) -> None:
    """Copy each input file into `folder`, and then write config.yaml."""
    stored = as_stored(config)
    (folder / INPUTS).mkdir()
    for group, path in input_paths(config).items():
        with replacing(folder / stored[group]["path"]) as scratch:
            scratch.write_bytes(Path(path).expanduser().read_bytes())
    stored["format_version"] = FORMAT_VERSION
    write_text(yaml.safe_dump(stored, sort_keys=False, allow_unicode=True), folder / CONFIG)


def read_config(folder: Path) -> Config:
    """A run's settings, in today's format, with paths relative to its folder."""
    if not (folder / CONFIG).exists():
        raise InputError(
            f"{folder} holds no run: it has no {CONFIG}. Check the path, or start anew."
        )
    try:
        config = yaml.safe_load(read_text(folder / CONFIG))
    except yaml.YAMLError:
        config = None
    if not isinstance(config, dict):
        raise InputError(f"{folder / CONFIG} is damaged. Restore the file.")
    config = migrated(config, CONFIG_STEPS, folder)
    del config["format_version"]
    return config


def runnable_config(folder: Path) -> Config:
    """A run's settings, with paths that lead to its copies, wherever the folder is now."""
    config = read_config(folder)
    for key, target in flat(config).items():
        if key.endswith("_target_") and _imports_from(str(target), folder):
            raise InputError(f"{folder}: {key}={target} would run code from the run's own folder.")
    for group, path in input_paths(config).items():
        config[group]["path"] = str(folder / path)
    return config


def _imports_from(target: str, folder: Path) -> bool:
    """Whether importing the class `target` could load a module that lies in `folder`."""
    names = re.split(r"[.:]", target)
    places = (Path(root, *names[: n + 1]) for root in sys.path for n in range(len(names)))
    return any(
        place.resolve().is_relative_to(folder.resolve())
        for place in places
        if place.is_dir() or Path(f"{place}.py").exists()
    )


def flat(config: Config, prefix: str = "") -> Config:
    """The settings under the dotted keys of the command line."""
    found: Config = {}
    for key, value in config.items():
        name = f"{prefix}{key}"
        found |= flat(value, f"{name}.") if isinstance(value, dict) else {name: value}
    return found


def scientific(config: Config) -> Config:
    """The settings that can change a result, the seed aside."""
    aside = ("seed", "reuse", "resume", "wandb.", "language.training.", "language.published")
    return {key: value for key, value in flat(config).items() if not key.startswith(aside)}
