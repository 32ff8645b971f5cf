"""How far slow work has got: a bar on a terminal, and anywhere else a line now and then."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

FIRST_PAUSE = 5.0  # seconds before the first line, so that quick work prints nothing
LONGEST_PAUSE = 120.0  # the pauses double up to this, so that a day's log stays readable

Update = Callable[[str, float], None]  # takes the state in words, and the share that is done


@contextmanager
def progress(title: str, bar: bool = True) -> Iterator[Update]:
    """Gives a function to call as the work goes on. What it shows goes to standard error.

    Args:
        title: What the work is, such as `Training`.
        bar: False for work that shares its terminal with other processes. It shows nothing there.
    """
    console = Console(stderr=True)
    if not console.is_terminal or console.is_jupyter:
        yield _lines(title)
        return
    columns = TextColumn("{task.description}", markup=False), BarColumn(20), TimeElapsedColumn()
    with Progress(*columns, console=console, transient=True, disable=not bar) as shown:
        task = shown.add_task(title, total=None)

        def update(state: str, share: float) -> None:
            unfinished = min(share, 0.999)  # a full bar would stop its clock
            shown.update(task, description=f"{title}: {state}", total=1, completed=unfinished)

        yield update


@contextmanager
def counting(title: str, total: int) -> Iterator[Callable[[int], None]]:
    """The `progress` of `total` like pieces of work. Gives a function that takes how many more
    of them are done."""
    done = 0
    with progress(title) as update:

        def advance(more: int) -> None:
            nonlocal done
            done += more
            update(f"{done:,} of {total:,}", done / max(total, 1))

        yield advance


def _lines(title: str) -> Update:
    start = last = time.monotonic()
    pause = FIRST_PAUSE

    def update(state: str, share: float) -> None:
        nonlocal last, pause
        if (now := time.monotonic()) - last < pause:
            return
        last, pause = now, min(2 * pause, LONGEST_PAUSE)
        elapsed = timedelta(seconds=round(now - start))
        with suppress(OSError):  # the work goes on if nothing reads the pipe any more
            print(f"[{elapsed}] {title}: {state}", file=sys.stderr, flush=True)

    return update
