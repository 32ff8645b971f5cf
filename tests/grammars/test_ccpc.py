"""CCPC's own grammars, if the variable CCPC names a clone of timhunter/ccpc."""

import os
from pathlib import Path

import pytest

import simcomp

pytestmark = pytest.mark.skipif("CCPC" not in os.environ, reason="CCPC names no folder")
GRAMMARS = Path(os.environ.get("CCPC", "")).resolve() / "grammars"


@pytest.mark.parametrize(("name", "bits"), [("copy", 2.918296), ("strauss", 8.462990)])
def test_entropy_of_the_start(name, bits):
    grammar = simcomp.load_grammar(GRAMMARS / "wmcfg" / f"{name}.wmcfg").grammar
    assert grammar.entropies()["S"] == pytest.approx(bits, abs=1e-6)


@pytest.mark.parametrize(
    "path", ["wmcfg/larsonian1.wmcfg", "mcfgs/larsonian1.mcfg", "mg/larsonian1.pl"]
)
def test_larsonian_from_the_rules_and_from_the_lexicon(path):
    counts = None if path.endswith(".wmcfg") else GRAMMARS / "train" / "larsonian1.train"
    model = simcomp.load_grammar(GRAMMARS / path, counts)
    words = model.score("they have -ed forget")
    assert model.grammar.entropies()["S"] == pytest.approx(36.524157, abs=1e-6)
    entropies = [30.894461, 30.644319, 30.644073, 36.524157]
    assert list(words["entropy"]) == pytest.approx(entropies, abs=1e-6)
    surprisals = [4.233914, 1.893339, 0.000120, 2.883527]
    assert list(words["surprisal"]) == pytest.approx(surprisals, abs=1e-6)


@pytest.mark.parametrize("name", ["larsonian1", "chomskyan"])
def test_a_lexicon_gives_the_values_of_its_published_weights_at_every_word(name):
    counts = GRAMMARS / "train" / f"{name}.train"
    sentences = [own.tokens for own in simcomp.grammars.read_counts(counts)]
    ours = simcomp.load_grammar(GRAMMARS / "mg" / f"{name}.pl", counts).score(sentences)
    theirs = simcomp.load_grammar(GRAMMARS / "wmcfg" / f"{name}.wmcfg").score(sentences)
    for measure in ("surprisal", "entropy"):
        assert list(ours[measure]) == pytest.approx(list(theirs[measure]), abs=1e-9)
