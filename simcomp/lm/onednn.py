"""Faster linear layers, which are nearly all of a language model's work, with AVX-512.

PyTorch multiplies matrices with MKL, which runs at half speed on AMD's processors that have these
instructions. It also ships oneDNN, which does not, and which `torch.compile` uses. The arithmetic
is float32 in both. Without AVX-512 MKL is about as fast, and twice as fast on GPT-2's transposed
weights. Packing the weights for oneDNN gains a tenth there, but slows loading and adds their size
to the memory.
"""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import torch
from torch.overrides import TorchFunctionMode


def fast_products(network: Any) -> AbstractContextManager[Any]:
    """A context in which the network's linear layers use oneDNN, if it can replace MKL here."""
    present = (
        torch.backends.cpu.get_cpu_capability() == "AVX512"
        and torch.backends.mkl.is_available()
        and torch.backends.mkldnn.is_available()
        and hasattr(torch.ops.mkldnn, "_linear_pointwise")
    )
    if present and network.device.type == "cpu" and network.dtype == torch.float32:
        return _OneDNN()
    return nullcontext()


class _OneDNN(TorchFunctionMode):
    """Sees each call to PyTorch, and reroutes those of the form x Wᵀ + b."""

    def __torch_function__(
        self, func: Callable[..., Any], types: Any, args: Any = (), kwargs: Any = None
    ) -> Any:
        if func is torch.nn.functional.linear and not kwargs:
            return _linear(*args)
        if func is torch.addmm and not kwargs and args[0].shape == args[2].shape[1:]:
            bias, x, weights = args  # as GPT-2 writes a linear layer
            return _linear(x, weights.T, bias)
        return func(*args, **(kwargs or {}))


def _linear(x: torch.Tensor, weights: torch.Tensor, bias: torch.Tensor | None = None) -> Any:
    dense = weights.is_contiguous() or weights.T.is_contiguous()
    if x.ndim < 2 or not x.numel() or weights.ndim != 2 or not dense:
        return torch.nn.functional.linear(x, weights, bias)
    return torch.ops.mkldnn._linear_pointwise(x, weights, bias, "none", [], "")
