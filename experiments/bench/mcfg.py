"""Surprisal and entropy under Minimalist Grammars, beside CCPC's `intersect`.

CCPC may name a clone of timhunter/ccpc in which `make intersect` has been run.
"""

import os
import random
import subprocess
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

import simcomp
from experiments.bench.timing import Timing, best_of, time_command
from simcomp.core.paths import CONF

Sentences = list[list[str]]
LEXICON = CONF / "grammars" / "relatives.mg"
ENTRIES = 1000
COUNTED = 2000  # sentences, so that nearly every entry is used
LONG = 40  # words
# The open classes of the built-in lexicon, with their features.
CLASSES = {
    "N": ["editor", "photographer", "reporter", "senator", "story"],
    "A": ["good"],
    "D -k": ["John"],
    "=D +k V": ["met", "attacked", "disliked"],
    "=p_to =D +k V": ["sent"],
    "=p_for V": ["hoped"],
}


def write_large_lexicon(folder: Path, entries: int, sentences: int) -> tuple[Path, Path]:
    """The built-in lexicon with more words in each open class, and counts that use them."""
    rng, text = random.Random(0), LEXICON.read_text(encoding="utf-8")
    words = {features: own.copy() for features, own in CLASSES.items()}
    for number in range(entries - text.count("::")):
        features = list(CLASSES)[number % len(CLASSES)]
        words[features].append(f"w{number}")
        text += f"w{number} :: {features}\n"
    alike = {word: words[features] for features, own in CLASSES.items() for word in own}
    counts = Counter(
        " ".join(rng.choice(alike.get(word, [word])) for word in sentence.split())
        for sentence in simcomp.load_grammar("relatives").sample(sentences)["sentence"]
    )
    lexicon, counted = folder / "large.mg", folder / "large.train"
    lexicon.write_text(text, encoding="utf-8")
    counted.write_text("".join(f"{n} {own}\n" for own, n in counts.items()), encoding="utf-8")
    return lexicon, counted


def _long_sentences(model: simcomp.grammars.GrammarModel) -> Sentences:
    """The first `LONG` words of ten sampled sentences that have so many."""
    drawn = map(str.split, model.sample(10_000)["sentence"])
    return [words[:LONG] for words in drawn if len(words) >= LONG][:10]


def _ours(load: Callable[[], simcomp.grammars.GrammarModel], sentences: Sentences) -> float:
    """Milliseconds a word, with reading the grammar's file and making the table of results."""
    assert load().score(sentences)["status"].eq("ok").all()
    return 1e3 * best_of(lambda: load().score(sentences)) / sum(map(len, sentences))


def _intersect(ccpc: Path, grammar: Path, sentences: Sentences) -> float:
    """Milliseconds for each distinct prefix's intersection grammar, per word of the sentences."""
    prefixes = {" ".join(own[:n]) for own in sentences for n in range(1, len(own) + 1)}

    def intersect_all() -> None:
        for prefix in prefixes:
            command = [ccpc / "intersect", "-g", grammar, "-prefix", prefix]
            subprocess.run(command, stdout=subprocess.DEVNULL, check=True)

    return 1e3 * best_of(intersect_all, 1) / sum(map(len, sentences))


def _beside_ccpc(ccpc: Path) -> Iterator[Timing]:
    grammars = ccpc / "grammars"
    rules, counts = grammars / "wmcfg" / "larsonian1.wmcfg", grammars / "train" / "larsonian1.train"
    sentences = [own.tokens for own in simcomp.grammars.read_counts(counts)]
    yield Timing(
        f"score, larsonian1, its {len(sentences)} sentences",
        _ours(lambda: simcomp.load_grammar(rules), sentences),
        "ms/word",
        peer="CCPC's intersect",
        theirs=_intersect(ccpc, rules, sentences),
        target="20 times",
    )
    long = _long_sentences(simcomp.load_grammar(rules))
    work = f"score, larsonian1, {LONG}-word sentences"
    yield Timing(work, _ours(lambda: simcomp.load_grammar(rules), long), "ms/word")
    seconds = best_of(lambda: simcomp.load_grammar(grammars / "mg" / "larsonian1.pl", counts))
    yield Timing("load_grammar, larsonian1 from its lexicon and counts", seconds)


def timings(scratch: Path) -> Iterator[Timing]:
    if folder := os.environ.get("CCPC"):
        yield from _beside_ccpc(Path(folder).resolve())

    files = write_large_lexicon(scratch, ENTRIES, COUNTED)
    name = f"lexicon of {ENTRIES:,} entries"
    seconds = best_of(lambda: simcomp.load_grammar(*files), 1)
    yield Timing(f"load_grammar, {name}, {COUNTED:,} counted sentences", seconds)
    model, saved = simcomp.load_grammar(*files), scratch / "large.wmcfg"
    saved.write_text(str(model.grammar), encoding="utf-8")
    usual, long = list(map(str.split, model.sample(100)["sentence"])), _long_sentences(model)
    for label, sentences in [("100 sentences", usual), (f"{LONG}-word sentences", long)]:
        ours = _ours(lambda: simcomp.load_grammar(saved), sentences)
        yield Timing(f"score, {name}, {label}", ours, "ms/word")
    yield Timing(f"explain, {name}, word {LONG}", best_of(lambda: model.explain(long[0])))
    explain = "explain=the reporter who the"
    yield time_command("parse, relatives, explain", "simcomp.parse", "grammar=relatives", explain)
