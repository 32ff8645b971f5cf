"""`python -m simcomp.compare`, its report, and the tutorial."""

import re
import runpy
import shlex
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import simcomp
from simcomp.errors import InputError
from simcomp.report.comparison_figures import sentence_profiles
from tests.helpers import ROOT, command, summary, table
from tests.human.lookalikes import write_natural_stories, write_sap, write_trees, write_ucl
from tests.human.readers import PLAIN, participants, texts
from tests.report.test_browser import MARKUP, browser, page  # noqa: F401  (a fixture)

QUIET = "wandb=disabled", "baseline=[length,position]"


def test_the_command_gives_the_table_of_the_function(wandb_default):
    rng = np.random.default_rng(0)
    rows = participants(rng, texts(rng, 12), 4, slope=1)
    rows.rename(columns={"participant": "Subj", "rt": "RT"}).to_csv("times.csv", index=False)
    given = "data=times.csv", "outcomes=rt", "predictors=[x,z]", "columns.participant=subj"
    said = command("compare", *given, QUIET[1], into="out").out
    expected = simcomp.stats.compare(rows, "rt", ["x", "z"], **PLAIN)
    pd.testing.assert_frame_equal(table("out/comparison.csv"), expected, rtol=1e-4)
    assert "rt: of 2 predictors, the best is x." in said
    assert "too near the start of a text" in said and "Mixed fits" in said
    assert len(table("out/pairs.csv")) == 1 and summary(Path("out"))["command"] == "compare"
    assert list(Path("out/wandb").rglob("comparison*.table.json"))


@pytest.mark.parametrize(
    ("corpus", "write", "outcome"),
    [
        ("ucl", write_ucl, "N400"),
        ("natural_stories", write_natural_stories, None),
        ("sap", write_sap, None),
    ],
)
def test_corpora_meet_a_grammar(corpus, write, outcome, tmp_path):
    write(tmp_path)
    given = f"corpus={corpus}", f"corpus.path={tmp_path}", f"treebank={write_trees(tmp_path)}"
    command("compare", *given, *QUIET, *([f"outcomes={outcome}"] if outcome else []), into="out")
    found = table("out/comparison.csv")
    assert list(found["predictor"]) == ["trees:surprisal", "trees:entropy_reduction"]
    assert found["n"].min() > 40 and np.isfinite(found["delta_loglik"]).all()


def test_item_means_meet_the_mean_of_a_sweeps_seeds(pets_sweep):
    sweep = simcomp.load(pets_sweep)
    sentences = sweep.table("sentences")["sentence"].unique()[:12]
    items = pd.DataFrame({"sentence": sentences, "critical_position": 2})
    items["rt"] = np.random.default_rng(0).normal(400, 30, len(items))
    items.to_csv("items.csv", index=False)
    given = "data=items.csv", "outcomes=rt", "columns.position=critical_position", "measures=time"
    command(
        "compare", *given, f"run={pets_sweep}", "baseline=[]", "spillover=0", QUIET[0], into="o"
    )
    found, read = table("o/comparison.csv"), sweep.read(sentences).query("position == 2")
    assert list(found["n"]) == [len(items)] * 2
    for row, (setting, own) in zip(found.itertuples(), read.groupby("setting"), strict=True):
        assert setting in row.predictor and own["seed"].nunique() == 3
        means = own.groupby("sentence_id")["time"].mean()
        assert row.slope == pytest.approx(np.polyfit(means, items["rt"], 1)[0])


