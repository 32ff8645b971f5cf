"""The corpora's readers, on made-up files in the corpora's formats, and UCL's known gains."""

import os

import numpy as np
import pandas as pd
import pytest

import simcomp
from simcomp.errors import InputError
from simcomp.human import read_natural_stories, read_sap, read_ucl
from tests.human.lookalikes import write_natural_stories, write_sap, write_ucl


def test_ucl(tmp_path):
    written = write_ucl(tmp_path)
    table = read_ucl(tmp_path)
    assert len(table) == len(written) and not {"item", "length"} & {*table}
    assert table["position"].min() == 2
    result = simcomp.compare_models(table, outcomes="N400", predictors="psg", baseline="length")
    assert result.table["n"][0] == (written["context_length"] > 1).sum()  # psg lacks first words
    assert result.words["N400"].sum() == pytest.approx(written["N400"].sum())


def test_natural_stories_is_realigned_unless_told_otherwise(tmp_path):
    write_natural_stories(tmp_path)
    table, listed = read_natural_stories(tmp_path), read_natural_stories(tmp_path, realign=False)
    assert table["word"].equals(listed["word"]) and table["word"][0] == "'Look"
    assert table["rt"].isna().equals(table["position"] == 1)
    assert table["rt"].corr(table["word"].str.len()) > 0.9
    assert listed["rt"].corr(listed["word"].str.len()) < 0.3
    np.testing.assert_array_equal(table["rt"], listed.groupby("text")["rt"].shift())


def test_sap(tmp_path):
    write_sap(tmp_path)
    table = read_sap(tmp_path).set_index(["item", "construction", "region"])
    assert len(table) == 8 * 3 * 3
    row = table.loc[2, "NPS", 1]
    assert row["word"] == row["control_sentence"].split()[row["control_position"] - 1] == "in"
    assert (row["position"], row["control_position"], row["effect"]) == (7, 8, 52.1)
    (tmp_path / "plots/spr/ClassicGP/by_item.rds").write_text("not R's")
    with pytest.raises(InputError, match="not SAP's table"):
        read_sap(tmp_path)


def test_a_gap_in_a_corpus_is_named(tmp_path):
    write_sap(tmp_path)
    file = tmp_path / "Surprisals/data/items_ClassicGP.csv"
    file.write_text(file.read_text().replace("\n2,", "\n,", 1))
    with pytest.raises(InputError, match="line 5: 'item' needs a number"):
        read_sap(tmp_path)


@pytest.mark.parametrize("reader", [read_ucl, read_natural_stories, read_sap])
def test_a_wrong_folder_is_named(reader, tmp_path):
    with pytest.raises(InputError, match="Give the folder"):
        reader(tmp_path)


@pytest.mark.skipif("UCL" not in os.environ, reason="UCL should name the corpus's folder")
def test_gains_on_ucl_are_those_of_a_separate_analysis():
    expected = {
        "gpt2:surprisal": [9.45, 9.07, 2.68, 25.95],
        "gpt2:surprisal_uncorrected": [9.59, 8.74, 4.07, 25.11],
        "s_GPT2": [6.04, 2.98, 2.04, 8.71],
        "psg": [4.33, 8.69, 2.29, 15.24],
    }
    table = simcomp.compare_models(
        read_ucl(os.environ["UCL"]),
        simcomp.load_lm("openai-community/gpt2"),
        outcomes=["RTfirstpass", "RTgopast", "self_paced_reading_time", "N400"],
        measures=["surprisal", "surprisal_uncorrected"],
        predictors=["s_GPT2", "psg"],
        baseline=["Subtlex_log10", "length", "context_length"],
        spillover=0,
        exclude="is_start_end",
    ).table
    assert set(table["n"]) == {1495}
    gains = pd.DataFrame(table.groupby("predictor")["delta_loglik"].agg(list).to_dict())
    pd.testing.assert_frame_equal(gains, pd.DataFrame(expected), atol=0.05)
