"""Weights from sentences with counts."""

import math
from collections import Counter

import pytest

import simcomp
from simcomp.errors import InputError
from simcomp.grammars import MCFGParser, Productions, estimate, read_counts
from simcomp.pcfg import Parser
from tests.grammars.slow import derivations, random_mcfg

AMBIGUOUS = "S -> A | B\nA -> 'x' | 'y'\nB -> 'x'\n"


@pytest.fixture
def load(tmp_path):
    def call(text, counts=None, estimate="frequency"):
        (tmp_path / "g.cfg").write_text(text)
        return simcomp.load_grammar(tmp_path / "g.cfg", counts, estimate)

    return call


def weights(rules):
    return {rule[:3]: rule.weight for rule in rules}


def relative(uses):
    totals = Counter()
    for rule, n in uses.items():
        totals[rule[0]] += n
    return {rule: n / totals[rule[0]] for rule, n in uses.items() if n > 1e-7}


def corpus(seed):
    """A grammar, its derivations, and counts for some of its sentences."""
    grammar = random_mcfg(seed, recursive=False)
    counts = Counter(MCFGParser(grammar).sample(8, seed)["sentence"])
    listed = [(" ".join(text), used) for [text], _, used in derivations(grammar, "S")]
    return Productions(grammar.rules, "S"), listed, counts


@pytest.mark.parametrize("seed", range(10))
def test_frequencies_agree_with_enumeration(seed):
    given, listed, counts = corpus(seed)
    uses = Counter()
    for sentence, used in listed:
        for rule in used if sentence in counts else ():
            uses[rule[:3]] += counts[sentence]
    found = estimate(given, read_counts(counts), "frequency")
    assert weights(found.rules) == pytest.approx(relative(uses))


@pytest.mark.parametrize("seed", range(6))
def test_em_ends_at_a_fixed_point_and_raises_the_likelihood(seed):
    given, _, counts = corpus(seed)
    found = estimate(given, read_counts(counts), "em")
    likelihoods = []
    for grammar in (given, found):
        listed = [(" ".join(text), p, used) for [text], p, used in derivations(grammar, "S")]
        total = {own: sum(p for text, p, _ in listed if text == own) for own in counts}
        likelihoods.append(sum(n * math.log(total[own]) for own, n in counts.items()))
    uses = Counter()
    for sentence, p, used in listed:
        for rule in used if sentence in counts else ():
            uses[rule[:3]] += counts[sentence] * p / total[sentence]
    assert likelihoods[1] > likelihoods[0]
    assert Counter(weights(found.rules)) == pytest.approx(
        {rule: relative(uses).get(rule, 0) for rule in weights(found.rules)}, abs=1e-4
    )


def test_an_unweighted_cfg_by_either_method(load):
    counted, shared = (load(AMBIGUOUS, {"x": 3, "y": 1}, how) for how in ("frequency", "em"))
    assert isinstance(counted, Parser)
    assert dict(counted.next_words().to_numpy()) == pytest.approx({"x": 6 / 7, "y": 1 / 7})
    assert "derivations: 'x' (2)" in counted.remarks[0]
    assert dict(shared.next_words().to_numpy()) == pytest.approx({"x": 3 / 4, "y": 1 / 4})
    assert (shared.remarks, shared.derived) == ([], "em")


def test_counts_replace_the_weights_of_a_pcfg():
    model = simcomp.load_grammar("tall_boy", {"the boy": 1, "the tall boy": 3})
    assert dict(model.next_words("the").to_numpy()) == pytest.approx({"tall": 0.75, "boy": 0.25})


def test_uniform_weights(load):
    model = load(AMBIGUOUS, estimate="uniform")
    assert dict(model.next_words().to_numpy()) == pytest.approx({"x": 3 / 4, "y": 1 / 4})


def test_sentences_without_a_derivation_are_named(load, tmp_path):
    (tmp_path / "c.train").write_text("# a comment\n2 y\n\n1 y y\n1 z\n0 x\n")
    model = load(AMBIGUOUS, tmp_path / "c.train")
    assert model.grammar.words == ["y"]
    [remark] = model.remarks
    assert "c.train: 2 of 3 sentences have no derivation" in remark
    assert "line 4 ('y' cannot be word 2)" in remark
    assert "line 5 ('z' is not in the grammar)" in remark


def test_endless_ambiguity_needs_em(load):
    text = "S -> S | 'a' | 'b'"
    with pytest.raises(InputError, match=r"infinitely many derivations.*estimate=em"):
        load(text, {"a": 1})
    options = load(text, {"a": 1, "b": 3}, "em").next_words()
    assert dict(options.to_numpy()) == pytest.approx({"a": 0.25, "b": 0.75})


def test_em_on_a_sentence_too_unlikely_for_floating_point(load):
    words = [f"w{n}" for n in range(300)]
    text = "S -> W S | W\n" + "\n".join(f"W -> '{word}'" for word in words)
    options = load(text, {" ".join(words): 1}, "em").next_words("w0", top=1)
    assert dict(options.to_numpy()) == pytest.approx({"</s>": 1 / 300})


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("c.train", "\ufeff12\tthe boy\r\n\r\n3  the tall boy \r\n"),
        ("c.txt", "Count Sentence\n12 the boy\n3 the tall boy\n"),
        ("c.csv", "Sentence;Count\nthe boy;12\nthe tall boy;3\n"),
    ],
)
def test_counts_as_users_save_them(tmp_path, name, text):
    (tmp_path / name).write_text(text, encoding="utf-8", newline="")
    counted = [(own.times, " ".join(own.tokens)) for own in read_counts(tmp_path / name)]
    assert counted == [(12, "the boy"), (3, "the tall boy")]


@pytest.mark.parametrize(
    ("counts", "how", "message"),
    [
        (None, "frequency", "has no weights. Add counts=FILE"),
        (None, "em", "needs sentences to learn from"),
        ({"x": 1}, "uniform", "takes no counts"),
        ({"x": 1}, "bayes", "should be 'frequency', 'em' or 'uniform'"),
        ({"x": -1}, "frequency", "'-1' is no count"),
        ({"x x": 1}, "frequency", "derives none of the sentences"),
        ({}, "frequency", "the counts have no sentences"),
    ],
)
def test_refusals(load, counts, how, message):
    with pytest.raises(InputError, match=message):
        load(AMBIGUOUS, counts, how)


def test_a_misspelt_word_gets_a_hint_however_late_its_line(load):
    counts = {"horse " * n: 1 for n in range(1, 9)} | {"hors": 1}
    [remark] = load("S -> 'horse' S | 'horse'", counts).remarks
    assert "Did you mean 'horse'?" in remark


def test_an_unknown_method_is_refused():
    with pytest.raises(InputError, match="'frequency' or 'em'"):
        estimate(Productions([], "S"), read_counts({"x": 1}), "EM")
