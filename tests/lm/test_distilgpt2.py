"""A real model against values computed apart from simcomp, in float64."""

from pathlib import Path

import numpy as np
import pytest

import simcomp
from tests.helpers import table

NAME = "distilbert/distilgpt2"
REFERENCE = table(Path(__file__).parent / "lm_words.csv")
SENTENCES = list(REFERENCE["sentence"].unique())
VALUES = ["surprisal", "surprisal_uncorrected", "next_token_entropy", "pieces"]


@pytest.fixture(scope="module")
def model():
    return simcomp.load_lm(NAME)


def assert_matches_reference(words):
    both = REFERENCE.merge(words, on=["sentence", "position", "word"], suffixes=("_known", ""))
    assert len(both) == words["sentence"].isin(SENTENCES).sum() > 0
    for name in VALUES:
        np.testing.assert_allclose(both[name], both[f"{name}_known"], atol=1e-3, rtol=0)


@pytest.mark.parametrize("sentence", SENTENCES)
def test_a_sentence_alone(model, sentence):
    assert_matches_reference(model.read(sentence))


def test_whatever_else_is_in_the_batch(model):
    others = ["The", "The horse raced home.", "Before the woman left, " + "it rained and " * 30]
    assert_matches_reference(model.read([*others, *SENTENCES[::-1], SENTENCES[0]]))


@pytest.mark.parametrize("capability", ["AVX2", "AVX512"])
def test_whichever_library_multiplies_the_matrices(model, monkeypatch, capability):
    monkeypatch.setattr("torch.backends.cpu.get_cpu_capability", lambda: capability)
    assert_matches_reference(model.read(SENTENCES[0]))
