"""A pretrained causal language model, and the measures that it gives each word."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import transformers

from simcomp.core.arrays import Floats
from simcomp.core.model import Model
from simcomp.core.text import Text
from simcomp.lm import loading
from simcomp.lm.folder import DESCRIPTION, WEIGHTS, cached, download
from simcomp.lm.measures import MEASURES
from simcomp.lm.pieces import Spelling, Vocabulary
from simcomp.lm.prediction import Predictions, predict
from simcomp.lm.settings import LMSettings
from simcomp.lm.windows import least_context


class LanguageModel(Model):
    """A causal language model from transformers. `simcomp.load_lm` makes one.

    Args:
        source: A folder as a `Path`, or `owner/name` on Hugging Face as a string.
        settings: Its options.

    Attributes:
        network: The model as transformers gives it.
        vocabulary: Its pieces, and its tokeniser.
        revision: The commit that was loaded from Hugging Face, or None for a folder.
        window: The most pieces that it sees at once, counting the beginning token.
    """

    measures = MEASURES
    outcomes = ("surprisal",)
    unit = "bits"

    def __init__(self, source: str | Path, settings: LMSettings) -> None:
        device = loading.find_device(settings.device)
        if isinstance(source, Path):
            self.name, self.revision, folder = source.resolve().name, None, source
        else:
            folder = cached(source, settings.revision) or _fetch(source, settings.revision)
            self.name, self.revision = source, folder.name
        self._source, self._settings = str(source), settings
        with loading.explained(self._source):
            config = loading.load_config(folder)
            tokenizer = loading.load_tokenizer(folder)
            self.vocabulary = Vocabulary(tokenizer, config, settings.begin_token)
            self.network = loading.load_network(folder, config, settings.precision, device)
        self.window = min(settings.window, loading.own_window(config) or settings.window)

    def measure(self, texts: list[Text]) -> pd.DataFrame:
        """A row for each word of the texts, with information in nats."""
        spellings = [self.vocabulary.spell(text) for text in texts]
        pieces = [spelling.pieces for spelling in spellings]
        predictions = predict(self.network, self.vocabulary, pieces, self.window)
        by_text = list(map(self._words, spellings, predictions))
        return pd.DataFrame(
            {name: np.concatenate([words[name] for words in by_text]) for name in by_text[0]}
        )

    def _words(self, spelling: Spelling, predicted: Predictions) -> dict[str, Floats]:
        """The measures of one text's words.

        A space belongs to the next word's first piece, but is what shows that this word has ended.
        So its probability moves back one word. With B the pieces that begin with a space or end
        the text (Pimentel & Meister 2024; Oh & Schuler 2024):

            uncorrected = −Σ log P(piece | the pieces before)
            surprisal   = uncorrected − log P(B | the words before, word) + log P(B | words before)

        If the tokeniser puts no space before a text, the first word's last term is instead
        log P(the first piece does not begin with a space).
        """
        start, stop = spelling.edges[:-1], spelling.edges[1:]
        uncorrected = -np.add.reduceat(predicted.log_next[:-1], start)
        log_starts, log_ends = predicted.log_boundary[start], predicted.log_boundary[stop]
        if not self.vocabulary.spaced[spelling.pieces[0]]:
            log_starts[0] = predicted.log_unspaced[0]
        return {
            "surprisal": uncorrected - log_ends + log_starts,
            "surprisal_uncorrected": uncorrected,
            "next_token_entropy": predicted.entropy[start],
            "pieces": stop - start,
        }

    def caveats(self, words: pd.DataFrame) -> list[str]:
        """That values are rounded, if they were computed in half precision."""
        if self._settings.precision in ("float32", "float64"):
            return []
        return [
            f"With precision={self._settings.precision}, values are rounded, and depend on what"
            " else is read. Use float32 for results that you report."
        ]

    @property
    def facts(self) -> dict[str, Any]:
        """The model, its commit, and the settings in force."""
        return {
            "lm": self._source,
            "revision": self.revision,
            "window": self.window,
            "least_context": least_context(self.window),
            "begin_token": self.vocabulary.tokenizer.convert_ids_to_tokens(self.vocabulary.begin),
            "device": self._settings.device,
            "precision": self._settings.precision,
            "transformers": transformers.__version__,
        }


def _fetch(name: str, revision: str | None) -> Path:
    """Download a model. Its weights come last, once its configuration has been accepted."""
    folder = download(name, revision, DESCRIPTION)
    with loading.explained(name):
        loading.load_config(folder)
    return download(name, folder.name, WEIGHTS)
