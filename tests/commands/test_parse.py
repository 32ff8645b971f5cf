"""python -m simcomp.parse"""

import json
import math
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import simcomp
from simcomp.commands.parse import main
from simcomp.core.defaults import defaults
from simcomp.core.paths import CONF
from simcomp.errors import InputError
from simcomp.pcfg import read_grammar
from tests.helpers import command, summary, table

DEFAULTS = {**defaults("grammar"), **defaults("treebank"), **defaults("parse")}
DEFAULTS["wandb"] = defaults("wandb/default") | {"mode": "disabled"}


@pytest.fixture
def parse(tmp_path):
    def call(text=None, name="s.txt", **settings):
        if text is not None:
            (tmp_path / name).write_text(text)
            settings["sentences"] = str(tmp_path / name)
        main(DEFAULTS | {"grammar": "garden_path"} | settings, tmp_path / "out")
        return tmp_path / "out"

    return call


def test_a_small_job_from_the_shell_loads_nothing_heavy(tmp_path):
    (tmp_path / "s.txt").write_text(
        "the horse raced past the barn fell\n\nthe hors fell\nthe the\n"
    )
    shell = [sys.executable, "-X", "importtime", "-m", "simcomp.parse", "grammar=garden_path"]
    shell += [f"sentences={tmp_path}/s.txt", f"hydra.run.dir={tmp_path}/out"]
    done = subprocess.run(shell, capture_output=True, text=True, check=True, cwd=CONF.parent)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "pandas" in loaded
    assert not loaded & {"torch", "numba", "nltk", "statsmodels"}
    assert "line 3, word 2: 'hors' is not in the grammar. Did you mean 'horse'?" in done.stdout
    assert "line 4, word 2: 'the' cannot come there. The likeliest words are: barn" in done.stdout
    words = pd.read_csv(tmp_path / "out" / "words.csv")
    assert " ".join(words.columns[:7]) == (
        "sentence position word surprisal entropy entropy_drop entropy_reduction"
    )
    assert len(words) == 12
    assert words["entropy_reduction"][6] == pytest.approx(2.724238299)
    assert (tmp_path / "out" / "report.html").read_text().count("<img") == 3


def test_unit_overlay_and_normalisation_are_stated(parse):
    sentence = "the Australian woman saw the famous doctor had"
    out = parse(sentence, grammar="np_z", unit="nats", entropy="overlay")
    summary, page = (
        json.loads((out / "summary.json").read_text()),
        (out / "report.html").read_text(),
    )
    assert (summary["unit"], summary["entropy"]) == ("nats", "overlay")
    assert summary["normalised"] == pytest.approx({"N": 0.99})
    assert "reconstruction" in page
    assert "N (summed to 0.99)" in page
    last = pd.read_csv(out / "words.csv")["entropy_reduction"].iloc[-1]
    assert last == pytest.approx(3.4591 * math.log(2), abs=1e-4)


def test_own_columns_are_carried_and_text_stays_text(parse):
    out = parse("item,sentence\n007,the horse\n=1+1,<script>x</script> $a^$\n", "s.csv")
    assert list(pd.read_csv(out / "words.csv", dtype=str)["item"]) == ["007"] * 2 + ["'=1+1"] * 2
    assert "<script>x" not in (out / "report.html").read_text()


def test_next_words_and_categories_replace_an_earlier_parse(parse):
    parse("the horse", plots=0)
    out = parse(prefix="the horse", remove_left_recursion=True)
    assert not (out / "words.csv").exists()
    options = pd.read_csv(out / "next_words.csv", index_col="word")["probability"]
    assert options.to_dict() == pytest.approx({"raced": 0.565, "fell": 0.435})
    categories = pd.read_csv(out / "categories.csv", index_col="category")["entropy"]
    assert categories["NN"] == 1
    assert categories.to_dict() == pytest.approx(read_grammar(out / "derived.pcfg").entropies())


def test_treebank(parse):
    trees = str(Path(__file__).parent.parent / "pcfg" / "data" / "trees.penn")
    out = parse("The fox slept .", grammar=None, treebank=trees, parents="phrases", plots=0)
    assert "NP^S" in (out / "derived.pcfg").read_text()
    assert "read as a class of unknown words" in (out / "report.html").read_text()
    assert set(pd.read_csv(out / "words.csv")["status"]) == {"ok"}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"grammar": None}, "either grammar=FILE or treebank=FILE"),
        ({"grammar": "garden"}, "nor one of: garden_path"),
        ({"grammar": "missing.pcfg"}, "missing.pcfg: No such file"),
        ({"unit": "bans"}, "unit=bans"),
        ({"grammar": None, "treebank": "t", "counts": "c"}, "counts=c goes with grammar="),
        ({"grammar": "relatives", "remove_left_recursion": True}, "for PCFGs alone"),
        ({"grammar": "relatives", "entropy": "overlay", "text": "I"}, "entropy=overlay"),
        ({"explain": "the the"}, "word 2 of the prefix"),
        ({"samples": 10**9}, "0 to 100,000 derivations"),
        ({"text": "sentence,word\nthe,x", "name": "s.csv"}, "has its own column 'word'"),
        ({"text": "the\n" + "the " * 501}, "line 2 has 501 words"),
    ],
)
def test_refusals_write_nothing(parse, settings, message, tmp_path):
    with pytest.raises(InputError, match=message):
        parse(**settings)
    assert not (tmp_path / "out").exists()


def test_a_long_table_of_words_is_not_dropped(parse, capsys):
    out = parse("the horse raced past the barn fell\n" * 150, plots=0)
    assert "the first 40 of 1,050 rows; words.csv has all" in capsys.readouterr().out
    page = (out / "report.html").read_text()
    assert "the first 1,000 of 1,050 rows; words.csv has all" in page
    assert page.count(">fell<") == 142


def test_a_word_is_explained_with_trees(parse, capsys):
    out = parse(explain="the horse raced past the barn fell", top=2)
    derivations = table(out / "derivations.csv")
    assert list(derivations["removed"]) == [True, False, False]
    assert derivations["tree"][0].startswith("(S (NP (DT the) (NN horse)) (VP")
    kept = 2 ** -simcomp.load_grammar("garden_path").score(derivations["prefix"][2])["surprisal"][6]
    assert f"'fell' keeps derivations that had {100 * kept:.3g}% of" in capsys.readouterr().out
    assert "Tree 1. the horse raced past the barn (removed)" in (out / "report.html").read_text()


def test_a_lexicon_with_counts_is_saved_and_reads_back(tmp_path):
    (tmp_path / "g.mg").write_text("ε :: =V +wh C\nwho :: D -wh\nAnn :: D\nsaw :: =D =D V", "utf-8")
    (tmp_path / "c.train").write_text("3 who saw Ann\n1 who Ann saw")
    (tmp_path / "s.txt").write_text("who Ann saw")
    asked = "sentences=s.txt", "explain=", "samples=5", "plots=1"
    command("parse", "grammar=g.mg", "counts=c.train", *asked, into="first")
    command("parse", "grammar=first/derived.wmcfg", *asked, into="second")
    assert list(table("first/words.csv")["surprisal"]) == pytest.approx([0, 2, 0])
    assert list(table("first/derivations.csv")["probability"]) == pytest.approx([0.75, 0.25])
    assert summary(tmp_path / "first")["derived"] == "frequency"
    assert not (tmp_path / "second" / "derived.wmcfg").exists()
    for name in ("words", "derivations", "samples", "categories"):
        pd.testing.assert_frame_equal(table(f"first/{name}.csv"), table(f"second/{name}.csv"))
