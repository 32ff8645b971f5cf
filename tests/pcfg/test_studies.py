"""The studies, on small made-up corpora."""

from itertools import islice

import pandas as pd
import pytest

from experiments.bench.pcfg import generate_grammar, sample
from experiments.hale.__main__ import conduct
from experiments.study import launch_without_runs
from simcomp.pcfg import Parser
from simcomp.pcfg.left_recursion import left_recursive


def test_hale(tmp_path, monkeypatch):
    rows = ["subject,item,condition,word_position,rawRT", "1,0,objgap,6,9999"]
    for reader in range(1, 5):
        for condition in ("subjgap", "objgap"):
            slow = {6: 100 + reader, 10: 9999, 11: 20 * reader} if condition == "objgap" else {}
            rows += [f"{reader},1,{condition},{n},{300 + slow.get(n, 0)}" for n in range(1, 13)]
    (tmp_path / "GrodnerGibson2005E1.csv").write_text("\r".join(rows), newline="")
    monkeypatch.setattr("sys.argv", ["hale", "--out=.", "--grodner-gibson=nowhere"])
    with pytest.raises(SystemExit, match=r"error: .*GrodnerGibson2005E1\.csv"):
        launch_without_runs("hale", conduct, grodner_gibson="")
    monkeypatch.setattr("sys.argv", ["hale", "--out=.", "--grodner-gibson=."])
    launch_without_runs("hale", conduct, grodner_gibson="")
    values = pd.read_csv(tmp_path / "values.csv", dtype={"slides": str})
    assert values.groupby("reproduced_by")["slides"].agg(" ".join).to_dict() == {
        "exact": "0.55 1 20.52 38.37 47.08 20.52 7.38 377 0.49 < 0.01",
        "overlay only": "4 8.79 3.45",
    }
    readers = pd.read_csv(tmp_path / "readers.csv")
    assert list(readers["observed_ms"]) == [102.5, 50]
    assert list(readers["bits"]) == pytest.approx([10.259763287, 0])
    assert len(list(tmp_path.glob("hale-*.png"))) == 6


def test_generated_grammar_is_ambiguous_and_left_recursive():
    grammar = generate_grammar(1000)
    words = Parser(grammar).score(islice(sample(grammar, 15, 20), 3), end=True)
    assert len(grammar.rules) == 1000
    assert left_recursive(grammar)
    assert set(words["status"]) == {"ok"}
    assert words.loc[words["word"] == "</s>", "entropy"].mean() > 1


def test_chain_rule_holds_in_a_large_grammar():
    """H(i) = Σ p(w) · (surprisal(w) + H(i + 1)), over every next word and the end."""
    grammar = generate_grammar(2000)
    parser, prefix = Parser(grammar), next(sample(grammar, 25, 30))
    after = parser.score([prefix, *([*prefix, word] for word in grammar.words)], end=True)
    after = after[after["position"] == len(prefix) + 1]
    p = 2 ** -after["surprisal"]
    assert p.sum() == pytest.approx(1, abs=1e-9)
    expected = (p * (after["surprisal"] + after["entropy"])).sum()
    assert parser.score([prefix])["entropy"].iloc[-1] == pytest.approx(expected, abs=1e-8)
