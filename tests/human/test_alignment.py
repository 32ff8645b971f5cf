"""Which word a row is about, and which word came before."""

import numpy as np
import pandas as pd
import pytest

import simcomp
from simcomp.errors import InputError
from simcomp.human.alignment import Aligned
from simcomp.human.data import read_data
from tests.human.readers import PLAIN, Counting, participants, texts

NAN = np.nan


def aligned(columns, context=None, names=None):
    return Aligned.of(read_data(pd.DataFrame(columns), names), context, "en")


def same(found, expected):
    np.testing.assert_array_equal(found, expected)


def test_previous_is_previous_in_the_text():
    rows = {"sentence": ["d1 eeee", "a bb ccc", "a bb ccc", "d1 eeee"], "position": [2, 3, 1, 1]}
    rows |= {"story": "s", "sentence_id": [2, 1, 1, 2], "own": [5, 3, 1, 4]}
    alone, together = aligned(rows), aligned(rows, "story")
    same(alone.values("length", 1), [2, 2, NAN, NAN])  # `bb` has no row, but it has a length
    same(alone.values("own", 1), [4, NAN, NAN, NAN])
    same(together.values("length", 1), [2, 2, NAN, 3])
    same(together.values("length", 2), [3, 1, NAN, 2])
    for data, so_far in [(alone, [2, 3, 1, 1]), (together, [5, 3, 1, 4])]:
        data.read_with("m", Counting(), "nats")
        same(data.values("m:so_far"), so_far)


def test_a_skipped_word_keeps_its_values_but_not_another_readers():
    rows = {"sentence": "a b c", "position": [1, 2, 3, 1, 3], "participant": [1, 1, 1, 2, 2]}
    data = aligned(rows | {"cloze": [1, 2, 3, 1, 3], "trial": [7, 7, 7, 9, 9]})
    same(data.values("cloze", 1), [NAN, 1, 2, NAN, 2])
    same(data.values("trial", 1), [NAN, 7, 7, NAN, NAN])


def test_texts_are_put_together_and_split_into_sentences():
    words = str.split("Mr. J. Bond left the U.S. Army. 'Why?' she asked. So did I. No")
    data = aligned({"story": [1] * len(words) + [2], "w": [*words, "end"]}, "story", {"word": "w"})
    assert list(data.texts.sentences.table["sentence"]) == [
        *("Mr. J. Bond left the U.S. Army.", "'Why?' she asked.", "So did I.", "No", "end")
    ]
    same(data.values("sentence_end")[5:8], [0, 1, 0])
    same(data.values("sentence_start")[5:8], [0, 0, 1])
    same(data.values("punctuation")[:4], [1, 1, 0, 0])
    same(data.values("length", 1)[-2:], [2, NAN])


def test_a_word_that_no_one_has_shifts_nothing_and_stops_a_model():
    data = aligned({"text": 1, "position": [4, 1, 2], "word": ["dddd", "a", "bb"]})
    same(data.values("length", 1), [NAN, NAN, 1])
    same(data.values("length", 2), [2, NAN, NAN])
    with pytest.raises(InputError, match="no row has word 3"):
        data.read_with("m", Counting(), "nats")


def test_a_control_word_is_subtracted():
    rows = {"sentence": ["a 5", "b 7"], "position": 2, "effect": [10, 20]}
    data = aligned(rows | {"control_sentence": ["a ccc 1", "a 5"], "control_position": [3, 2]})
    data.read_with("m", Counting(), "nats")
    same(data.values("m:digits"), [4, 2])
    same(data.values("length", 1), [-2, 0])
    same(data.values("effect"), [10, 20])
    same(data.is_marked("sentence_end"), [True, True])  # though the difference is 0


def test_spelling_and_spaces_do_not_part_a_sentence():
    rows = {"sentence": ["schön  so", " scho\u0308n so"], "position": [2, 1]}
    data = aligned(rows | {"word": ["so ", "scho\u0308n"]})
    same(data.values("length", 1), [5, NAN])
    assert len(data.texts.words) == 2


