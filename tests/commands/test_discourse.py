"""Runs on discourses, and reading across the boundary."""

import numpy as np
import pandas as pd
import pytest

import simcomp
from tests.helpers import ROOT, command, summary, table

ITEMS = ROOT / "conf/items/visit.csv"
BRIEF = [
    *("experiment=visit", "space.dimensions=40", "space.swaps=0", "model.hidden=8"),
    *("train.max_sentences=300", "measures.frequencies=exact", "wandb.mode=disabled"),
]


@pytest.fixture(scope="module")
def visit(tmp_path_factory):
    folder = tmp_path_factory.mktemp("visit")
    (folder / "held.csv").write_text("group,words\nbook,bob left * book")
    held = "holdout=file", f"holdout.path={folder / 'held.csv'}"
    command("run", *BRIEF, *held, into=folder / "run")
    return folder / "run"


def test_a_run_has_a_row_for_each_sentence_of_each_discourse(visit):
    facts, sentences = summary(visit), table(visit / "sentences.csv")
    assert [facts[n] for n in ("discourses", "sentences", "held_out")] == [144, 288, 6]
    assert sentences.loc[:1, ["discourse", "sentence", "meaning"]].to_numpy().tolist() == [
        [1, "ann entered the bathroom", "enter(ann,bathroom)"],
        [1, "she opened the book", "enter(ann,bathroom) and open(ann,book)"],
    ]
    assert sentences["drawn"].sum() == 2 * 300 and facts["held_out_drawn"] == 0


def test_the_report_counts_what_is_held_out_in_discourses(visit):
    assert "discourses are held out of training" in (visit / "report.html").read_text("utf-8")


def test_reading_in_context_gives_the_runs_own_values(visit):
    run, items = simcomp.load(visit), pd.read_csv(ITEMS)
    read = run.read(items, context="text")
    so_far = read.groupby("text")["read_as"].transform(lambda words: (words + " ").cumsum())
    stored = run.words.set_index("prefix").loc[so_far.str.strip()]
    for measure in run.measures:
        np.testing.assert_allclose(read[measure.name], stored[measure.name], atol=1e-9)
    assert read["in_language"].all() and not run.read("she opened the menu")["in_language"].any()
    apart = run.infer(items.head(2), "open(ann, menu)", context="text").iloc[:, -1]
    together = run.infer(" ".join(items["sentence"][:2]), "open(ann, menu)").iloc[:, -1]
    np.testing.assert_allclose(apart, together)


def test_items_take_their_context_from_other_rows(visit, tmp_path):
    given = f"run={visit}", f"sentences={ITEMS}", "outcomes=[s_sem_exact]"
    assert "context=COLUMN" in command("read", *given, into=tmp_path / "no", fails=True).error
    command("read", *given, "context=text", into=tmp_path / "read")
    means = table(tmp_path / "read/conditions.csv").set_index("condition")["mean"]
    # Of the six things, the place's own is 20 times as likely once the place is entered.
    chances = {"baseline": 20 / 25, "related": 1 / 6, "unrelated": 1 / 25}
    assert np.exp(-means).to_dict() == pytest.approx(chances)


def test_its_sentences_are_a_table_of_the_same_discourses(visit, tmp_path):
    again = "language=table", f"language.path={visit / 'sentences.csv'}"
    held = "holdout=file", f"holdout.path={visit.parent / 'held.csv'}"
    command("run", *BRIEF, *again, *held, "language.context=discourse", into=tmp_path / "run")
    pd.testing.assert_frame_equal(table(visit / "words.csv"), table(tmp_path / "run/words.csv"))
    text = "Bob left the garage. He opened the oven."
    first, second = (simcomp.load(folder).read(text) for folder in (visit, tmp_path / "run"))
    pd.testing.assert_frame_equal(first, second)
