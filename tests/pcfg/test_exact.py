"""Surprisal and entropy against reference values, closed forms and two slow methods."""

import math
import random
from functools import reduce
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from simcomp.core.paths import CONF
from simcomp.errors import InputError
from simcomp.pcfg import (
    Grammar,
    Parser,
    Rule,
    Word,
    chart,
    parse_grammar,
    read_grammar,
    remove_left_recursion,
)

DATA = Path(__file__).parent / "data"
REFERENCE = pd.read_csv(DATA / "hale_words.csv")
VALUES = ["surprisal", "entropy", "entropy_drop"]
STRINGS = list(product("ab", repeat=3))
FILES = sorted([*(DATA / "grammars").iterdir(), *(CONF / "grammars").glob("*.pcfg")])


@pytest.fixture(params=["interpreted", "compiled"])
def either_kernel(request, monkeypatch):
    def plan(self, lengths):
        if request.param == "compiled":
            self.kernels = chart._compiled()

    monkeypatch.setattr(chart.Chart, "plan", plan)


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parts[-3]}-{path.stem}")
def test_reference_values(path, either_kernel):
    expected = REFERENCE[REFERENCE["grammar"] == path.stem]
    grammar = read_grammar(path)
    words = Parser(grammar).score(expected["sentence"].unique(), end=True)
    assert grammar.entropies()[grammar.start] == pytest.approx(expected["entropy"].iloc[0])
    expected = expected[expected["position"] > 0]
    assert list(words["word"]) == list(expected["word"])
    np.testing.assert_allclose(words[VALUES], expected[VALUES], atol=1e-8, rtol=0)
    assert words["entropy_reduction"].equals(words["entropy_drop"].clip(lower=0))


def random_grammar(seed, recursive):
    """With empty rules, unary rules and long rules that mix words and categories."""
    rng, names = random.Random(seed), "SABC"
    while True:
        rules = {}
        for level, head in enumerate(names):
            symbols = [Word("a"), Word("b"), *(names if recursive else names[level + 1 :])]
            for _ in range(rng.randint(2, 4 if recursive else 3)):
                size = rng.choice([0, 1, 1, 2, 2, 3, 4] if recursive else [0, 1, 1, 2, 2, 3])
                rules[head, tuple(rng.choices(symbols, k=size))] = rng.uniform(0.1, 1)
        try:
            grammar = Grammar(Rule(*rule, weight) for rule, weight in rules.items())
        except InputError:
            continue
        if max(grammar.entropies().values()) < (25 if recursive else 7):
            return grammar


def derivations(grammar, symbol):
    if isinstance(symbol, Word):
        return [((symbol.text,), 1.0)]
    return [
        (sum((words for words, _ in parts), ()), rule.weight * math.prod(p for _, p in parts))
        for rule in grammar.rules
        if rule.head == symbol
        for parts in product(*(derivations(grammar, child) for child in rule.body))
    ]


def enumerated(grammar):
    listed = derivations(grammar, grammar.start)

    def sums(prefix, whole):
        p = np.array(
            [p for words, p in listed if words[: None if whole else len(prefix)] == prefix]
        )
        return p.sum(), p @ np.log2(p)

    return sums


def iterated(grammar):
    """Each symbol as a matrix over the states of an automaton for the prefix, to a fixed point.
    The upper right block of [[P, R], [0, P]] carries Σ p log p."""

    def sums(prefix, whole):
        n = len(prefix) + 1
        value = {name: np.zeros((2 * n, 2 * n)) for name in grammar.entropies()}
        for word in "ab":
            arcs = np.diag([float(word == w) for w in prefix], 1)
            arcs[-1, -1] = not whole
            value[Word(word)] = np.kron(np.eye(2), arcs)
        own = [np.kron([[p, p * np.log2(p)], [0, p]], np.eye(n)) for *_, p in grammar.rules]
        while True:
            new = dict.fromkeys(grammar.entropies(), 0)
            for rule, weight in zip(grammar.rules, own, strict=True):
                new[rule.head] += reduce(np.dot, [value[s] for s in rule.body], weight)
            settled = all((abs(new[s] - value[s]) <= 1e-12 * abs(new[s])).all() for s in new)
            value |= new
            if settled:
                return value[grammar.start][0, n - 1], value[grammar.start][0, -1]

    return sums


