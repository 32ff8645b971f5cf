"""python -m simcomp.parse"""

import json
import math
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import yaml

from simcomp.commands.parse import main
from simcomp.core.paths import CONF
from simcomp.errors import InputError
from simcomp.pcfg import read_grammar

DEFAULTS = yaml.safe_load((CONF / "parse.yaml").read_text())
del DEFAULTS["defaults"], DEFAULTS["hydra"]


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
    command = [sys.executable, "-X", "importtime", "-m", "simcomp.parse", "grammar=garden_path"]
    command += [f"sentences={tmp_path}/s.txt", f"hydra.run.dir={tmp_path}/out"]
    done = subprocess.run(command, capture_output=True, text=True, check=True, cwd=CONF.parent)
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
    trees = str(Path(__file__).parent / "data" / "trees.penn")
    out = parse("The fox slept .", grammar=None, treebank=trees, plots=0)
    assert set(pd.read_csv(out / "words.csv")["status"]) == {"ok"}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"grammar": None}, "either grammar=FILE or treebank=FILE"),
        ({"grammar": "garden"}, "nor one of: garden_path"),
        ({"grammar": "missing.pcfg"}, "missing.pcfg: No such file"),
        ({"unit": "bans"}, "unit=bans"),
        ({"text": "sentence,word\nthe,x", "name": "s.csv"}, "column 'word' is also an output"),
        ({"text": "the\n" + "the " * 501}, "line 2 has 501 words"),
    ],
)
def test_refusals_write_nothing(parse, settings, message, tmp_path):
    with pytest.raises(InputError, match=message):
        parse(**settings)
    assert not (tmp_path / "out").exists()
