"""What every command does: compose its Hydra config, make one call, report errors briefly."""

import atexit
import gc
import importlib
import io
import os
import sys
from contextlib import suppress
from pathlib import Path

import hydra
from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode
from omegaconf import DictConfig

from simcomp.core.arguments import protect
from simcomp.core.explain import explain
from simcomp.core.paths import CONF
from simcomp.errors import InputError
from simcomp.interface.composition import CONFIG_ERRORS, new_stamp, plain
from simcomp.runs.claim import mark_failed, named_files, refuse_to_overwrite
from simcomp.runs.delivery import holding
from simcomp.runs.wandb_session import warm_up

REFUSALS = InputError, OSError, *CONFIG_ERRORS


def launch(command: str) -> None:
    """Run `simcomp.commands.COMMAND.main(config, folder)` on this process's arguments."""
    os.environ["HYDRA_FULL_ERROR"] = "1"  # errors reach the handler below
    new_stamp()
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


def _job(command: str, composed: DictConfig) -> None:
    folder = Path(HydraConfig.get().runtime.output_dir)
    try:
        config = plain(composed)
        warm_up(config.get("wandb"))
        module = importlib.import_module(f"simcomp.commands.{command}")
        if outputs := getattr(module, "OUTPUTS", None):  # `run` and `export` check for themselves
            with holding(folder):
                refuse_to_overwrite(folder, command, outputs, named_files(config))
        module.main(config, folder)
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
