"""Settings in a line, for a title: the world, the seed, and what differs from the defaults."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from omegaconf import OmegaConf

from simcomp.core.defaults import defaults, included
from simcomp.core.paths import CONF
from simcomp.runs.config import Config, scientific
from simcomp.runs.summary import checksum

DECISIVE = (".kind", ".rule", "._target_", ".path")  # the keys that say what a part is
REQUIRED = "???"  # Hydra's mark for a value that the user must give
_DIGEST = re.compile(r"-[0-9a-f]{8}(?=\.[^.]*$|$)")  # in the name of a run's copy of a file


def describe(runs: Sequence[Config], seeds: Sequence[int | None]) -> str:
    """Such as "World frank, seed 0, model.hidden=40", from each run's `scientific` settings.

    Of several runs it names the changes that they all have.
    """
    distinct = {repr(settings): settings for settings in runs}.values()
    worlds = list(dict.fromkeys(map(_world, distinct)))
    parts = [worlds[0] if len(worlds) == 1 else f"{len(worlds)} worlds"]
    if known := sorted({seed for seed in seeds if seed is not None}):
        parts.append(f"seed {known[0]}" if len(known) == 1 else f"{len(known)} seeds")
    first, *others = map(_changes, distinct)
    return ", ".join(parts + [change for change in first if all(change in own for own in others)])


def _world(settings: Config) -> str:
    if path := settings.get("world.path"):
        built_in = CONF / "world" / _text("world.path", path)
        is_built_in = built_in.is_file() and _same("world.path", path, str(built_in))
        return f"World {built_in.stem if is_built_in else built_in.name}"
    return "World given as text" if settings.get("world.text") else "No world"


def _changes(settings: Config) -> list[str]:
    """The arguments that lead from the defaults to these settings, the world aside.

    A run stores its values, and not the options that gave them. So each group's option is guessed
    (`chosen`). It is named unless the others imply it, as is each value that is not `usual`.
    """
    usual = {f"measures.{key}": value for key, value in defaults("run")["measures"].items()}
    language = _closest_option(settings, "language", _default_options()["language"])
    groups = {key.partition(".")[0] for key in settings}
    chosen = {g: _closest_option(settings, g, language) for g in _default_options() if g in groups}
    implied = dict(_default_options())
    for group, option in chosen.items():
        usual |= _options(group, language)[option]
    for group, option in chosen.items():  # a model may bring its training, and a world its language
        implied |= _chosen_by(f"{group}/{option}")
        stated = defaults(f"{group}/{option}")
        if group in stated:
            usual |= _resolved({k: own for k, own in stated.items() if k != group}, language)
    found = [
        f"{group}={option}"
        for group, option in chosen.items()
        if group != "world" and option not in (implied[group], "file")  # a file's path follows
    ]
    for key, value in settings.items():
        if not key.startswith("world.") and not _same(key, value, usual.get(key)):
            found.append(f"{key}={_text(key, value)}")
    return found


def _closest_option(settings: Config, group: str, language: str) -> str:
    """The group's built-in option that `settings` are most like.

    That is the one with the fewest `wrong` keys, which make it another kind of thing; then the one
    with the fewest that are `unlike` at all; then the default.
    """
    options, own = _options(group, language), {k for k in settings if k.startswith(f"{group}.")}

    def distance(name: str) -> tuple[int, int, bool]:
        option, unlike, wrong = options[name], 0, 0
        for key in own | option.keys():
            value, stated = settings.get(key), option.get(key)
            if _same(key, value, stated):
                continue
            unlike += 1
            if stated == REQUIRED:
                wrong += value is None
            elif stated is not None and key.endswith(DECISIVE):
                wrong += 1
        return wrong, unlike, name != _default_options()[group]

    return min(options, key=distance)


@cache
def _default_options() -> dict[str, str]:
    """The option that conf/run.yaml chooses for each group."""
    return _chosen_by("run")


def _chosen_by(name: str) -> dict[str, str]:
    """The option that conf/NAME.yaml chooses for any group of a run's settings."""
    chosen = {}
    for entry in included(name):
        if isinstance(entry, dict):
            for key, option in entry.items():
                group = key.removeprefix("override /")
                if option and (CONF / group).is_dir():
                    chosen[group] = option
    return chosen


@cache
def _options(group: str, language: str) -> dict[str, Config]:
    """The flat settings of each of a group's options, by its name."""
    names = sorted(path.stem for path in (CONF / group).glob("*.yaml"))
    return {name: _resolved({group: _stated(group, name)}, language) for name in names}


def _resolved(groups: Config, language: str) -> Config:
    """The flat settings of these `groups`, with the values that they take from the `language`."""
    if "${" not in repr(groups):  # they take none, and OmegaConf is slow
        return scientific(groups)
    stated = OmegaConf.create({"language": _stated("language", language)} | groups)
    resolved: Any = OmegaConf.to_container(stated, resolve=True)
    return scientific({group: resolved[group] for group in groups})


def _stated(group: str, option: str) -> Config:
    """What an option's file says, over what the options that it extends say."""
    settings: Config = {}
    for base in included(f"{group}/{option}"):
        if isinstance(base, str) and base != "_self_":
            settings |= _stated(group, base)
    own = defaults(f"{group}/{option}")
    settings |= own.get(group, own)  # a file that also sets other groups has this one's as a key
    if file := settings.pop("file", None):
        settings["path"] = str(CONF / group / file)
    return settings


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
