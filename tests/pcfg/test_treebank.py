"""Grammars from trees."""

import random
from collections import Counter, defaultdict
from pathlib import Path

import pandas as pd
import pytest
from nltk import Tree

import simcomp
from simcomp.errors import InputError
from simcomp.pcfg import Grammar, Parser, Rule, Word, induce_grammar, parse_grammar, read_trees
from simcomp.pcfg.smoothing import markovise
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


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            """/*
            a comment (of CorpusSearch) */
            ( (IP-MAT (NP-SBJ (PRO she)) (VBD ran)) (ID DEMO,1.1))
            ( (IP-MAT (NP-SBJ *pro*) (VBD ran) (C 0) (NUM 0) (VB *)) (ID DEMO,1.2))
            ( (IP-MAT (NP-SBJ (N snow)) (CODE {x}) (VBD fell) (ADVP *T*-1)) (ID DEMO,1.3))
            ( (CODE <page2>))""",
            [["she", "ran"], ["ran", "0"], ["snow", "fell"]],
        ),
        ("(S (CD 0) (SYM *) (NP *-1) (NFP ***))", [["0", "*", "***"]]),
        ("(())\n(S (N a))\n(ROOT ())\n()", [["a"]]),
        (r"(S (X :\)) (X \(a\)) (SYM \) (CD 1\/2))", [[":)", "(a)", "\\", r"1\/2"]]),
        ("(S (CD 10\u2009000) (N\u00a0m\u200a))", [["10_000", "m"]]),
    ],
    ids=["historical", "signs", "failed", "backslashes", "spaces"],
)
def test_only_what_was_said_is_a_word(text, expected, tmp_path):
    (tmp_path / "t").write_text(text, encoding="utf-8")
    assert [tree.leaves() for tree in read_trees(tmp_path / "t")] == expected


def test_a_folder_and_a_list_of_files(tmp_path):
    (tmp_path / "01").mkdir()
    with pytest.raises(InputError, match=r"no file in it ends in \.mrg"):
        read_trees(tmp_path)
    files = [tmp_path / "01" / "a.mrg", tmp_path / "b.MRG"]
    files[0].write_text(str(TREES[0]))
    files[1].write_text("\n".join(map(str, TREES[1:])))
    for other in ("README", "._b.mrg"):
        (tmp_path / other).write_text("no trees")
    assert read_trees(tmp_path) == TREES
    for source in (tmp_path, files):
        assert simcomp.load_treebank(source).grammar.rules == induce_grammar(TREES).rules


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


def random_trees(count):
    """With rare words of several classes and tags, and tags that are hard to write in a file."""
    rng = random.Random(0)

    def node(label, depth):
        if label in ("S", "NP") and depth < 3:
            labels = rng.choices(["NP", "N", "V", "''", "-LRB-", "#"], k=rng.randint(1, 3))
            return Tree(label, [node(child, depth + 1) for child in labels])
        return Tree(label, ["w" * int(rng.paretovariate(0.4) % 60 + 1) + rng.choice(["", "ing"])])

    return [Tree("ROOT", [node("S", 0)]) for _ in range(count)]


def written_out(trees):
    """The smooth grammar with a rule for every rare word and every tag of its class."""
    phrases = defaultdict(Counter)
    for rule in (rule for tree in trees for rule in tree.productions() if rule.is_nonlexical()):
        phrases[str(rule.lhs())][tuple(map(str, rule.rhs()))] += 1
    counts, tagged = markovise(phrases), [pair for tree in trees for pair in tree.pos()]
    seen = Counter(word for word, _ in tagged)
    rare = [(word, tag) for word, tag in tagged if seen[word] <= 2]
    for word, tag in tagged:
        counts[tag][Word(word),] += 1
    for word, tag in rare:
        counts[tag][Word(word_class(word)),] += 1 / seen[word]
        counts[tag][Word("<unk>"),] += 1 / len(seen)
    for word in dict(rare):
        tags = [tag for other, tag in rare if word_class(other) == word_class(word)]
        for tag in tags:
            counts[tag][Word(word),] += 0.5 / len(tags)
    return Grammar([Rule(x, body, n) for x in counts for body, n in counts[x].items()], "ROOT")


def test_lists_of_rare_words_give_the_values_of_writing_out_every_rule():
    trees = random_trees(50)
    grammars = induce_grammar(trees[:40]), written_out(trees[:40])
    sentences = [tree.leaves() for tree in trees[35:]]
    assert len(grammars[0].rules) < len(grammars[1].rules)
    tables = [Parser(grammar).score(sentences, end=True) for grammar in grammars]
    pd.testing.assert_frame_equal(*tables, atol=1e-9, rtol=0)
    following = [Parser(g).next_words("w", None).set_index("word").sort_index() for g in grammars]
    pd.testing.assert_frame_equal(*following, atol=1e-12, rtol=0)


@pytest.mark.parametrize("parents", ["none", "phrases", "tags"])
@pytest.mark.parametrize("smooth", [True, False])
def test_a_derived_grammar_is_read_back_with_the_same_values(parents, smooth):
    trees = random_trees(15)
    grammar = induce_grammar(trees, smooth=smooth, parents=parents)
    again, sentences = parse_grammar(str(grammar)), [tree.leaves() for tree in trees[:3]]
    assert not (again.rescaled or again.unreachable)
    tables = [Parser(own).score(sentences, end=True) for own in (grammar, again)]
    assert set(tables[0]["status"]) == {"ok"}
    pd.testing.assert_frame_equal(*tables, atol=1e-9, rtol=0)


@pytest.mark.parametrize(
    ("parents", "rule", "p"),
    [
        ("none", ("NP", ("D", "N")), 1 / 3),
        ("phrases", ("NP^VP", ("D", "N")), 1),
        ("phrases", ("N", (Word("rain"),)), 2 / 3),
        ("tags", ("NP^S", ("N^NP",)), 1),
    ],
)
def test_parents(parents, rule, p, tmp_path):
    (tmp_path / "t").write_text(
        "(S (NP (N rain)) (VP (V hit) (NP (D the) (N roof)))) (S (NP (N rain)) (VP (V fell)))"
    )
    grammar = simcomp.load_treebank(tmp_path / "t", smooth=False, parents=parents).grammar
    assert {own[:2]: own.weight for own in grammar.rules}[rule] == pytest.approx(p)
    smooth = simcomp.load_treebank(tmp_path / "t", parents=parents)
    assert smooth.score("rain hit the rain", end=True)["status"].eq("ok").all()


def test_an_unknown_setting_is_refused():
    with pytest.raises(InputError, match="'none', 'phrases' or 'tags'"):
        simcomp.load_treebank(PATH, parents="all")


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
