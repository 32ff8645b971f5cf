"""The models that a command's settings name.

A kind of model has a key, such as `lm`, a loader in `simcomp`, and its options in conf/KEY.yaml.
"""

from typing import Any

import simcomp
from simcomp.core.defaults import defaults
from simcomp.errors import InputError

LOADERS = {"run": "load", "grammar": "load_grammar", "treebank": "load_treebank", "lm": "load_lm"}

Named = tuple[str, Any, dict[str, Any]]  # the kind, its path or name, and its options


def split_models(config: dict[str, Any]) -> tuple[list[Named], dict[str, Any]]:
    """The models named, each value of a list as one, and the command's other settings."""
    named: list[Named] = []
    others = dict(config)
    for kind in (kind for kind in LOADERS if kind in config):
        given = others.pop(kind)
        sources = [s for s in (given if isinstance(given, list) else [given]) if s is not None]
        keys = [] if kind == "run" else [key for key in defaults(kind) if key != kind]
        options = {key: config[key] for key in keys}
        if not sources:
            _refuse_idle(kind, options)
        named += [(kind, str(source), options) for source in sources]
        others = {key: value for key, value in others.items() if key not in options}
    return named, others


def _refuse_idle(kind: str, options: dict[str, Any]) -> None:
    """An option of a kind of model that is not there would seem to have had an effect."""
    for key, value in options.items():
        if value != defaults(kind)[key]:
            raise InputError(f"{key}={value} goes with {kind}=…, which is not given. Leave it out.")


def load_model(kind: str, source: Any, options: dict[str, Any]) -> simcomp.Model:
    """One of the models that `split_models` gave."""
    return getattr(simcomp, LOADERS[kind])(source, **options)
