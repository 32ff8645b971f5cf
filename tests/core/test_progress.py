import itertools

import pytest

from simcomp.core import progress
from simcomp.report.progress import training_state
from tests.helpers import SMALL, command


@pytest.fixture(autouse=True)
def _piped(monkeypatch):
    for name in ("FORCE_COLOR", "TTY_COMPATIBLE"):
        monkeypatch.delenv(name, raising=False)


def test_piped_output_gets_ever_fewer_lines(monkeypatch, capsys):
    with monkeypatch.context() as patch:
        patch.setattr(progress.time, "monotonic", itertools.count().__next__)
        with progress.counting("Reading", 1000) as advance:
            for _ in range(400):
                advance(2)
    said = capsys.readouterr()
    lines = said.err.splitlines()
    assert lines[:2] == ["[0:00:05] Reading: 10 of 1,000", "[0:00:15] Reading: 30 of 1,000"]
    assert [line[3:8] for line in lines[2:]] == ["00:35", "01:15", "02:35", "04:35", "06:35"]
    assert not said.out


def test_a_terminal_gets_a_bar_and_no_lines(monkeypatch, capsys):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(progress, "FIRST_PAUSE", 0)
    with progress.progress("Training [/a]") as update:
        update("half", 0.5)
    shown = capsys.readouterr().err
    assert "Training [/a]: half" in shown and "━" in shown and "[0:00:00]" not in shown


def test_a_job_of_a_sweep_names_itself(monkeypatch, capsys):
    monkeypatch.setattr(progress, "FIRST_PAUSE", 0)
    sweep = "-m", "hydra/launcher=basic", "hydra.sweep.dir=s"
    command("run", *sweep, *SMALL, "train.max_sentences=10")
    assert "s/0: 10 sentences" in capsys.readouterr().err


def test_the_way_to_the_criterion_is_logarithmic():
    curve = [{"sentences": 1000 * n, "gap_closed": 1 - 0.1**n, "error_share": 1} for n in range(2)]
    state, share = training_state(curve, gap_closed=0.99, error_share=None)
    assert state == "1,000 sentences, 90.0% learnt (goal 99%)" and share == pytest.approx(0.5)
