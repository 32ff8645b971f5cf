"""The tables in data/stats are the critical words as four networks read them."""

from pathlib import Path

import pandas as pd
import pytest

from simcomp.core.measure import Measure
from simcomp.core.model import Model
from simcomp.core.text import Sentences
from simcomp.errors import InputError
from simcomp.report import condition_plot, experiment_sections
from simcomp.report.page import Page
from simcomp.stats import check_items, experiment
from tests.helpers import DATA

ITEMS = """item,condition,critical_position,sentence
1,short,2,ann naps
1,long,2,ann stumbles
2,short,2,bob runs
2,long,2,bob wanders
"""


class Letters(Model):
    name, unit, outcomes = "letters", "bits", ("letters",)
    measures = (Measure("letters", "Letters", "The length of the word."),)

    def measure(self, texts):
        words = [word for text in texts for sentence in text for word in sentence.words]
        return pd.DataFrame({"letters": [float(len(word)) for word in words]})


def read(name):
    return pd.read_csv(DATA / f"stats/{name}.csv")


@pytest.mark.parametrize(
    ("name", "outcome", "factors", "row", "lmertest"),
    [
        ("two_factors", "s_online", ["who", "place"], 2, (0.218521, 0.883704, 5.99335, 0.812946)),
        ("unbalanced", "time", None, 1, (-0.276106, 0.143512, 6.95922, 0.0960193)),
    ],
)
def test_networks_against_lmertest(name, outcome, factors, row, lmertest):
    found = experiment(read(name), outcome, factors).contrasts.iloc[row]
    assert list(found[["estimate", "se", "df", "p"]]) == pytest.approx(lmertest, rel=1e-3)


def test_an_outcome_that_never_varies_leaves_the_others_their_test():
    result = experiment(read("singular"), ["time", "s_online"])
    found = result.contrasts.query("term == 'B − A'").set_index("outcome")
    assert found["p"].notna().to_dict() == {"time": False, "s_online": True}
    assert found["estimate"]["time"] == 0


def test_a_measure_that_is_the_same_in_every_run_is_that_of_one():
    words = read("restaurant")
    four, one = (experiment(table, "s_sem_exact") for table in (words, words.query("run == 0")))
    pd.testing.assert_frame_equal(four.contrasts, one.contrasts)
    pd.testing.assert_frame_equal(four.conditions, one.conditions)
    assert four.contrasts["estimate"][1] == pytest.approx(four.conditions["mean"].diff()[1])


def test_items_that_several_lists_repeat_count_once():
    words = read("restaurant").assign(list=1)
    again = words[:30].assign(list=2, sentence_id=words["sentence_id"] + 12)
    repeated, once = experiment(pd.concat([words, again]), "time"), experiment(words, "time")
    for found, expected in zip(repeated, once, strict=True):
        pd.testing.assert_frame_equal(found, expected)


@pytest.mark.parametrize("load", [Path, pd.read_csv, lambda p: pd.read_csv(p).convert_dtypes()])
def test_fillers_are_read_and_left_out(load):
    Path("items.csv").write_text(f"{ITEMS}3,filler,,it rains\nNA,NA,NA,it pours\n,,,it snows\n")
    words = Letters().read(load("items.csv"))
    items, conditions, contrasts = experiment(words)
    assert (len(words), list(items["word"])) == (14, ["naps", "stumbles", "runs", "wanders"])
    assert list(conditions["mean"]) == [4, 7.5]
    assert list(contrasts["estimate"]) == pytest.approx([5.75, 3.5])


@pytest.mark.parametrize(
    ("row", "factors", "message"),
    [
        ("3,long,3,it rains", None, "line 6: critical_position must be from 1 to 2"),
        ("3,long,1.5,it rains", None, "line 6: critical_position must be from 1 to 2"),
        ("3,long,last,it rains", None, "line 6: critical_position must be from 1 to 2"),
        ("3,long,,it rains", None, "line 6: 'critical_position' is empty"),
        (",long,2,it rains", None, "line 6: 'item' is empty"),
        ("3,long,2,it rains", ["conditon"], "need a column 'conditon'. Did you mean"),
        ("3,long,2,it rains", ["condition", "item"], "not fully crossed"),
    ],
)
def test_bad_items_are_refused(row, factors, message):
    Path("items.csv").write_text(f"{ITEMS}{row}\n")
    with pytest.raises(InputError, match=message):
        check_items(Sentences.of(Path("items.csv")), factors)


def test_settings_are_analysed_and_shown_apart():
    words = read("restaurant").assign(setting=lambda t: "size=" + (t["run"] // 2).astype(str))
    result, page = experiment(words, "time"), Page("")
    second = result.contrasts.query("setting == 'size=1'").reset_index(drop=True)
    pd.testing.assert_frame_equal(second, experiment(words.query("run > 1"), "time").contrasts)
    experiment_sections(page, result)
    headings = [block.text for block in page.blocks if block.kind == "heading"]
    assert headings == ["At the critical word: size=0", "At the critical word: size=1"]
    labels = condition_plot(result.conditions, result.items).axes[0].get_yticklabels()
    assert [label.get_text() for label in labels][1:3] == ["size=0: 2", "size=1: 1"]