def check(grammar, sums, strings):
    table = Parser(grammar).score(strings, end=True)
    for string, (_, rows) in zip(strings, table.groupby("sentence_number"), strict=True):
        before = 1.0
        for row in rows.itertuples():
            p, r = sums(string[: row.position], row.word == "</s>")
            assert (row.status == "ok") == (p > 0)
            if p == 0:
                break
            assert row.surprisal == pytest.approx(np.log2(before / p), abs=1e-8)
            assert row.entropy == pytest.approx(np.log2(p) - r / p, abs=1e-8)
            before = p


@pytest.mark.parametrize("seed", range(30))
def test_finite_grammars_agree_with_listing_every_derivation(seed, either_kernel):
    grammar = random_grammar(seed, recursive=False)
    check(grammar, enumerated(grammar), [(), ("a",), *STRINGS])


@pytest.mark.parametrize("seed", range(30))
def test_recursive_grammars_agree_with_fixed_point_iteration(seed):
    grammar, rng = random_grammar(seed, recursive=True), random.Random(seed)
    check(grammar, iterated(grammar), [(), *(tuple(rng.choices("ab", k=k)) for k in (2, 5))])


@pytest.mark.parametrize("seed", range(20))
def test_removing_left_recursion_changes_no_exact_value(seed):
    grammar = random_grammar(seed, recursive=True)
    tables = [Parser(g).score(STRINGS, end=True) for g in (grammar, remove_left_recursion(grammar))]
    pd.testing.assert_frame_equal(*tables, atol=1e-8, rtol=0)


@pytest.mark.parametrize("seed", range(20))
def test_next_words_sum_to_one_and_match_surprisal(seed):
    parser, prefix = Parser(random_grammar(seed, recursive=True)), []
    for _ in range(4):
        options = parser.next_words(prefix, None)
        assert options["probability"].sum() == pytest.approx(1)
        word, p = options.iloc[-1]
        rows = parser.score([prefix + [word] * (word != "</s>")], end=True, unit="nats")
        assert rows["surprisal"][len(prefix)] == pytest.approx(-math.log(p), abs=1e-9)
        prefix += [word] * (word != "</s>")


def test_unary_cycle_has_a_geometric_entropy():
    grammar = parse_grammar("S -> A [1]\nA -> S [0.5] | 'a' [0.5]")
    assert grammar.entropies() == pytest.approx({"S": 2, "A": 2})
    assert Parser(grammar).score("a")[VALUES].to_numpy().tolist() == [[0, 2, 0]]


