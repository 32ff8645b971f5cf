"""Compiling functions with numba, under the options that all kernels share."""

import ast
import hashlib
import sys
from collections.abc import Callable
from functools import cache
from importlib.util import resolve_name
from pathlib import Path
from types import FunctionType, ModuleType
from typing import TypeVar

from numba import njit

F = TypeVar("F", bound=Callable[..., object])


def kernel(function: F) -> F:
    """The function as machine code, compiled on first use and kept on disk where possible.

    It is compiled anew after an edit to its own file, or to any file of its package that this
    imports from, directly or not.
    """
    try:
        return njit(_versioned(function), cache=True, nogil=True, error_model="numpy")
    except RuntimeError:  # no cache folder can be written
        return njit(function, nogil=True, error_model="numpy")


def inline(function: F) -> F:
    """The function as a part of kernels. It must allocate nothing: it counts no references."""
    return njit(
        function,
        error_model="numpy",
        forceinline=True,
        _nrt=False,
        no_cpython_wrapper=True,
        no_cfunc_wrapper=True,
    )


def _versioned(function: Callable[..., object]) -> FunctionType:
    """A copy with the digest of its sources in its name.

    numba watches only the function's own file, but it names its cache after the function.
    """
    assert isinstance(function, FunctionType)
    copy = FunctionType(
        function.__code__, function.__globals__, None, function.__defaults__, function.__closure__
    )
    copy.__qualname__ += f"_{_digest(function.__module__)}"
    return copy


@cache
def _digest(module_name: str) -> str:
    """Of the source of a module, of all that it imports from its package, and of this module."""
    package = module_name.partition(".")[0]
    sources, waiting = {__name__: _source(__name__)}, [module_name]
    while waiting:
        name = waiting.pop()
        if name not in sources and name in sys.modules and name.partition(".")[0] == package:
            sources[name] = _source(name)
            waiting += _imported(sys.modules[name], sources[name])
    return hashlib.sha256(repr(sorted(sources.items())).encode()).hexdigest()[:12]


def _source(module_name: str) -> str:
    file = getattr(sys.modules[module_name], "__file__", None)
    return Path(file).read_text(encoding="utf-8") if file else ""


def _imported(module: ModuleType, source: str) -> list[str]:
    """The dotted name of everything that a module imports at its top level."""
    names = []
    for statement in ast.parse(source).body:
        if isinstance(statement, ast.Import):
            names += [alias.name for alias in statement.names]
        elif isinstance(statement, ast.ImportFrom):
            origin = "." * statement.level + (statement.module or "")
            origin = resolve_name(origin, module.__package__)
            names += [origin, *(f"{origin}.{alias.name}" for alias in statement.names)]
    return names
