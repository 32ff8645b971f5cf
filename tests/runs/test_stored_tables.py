from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import simcomp
from simcomp.core.files import write_table
from simcomp.interface import jobs
from simcomp.runs.job import TABLES
from simcomp.runs.materials import Materials
from tests.helpers import SMALL, command


@pytest.mark.parametrize(
    "settings",
    [
        [*SMALL, "holdout=file", "holdout.path=held.csv"],
        ["world=visit", "language=visit", "space=subset", "space.dimensions=20", "space.swaps=0"],
    ],
    ids=["holdout", "discourses"],
)
def test_every_table_is_read_back_as_it_was_made(settings, monkeypatch):
    Path("held.csv").write_text('group,meaning\n7,"on(cat,bed)"\n')
    made, carry_out = [], jobs.carry_out
    monkeypatch.setattr(jobs, "carry_out", lambda job: made.append(carry_out(job)))
    run = simcomp.train(*settings, "train.max_sentences=100", folder="007")
    tables = made[0].tables
    assert set(run.tables) == {*tables, "vectors"} and set(tables) <= set(TABLES)
    for name, table in tables.items():
        stored = run.table(name)
        pd.testing.assert_frame_equal(stored, table, check_dtype=False, check_exact=True)
        assert [kind.kind for kind in stored.dtypes] == [kind.kind for kind in table.dtypes]


def test_a_finished_run_is_shown_again_without_building_its_language(monkeypatch):
    first = command("run", *SMALL, "train.max_sentences=100", into="run").out
    monkeypatch.setattr(Materials, "language", property(lambda _: pytest.fail("built again")))
    assert command("run", "resume=run").out == first


def test_numbers_are_written_as_pandas_writes_them():
    numbers = [0.0, -0.0, np.nan, np.inf, 1e16, 1e15, 1e-5, 1e-4, 0.1, 0.1, 5e-324, -3.0]
    frame = pd.DataFrame({"self": "a", 1: numbers, "single": np.float32(0.1)})
    for table in (frame, frame.iloc[::-2], frame[[1]], frame.head(0)):
        write_table(table, "t.csv")
        assert Path("t.csv").read_text() == table.to_csv(index=False, lineterminator="\n")