def test_two_hundred_words_with_probability_below_floating_point():
    parser = Parser(parse_grammar("S -> S S [0.4] | 'a' [0.000001] | 'b' [0.599999]"))
    words = parser.score([["a"] * 200], end=True)
    trees = math.log2(math.comb(398, 199) // 200)  # Catalan's number; all are equally likely
    assert words["entropy"].iloc[-1] == pytest.approx(trees, abs=1e-8)
    total = -(trees + 199 * math.log2(0.4) + 200 * math.log2(1e-6))
    assert total > 3000
    assert words["surprisal"].sum() == pytest.approx(total, abs=1e-8)


@pytest.mark.skipif(np.finfo(np.longdouble).minexp > -2000, reason="no long double")
def test_an_analysis_that_underflows_can_still_win():
    rules = "S -> A [1] | B [1]\nA -> 'a' A [0.9] | 'x' [0.1]\nB -> 'a' B [{}] | 'y' [1]"
    last = Parser(parse_grammar(rules.format("1e-10"))).score("a " * 60 + "y").iloc[-1]
    assert last["surprisal"] == pytest.approx(60 * math.log2(0.9 / 1e-10), abs=1e-6)
    assert last["entropy"] == pytest.approx(0, abs=1e-9)
    with pytest.raises(InputError, match="floating point"):
        Parser(parse_grammar(rules.format("1e-50"))).score("a " * 110 + "y")


@pytest.fixture(params=["as it is", "64 bits"])
def either_long_double(request, monkeypatch):
    if request.param == "64 bits":
        monkeypatch.setattr(np, "clongdouble", np.complex128)


def extreme(p):
    """Grammars, each with the one sentence that takes a rule of probability p three times."""
    chain = "S -> 'x' [1] | A {0} [{1}]\nA -> 'x' [1] | B {0} [{1}]\nB -> 'x' [1] | 'b' [{1}]"
    return [
        (chain.format("", p), "b"),
        (chain.format("'c'", p), "b c c"),
        (f"S -> 'a' E E E 'b' [1]\nE -> 'x' [1] | [{p}]", "a b"),
        (f"S -> 'a' F [1]\nF -> E E E [1]\nE -> 'x' [1] | [{p}]", "a"),
        (f"S -> E E E 'y' [1] | 'b' 'b' 'b' 'x' [1]\nE -> 'x' [1] | 'b' [{p}]", "b b b y"),
        (f"S -> E E E [1] | 'b' 'b' 'b' 'x' [1]\nE -> 'x' [1] | 'b' [{p}]", "b b b"),
    ]


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize("p", [1e-20, 1e-60, 1e-100, 1e-107, 1e-140, 1e-160, 1e-200, 1e-310])
def test_extreme_weights_are_right_or_refused(p, either_long_double):
    for rules, sentence in extreme(p):
        try:
            words = Parser(parse_grammar(rules)).score(sentence, end=True)
        except InputError as refusal:
            assert p < 1e-70 and "floating point" in str(refusal)
            continue
        bits = -3 * math.log2(p) + rules.count("'b' 'b' 'b'")
        assert words["surprisal"].sum(skipna=False) == pytest.approx(bits, abs=1e-8)
        assert words["entropy"].iloc[-1] == pytest.approx(0, abs=1e-8)


@pytest.mark.parametrize("p", [1e-60, 1e-160, 1e-200])
def test_extreme_weights_in_word_lists_are_right_or_refused(p):
    parser = Parser(parse_grammar(f"S -> 'a' [1] | A [{p}]\nA -> 'c' [1] | B [{p}]\nB -> 'b' [1]"))
    assert parser.score("a")["surprisal"].tolist() == pytest.approx([0])
    if p > 1e-100:
        assert parser.score("b")["surprisal"].tolist() == pytest.approx([-2 * math.log2(p)])
    else:
        with pytest.raises(InputError, match="floating point"):
            parser.score("b")


def test_extreme_weights_do_not_hinder_the_likely_sentences():
    parser = Parser(parse_grammar(extreme(1e-200)[0][0]))
    assert parser.score("x", end=True)["surprisal"].tolist() == [0, 0]


@pytest.mark.parametrize("p", [0.4, 0.499, 0.4999, 0.49999, 0.49999999])
def test_nearly_endless_empty_derivations_are_right_or_refused(p):
    grammar = parse_grammar(f"S -> 'x' A 'y' [1]\nA -> A A [{p}] | [{1 - p}]")
    if p > 0.4999:
        with pytest.raises(InputError, match=r"from A that give no words .* precisely"):
            Parser(grammar)
    else:
        bits = -(p * math.log2(p) + (1 - p) * math.log2(1 - p)) / (1 - 2 * p)
        assert Parser(grammar).score("x y")["entropy"].tolist() == pytest.approx([bits] * 2)


@pytest.mark.parametrize("q", [1e-3, 1e-8])
@pytest.mark.parametrize("recursion", ["A", "A 'b'"])
def test_nearly_endless_chains_are_right(recursion, q):
    grammar = parse_grammar(f"A -> {recursion} [{1 - q}] | 'a' [{q}]")
    word = Parser(grammar).score("a", unit="nats").iloc[0]
    geometric = -math.log(q) - (1 - q) / q * math.log1p(-q)
    assert [word["surprisal"], word["entropy"]] == pytest.approx([0, geometric], abs=1e-6)


def test_an_entropy_too_large_to_take_differences_of_is_refused():
    doubling = [f"A{n} -> A{n + 1} A{n + 1} [1]" for n in range(60)]
    with pytest.raises(InputError, match=r"entropy of A0, .* too much"):
        Parser(parse_grammar("\n".join([*doubling, "A60 -> 'a' [1] | 'b' [1]"])))


def test_word_lists_agree_with_listing_every_derivation(either_kernel):
    grammar = parse_grammar(
        """S -> T U [2] | U 'a' T [1] | L [1]
        T -> K [3] | L [1] | 'a' [1] | [1]
        U -> J [1] | M [2]
        J -> K [1] | 'b' [1]
        K -> L [1] | M [2] | 'b' [1]
        L -> 'a' [1] | 'b' [3]
        M -> 'a' [1]"""
    )
    check(grammar, enumerated(grammar), STRINGS)
    assert Parser(grammar).next_words("a", None)["probability"].sum() == pytest.approx(1)


def test_faults_are_marked_in_place_and_other_sentences_are_scored():
    parser = Parser(read_grammar(CONF / "grammars" / "garden_path.pcfg"))
    sentences = ["the cat fell", "the fell horse", "the horse", "the horse fell", "the cat fell"]
    words = parser.score(sentences, end=True)
    assert words.groupby("sentence_number")["status"].agg(" ".join).tolist() == [
        "ok unknown unscored unscored",
        "ok ungrammatical unscored unscored",
        "ok ok ungrammatical",
        "ok ok ok ok",
        "ok unknown unscored unscored",
    ]
    assert words[VALUES].notna().all(axis=1).equals(words["status"].eq("ok"))


def test_common_prefixes_are_read_once(monkeypatch):
    pushed, push = [], chart.Chart.push
    monkeypatch.setattr(chart.Chart, "push", lambda *both: pushed.append(0) or push(*both))
    parser = Parser(parse_grammar("S -> 'a' S [1] | 'b' S [1] | [1]"))
    parser.score(random.Random(0).sample(STRINGS * 2, 16))
    assert len(pushed) == 2 + 4 + 8


def test_refusals():
    parser = Parser(read_grammar(CONF / "grammars" / "garden_path.pcfg"))
    for call, message in [
        (lambda: parser.score(["the", "the " * 501]), "sentence 2 has 501 words"),
        (lambda: parser.score("the", unit="bans"), "'bits' or 'nats'"),
        (lambda: parser.score("the", entropy="rough"), "'exact' or 'overlay'"),
        (lambda: parser.next_words("the hors"), "word 2 .* Did you mean 'horse'"),
        (lambda: parser.next_words("the the"), "word 2 of the prefix: .the. cannot come there"),
    ]:
        with pytest.raises(InputError, match=message):
            call()


def test_an_interrupted_parser_goes_on_with_the_right_values(monkeypatch):
    grammar = parse_grammar("S -> S S [0.3] | 'a' [0.4] | 'b' [0.3]")
    parser, expected = Parser(grammar), Parser(grammar).score("a b a b", end=True)

    def interrupted(phrases, cells, j):
        cells.pending[:j] = cells.inside[:] = 1
        raise KeyboardInterrupt

    parser.score("a b")
    with monkeypatch.context() as patch:
        patch.setattr(parser._chart, "plan", lambda lengths: None)
        patch.setattr(parser._chart, "kernels", (interrupted, None))
        with pytest.raises(KeyboardInterrupt):
            parser.score("a b b")
    pd.testing.assert_frame_equal(parser.score("a b a b", end=True), expected)


def test_a_negative_number_of_next_words_is_refused():
    with pytest.raises(InputError, match="top=-1"):
        Parser(parse_grammar("S -> 'a' [1]")).next_words(top=-1)
