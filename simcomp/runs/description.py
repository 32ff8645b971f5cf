"""Settings in a line, for a title: the world, the seed, and what differs from the defaults."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import yaml
from omegaconf import OmegaConf

from simcomp.core.defaults import defaults
from simcomp.core.paths import CONF
from simcomp.runs.config import Config, scientific
from simcomp.runs.summary import checksum

_DIGEST = re.compile(r"-[0-9a-f]{8}(?=\.[^.]*$|$)")  # in the name of a run's copy of a file


def describe(runs: Sequence[Config], seeds: Sequence[int | None]) -> str:
    """Such as "World frank, seed 0, model.hidden=40", from each run's `scientific` settings.

    Of several runs it names the changes that they all have.
    """
    worlds = list(dict.fromkeys(map(_world, runs)))
    parts = [worlds[0] if len(worlds) == 1 else f"{len(worlds)} worlds"]
    if known := sorted({seed for seed in seeds if seed is not None}):
        parts.append(f"seed {known[0]}" if len(known) == 1 else f"{len(known)} seeds")
    first, *others = map(changes, runs)
    return ", ".join(parts + [change for change in first if all(change in own for own in others)])


def changes(settings: Config) -> list[str]:
    """The arguments that lead from the defaults to these `scientific` settings, the world aside.

    Each group is named by the built-in option that it is most like.
    """
    usual = {f"measures.{key}": value for key, value in defaults("run")["measures"].items()}
    found: list[str] = []
    context: Config = {}
    for group in dict.fromkeys(["language", *(key.partition(".")[0] for key in settings)]):
        if group not in _usual_options():
            continue
        options = {
            name: _resolved(group, option, context) for name, option in _options(group).items()
        }
        own = {key: value for key, value in settings.items() if key.startswith(f"{group}.")}
        default = _usual_options()[group]
        name = min(options, key=lambda n: (_distance(own, options[n]), n != default))
        if group == "language":
            context = {group: _options(group)[name]}
        usual |= options[name]
        follows_world = group == "language" and f"World {name}" == _world(settings)
        if own and name not in (default, "file") and group != "world" and not follows_world:
            found.append(f"{group}={name}")
    for key, value in settings.items():
        if not key.startswith("world.") and not _same(key, value, usual.get(key)):
            found.append(f"{key}={_text(key, value)}")
    return found


def _world(settings: Config) -> str:
    if path := settings.get("world.path"):
        built_in = CONF / "world" / _text("world.path", path)
        is_built_in = built_in.is_file() and _same("world.path", path, str(built_in))
        return f"World {built_in.stem if is_built_in else built_in.name}"
    return "World given as text" if settings.get("world.text") else "No world"


@cache
def _usual_options() -> dict[str, str]:
    """The option that conf/run.yaml chooses for each group."""
    listed = _file(CONF / "run.yaml")["defaults"]
    chosen = {k: v for entry in listed if isinstance(entry, dict) for k, v in entry.items()}
    return {group: name for group, name in chosen.items() if name and (CONF / group).is_dir()}


@cache
def _options(group: str) -> dict[str, Config]:
    """The settings of each of the group's options, with those of the options that it extends."""

    def settings(name: str) -> Config:
        stated = defaults(f"{group}/{name}")
        own = dict(stated.get(group, stated))
        if file := own.pop("file", None):
            own["path"] = str(CONF / group / file)
        listed = _file(CONF / group / f"{name}.yaml").get("defaults", [])
        bases = [settings(base) for base in listed if isinstance(base, str) and base != "_self_"]
        return {key: value for part in [*bases, own] for key, value in part.items()}

    return {path.stem: settings(path.stem) for path in sorted((CONF / group).glob("*.yaml"))}


def _file(path: Path) -> Config:
    return yaml.safe_load(path.read_text(encoding="utf-8"))


def _resolved(group: str, option: Config, context: Config) -> Config:
    """An option's flat settings. Those for training take values from the language's."""
    config: Any = OmegaConf.to_container(OmegaConf.create(context | {group: option}), resolve=True)
    return scientific({group: config[group]})


def _distance(settings: Config, option: Config) -> tuple[int, int]:
    """How unlike they are: first in the keys that say what a part is, then in all."""
    keys = settings.keys() | option.keys()
    unlike = [key for key in keys if not _same(key, settings.get(key), option.get(key))]
    decisive = [
        key
        for key in unlike
        if key.endswith((".kind", ".rule", "._target_", ".path"))
        and option.get(key) not in (None, "???")
    ]
    unfilled = [key for key in unlike if option.get(key) == "???" and settings.get(key) is None]
    return len(decisive) + len(unfilled), len(unlike)


def _same(key: str, value: Any, default: Any) -> bool:
    """A file is the built-in one if it is that file, or a run's copy of it as it is now."""
    if value == default:
        return True
    if key.endswith(".path") and value and default and Path(default).is_file():
        return Path(value).stem == f"{Path(default).stem}-{checksum(Path(default))[:8]}"
    return False


def _text(key: str, value: Any) -> str:
    if key.endswith(".path") and value:
        return _DIGEST.sub("", Path(value).name)
    if isinstance(value, str) and "\n" in value.strip():
        return "…"
    return "null" if value is None else str(value)
