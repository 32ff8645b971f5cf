"""Word surprisal under GPT-2, beside minicons with its boundary correction, in batches of 32.

SAP and UCL name the folders of those corpora. Without them generated text stands in.
"""

import os
import random
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pandas as pd

import simcomp
from experiments.bench.timing import Timing, best_of, peak_megabytes, time_command
from simcomp.lm.folder import cached

MODEL = "openai-community/gpt2"
SENTENCE = "The horse raced past the barn fell."
SAP_SETS = ["ClassicGP", "RelativeClause", "AttachmentAmbiguity", "Agreement", "filler"]
PEER_BATCH = 32


def _generated(words: list[str], count: int, shortest: int, longest: int) -> list[str]:
    rng = random.Random(count)
    return [" ".join(rng.choices(words, k=rng.randint(shortest, longest))) for _ in range(count)]


def _sap(words: list[str]) -> tuple[str, list[str]]:
    if folder := os.environ.get("SAP"):
        files = [Path(folder, f"Surprisals/data/items_{name}.pivot.csv") for name in SAP_SETS]
        return "SAP's items", [text for file in files for text in pd.read_csv(file)["Sentence"]]
    starts, ends = _generated(words, 80, 3, 7), iter(_generated(words, 160, 6, 12))
    return "generated pairs", [f"{start} {next(ends)}" for start in starts for _ in range(2)]


def _ucl(words: list[str]) -> tuple[str, list[str]]:
    if folder := os.environ.get("UCL"):
        sentences = pd.read_csv(Path(folder, "all_measures.csv"))["sentence"]
        return "UCL's sentences", list(sentences.unique())
    return "generated sentences", _generated(words, 200, 5, 15)


def _minicons(scorer, sentences: list[str]) -> None:
    for start in range(0, len(sentences), PEER_BATCH):
        batch = sentences[start : start + PEER_BATCH]
        scorer.word_score_tokenized(batch, str.split, bow_correction=True, bos_token=True)


def timings(_: Path) -> Iterator[Timing]:
    """The command's start-up, then `read` on corpora, on other shapes of input and on a story."""
    model = simcomp.load_lm(MODEL)
    arguments = f"lm={MODEL}", f"sentence={SENTENCE}"
    yield time_command("read, GPT-2, one sentence", "simcomp.read", *arguments)

    common = model.vocabulary.tokenizer.convert_ids_to_tokens(range(300, 10_000))
    words = [token[1:] for token in common if token.startswith("Ġ") and token[1:].isalpha()]
    inputs = [
        (*_sap(words), "2 times"),
        (*_ucl(words), "2 times"),
        ("one sentence", [SENTENCE], ""),
        ("single words", _generated(words, 300, 1, 1), ""),
        ("paragraphs of equal length", _generated(words, 8, 150, 150), ""),
    ]
    model.read(SENTENCE)
    ours = [best_of(partial(model.read, sentences), 1) for _, sentences, _ in inputs]
    [story] = _generated(words, 1, 3000, 3000)  # minicons cannot read past the window
    yield Timing("load_lm(…).read, a text of 3,000 words", best_of(partial(model.read, story), 1))
    megabytes = peak_megabytes()  # before the peer adds to it

    from minicons.scorer import IncrementalLMScorer

    scorer = IncrementalLMScorer(str(cached(MODEL, None)))
    _minicons(scorer, [SENTENCE])
    for (name, sentences, target), seconds in zip(inputs, ours, strict=True):
        work = f"load_lm(…).read, {name}, {len(' '.join(sentences).split()):,} words"
        theirs = best_of(partial(_minicons, scorer, sentences), 1)
        yield Timing(work, seconds, "s", megabytes, "minicons", theirs, target)
