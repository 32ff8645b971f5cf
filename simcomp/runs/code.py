"""Telling whether the code that would train a network is the code that trained it before."""

import hashlib
import inspect
import secrets
import sys
from collections.abc import Iterator
from pathlib import Path

import torch
from torch import nn

import simcomp
from simcomp.network import kernel

OURS = ("simcomp.", "torch.", "builtins.")


def _foreign_classes(*parts: object) -> set[type]:
    """The classes of the parts, and of the modules within them, with their ancestors."""
    within = [m for part in parts if isinstance(part, nn.Module) for m in part.modules()]
    classes = {ancestor for part in [*parts, *within] for ancestor in type(part).__mro__}
    return {kind for kind in classes if not f"{kind.__module__}.".startswith(OURS)}


def is_built_in(*parts: object) -> bool:
    """Whether these modules and optimisers are made of simcomp's and torch's classes alone."""
    return not _foreign_classes(*parts)


def code_digest(*parts: object) -> bytes:
    """A digest of the source behind these modules and optimisers.

    A user's class may call anything, so with one, every loaded file of the user's counts. A class
    without a file, as in a notebook, cannot be known again, and gets a digest that never recurs.
    """
    files = set(Path(kernel.__file__).parent.glob("*.py"))
    if foreign := _foreign_classes(*parts):
        try:
            files |= {Path(inspect.getfile(kind)) for kind in foreign} | set(_users_files())
        except (TypeError, OSError):
            return secrets.token_bytes()
    contents = sorted(file.read_bytes() for file in files if file.is_file())
    return hashlib.sha256(b"".join([torch.__version__.encode(), *contents])).digest()


def _users_files() -> Iterator[Path]:
    """The loaded modules that are neither installed, nor simcomp's, nor the calling script."""
    installed = sys.prefix, sys.base_prefix, str(Path(simcomp.__file__).parent)
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")
        if name in ("__main__", "__mp_main__") or not isinstance(file, str):
            continue
        if not file.startswith(installed) and "site-packages" not in file:
            yield Path(file)
