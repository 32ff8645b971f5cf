"""The likeliest derivations, what a word removes, and samples."""

from collections import Counter

import pytest
from scipy.stats import chisquare

import simcomp
from simcomp.errors import InputError
from simcomp.grammars import MCFGParser
from simcomp.pcfg import Parser, parse_grammar
from tests.grammars.slow import derivations, random_mcfg
from tests.grammars.test_mcfg import COPY, model


@pytest.mark.parametrize("seed", range(15))
def test_every_derivation_after_a_prefix_in_order(seed):
    grammar = random_mcfg(seed, recursive=False)
    parser, listed = MCFGParser(grammar), derivations(grammar, "S")
    longest = max((text for [text], _, _ in listed), key=len)
    for prefix in ("", longest[:1], longest[:3], longest):
        own = [(text, p) for [text], p, _ in listed if text.startswith(prefix)]
        total, expected = sum(p for _, p in own), Counter()
        for text, p in own:
            expected[" ".join(text)] += p / total
        found = parser.derivations(list(prefix), top=len(own) + 1)
        in_order = sorted((p / total for _, p in own), reverse=True)
        assert list(found["probability"]) == pytest.approx(in_order)
        assert found.groupby("sentence")["probability"].sum().to_dict() == pytest.approx(expected)


def test_derivations_through_a_cycle():
    found = Parser(parse_grammar("S -> S [0.25] | 'a' [0.75]")).derivations("a", top=3)
    assert list(found["probability"]) == pytest.approx([0.75, 0.75 / 4, 0.75 / 16])
    assert list(map(str, found["tree"])) == ["(S a)", "(S (S a))", "(S (S (S a)))"]


def test_moved_words_know_their_place():
    [tree] = model(COPY).derivations("a b a b", top=1)["tree"]
    assert str(tree) == "(S (A a (A b (A) b) a))"
    assert [node.position for node in tree.nodes() if node.position] == [1, 2, 4, 3]
    assert tree.words == ["a", "b", "a", "b"]


def test_fell_removes_the_main_verb_analysis():
    table = simcomp.load_grammar("garden_path").explain("the horse raced past the barn fell", 3)
    before, after = (rows for _, rows in table.groupby("prefix"))
    assert before["sentence"].iloc[0] == "the horse raced past the barn"
    assert list(before["removed"]) == [not s.endswith("barn fell") for s in before["sentence"]]
    assert before["removed"].iloc[0]
    assert not after["removed"].any()
    assert after["sentence"].iloc[0] == "the horse raced past the barn fell"


def test_what_a_word_removes_is_its_surprisal():
    parser = MCFGParser(random_mcfg(0, recursive=False))
    words = max(parser.sample(20)["sentence"], key=len).split()[:2]
    table = parser.explain(words, top=10_000)
    kept = table[table["prefix"].eq(words[0]) & ~table["removed"]]
    assert kept["probability"].sum() == pytest.approx(2 ** -parser.score([words])["surprisal"][1])


def test_an_impossible_prefix_is_refused():
    with pytest.raises(InputError, match="word 2 of the prefix: 'c' is not in the grammar"):
        model(COPY).explain("a c")


def test_a_prefix_with_too_many_analyses_is_refused(monkeypatch):
    monkeypatch.setattr("simcomp.grammars.derivations.MAX_RANKED", 3)
    with pytest.raises(InputError, match="over 3 steps, the limit for listing derivations"):
        model(COPY).derivations("a b a b")


def test_samples_follow_the_grammar():
    parser = model(COPY)
    drawn = parser.sample(2000)
    assert drawn["sentence"].equals(parser.sample(2000)["sentence"])
    assert not drawn["sentence"].equals(parser.sample(2000, seed=1)["sentence"])
    halves = drawn["sentence"].str.split().map(lambda words: len(words) // 2)
    assert list(drawn["probability"]) == pytest.approx(list(0.5 * 0.25**halves))
    p = {"": 1 / 2, "a a": 1 / 8, "b b": 1 / 8, "a b a b": 1 / 32, "b a b a": 1 / 32}
    seen = [drawn["sentence"].eq(sentence).sum() for sentence in p]
    expected = [2000 * own for own in (*p.values(), 1 - sum(p.values()))]
    assert chisquare([*seen, 2000 - sum(seen)], expected).pvalue > 0.001


def test_a_deep_tree_needs_no_recursion():
    chain = "".join(f"1 A{n} --> A{n + 1}\n" for n in range(1200))
    [tree] = model(chain + '1 A1200 --> "a"').derivations("a")["tree"]
    assert str(tree).count("(") == 1201
