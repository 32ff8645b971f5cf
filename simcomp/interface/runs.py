"""Training networks, and opening them again."""

from simcomp.runs.stored import load

__all__ = ["load"]
