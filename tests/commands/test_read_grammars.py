"""`read` and `compare` with grammars, on text as people write it."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import simcomp
from tests.helpers import command, summary, table

TREES = """
(S (NP (DT the) (NN fox)) (VP (VBD ran)) (. .))
(S (NP (DT the) (NN hen) (PRN (-LRB- -LRB-) (NN fox) (-RRB- -RRB-))) (VP (VBD hid)) (. .))
(S (NP (DT the) (NN owl)) (VP (VBD did) (RB n't) (VB sleep)) (. .))
"""
NOUNS = ["editor", "senator", "photographer", "story"]


def test_punctuation_is_split_as_the_treebank_has_it_and_summed_back():
    Path("t.penn").write_text(TREES)
    written = ["The fox ran.", "the hen (fox) hid.", "the owl didn’t sleep .", "the yak ran."]
    tokens = ["the fox ran .", "the hen -LRB- fox -RRB- hid .", "the owl did n't sleep ."]
    Path("s.txt").write_text("\n".join(written), encoding="utf-8")
    done = command("read", "treebank=t.penn", "sentences=s.txt", into="out")
    words = table("out/words.csv")
    assert " ".join(words["word"]) == " ".join(written)
    read_as = words["read_as"][:12].str.removeprefix("'")  # which keeps -LRB- text in Excel
    assert " ".join(read_as) == " ".join(tokens)
    scored = simcomp.load_treebank("t.penn").score(tokens)
    for measure in ("surprisal", "entropy_reduction"):
        ours = words.groupby("sentence_id")[measure].sum()[:3]
        np.testing.assert_allclose(ours, scored.groupby("sentence_number")[measure].sum())
    assert "1 of 15 words are not in the grammar" in done.out
    assert "'yak' as <unk-plain>" in done.out


def items():
    rows = []
    for noun in NOUNS:
        rows += [
            (noun, "subject", 4, f"The reporter, who attacked the {noun}, met John."),
            (noun, "object", 6, f"The reporter, who the {noun} attacked, met John."),
        ]
    return pd.DataFrame(rows, columns=["item", "condition", "critical_position", "sentence"])


@pytest.mark.parametrize("grammar", ["relatives", "relative_clauses"])
def test_items_and_contrasts(grammar):
    items().to_csv("items.csv", index=False)
    command("read", f"grammar={grammar}", "sentences=items.csv", into="out")
    plain = items()["sentence"].str.replace(r"[,.]", "", regex=True).str.replace("The", "the")
    scored = simcomp.load_grammar(grammar).score(items().assign(sentence=plain))
    critical = scored[scored["position"] == scored["critical_position"]]
    assert set(critical["word"]) == {"attacked"}
    means = critical.groupby("condition")["entropy_reduction"].mean()
    contrasts = table("out/contrasts.csv").query("outcome == 'entropy_reduction'")
    assert contrasts["estimate"].iloc[1] == pytest.approx(means["object"] - means["subject"])


def test_counts_reach_read_and_compare():
    Path("g.cfg").write_text("S -> W S | W\nW -> 'a' | 'b' | 'c'")
    Path("c.train").write_text("1 a a a a b b c\n1 a")
    grammar = "grammar=g.cfg", "counts=c.train", "estimate=em"
    command("read", *grammar, "sentence=A b.", into="out")
    expected = -np.log2([5 / 8, 6 / 8 * 2 / 8])
    assert list(table("out/words.csv")["surprisal"]) == pytest.approx(list(expected))
    assert summary(Path("out"))["derived"] == "em"

    rng = np.random.default_rng(0)
    sentences = [" ".join(rng.choice(list("abc"), 6)) for _ in range(20)]
    words = simcomp.load_grammar("g.cfg", "c.train").read(sentences)
    words["rt"] = 300 + 20 * words["surprisal"] + rng.normal(0, 0.01, len(words))
    words[["sentence", "position", "word", "rt"]].to_csv("data.csv", index=False)
    asked = "outcomes=rt", "measures=surprisal", "baseline=[position]", "spillover=0"
    command("compare", *grammar, "data=data.csv", *asked, into="fit")
    assert table("fit/comparison.csv")["slope"][0] == pytest.approx(20, abs=0.01)
