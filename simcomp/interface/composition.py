"""From a command's arguments to its settings, by Hydra, on the command line and in Python alike."""

import os
import secrets
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

import yaml
from hydra import version
from hydra._internal.config_loader_impl import ConfigLoaderImpl
from hydra._internal.core_plugins.basic_sweeper import BasicSweeper
from hydra._internal.utils import create_config_search_path, get_args_parser
from hydra.core.config_loader import ConfigLoader
from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.core.utils import JobRuntime, setup_globals
from hydra.errors import HydraException
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from simcomp.core.arguments import protect
from simcomp.core.explain import explain
from simcomp.core.paths import CONF
from simcomp.errors import InputError

Config = dict[str, Any]
STAMP = "SIMCOMP_STAMP"  # the variable from which conf/base.yaml names a new folder
CONFIG_ERRORS = HydraException, OmegaConfBaseException, yaml.YAMLError


def new_stamp() -> None:
    """Give what is launched next a name of its own: the time, and six random digits."""
    os.environ[STAMP] = f"{time.strftime('%Y-%m-%d_%H-%M-%S')}_{secrets.token_hex(3)}"


@contextmanager
def explained() -> Iterator[None]:
    """Turns Hydra's errors into a short `InputError`."""
    try:
        yield
    except CONFIG_ERRORS as error:
        raise InputError(explain(error)) from None


def compose(command: str, arguments: Sequence[str]) -> tuple[DictConfig, ConfigLoader]:
    """The config of `command` with these arguments, and the loader that made it.

    It is a sweep if the arguments have `-m`, or a key with several values.
    """
    version.setbase("1.3")
    setup_globals()
    JobRuntime().set("name", command)
    new_stamp()
    options, unknown = get_args_parser().parse_known_intermixed_args(protect(list(arguments)))
    if unknown:
        raise InputError(f"cannot read the argument {unknown[0]}. Write key=value.")
    places = create_config_search_path(str(CONF))
    if options.config_dir:
        if not Path(options.config_dir).is_dir():
            raise InputError(f"{options.config_dir}: no such folder of configs. Check the path.")
        places.append("command-line", f"file://{Path(options.config_dir).resolve()}")
    loader = ConfigLoaderImpl(places)
    overrides = OverridesParser.create(loader).parse_overrides(options.overrides)
    sweeps = options.multirun or any(override.is_sweep_override() for override in overrides)
    mode = RunMode.MULTIRUN if sweeps else RunMode.RUN
    composed = loader.load_configuration(command, options.overrides, mode)
    composed.hydra.mode = mode
    return composed, loader


def expand(sweep: DictConfig, loader: ConfigLoader) -> Iterator[DictConfig]:
    """The config of each job of a sweep, as Hydra's own sweeper numbers them."""
    fixed = [f"{key}={value}" for key, value in (sweep.hydra.sweeper.params or {}).items()]
    given = cast("list[str]", OmegaConf.to_container(sweep.hydra.overrides.task))
    overrides = OverridesParser.create(loader).parse_overrides(fixed + given)
    for number, own in enumerate(BasicSweeper.split_arguments(overrides, None)[0]):
        job = loader.load_sweep_config(sweep, own)
        job.hydra.job.num, job.hydra.mode = number, RunMode.MULTIRUN
        yield job


@contextmanager
def as_current(composed: DictConfig) -> Iterator[DictConfig]:
    """Hydra's own settings, made current as they are within a command's job."""
    current = HydraConfig.instance()
    before = current.cfg
    current.set_config(composed)
    try:
        yield cast("DictConfig", HydraConfig.get())
    finally:
        current.cfg = before


def plain(composed: DictConfig) -> Config:
    """The settings as plain values, with each named file located. Hydra's must be current."""
    sources = HydraConfig.get().runtime.config_sources
    folders = [Path(source.path).resolve() for source in sources if source.schema == "file"]
    folders = [folder for folder in folders if folder != CONF]
    _refuse_hidden_configs(folders)
    own = OmegaConf.masked_copy(composed, [str(key) for key in composed if key != "hydra"])
    config = cast("Config", OmegaConf.to_container(own, resolve=True, throw_on_missing=True))
    _locate_files(config, folders)
    return config


def _refuse_hidden_configs(folders: list[Path]) -> None:
    for builtin in CONF.rglob("*.yaml"):
        for folder in folders:
            if (hidden := folder / builtin.relative_to(CONF)).exists():
                raise InputError(f"{hidden} is hidden by the built-in of that name. Rename it.")


def _locate_files(config: Config, folders: list[Path]) -> None:
    """`file: NAME` in a group's config is the `path` of NAME in that group's folder."""
    for group, settings in config.items():
        if isinstance(settings, dict) and (name := settings.pop("file", None)):
            places = [folder / group / str(name) for folder in [*folders, CONF]]
            found = next((place for place in places if place.exists()), places[0])
            settings["path"] = settings.get("path") or str(found)
