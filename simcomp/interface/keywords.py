"""Settings given as Python's keyword arguments, written as a command's arguments."""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from numbers import Real
from pathlib import Path
from typing import Any

from hydra.types import RunMode

from simcomp.core.arguments import literal
from simcomp.core.paths import CONF
from simcomp.errors import InputError
from simcomp.interface.composition import Config, as_current, compose, explained, plain

# The option that a group's file goes with, where its ending says that this is not `file`.
BY_ENDING = {
    "world": {".observations": "observations", ".csv": "observations"},
    "language": {".set": "mesh", ".csv": "table", ".tsv": "table", ".xlsx": "table"},
    "model": {".weights": "mesh"},
}


def as_arguments(overrides: Sequence[str], settings: Mapping[str, Any]) -> list[str]:
    """The `overrides`, then the `settings` as docs/python.md describes them."""
    for override in overrides:
        if not isinstance(override, str):
            raise InputError(f"{override!r} is no override. Write 'key=value', or key=value.")
    keywords = [text for key, value in settings.items() for text in _arguments(key, value)]
    is_swept = any(_sweeps(value) for value in settings.values())
    return [*overrides, *keywords, *(["-m"] if is_swept else [])]


def one_config(command: str, overrides: Sequence[Any], settings: Mapping[str, Any]) -> Config:
    """The settings of a command that takes no sweep. A lone mapping is already all of them."""
    if len(overrides) == 1 and isinstance(overrides[0], Mapping) and not settings:
        return dict(overrides[0])
    with explained():
        composed, _ = compose(command, as_arguments(overrides, settings))
        if composed.hydra.mode == RunMode.MULTIRUN:
            raise InputError("Only `train` sweeps. Give each setting one value.")
        with as_current(composed):
            return plain(composed)


def _arguments(key: str, value: Any) -> Iterator[str]:
    """The command's arguments for one keyword, by the table of values in docs/python.md."""
    is_group = (CONF / key).is_dir()
    if key == "config_dir":
        yield f"--config-dir={value}"
    elif isinstance(value, Mapping) and not value and "." in key:  # a stage with no settings
        yield f"++{key}={{}}"
    elif isinstance(value, Mapping):
        for inner, item in value.items():
            for argument in _arguments(f"{key}.{inner}", item):
                yield f"++{argument.lstrip('+')}"  # sets the key, whether or not it is there
    elif is_group and isinstance(value, type):
        yield f"{key}=custom"
        yield f"{key}{'.dynamics' if key == 'settling' else ''}._target_={_value(value)}"
    elif is_group and _is_file(value):
        yield f"{key}={BY_ENDING.get(key, {}).get(Path(value).suffix.casefold(), 'file')}"
        yield f"{key}.path={_value(value)}"
    elif key in ("world", "language") and isinstance(value, str) and re.search(r"\s", value):
        yield f"{key}=file"
        yield f"++{key}.text={literal(value)}"
    else:
        values = value if _sweeps(value) else [value]
        yield f"{key}={','.join(str(v) if is_group else _value(v) for v in values)}"


def _is_file(value: Any) -> bool:
    """An option's name has no dot, and a world written out has spaces."""
    if isinstance(value, str) and "\n" not in value:
        return "." in value and (" " not in value or os.path.exists(value))  # noqa: PTH110
    return isinstance(value, os.PathLike)


def _sweeps(value: Any) -> bool:
    if isinstance(value, Mapping):
        return any(map(_sweeps, value.values()))
    return isinstance(value, list | range)


def _value(value: Any) -> str:
    if value is None:
        return "null"
    if isinstance(value, tuple):
        return f"[{','.join(map(_value, value))}]"
    if isinstance(value, type):
        return f"{value.__module__}.{value.__qualname__}"
    if isinstance(value, os.PathLike):
        return literal(str(Path(value).expanduser()))
    return str(value).lower() if isinstance(value, Real) else literal(str(value))
