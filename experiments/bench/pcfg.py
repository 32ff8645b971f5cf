"""Surprisal and entropy under treebank-sized grammars, beside genlm-grammar's entropy semiring.

NATURAL_STORIES names the corpus's folder. Without it a generated grammar stands in.
"""

import math
import os
import random
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, islice
from pathlib import Path

from experiments.bench.natural_stories import read_parses
from experiments.bench.timing import Timing, best_of, command_cold_and_warm
from simcomp.core.paths import CONF
from simcomp.pcfg import Grammar, Parser, Rule, Word, induce_grammar, read_grammar
from simcomp.pcfg.rules import by_head

Sentences = list[list[str]]
PHRASES, TAGS = 26, 45  # as in the Penn Treebank
PEER_SENTENCES = 5


def _zipf(size: int) -> list[float]:
    return list(accumulate(rank**-1.0 for rank in range(1, size + 1)))


def generate_grammar(size: int, seed: int = 0) -> Grammar:
    """Like a treebank's: Zipfian counts, flat and left-recursive phrases, words with several
    tags. About a third of the rules are phrasal."""
    rng = random.Random(seed)
    phrases, tags = [f"P{n}" for n in range(PHRASES)], [f"T{n}" for n in range(TAGS)]
    phrase_odds, tag_odds = _zipf(PHRASES), _zipf(TAGS)
    counts = Counter((name, (rng.choice(tags),)) for name in phrases)
    counts[phrases[0], tuple(phrases[:2])] += 1

    def child() -> str:
        names, odds = (phrases, phrase_odds) if rng.random() < 0.27 else (tags, tag_odds)
        return rng.choices(names, cum_weights=odds)[0]

    while len(counts) < 0.35 * size:
        [head] = rng.choices(phrases, cum_weights=phrase_odds)
        [length] = rng.choices(range(1, 8), [15, 35, 25, 13, 7, 3, 2])
        body = [child() for _ in range(length)]
        if length > 1 and rng.random() < 0.15:
            body[0] = head
        counts[head, tuple(body)] += 1
    counts.update((tag, (Word(f"w{n}"),)) for n, tag in enumerate(tags))
    vocabulary, word_odds = range(size), _zipf(size)
    while len(counts) < size:
        [word] = rng.choices(vocabulary, cum_weights=word_odds)
        tag = random.Random(3 * word + rng.choice([0, 0, 0, 0, 1, 2])).choices(
            tags, cum_weights=tag_odds
        )
        counts[tag[0], (Word(f"w{word}"),)] += 1
    return Grammar(Rule(*rule, count) for rule, count in counts.items())


def sample(grammar: Grammar, shortest: int, longest: int, seed: int = 0) -> Iterator[list[str]]:
    rng, groups = random.Random(seed), by_head(grammar.rules)
    odds = {head: list(accumulate(rule.weight for rule in own)) for head, own in groups.items()}
    while True:
        stack, words = [grammar.start], []
        while stack and len(words) <= longest:
            if isinstance(symbol := stack.pop(), Word):
                words.append(symbol.text)
            else:
                stack += rng.choices(groups[symbol], cum_weights=odds[symbol])[0].body[::-1]
        if shortest <= len(words) <= longest:
            yield words


def _ours(grammar: Grammar, sentences: Sentences, repeats: int = 3) -> float:
    """Milliseconds a word, with the grammar's closures and the table of results."""
    assert Parser(grammar).score(sentences[:2])["status"].eq("ok").all()
    seconds = best_of(lambda: Parser(grammar).score(sentences), repeats)
    return 1e3 * seconds / sum(map(len, sentences))


def _genlm(grammar: Grammar, sentences: Sentences) -> float:
    """Milliseconds a word, not counting its preparation of the grammar."""
    from genlm.grammar import CFG
    from genlm.grammar.parse.earley import Earley
    from genlm.grammar.semiring import Entropy

    theirs = CFG(Entropy, grammar.start, {str(Word(word)) for word in grammar.words})
    for head, body, p in grammar.rules:
        theirs.add(Entropy(p, p * math.log2(p)), head, *map(str, body))
    parser, seconds = Earley(theirs.prefix_grammar), 0.0
    for sentence in sentences:
        tokens = tuple(str(Word(word)) for word in sentence)
        start = time.perf_counter()
        for length in range(1, len(tokens) + 1):
            parser(tokens[:length])
        seconds += time.perf_counter() - start
        parser.clear_cache()
    return 1e3 * seconds / sum(map(len, sentences))


def _commands(name: str, grammar: Grammar, sentences: Sentences) -> Iterator[Timing]:
    with tempfile.TemporaryDirectory() as scratch:
        rules, text = Path(scratch, "grammar.pcfg"), Path(scratch, "sentences.txt")
        rules.write_text(str(grammar), encoding="utf-8")
        text.write_text("\n".join(map(" ".join, sentences)), encoding="utf-8")
        arguments = "simcomp.parse", f"grammar={rules}", f"sentences={text}"
        work = f"parse, {name}, {sum(map(len, sentences)):,} words"
        yield command_cold_and_warm(work, *arguments)


def timings(_: Path) -> Iterator[Timing]:
    small = read_grammar(CONF / "grammars" / "relative_clauses.pcfg")
    yield from _commands("37 rules", small, list(islice(sample(small, 5, 15), 10)))

    if folder := os.environ.get("NATURAL_STORIES"):
        trees = read_parses(Path(folder))
        usual, sentences = induce_grammar(trees, smooth=False), [tree.leaves() for tree in trees]
        name = f"Natural Stories, {len(usual.rules):,} rules"
    else:
        usual, name = generate_grammar(4_500), "4,500 generated rules"
        sentences = list(islice(sample(usual, 10, 45), 485))
    few = random.Random(0).sample(sentences, PEER_SENTENCES)
    peer = {"peer": "genlm-grammar", "theirs": _genlm(usual, few), "target": "500 times"}
    yield Timing(
        f"Parser.score, {name}, {len(few)} sentences", _ours(usual, few), "ms/word", **peer
    )

    large = generate_grammar(45_000)
    for label, grammar, texts in [
        (name, usual, sentences),
        ("45,000 generated rules", large, list(islice(sample(large, 10, 45), 100))),
    ]:
        work = f"Parser.score, {label}"
        yield Timing(f"{work}, {len(texts)} sentences", _ours(grammar, texts, 2), "ms/word")
        long = [words[:100] for words in islice(sample(grammar, 100, 150), 2)]
        yield Timing(f"{work}, 100-word sentences", _ours(grammar, long, 1), "ms/word")
        yield from _commands(label, grammar, texts)
