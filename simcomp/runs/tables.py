"""The tables of a run's folder: how they are made, and how they are read back."""

from contextlib import suppress
from pathlib import Path

import pandas as pd

from simcomp.core.arrays import Floats, Ints
from simcomp.core.files import Table, read_table
from simcomp.errors import InputError
from simcomp.network.steps import Comprehender, Steps
from simcomp.runs import overview
from simcomp.runs.materials import Materials
from simcomp.runs.settings import MeasureSettings
from simcomp.runs.words import prefix_table
from simcomp.simulation.space.fidelity import fidelity
from simcomp.simulation.systematicity import systematicity

Tables = dict[str, pd.DataFrame]  # by the names of their files, without .csv

# A CSV file does not say what its columns hold: a word may be a numeral, and a column may be empty.
# So those that are not real numbers are listed. A test holds the lists to the tables as made.
TEXT = {
    *("prefix", "word", "sentence", "meaning", "held_out", "missed"),
    *("formula", "kind", "group", "competitors", "run", "subset", "outcome", "predictor"),
}
COUNTS = {
    *("position", "tokens", overview.DISCOURSE, "situation", "drawn"),
    *("sentences", "step", "n", "rows_lost"),
}
TRUTHS = {"possible", "meaning_trained", "in_space", "understood"}


def measured_tables(
    materials: Materials, comprehender: Comprehender, drawn: Ints, settings: MeasureSettings
) -> Tables:
    """`words` and `sentences`; with a world, `beliefs`; and with a holdout, `systematicity`.

    `drawn` is how often training drew each sentence.
    """
    task = materials.task
    frequencies = task.weights if settings.frequencies == "exact" else drawn.astype(float)
    simulation = materials.simulation(frequencies, settings.semantic_entropy)
    steps = Steps(task.tree, comprehender, lambda: simulation)
    outputs = steps.layers["output"]
    sentences = overview.sentence_table(materials).assign(drawn=drawn[task.tree.path_of])
    tables = {
        "words": prefix_table(steps, settings.unit),
        "sentences": sentences.join(overview.comprehension_table(materials, outputs)),
    }
    if (world := materials.world) and (space := materials.space):
        tables["beliefs"] = fidelity(world, space)
        if groups := materials.held_out:
            at_ends = outputs[task.tree.sentence_ends]
            tables["systematicity"] = systematicity(
                world, space, materials.language, task.targets, groups, at_ends
            )
    return tables


def stored_table(folder: Path, name: str) -> pd.DataFrame:
    """The run's file NAME.csv, with its columns of the types that they were written from."""
    file = read_table(folder / f"{name}.csv", [])
    table = pd.DataFrame({column: _values(file, column) for column in file.columns})
    types = dict.fromkeys(COUNTS, "int64") | dict.fromkeys(TRUTHS, "boolean")
    return table.astype({column: types[column] for column in table if column in types})


def _values(file: Table, column: str) -> Floats | list[str]:
    if column in COUNTS | TRUTHS:
        return file.numbers(column, gaps=column in TRUTHS)
    if column not in TEXT:
        with suppress(InputError):  # a column of remarks that a user has added
            return file.numbers(column)
    return file.text(column)
