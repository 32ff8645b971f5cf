"""The progress bar of training."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn


@contextmanager
def training_progress(
    gap_closed: float, error_share: float | None, shown: bool
) -> Iterator[Callable[[dict[str, float]], None]]:
    """The bar is the way from the first check to the criterion, on a logarithmic scale."""
    console = Console(stderr=True)
    columns = TextColumn("{task.description}"), BarColumn(20), TimeElapsedColumn()
    hidden = not (shown and console.is_terminal)
    with Progress(*columns, console=console, transient=True, disable=hidden) as progress:
        bar, distances = progress.add_task("Preparing", total=None), []

        def watch(point: dict[str, float]) -> None:
            excess = (1 - point["gap_closed"]) / max(1 - gap_closed, 1e-9)
            state = f"gap closed {point['gap_closed']:.1%} (goal {gap_closed:.0%})"
            if error_share:
                excess = max(excess, point["error_share"] / error_share)
                state = f"error {point['error_share']:.2%} (goal {100 * error_share:g}%)"
            distances.append(math.log(max(excess, 1)))
            done = 1 - distances[-1] / max(*distances, 1e-9)
            text = f"{point['sentences']:,} sentences, {state}"
            progress.update(bar, description=text, total=1, completed=min(done, 0.999))

        yield watch
