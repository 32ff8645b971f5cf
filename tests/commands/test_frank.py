"""The paper's model at full size."""

import re
from pathlib import Path

import numpy as np
import pytest

from tests.helpers import DATA, ROOT, command, summary, table

FIRST = "prefix word position tokens possible s_syn dh_syn s_sem dh_sem time time_ideal s_sem_exact"


def test_the_reference_values():
    vectors = table(DATA / "frank_vectors.csv")
    vectors[vectors.columns[::-1]].to_csv("v.csv", index=False)
    given = "space=file", "space.path=v.csv", "measures.frequencies=exact"
    done = command("run", *given, "train.max_sentences=1000", "wandb.mode=disabled", into="run")
    words, reference = table("run/words.csv"), table(DATA / "frank_words.csv")
    assert list(words.columns[:12]) == FIRST.split()
    assert (len(words), words["possible"].sum()) == (15_873, 10_933)
    ours = words.set_index("prefix").loc[reference["prefix"]]
    assert list(ours["possible"]) == list(reference["possible"])
    for column in ("position", "s_syn", "dh_syn", "s_sem", "dh_sem", "time_ideal"):
        tolerance = 1e-4 if column == "time_ideal" else 1e-6
        np.testing.assert_allclose(ours[column], reference[column], atol=tolerance, rtol=0)
    assert words.set_index("prefix")["s_sem_exact"][
        "charlie wins with difficulty in"
    ] == pytest.approx(0, abs=1e-12)
    assert summary(Path("run"))["converged"] is False
    assert (
        "did not converge" in done.out and "did not converge" in Path("run/report.html").read_text()
    )


def test_the_results_on_possible_prefixes():
    """The bounds lie around the spread of the study in docs/studies/seeds.md."""
    done = command("run", "wandb.mode=disabled", into="run")
    facts, fits = summary(Path("run")), table("run/regression.csv").query("subset == 'possible'")
    assert facts["converged"] and facts["error_share"] <= 0.02
    assert 1e6 <= facts["sentences_trained"] <= 2e6
    gains = fits.set_index(["outcome", "predictor"])["r2_added"]
    assert 0.41 < gains["time"].sum() < 0.54 and 0.38 < gains["time", "s_sem"] < 0.51
    assert gains["time", "dh_sem"] < 0.015
    assert 0.015 < gains["time", "s_syn"] + gains["time", "dh_syn"] < 0.065
    assert 0.86 < gains["time_ideal"].sum() < 0.89
    assert all(title in done.out for title in ("Table 2", "Table 3", "Table 4", "paper 0.837"))
    (example,) = re.findall(r"run=\S+ sentence='(.*?)'", (ROOT / "README.md").read_text("utf-8"))
    assert table("run/sentences.csv").set_index("sentence")["understood"][example]