def test_every_form_of_a_table_gives_the_same_numbers(tmp_path):
    rng = np.random.default_rng(0)
    words = texts(rng, 12)
    full = pd.concat([words.assign(participant=n) for n in range(3)], ignore_index=True)
    full["rt"] = full["x"] + full["participant"] + rng.normal(size=len(full))
    foreign = full.rename(columns={"participant": "Subj", "word": "token", "sentence": "text"})
    foreign.to_csv(tmp_path / "times.csv", sep=";", decimal=",", index=False)
    forms = [
        (full.drop(columns="word"), {}),
        (full.drop(columns="sentence").sample(frac=1, random_state=0), {"text": "number"}),
        (full.drop(columns=["sentence", "position"]), {"text": "number"}),
        (full.drop(columns="sentence"), {"sentence_id": "number"}),
        (full.assign(sentence=full["number"]), {"text": "sentence"}),
        (tmp_path / "times.csv", {"participant": "subj", "word": "token", "sentence": "text"}),
    ]
    expected = simcomp.stats.compare(full, "rt", "x", **PLAIN)
    for data, columns in forms:
        found = simcomp.stats.compare(data, "rt", "x", columns=columns, **PLAIN)
        pd.testing.assert_frame_equal(found, expected, rtol=1e-3)


@pytest.mark.parametrize(
    ("rows", "context", "message"),
    [
        (
            {"sentence": "a b.", "position": [1, 2], "word": ["a", "b"]},
            None,
            "row 2 of the table: the word is 'b', but word 2 of 'a b.' is 'b.'",
        ),
        ({"sentence": "a b", "position": [0, 1]}, None, "counting from 1"),
        ({"sentence": "a b", "position": [1.5]}, None, "whole number"),
        ({"sentence": "a b", "position": [1e30]}, None, "there is no word"),
        ({"sentence": ["a", " "], "position": 1}, None, "row 2 of the table: 'sentence' is empty"),
        ({"sentence": ["a"]}, None, "no column 'position'"),
        ({"word": ["a"]}, None, "does not say which word"),
        ({"sentence": ["a"], "position": 1, "story": 1}, "stori", "Did you mean 'story'"),
        ({"sentence": list("aba"), "position": 1, "story": 1}, "story", "order .* is unclear"),
        (
            {"sentence": list("ab"), "position": 1, "t": 1, "sentence_id": 1},
            "t",
            "another sentence",
        ),
        ({"text": 1, "word": list("abb"), "participant": [1, 1, 2]}, None, "is 'b', but 'a' at"),
        ({"text": 1, "word": list("abab"), "Subject": [1, 1, 2, 2]}, None, "participant=Subject"),
        ({"text": 1, "word": list("ab"), "position": [1, 1e9]}, None, "most positions have no row"),
        ({"text": 1, "word": ["a b"]}, None, "not one word"),
    ],
)
def test_what_cannot_be_aligned_is_refused(rows, context, message):
    with pytest.raises(InputError, match=message):
        aligned(rows, context)


def test_all_predictors_share_their_rows_and_losses_are_counted():
    rng = np.random.default_rng(0)
    rows = texts(rng, 10).assign(rt=lambda table: rng.normal(size=len(table)), odd=0)
    rows.loc[1, "rt"], rows.loc[2, "z"], rows.loc[len(rows) - 1, "odd"] = NAN, np.inf, 1
    result = simcomp.compare_models(
        rows, outcomes="rt", predictors=["x", "z"], exclude="odd", **PLAIN
    )
    assert dict(result.left_out[["reason", "rows"]].to_numpy()) == {
        "no value of rt": 1,
        "excluded by odd": 1,
        "too near the start of a text for spillover": 10,
        "no value of z": 1,
        "no value of z at a previous word": 1,
    }
    assert list(result.table["n"]) == [len(rows) - 14] * 2
    assert result.caveats[0].startswith("z has no value for 2 of the")


def test_models_are_named_and_may_join_the_baseline():
    rng = np.random.default_rng(0)
    rows = participants(rng, texts(rng, 10), 3)

    def predictors(models, **options):
        options = {"outcomes": "rt", "baseline": "length"} | options
        return list(simcomp.compare_models(rows, models, **options).table["predictor"])

    assert predictors([Counting()] * 2) == ["counting:digits", "counting-2:digits"]
    assert predictors({"m": Counting()}, measures="so_far", predictors="x") == ["m:so_far", "x"]
    assert predictors(Counting(), baseline="digits", predictors="x") == ["x"]
    for models, options, message in [
        ([Counting()] * 2, {"baseline": "digits"}, "Several models have 'digits'"),
        (Counting(), {"measures": "digit"}, "Did you mean 'digits'"),
        (Counting(), {"baseline": "rt"}, "cannot predict itself"),
        (Counting(), {"spillover": -1}, "from 0 to 10"),
        (Counting(), {"baseline": "log_frequency", "language": "xx"}, "use one of"),
        ("gpt2", {}, "is no model"),
        ([], {}, "Nothing to compare"),
    ]:
        with pytest.raises(InputError, match=message):
            predictors(models, **options)
