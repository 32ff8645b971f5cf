import base64
import contextlib
import errno
import io
import itertools
import json
import os
import sys
from pathlib import Path
from typing import NamedTuple
from unittest import mock

import numpy as np
import pandas as pd

from simcomp.commands.cli import launch
from simcomp.report.drawing import draw
from simcomp.simulation.language.expansion import readings
from simcomp.simulation.language.language import Language
from simcomp.simulation.language.rules import read_rules
from simcomp.simulation.logic.syntax import Source

ROOT = Path(__file__).parent.parent
DATA = ROOT / "tests" / "data"
PETS = [
    "world=file",
    f"world.path={DATA / 'pets.world'}",
    "language=file",
    f"language.path={DATA / 'pets.language'}",
    "space.dimensions=20",
    "space.samples=2000",
]
SMALL = [*PETS, "model.hidden=24", "train.min_sentences=0", "wandb.mode=disabled", "reuse=false"]


class Done(NamedTuple):
    error: str
    out: str


def command(name, *arguments, into=None, fails=False):
    """A command as from the shell, but in this process."""
    argv = [name, *map(str, arguments), *([f"hydra.run.dir={into}"] if into else [])]
    out, error = io.StringIO(), ""
    with (
        mock.patch.object(sys, "argv", argv),
        mock.patch.dict(os.environ),
        contextlib.redirect_stdout(out),
    ):
        try:
            launch(name)
        except SystemExit as stop:
            error = str(stop.code or "")
    assert bool(error) == fails, error or "it should have failed"
    return Done(error, out.getvalue())


BLANK = {
    "svg": b'<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>',
    "pdf": b"%PDF-1.4\n%%EOF\n",
    "png": base64.b64decode(
        "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAAAAAA6fptVAAAACklEQVR4nGP4DwABAQEAsTj2FAAAAABJRU5ErkJggg=="
    ),
}


def drawing(real=True):
    """A context in which pages draw their figures or, unless `real`, get blank files for them."""

    def blank(figure, png):
        return {suffix: file for suffix, file in BLANK.items() if png or suffix != "png"}

    return mock.patch("simcomp.report.drawing.draw", draw if real else blank)


def table(path):
    """A CSV file, in which words such as "null" stay words."""
    return pd.read_csv(path, keep_default_na=False, na_values=[""])


def words(folder):
    """The bytes of a folder's words.csv, to compare runs exactly."""
    return Path(folder, "words.csv").read_bytes()


@contextlib.contextmanager
def disk_full_after(allowed):
    """Lets so many files be written. Gives the list of the attempts."""
    fsync, writes = os.fsync, []

    def failing(descriptor):
        writes.append(descriptor)
        if len(writes) > allowed:
            raise OSError(errno.ENOSPC, "No space left on device")
        fsync(descriptor)

    with mock.patch.object(os, "fsync", failing):
        yield writes


def summary(folder):
    return json.loads((folder / "summary.json").read_text())


def language_of(text, world):
    return Language.of(readings(read_rules(Source(text, "rules"), world.scope)), world.logic)


def random_formula(rng, atoms, depth=3):
    """Its text, and its truth as a function of a state."""
    if depth == 0 or rng.random() < 0.15:
        name = atoms[rng.integers(len(atoms))]
        return name, lambda state: state[name]
    texts, truths = zip(*(random_formula(rng, atoms, depth - 1) for _ in range(3)), strict=True)
    (a, b, c), (x, y, z), n, listed = texts, truths, int(rng.integers(5)), ", ".join(texts)
    forms = [
        (f"not {a}", lambda s: not x(s)),
        (f"({a} and {b})", lambda s: x(s) and y(s)),
        (f"({a} or {b} and {c})", lambda s: x(s) or (y(s) and z(s))),
        (f"({a} implies {b})", lambda s: not x(s) or y(s)),
        (f"({a} iff {b})", lambda s: x(s) == y(s)),
        (f"at most {n} of ({listed})", lambda s: x(s) + y(s) + z(s) <= n),
        (f"at least {n} of ({listed})", lambda s: x(s) + y(s) + z(s) >= n),
        (f"exactly {n} of ({listed})", lambda s: x(s) + y(s) + z(s) == n),
    ]
    return forms[rng.integers(len(forms))]


def all_states(atoms):
    rows = itertools.product([False, True], repeat=len(atoms))
    return [dict(zip(atoms, row, strict=True)) for row in rows]


def settling_time(start, target, threshold=0.1, floor=1e-8):
    """The closed form of the time to settle from `start` to `target` under da/dt = target − a."""
    d, t2 = start - target, threshold**2
    a, b, c = (1 - t2) * (d * d).sum(-1), t2 * (target * d).sum(-1), t2 * (target**2).sum(-1)
    with np.errstate(divide="ignore", invalid="ignore"):
        left = np.maximum((b + np.sqrt(b * b + a * c)) / a, floor / np.linalg.norm(d, axis=-1))
        return np.where(a > 0, np.maximum(0, -np.log(left)), 0)[()]
