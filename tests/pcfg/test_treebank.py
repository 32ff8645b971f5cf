"""Grammars from trees."""

from pathlib import Path

import pytest

from simcomp.errors import InputError
from simcomp.pcfg import Parser, Word, induce_grammar, parse_grammar
from simcomp.pcfg.treebank import read_trees
from simcomp.pcfg.unknown import word_class

PATH = Path(__file__).parent / "data" / "trees.penn"
TREES = read_trees(PATH)


def test_traces_and_function_tags_are_removed():
    assert [tree.pformat(margin=999) for tree in TREES[:2]] == [
        "(ROOT (S (NP (DT The) (NN dog)) (VP (VBD wanted) (S (VP (TO to) (VP (VB sleep))))) "
        "(. .)))",
        "(ROOT (S (NP (DT The) (JJ old) (NN cat)) (VP (VBD slept) (ADVP (RB soundly))) (. .)))",
    ]


def test_layout_and_comments_do_not_matter(tmp_path):
    text = "*x* a header *x*\n# a comment (with brackets)\n" + PATH.read_text().replace(" (", "\n(")
    (tmp_path / "t").write_text(text, encoding="utf-8-sig", newline="\r\n")
    assert read_trees(tmp_path / "t") == TREES


def test_plain_grammar_has_relative_frequencies():
    grammar = induce_grammar(TREES, smooth=False)
    weights = {rule[:2]: rule.weight for rule in grammar.rules}
    assert grammar.start == "ROOT"
    assert weights["NP", ("DT", "NN")] == pytest.approx(3 / 5)
    assert weights["DT", (Word("the"),)] == pytest.approx(1 / 4)


def test_smooth_grammar_reads_unseen_words_and_rules_also_from_its_file():
    sentence = "The old old fox jumped 42 ."
    assert set(Parser(induce_grammar(TREES, smooth=False)).score(sentence)["status"]) != {"ok"}
    words = Parser(parse_grammar(str(induce_grammar(TREES)))).score(sentence, end=True)
    assert set(words["status"]) == {"ok"}
    assert list(words["read_as"][2:6]) == ["old", "<unk-plain>", "<unk-ed>", "<unk>"]


def test_word_classes():
    classes = map(word_class, ["Bradford", "Humming", "long-bearded", "1947", "--", "is"])
    assert " ".join(classes) == (
        "<unk-cap> <unk-cap-ing> <unk-dash-ed> <unk-num> <unk-mark> <unk-plain>"
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no trees"),
        ("(S (N a))\n(S (N b)\n", "line 2: this tree is not closed"),
        ("(S (N a)\n(S (N b)))\n)", "line 3: .* outside any tree"),
        ("(S a (N b))", "either one word or other nodes"),
        ("(S (N))", "either one word or other nodes"),
        ("(S " * 5000, "nested over 200"),
    ],
    ids=range(6),
)
def test_refusals(text, message, tmp_path):
    (tmp_path / "t").write_text(text)
    with pytest.raises(InputError, match=message):
        read_trees(tmp_path / "t")