def test_models_of_several_kinds_are_compared_at_once(pets_sweep):
    sweep = simcomp.load(pets_sweep)
    sentences = sweep.table("sentences")["sentence"].unique()[:12]
    words = sweep.runs[0].read(sentences)[["sentence", "position", "word"]]
    words.assign(rt=np.random.default_rng(0).normal(size=len(words))).to_csv("t.csv", index=False)
    leaves = [" ".join(f"(W{n} {word})" for n, word in enumerate(s.split())) for s in sentences]
    Path("trees.mrg").write_text("\n".join(f"(S {leaf})" for leaf in leaves))
    for name in ("a.pcfg", "b.pcfg"):
        Path(name).write_text(str(simcomp.load_treebank("trees.mrg", smooth=False).grammar))
    models = f"run={pets_sweep}", "grammar=[a.pcfg,b.pcfg]", "treebank=trees.mrg", "smooth=false"
    given = "data=t.csv", "outcomes=rt", "measures=[time,entropy]", "spillover=0"
    command("compare", *given, *models, *QUIET, into="o")
    gains = table("o/comparison.csv").set_index("predictor")["delta_loglik"]
    assert list(gains.index.str.rpartition(":").get_level_values(2)[:2]) == ["time"] * 2
    assert list(gains.index[2:]) == ["a:entropy", "b:entropy", "trees:entropy"]
    assert list(gains.iloc[2:]) == pytest.approx([gains.iloc[2]] * 3) and gains.min() > 0
    assert len(summary(Path("o"))["models"]) == 4


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "either data=FILE"),
        (["data=t.csv"], "outcomes=rt"),
        (["corpus=ucl"], "corpus.path is required"),
        (["data=t.csv", "outcomes=rt", "lm=not/loaded"], "t.csv, line 3: the word is 'c'"),
        (["data=t.csv", "outcomes=rt", "predictors=cloze"], "cloze. The header has: sentence"),
    ],
)
def test_refusals_come_before_any_model_is_loaded(arguments, message):
    Path("t.csv").write_text("sentence,position,word,rt\na b,1,a,300\na b,2,c,310\n")
    assert message in command("compare", *arguments, fails=True).error


def test_any_sentence_is_drawn_and_words_stay_text(page):  # noqa: F811
    rng = np.random.default_rng(0)
    rows = texts(rng, 10).assign(rt=lambda table: table["x"] + rng.normal(size=len(table)))
    rows.loc[rows["number"] == 3, "sentence"] += " " + " ".join(MARKUP)
    rows.rename(columns={"z": "<b>z"}).to_csv("t.csv", index=False)
    command("compare", "data=t.csv", "outcomes=rt", "predictors=[x,'<b>z']", *QUIET, into="out")
    page.goto(Path("out/report.html").resolve().as_uri())
    own = rows[rows["number"] == 3]
    page.fill("#search", MARKUP[1])
    assert "is not in the data" in page.inner_text("#found")
    assert not page.locator("#profiles circle").count()
    page.fill("#search", own["sentence"].iloc[0])
    page.select_option("#predictor", label="<b>z")
    assert page.inner_text("#picked") == own["sentence"].iloc[0]
    assert set(MARKUP[2:]) <= set(page.locator("#profiles text").all_text_contents())
    assert page.locator("#profiles circle").count() == 3 * (len(own) - 1)
    heights = [float(bar.get_attribute("height")) for bar in page.locator("#profiles rect").all()]
    assert np.corrcoef(heights, own["z"].abs())[0, 1] > 0.999


def test_a_sentences_figure_has_its_values():
    rng = np.random.default_rng(0)
    rows = texts(rng, 10).assign(rt=lambda table: rng.normal(size=len(table)))
    result = simcomp.compare_models(
        rows, outcomes="rt", predictors=["x", "z"], spillover=0, **PLAIN
    )
    own = rows[rows["number"] == 3]
    top, bottom = sentence_profiles(result, own["sentence"].iloc[0], predictor="z").axes
    assert list(top.lines[0].get_ydata()) == pytest.approx(list(own["rt"]))
    assert [bar.get_height() for bar in bottom.patches] == pytest.approx(list(own["z"]))
    with pytest.raises(InputError, match="It has: x, z"):
        sentence_profiles(result, predictor="y")


def test_the_tutorial_does_what_it_says():
    text = (ROOT / "docs/tutorial-reading-times.md").read_text()
    for name, body in re.findall(r'^```\w+(?: title="(.*?)")?\n(.*?)^```', text, re.S | re.M):
        if name:
            Path(name).write_text(body)
            continue
        _, first, *rest = shlex.split(body.replace("\\\n", ""))
        if first == "-m":  # in this process, which loads torch once
            command(rest[0].removeprefix("simcomp."), *rest[1:])
        else:
            runpy.run_path(first)
    found = table("result/comparison.csv")
    assert found["slope"][0] == pytest.approx(4, abs=1)
    assert found["p"][0] < 0.005 and found["cv_low"][0] > 0
    pd.testing.assert_frame_equal(found, table("gains.csv"))
    assert Path("effect.png").exists() and Path("result/figures/gains.png").exists()
