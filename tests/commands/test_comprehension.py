"""What `run`, `read` and `check` say about comprehension."""

import os
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import simcomp
from tests.helpers import DATA, PETS, SMALL, command, summary, table

SCORES = ["comprehension", "comprehension_ceiling"]


def inferred(run, sentences):
    """Each sentence's own meaning after its last word, as `infer` scores it."""
    last = run.infer(sentences["sentence"], sentences["meaning"]).groupby("sentence").last()
    return [last.loc[row.sentence, row.meaning] for row in sentences.itertuples()]


def test_a_run_scores_each_sentence_as_infer_and_read_do(pets_run):
    run, sentences = simcomp.load(pets_run), table(pets_run / "sentences.csv")
    np.testing.assert_allclose(sentences["comprehension"], inferred(run, sentences), atol=1e-9)
    read = run.read(sentences["sentence"])
    np.testing.assert_allclose(read[SCORES], sentences.loc[read["sentence_id"] - 1, SCORES])
    assert run.read(["cat", "sleeps cat"])[SCORES].isna().all(axis=None)
    possible, facts = sentences[sentences["possible"]], summary(pets_run)
    assert sentences["understood"].notna().equals(sentences["possible"])
    for name in ["understood", *SCORES]:
        assert facts[name] == pytest.approx(possible[name].mean())
    worst = possible.sort_values(["understood", "comprehension"])["sentence"].head(5)
    assert facts["worst_sentences"] == list(worst)
    said = command("run", f"resume={pets_run}").out
    for text in (said, (pets_run / "report.html").read_text(encoding="utf-8")):
        assert f"of the {len(possible)} possible sentences" in text and worst.iloc[0] in text


def test_a_run_of_format_1_gets_them_and_keeps_its_files():
    shutil.copytree(DATA / "runs/format-1", "old")
    before = {path: path.read_bytes() for path in Path("old").rglob("*.*")}
    run = simcomp.load("old")
    sentences = run.table("sentences")
    np.testing.assert_allclose(sentences["comprehension"], inferred(run, sentences), atol=1e-9)
    assert run.summary["understood"] == sentences["understood"].mean()
    assert before == {path: path.read_bytes() for path in Path("old").rglob("*.*")}


def test_read_gives_them_by_sentence_and_by_condition(pets_run):
    sentences = table(pets_run / "sentences.csv").query("possible").head(6)
    design = {"item": [1, 1, 2, 2, 3, 3], "condition": ["a", "b"] * 3, "critical_position": 1}
    sentences[["sentence"]].assign(**design).to_csv("items.csv", index=False)
    given = f"run={pets_run}", "sentences=items.csv", "outcomes=[comprehension]"
    assert "Comprehension by condition" in command("read", *given, into="out").out
    np.testing.assert_allclose(table("out/comprehension.csv")[SCORES], sentences[SCORES])
    means = sentences.groupby(np.array(design["condition"]))[SCORES].mean()
    np.testing.assert_allclose(table("out/conditions.csv")["mean"], means["comprehension"])
    np.testing.assert_allclose(table("out/tables/comprehension-by-condition.csv")[SCORES], means)


def test_check_names_what_the_space_cannot_hold_and_a_covering_space_holds_it():
    Path("w.world").write_text("atoms rain, snow, sun  factor 1e-7 if snow  never rain and sun")
    rules = "S -> rains => rain  S -> snows => snow  S -> both => rain and sun  S -> so => true"
    Path("w.language").write_text(rules)
    design = "world=file", "world.path=w.world", "language=file", "language.path=w.language"
    for space in ("competitive", "subset"):
        said = command("check", *design, f"space={space}", "space.dimensions=8", into=space).out
        assert "cannot hold 1 of the 3" in said and "snows" in said.partition("cannot hold\n")[2]
    found = simcomp.diagnose(*design, "space=covering")
    assert found.facts["sentences_not_in_space"] == 0
    assert found.sentences.set_index("sentence").loc["snows", "comprehension_ceiling"] == 1


def test_run_says_when_the_vectors_are_another_worlds(pets_run):
    vectors = pd.read_csv(pets_run / "vectors.csv")
    (1 - vectors).to_csv("other.csv", index=False)
    brief = [a for a in SMALL if not a.startswith("space.")] + ["train.max_sentences=0"]
    said = command("run", *brief, "space=file", "space.path=other.csv", into="run").out
    assert "do not fit the world" in said and "do not fit" in Path("run/report.html").read_text()
    assert "do not fit" not in command("check", *PETS[:4], into="check").out


@pytest.mark.skipif("MESH_EXAMPLES" not in os.environ, reason="MESH_EXAMPLES names no folder")
def test_the_mean_comprehension_is_that_of_meshs_dsstest():
    folder = Path(os.environ["MESH_EXAMPLES"], "expectation_comprehension")
    files = f"language.path={folder}/venhuizen_train.set", f"model.path={folder}/venhuizen.weights"
    run = simcomp.train("language=mesh", "model=mesh", *files, "wandb.mode=disabled", folder="run")
    assert run.summary["comprehension_by_weight"] == pytest.approx(0.888237, abs=5e-7)


def test_the_experiment_for_rare_events_understands_one_that_the_default_space_cannot_hold():
    Path("w.world").write_text("atoms rain, snow  factor 1e-7 if snow")
    Path("w.language").write_text("S -> it rains *20 => rain  S -> it snows => snow")
    design = "world=file", "world.path=w.world", "language=file", "language.path=w.language"
    brief = "space.dimensions=30", "model.hidden=8", "train.min_sentences=20000"
    run = simcomp.train("experiment=rare_events", *design, *brief, "wandb=disabled", folder="run")
    assert run.summary["understood"] == 1 and run.read("it snows")["comprehension"].min() > 0.5
