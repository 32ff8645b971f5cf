"""A laboratory for models of word-by-word sentence comprehension."""

from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from simcomp.measures.reader import Reader


def load(run: str | Path) -> "Reader":
    """The trained model in a run folder, ready to `read`, `infer` and give a `trajectory`."""
    from simcomp.pipeline import stored  # late, so that importing simcomp does not load torch

    return stored.load(run)
