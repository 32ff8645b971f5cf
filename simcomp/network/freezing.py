"""Keeping parts of a network as they are while the rest learns."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from torch import nn

from simcomp.errors import InputError, nearest


@contextmanager
def freezing(network: nn.Module, names: Sequence[str]) -> Iterator[list[nn.Module]]:
    """Meanwhile the modules and parameters of these `names` get no gradient. It gives the modules.

    A name is that of the attribute, such as `output` or `output.bias`.
    """
    modules = dict(network.named_modules(remove_duplicate=False))
    parts = {name: list(module.parameters()) for name, module in modules.items() if name}
    parts |= {name: [p] for name, p in network.named_parameters(remove_duplicate=False)}
    for name in names:
        if name not in parts:
            outer = ", ".join(part for part in parts if "." not in part)
            hint = nearest(name, list(parts)) or f" Its parts are: {outer}."
            raise InputError(f"{type(network).__name__} has no part '{name}' to freeze.{hint}")
    frozen = {p for name in names for p in parts[name] if p.requires_grad}
    if all(p in frozen or not p.requires_grad for p in network.parameters()):
        raise InputError(f"All of {type(network).__name__} is frozen. Leave a part to learn.")
    for parameter in frozen:
        parameter.requires_grad, parameter.grad = False, None
    try:
        yield [modules[name] for name in names if name in modules]
    finally:
        for parameter in frozen:
            parameter.requires_grad = True
