"""The study of relative clauses, and the benchmark's large lexicon."""

import os

import pytest

import simcomp
from experiments.bench.mcfg import write_large_lexicon
from experiments.relatives import ccpc
from experiments.relatives.__main__ import conduct
from tests.grammars.test_ccpc import GRAMMARS


def test_english(tmp_path):
    rows = ["subject,item,condition,word_position,rawRT"]
    for reader in range(1, 5):
        for condition in ("subjgap", "objgap"):
            slow = {6: 100 + reader, 11: reader} if condition == "objgap" else {}
            rows += [f"{reader},1,{condition},{n},{300 + slow.get(n, 0)}" for n in range(1, 13)]
    (tmp_path / "GrodnerGibson2005E1.csv").write_text("\n".join(rows))
    _, tables = conduct(tmp_path)
    costs, shares, readers = (tables[name] for name in ("costs", "shares", "readers"))
    reductions = costs.query("measure == 'entropy_reduction'").set_index("grammar")["embedded_verb"]
    assert reductions["PCFG"] == pytest.approx(10.259763287)
    assert shares.set_index("object_share")["embedded_verb"][0.13] == pytest.approx(
        reductions["lexicon"]
    )
    assert list(readers["observed_ms"]) == [102.5, 2.5] * 2
    assert list(readers["bits"][::2]) == pytest.approx(list(reductions))


@pytest.mark.skipif("CCPC" not in os.environ, reason="CCPC names no folder")
def test_korean_and_the_hierarchy():
    subject, object_ = [2.021460, 0, 0.014637, 1.531023], [2.021460, 0.767752, 0, 2.127530]
    reductions = ccpc.korean(GRAMMARS.parent)["entropy_reduction"]
    assert list(reductions) == pytest.approx(subject + object_, abs=1e-6)
    sentences = ccpc.hierarchy(GRAMMARS.parent)
    genitive = sentences["relativised"].str.startswith("genitive")
    assert genitive.equals(sentences["sentence"].str.contains("who s |whose "))


def test_the_large_lexicon_has_its_size_and_derives_its_counts(tmp_path):
    lexicon, counts = write_large_lexicon(tmp_path, 50, 60)
    assert len(simcomp.grammars.parse_lexicon(lexicon.read_text("utf-8")).entries) == 50
    assert not any("no derivation" in own for own in simcomp.load_grammar(lexicon, counts).remarks)
