import subprocess
import sys
from pathlib import Path

import pytest

from tests.helpers import PETS, command, summary, table


def test_counts_priors_and_queries():
    Path("q.txt").write_text(
        "\ufeff# about the cat\nP(sleeps(cat) | sleeps(cat))\n\nsleeps(cat) | on(dog,bed)\n"
    )
    done = command(
        "check", *PETS, "query=P(sleeps(cat) | on(cat,bed)); sleeps(dog)", "queries=q.txt", into="c"
    )
    facts, answers = summary(Path("c")), table("c/queries.csv")
    assert (facts["atoms"], facts["states"], facts["sentences"]) == (9, 144, 24)
    assert (facts["never_true"], facts["always_true"]) == (["on(dog,bed)"], [])
    assert facts["impossible_sentences"] == 4 and "dog is on bed" in done.out
    assert 0 < facts["error_floor"] < facts["error_baseline"] and facts["belief_correlation"] > 0.9
    assert list(answers["exact"]) == pytest.approx([0.75, 0.5, 1, float("nan")], nan_ok=True)
    assert list(answers["believed"][:3]) == pytest.approx([0.75, 0.5, 1], abs=0.15)
    assert answers["believed"][2] == 1


def test_a_contradiction_names_its_lines():
    Path("w").write_text("atoms a, b, c\nalways a implies b\nalways c or b\nalways a\nnever b\n")
    error = command("check", "world=file", "world.path=w", "language=none", fails=True).error
    assert error.splitlines()[1:] == [
        "  line 2: always a implies b",
        "  line 4: always a",
        "  line 5: never b",
    ]


def test_an_ambiguous_sentence_is_shown_with_its_readings():
    Path("l.csv").write_text("sentence,meaning\nit sleeps,sleeps(cat)\nit sleeps,sleeps(dog)\n")
    done = command("check", *PETS[:2], "language=table", "language.path=l.csv")
    assert "it sleeps: sleeps(cat); or sleeps(dog)" in done.out


@pytest.mark.parametrize("name", ["run", "read", "check", "regress", "export", "parse"])
def test_help_loads_no_heavy_library(name):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", f"simcomp.{name}", "--help"],
        capture_output=True,
        text=True,
    )
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert done.returncode == 0 and "key=value" in done.stdout
    assert not loaded & {"torch", "pandas", "numba", "wandb"}


def test_a_world_without_its_language_is_told_so():
    assert "language=none" in command("check", *PETS[:2], fails=True).error


def test_a_job_too_large_for_memory_is_refused():
    names = [f"n{k}" for k in range(200)]
    Path("w").write_text(f"atoms {', '.join(names)}")
    large = "world=file", "world.path=w", "language=none", "space.samples=2000000"
    assert "2,000,000 samples by 200 atoms" in command("check", *large, fails=True).error


def test_a_competitive_layer_with_idle_units_is_pointed_out():
    assert "never won" in command("check", "language=none", "space.samples=1000").out
    assert "never won" not in command("check", "language=none").out
