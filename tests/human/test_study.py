"""The study of entropy reduction against people, on made-up corpora."""

import pandas as pd
import pytest
from scipy.stats import ttest_1samp

import simcomp
from experiments.people import __main__ as people
from experiments.people import garden_paths
from tests.helpers import table
from tests.human.lookalikes import write_natural_stories, write_sap, write_trees, write_ucl
from tests.human.readers import Counting


@pytest.mark.filterwarnings("ignore::RuntimeWarning")  # the made-up items are all alike
def test_every_grammar_meets_every_outcome(tmp_path, monkeypatch):
    for write in (write_ucl, write_natural_stories, write_sap):
        write(tmp_path)
    trees = write_trees(tmp_path)
    # Any model that gives surprisal can play the language model, and this one loads at once.
    monkeypatch.setattr(simcomp, "load_lm", lambda _: simcomp.load_treebank(trees, parents="tags"))
    monkeypatch.setattr(people, "UCL_OUTCOMES", ["N400"])
    corpora = [f"--{name}={tmp_path}" for name in ("ucl", "natural-stories", "sap")]
    people.main([*corpora, "--treebanks", str(trees), "--out", "out"])

    gains = table("out/gains.csv").query("model != 'lm'")
    tried = gains.groupby(["outcome", "model", "measure", "analysis"]).size()
    assert list(tried) == [1] * 24 and set(gains["model"]) == {"trees", "trees + parents"}
    assert not (gains["p_holm"] < gains["p"]).any()
    tests = table("out/garden_paths.csv").query("model == 'people'")
    assert list(tests["difference"]) == pytest.approx([100] * 3)


def test_a_garden_path_effect_is_ambiguous_less_control_and_paired_by_item(monkeypatch):
    monkeypatch.setattr(garden_paths, "MEASURES", ["digits"])
    sizes = {"NPS": [2, 3, 4], "NPZ": [5, 9, 5]}
    rows = [(item, name, f"a {n}") for name in sizes for item, n in enumerate(sizes[name])]
    sap = pd.DataFrame(rows, columns=["item", "construction", "sentence"])
    sap = sap.assign(position=2, control_sentence="7 b 1", control_position=3, region=0)
    items = garden_paths.by_item(sap.assign(effect=sap.index**2), {"m": Counting()})
    found = garden_paths.np_z_against_np_s(items).set_index(["model", "score"])
    expected = [2, 16 / 3, ttest_1samp([3, 6, 1], 0).pvalue]
    assert list(found.loc[("m", garden_paths.EFFECT), ["NPS", "NPZ", "p"]]) == pytest.approx(
        expected
    )
