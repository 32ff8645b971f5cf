"""What every command does: compose its Hydra config, make one call, report errors briefly."""

import atexit
import gc
import importlib
import io
import os
import secrets
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

import hydra
import yaml
from hydra.core.hydra_config import HydraConfig
from hydra.errors import HydraException
from hydra.types import RunMode
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import OmegaConfBaseException

from simcomp.core.arguments import protect
from simcomp.core.explain import explain
from simcomp.core.paths import CONF
from simcomp.errors import InputError
from simcomp.runs.claim import mark_failed, refuse_to_overwrite

REFUSALS = InputError, OSError, HydraException, OmegaConfBaseException, yaml.YAMLError


def _user_folders() -> list[Path]:
    sources = HydraConfig.get().runtime.config_sources
    folders = [Path(source.path).resolve() for source in sources if source.schema == "file"]
    return [folder for folder in folders if folder != CONF]


def _refuse_hidden_configs(folders: list[Path]) -> None:
    for builtin in CONF.rglob("*.yaml"):
        for folder in folders:
            if (hidden := folder / builtin.relative_to(CONF)).exists():
                raise InputError(f"{hidden} is hidden by the built-in of that name. Rename it.")


def _locate_files(config: dict[str, Any], folders: list[Path]) -> None:
    """`file: NAME` in a group's config is the `path` of NAME in that group's folder."""
    for group, settings in config.items():
        if isinstance(settings, dict) and (name := settings.pop("file", None)):
            places = [folder / group / str(name) for folder in [*folders, CONF]]
            found = next((place for place in places if place.exists()), places[0])
            settings["path"] = settings.get("path") or str(found)


def _job(command: str, composed: DictConfig) -> None:
    folder = Path(HydraConfig.get().runtime.output_dir)
    try:
        folders = _user_folders()
        _refuse_hidden_configs(folders)
        plain = OmegaConf.to_container(composed, resolve=True, throw_on_missing=True)
        config = cast("dict[str, Any]", plain)
        _locate_files(config, folders)
        if not config.get("resume"):
            refuse_to_overwrite(folder, command)
        importlib.import_module(f"simcomp.commands.{command}").main(config, folder)
    except Exception as error:
        if HydraConfig.get().mode == RunMode.MULTIRUN:
            mark_failed(folder, explain(error))
            print(f"{folder} failed: {explain(error)}", file=sys.stderr)
        elif isinstance(error, REFUSALS):
            sys.exit(f"error: {explain(error)}")  # before Hydra adds lines of its own
        raise
    finally:
        with suppress(OSError):
            folder.rmdir()  # only if the job left it empty


def launch(command: str) -> None:
    os.environ["HYDRA_FULL_ERROR"] = "1"  # errors reach the handler below
    os.environ["SIMCOMP_STAMP"] = f"{time.strftime('%Y-%m-%d_%H-%M-%S')}_{secrets.token_hex(3)}"
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    gc.set_threshold(100_000)  # imports and languages make many objects and little garbage
    atexit.register(gc.freeze)  # and none of it needs collecting on the way out
    sys.argv[1:] = protect(sys.argv[1:])

    @hydra.main(config_path=str(CONF), config_name=command, version_base="1.3")
    def job(composed: DictConfig) -> None:
        _job(command, composed)

    try:
        job()
    except REFUSALS as error:
        sys.exit(f"error: {explain(error)}")
    except KeyboardInterrupt:
        sys.exit(130)
