"""The MCFG chart against closed forms, two slow methods and the PCFG chart."""

import math
from itertools import product

import numpy as np
import pytest

import simcomp
from simcomp.errors import InputError
from simcomp.grammars import MCFG, MCFGParser, Productions, parse_productions
from simcomp.grammars.mcfg import earley, normal
from simcomp.pcfg import Parser, read_grammar
from simcomp.pcfg.rules import as_productions
from tests.grammars.slow import enumerated, iterated, random_mcfg
from tests.pcfg.test_exact import FILES, REFERENCE, random_grammar

VALUES = ["surprisal", "entropy"]
COPY = """
1 S --> A [0,0;0,1]
1 A --> A ["a";0,0]["a";0,1]
1 A --> A ["b";0,0]["b";0,1]
2 A --> [][]
"""


def model(text):
    return MCFGParser(MCFG(parse_productions(text)))


def assert_agrees(parser, sums, sentence):
    words = parser.score([list(sentence)], end=True)
    steps = [(sentence[:n], False) for n in range(len(sentence) + 1)] + [(sentence, True)]
    before, _ = sums(*steps[0])
    for step, row in zip(steps[1:], words.itertuples(), strict=True):
        p, p_log_p = sums(*step)
        if p == 0:
            assert row.status == "ungrammatical"
            return
        expected = math.log2(before / p), math.log2(p) - p_log_p / p
        assert (row.surprisal, row.entropy) == pytest.approx(expected, abs=1e-7)
        before = p


@pytest.mark.parametrize("seed", range(25))
def test_random_grammars_agree_with_enumeration(seed):
    grammar = random_mcfg(seed, recursive=False)
    parser, sums = MCFGParser(grammar), enumerated(grammar)
    drawn = [text.replace(" ", "") for text in parser.sample(3, seed)["sentence"]]
    for sentence in [*drawn, "abab", "bbaa"]:
        assert_agrees(parser, sums, sentence)


@pytest.mark.parametrize("seed", range(8))
def test_random_recursive_grammars_agree_with_a_fixed_point(seed):
    grammar = random_mcfg(seed, recursive=True)
    parser = MCFGParser(grammar)
    longest = max(parser.sample(5, seed)["sentence"], key=len)
    assert_agrees(parser, iterated(grammar), longest.replace(" ", "")[:3])


@pytest.mark.parametrize("seed", range(15))
def test_chain_rule(seed):
    """H(i) = Σ p(w) · (surprisal(w) + H(i + 1)), over every next word and the end."""
    parser = MCFGParser(random_mcfg(seed, recursive=True))
    prefix = max(parser.sample(20, seed)["sentence"], key=len).split()[:7]
    after = parser.score([prefix, [*prefix, "a"], [*prefix, "b"]], end=True)
    after = after[after["position"] == len(prefix) + 1].dropna().set_index("word")
    p = 2 ** -after["surprisal"]
    assert p.sum() == pytest.approx(1)
    assert dict(parser.next_words(prefix).to_numpy()) == pytest.approx(p.to_dict())
    expected = (p * (after["surprisal"] + after["entropy"])).sum()
    assert parser.score([prefix])["entropy"].iloc[-1] == pytest.approx(expected)


def assert_charts_agree(grammar, sentences):
    multiple = MCFG(Productions(as_productions(grammar.rules), grammar.start))
    ours = MCFGParser(MCFG(parse_productions(str(multiple)))).score(sentences, end=True)
    theirs = Parser(grammar).score(sentences, end=True)
    assert list(ours) == list(theirs)
    assert ours["status"].equals(theirs["status"])
    np.testing.assert_allclose(ours[VALUES], theirs[VALUES], atol=1e-8, rtol=0)


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parts[-3]}-{path.stem}")
def test_every_pcfg_written_as_an_mcfg(path):
    sentences = REFERENCE.loc[REFERENCE["grammar"] == path.stem, "sentence"].unique()
    assert_charts_agree(read_grammar(path), sentences)


@pytest.mark.parametrize("seed", range(15))
def test_random_pcfgs_written_as_mcfgs(seed):
    assert_charts_agree(random_grammar(seed, recursive=True), list(product("ab", repeat=3)))


def test_copy_language_in_closed_form():
    parser = model(COPY)
    assert parser.grammar.entropies()["S"] == pytest.approx(3)  # 1.5 bits, twice on average
    words = parser.score(["a b a b", "a b b a"], end=True)
    assert 2 ** -words["surprisal"][:5].sum() == pytest.approx(1 / 4 * 1 / 4 * 1 / 2)
    assert words["entropy"][4] == 0
    assert list(words["status"][5:]) == ["ok"] * 4 + ["ungrammatical"]


def test_a_long_sentence_does_not_underflow():
    parser = model('1 S --> A [0,0;0,1]\n1e-5 A --> A ["a";0,0]["b";0,1]\n1 A --> [][]')
    words = parser.score([["a"] * 200 + ["b"] * 200], end=True)
    rare = 1e-5 / (1 + 1e-5)
    assert words["surprisal"].sum() == pytest.approx(-200 * math.log2(rare) - math.log2(1 - rare))


def test_entropy_stays_exact_up_to_its_limit():
    parser = model('1 S --> A [0,0;0,1]\n1 A --> A A [0,0;1,0][0,1;1,1]\n1.0015 A --> ["a"]["b"]')
    entropy = parser.grammar.entropies("nats")["S"]
    assert entropy > 900
    assert parser.score("a", unit="nats")["entropy"][0] == pytest.approx(entropy, abs=1e-6)
    with pytest.raises(InputError, match=r"S \(line 2\) is over 1,000 nats"):
        model('1.00001 S --> "a"\n1 S --> S S [1,0;0,0]').score("a")


def test_a_sentence_does_not_depend_on_what_was_read_before():
    parser, sentences = model(COPY), ["a b a b", "a b b", "a x", "b", "a b a a b a"]
    together = parser.score(sentences, end=True)[VALUES]
    alone = [model(COPY).score(sentence, end=True)[VALUES] for sentence in sentences]
    np.testing.assert_allclose(together, np.concatenate(alone), atol=1e-11)


def test_a_context_free_mcfg_gets_the_values_of_either_chart(tmp_path):
    text = '0.3 S --> S S [1,0;0,0]\n0.4 S --> "a"\n0.2 S --> "b" S\n0.1 S --> ""'
    (tmp_path / "g.wmcfg").write_text(text)
    loaded, plain = simcomp.load_grammar(tmp_path / "g.wmcfg"), model(text)
    assert type(loaded) is not MCFGParser
    np.testing.assert_allclose(loaded.score("b a b")[VALUES], plain.score("b a b")[VALUES])
    assert dict(loaded.next_words("b").to_numpy()) == pytest.approx(
        dict(plain.next_words("b").to_numpy())
    )


@pytest.mark.parametrize(
    ("module", "limit", "message"),
    [(earley, "MAX_ITEMS", "needs over 3 steps"), (normal, "MAX_RULES", "needs over 3 rules")],
)
def test_limits(monkeypatch, module, limit, message):
    monkeypatch.setattr(module, limit, 3)
    with pytest.raises(InputError, match=message):
        model(COPY).score("a b a b")
