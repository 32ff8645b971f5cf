"""From words to the pieces that a language model reads, and which pieces mark a word's edge."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from simcomp.core.arrays import Ints
from simcomp.core.text import Text
from simcomp.errors import InputError

SPACES = ("Ġ", "▁", " ")  # as byte-level BPE, SentencePiece and plain vocabularies write one


@dataclass(frozen=True)
class Spelling:
    """A text's `pieces`, and its words' `edges`: word i is `pieces[edges[i] : edges[i + 1]]`."""

    pieces: Ints
    edges: Ints


class Vocabulary:
    """A model's pieces.

    Args:
        tokenizer: Its tokeniser, from transformers.
        config: Its configuration, from transformers.
        begin_token: The token that a text starts with, or None for the model's own.

    Attributes:
        size: The number of pieces. An output layer may have spare rows, which spell nothing.
        begin: The piece that a text starts with.
        spaced: For each piece, whether it begins with a space.
        final: For each piece, whether it ends the text.
    """

    def __init__(self, tokenizer: Any, config: Any, begin_token: str | None) -> None:
        self.tokenizer, config = tokenizer, config.get_text_config()
        numbers = tokenizer.get_vocab()
        self.size = min(max(numbers.values()) + 1, config.vocab_size)
        added = tokenizer.added_tokens_decoder
        self._special = [piece for piece in added if added[piece].special]
        self.begin = self._find_begin(begin_token, getattr(config, "bos_token_id", None))
        space, pieces = self._find_space(), np.arange(self.size)
        starts = [piece for token, piece in numbers.items() if token.startswith((space, " "))]
        self.spaced = np.isin(pieces, starts)
        stated = np.array(getattr(config, "eos_token_id", None)).ravel()  # none, one or several
        ends = [piece for piece in [tokenizer.eos_token_id, *stated] if piece in self._special]
        self.final = np.isin(pieces, ends) & ~self.spaced

    def _find_space(self) -> str:
        """The character with which the tokeniser starts a word that follows a space."""
        tokens = self.tokenizer.tokenize("a a")
        for token in tokens[1:]:
            if token.startswith(SPACES):
                return token[0]
        raise InputError(
            "its tokeniser does not mark the start of a word with a space, so the probability"
            " that a word has ended is unknown. Choose another model."
        )

    def _find_begin(self, named: str | None, configured: int | None) -> int:
        """The token named; else the one that the tokeniser adds, declares, or is configured."""
        if named is not None:
            piece = self.tokenizer.get_vocab().get(named, self.size)
            if piece >= self.size:
                raise InputError(f"it has no token '{named}'. Correct begin_token.")
            return piece
        encoded = self.tokenizer("a", return_special_tokens_mask=True)
        added = encoded["input_ids"][: encoded["special_tokens_mask"].index(0)]
        if len(added) > 1:
            raise InputError("its texts begin with several tokens. Name one as begin_token.")
        for piece in [*added, self.tokenizer.bos_token_id, configured]:
            if piece is not None and piece in self._special and piece < self.size:
                return piece
        raise InputError(
            "it has no beginning token, so a first word has no probability. Set begin_token to"
            " the token that stood between texts in its training."
        )

    def spell(self, text: Text) -> Spelling:
        """The pieces of the text's words, joined by single spaces, without the beginning token.

        What looks like a special token, such as `<|endoftext|>`, is read as its characters.
        """
        words = [word for sentence in text for word in sentence.words]
        encoded = self.tokenizer(
            " ".join(words),
            add_special_tokens=False,
            split_special_tokens=True,
            return_offsets_mapping=True,
            verbose=False,  # no warning about the length, which windows take care of
        )
        pieces = np.array(encoded["input_ids"], dtype=np.int64)
        spans = np.array(encoded["offset_mapping"], dtype=np.int64).reshape(-1, 2)
        word_ends = np.cumsum([len(word) + 1 for word in words]) - 1
        edges = np.append(0, np.searchsorted(spans[:, 0], word_ends))
        spelling = Spelling(pieces, edges)
        if (faulty := self._misspelt(spelling, spans[:, 1], word_ends)).any():
            places = [sentence.where for sentence in text for _ in sentence.words]
            first = faulty.argmax()
            raise InputError(
                f"{places[first]}: the model's tokeniser cannot spell {words[first]!r} as one"
                " word. Respell it, or choose another model."
            )
        return spelling

    def _misspelt(self, spelling: Spelling, piece_ends: Ints, word_ends: Ints) -> Any:
        """For each word, whether its pieces fail to spell it, all of it and nothing else."""
        pieces, counts = spelling.pieces, np.diff(spelling.edges)
        if not counts.all():  # it was dropped, or joined to the word before
            return counts == 0
        firsts, lasts = spelling.edges[:-1], spelling.edges[1:] - 1
        unknown = np.isin(pieces, self._special) | (pieces >= self.size)
        misplaced_space = self.spaced.take(pieces, mode="clip")
        misplaced_space[firsts] = ~misplaced_space[firsts]
        misplaced_space[0] = False  # some tokenisers put a space before a text, and some do not
        cut_short = piece_ends[lasts] != word_ends
        return np.logical_or.reduceat(unknown | misplaced_space, firsts) | cut_short
