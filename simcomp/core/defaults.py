"""The default of every setting stands once, in conf/. Python callers get it from there too."""

from functools import cache
from typing import Any

import yaml

from simcomp.core.paths import CONF


@cache
def _config(name: str) -> dict[str, Any]:
    return yaml.safe_load((CONF / f"{name}.yaml").read_text(encoding="utf-8"))


def defaults(name: str) -> dict[str, Any]:
    """The settings that the file conf/NAME.yaml itself states, such as `defaults("model/srn")`."""
    return {key: value for key, value in _config(name).items() if key not in ("defaults", "hydra")}


def included(name: str) -> list[Any]:
    """Hydra's list `defaults` in conf/NAME.yaml: the configs and options that it builds on."""
    return list(_config(name).get("defaults", []))
