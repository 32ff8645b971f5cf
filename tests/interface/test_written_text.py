import unicodedata

import pandas as pd
import pytest

import simcomp

WORLD = "set p = ann, jörg\natoms reads(p), left(p)\n"
LANGUAGE = """
S -> Name Verb "." [More] => some x in p: Name(x) and Verb(x) and More(x)
Name(x) -> ann => x = ann
Name(x) -> "Jörg" => x = jörg
Verb(x) -> left => left(x)
Verb(x) -> reads => reads(x)
More(x) -> she reads "." => reads(x)
"""
TINY = "space.dimensions=8", "space.samples=200", "model.hidden=8", "wandb=disabled"
VALUES = ["time", "s_online", "s_syn", "s_sem"]


@pytest.fixture(scope="module")
def with_stops(tmp_path_factory):
    """A language in which the full stop is a word."""
    folder = tmp_path_factory.mktemp("stops") / "run"
    short = "train.min_sentences=0", "train.max_sentences=2000"
    return simcomp.train(*TINY, *short, world=WORLD, language=LANGUAGE, folder=folder)


def test_a_full_stop_that_the_language_has_is_read_wherever_it_is_written(with_stops):
    written = with_stops.read("Ann left. She reads.")
    spaced = with_stops.read("ann left . she reads .")
    assert list(written["word"]) == ["Ann", "left.", "She", "reads."]
    assert list(written["read_as"]) == ["ann", "left .", "she", "reads ."]
    summed = spaced[VALUES].groupby([0, 1, 1, 2, 3, 3]).sum()
    pd.testing.assert_frame_equal(written[VALUES], summed, check_index_type=False)


def test_a_decomposed_letter_is_the_same_letter(with_stops):
    decomposed = with_stops.read(unicodedata.normalize("NFD", "Jörg reads"))
    pd.testing.assert_frame_equal(decomposed[VALUES], with_stops.read("Jörg reads")[VALUES])


@pytest.mark.parametrize("text", ['"cat sleeps"', "“Cat sleeps.”", "cat sleeps .", "cat sleeps。"])
def test_marks_that_the_language_lacks_are_passed_over(pets_run, text):
    run = simcomp.load(pets_run)
    words = run.read(text)
    assert list(words["word"]) == text.split()
    pd.testing.assert_frame_equal(words[VALUES][:2], run.read("cat sleeps")[VALUES])
    assert words[VALUES][2:].isna().all(axis=None)
