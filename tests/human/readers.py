"""Made-up readers of made-up texts."""

import numpy as np
import pandas as pd

from simcomp import Measure, Model

PLAIN = {"baseline": ["length", "position"]}  # without wordfreq, which is slow to load


def texts(rng, sentences=40, vocabulary=150):
    """A row for each word. `x` and `z` depend partly on the word's type and sentence."""
    forms = np.array([f"{'w' * (1 + n % 5)}{n}" for n in range(vocabulary)])
    odds = 1 / np.arange(1, vocabulary + 1)
    lengths = rng.integers(4, 14, sentences)
    types = rng.choice(vocabulary, lengths.sum(), p=odds / odds.sum())
    number = np.arange(sentences).repeat(lengths)
    words = pd.DataFrame({"number": number, "type": types, "word": forms[types]})
    words["position"] = words.groupby("number").cumcount() + 1
    words["sentence"] = words.groupby("number")["word"].transform(" ".join)
    return words.assign(x=lumpy(rng, words), z=lumpy(rng, words))


def lumpy(rng, words, by=("type", "number")):
    """Noise for each word, plus noise that the words of a type, and of a sentence, share."""
    shared = [rng.normal(size=words[key].max() + 1)[words[key]] for key in by]
    return rng.normal(size=len(words)) + sum(shared)


def participants(rng, words, people=12, slope=0.0, spread=0.0, by=()):
    """Each reads a different share of the words, at their own pace and with their own slope."""
    words = words.assign(of_word=lumpy(rng, words, by))
    rows = []
    for person in range(people):
        read = words[rng.random(len(words)) < rng.uniform(0.15, 1)]
        own = rng.normal(0, 3) + rng.normal(slope, spread) * read["x"]
        noise = rng.normal(0, 2, len(read))
        rows.append(read.assign(participant=f"p{person}", rt=own + read["of_word"] + noise))
    return pd.concat(rows, ignore_index=True).drop(columns="of_word")


class Counting(Model):
    """A model that counts: the words of the text so far, and each word's digits."""

    name, unit, outcomes = "folder/counting", "nats", ("digits",)
    measures = (Measure("so_far", "So far", "Words."), Measure("digits", "Digits", "Digits."))

    def measure(self, texts):
        rows = [
            (n, sum(int(c) for c in word if c.isdigit()))
            for text in texts
            for n, word in enumerate((w for sentence in text for w in sentence.words), 1)
        ]
        return pd.DataFrame(rows, columns=["so_far", "digits"], dtype=float)


def crossed(case):
    """Unbalanced readings with no random numbers in them, so that lme4's stored fits stay valid."""
    people, size = (25, 18) if case == "more people than words" else (7, 60)
    person, word = np.divmod(np.arange(people * size), size)
    wobble = lambda n, k: np.sin(k * n * n + n)  # noqa: E731
    rows = pd.DataFrame({"participant": person, "token": word, "position": word % 6 + 1})
    rows["sentence"] = [f"s{n // 6} b c d e f" for n in word]
    rows["x"] = 5 + 3 * wobble(word, 1.3)
    of_word = 0 if case == "words alike" else 20 * wobble(word, 2.1)
    of_person = 0 if case == "people alike" else 60 * wobble(person, 0.7)
    rows["rt"] = 300 + 4 * rows["x"] + of_word + of_person + 40 * wobble(rows.index, 0.37)
    kept = wobble(rows.index, 0.11) < 1 - 1.5 * person / people
    if case == "people nested in sentences":
        kept &= (word // 6) % 2 == person % 2
    return rows[kept].reset_index(drop=True)
