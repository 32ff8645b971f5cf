"""The time that each stage of a run takes."""

from collections.abc import Iterator
from contextlib import contextmanager
from time import perf_counter


class Stopwatch:
    """`with stopwatch("training"):` adds to `seconds["training"]`."""

    def __init__(self) -> None:
        self.seconds: dict[str, float] = {}

    @contextmanager
    def __call__(self, stage: str) -> Iterator[None]:
        """Adds the seconds spent here, less those of the stages within."""
        start, before = perf_counter(), sum(self.seconds.values())
        yield
        within = sum(self.seconds.values()) - before
        self.seconds[stage] = self.seconds.get(stage, 0) + perf_counter() - start - within
