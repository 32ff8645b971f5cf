"""The columns that a language model gives."""

from simcomp.core.measure import Measure

MEASURES = (
    Measure(
        "surprisal",
        "Surprisal",
        "−log P(word | the words before), including the probability that the word ends there.",
        information=True,
    ),
    Measure(
        "surprisal_uncorrected",
        "Uncorrected surprisal",
        "The sum of −log P(piece | the pieces before) over the word's pieces.",
        information=True,
    ),
    Measure(
        "next_token_entropy",
        "Next-token entropy",
        "The entropy of the piece that follows the words before this one.",
        information=True,
        combine="first",
    ),
    Measure("pieces", "Pieces", "How many of the language model's tokens spell the word."),
)
