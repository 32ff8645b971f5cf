"""A trained network as a participant: it reads sentences, and its beliefs can be asked for."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import torch
from torch import nn

from simcomp.core.arrays import Floats
from simcomp.core.columns import MEASURES, scale
from simcomp.core.units import Unit
from simcomp.errors import InputError, nearest
from simcomp.network.forward import activations
from simcomp.network.measures import network_measures, settling_times
from simcomp.network.settling import STEP, Settling, trajectory
from simcomp.simulation.language.language import MAX_WORDS
from simcomp.simulation.language.tree import PrefixTree, Words
from simcomp.simulation.logic.compiler import Logic
from simcomp.simulation.logic.grounding import parse_formula
from simcomp.simulation.logic.scope import Scope
from simcomp.simulation.space.space import Space, comprehension
from simcomp.simulation.world.ordering import by_argument

Texts = str | Iterable[str]


def _listed(texts: Texts) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)


@dataclass(frozen=True, repr=False)
class Reader:
    network: nn.Module  # in float64
    settling: Settling
    words: pd.DataFrame  # the run's table of prefixes
    unit: Unit
    space: Space | None
    scope: Scope

    @cached_property
    def vocabulary(self) -> list[str]:
        return sorted(self.words["word"].unique())

    def tokens(self, sentence: str, where: str = "") -> Words:
        """Where a word is unknown as written, letter case and punctuation around it are ignored."""
        where, known = where or f"'{sentence[:80]}'", self._spellings
        if not 0 < len(written := sentence.split()) <= MAX_WORDS:
            raise InputError(f"{where}: a sentence must have 1 to {MAX_WORDS} words.")
        words = [known.get(w) or known.get(w.casefold().strip(".,;:!?"), "") for w in written]
        if not all(words):
            word = written[position := words.index("")]
            hint = nearest(word, self.vocabulary) or " Use the language's own words."
            raise InputError(
                f"{where}, word {position + 1}: the model does not know '{word}'.{hint}"
            )
        return tuple(words)

    def read(self, sentences: Texts) -> pd.DataFrame:
        """A row for each word. Where no sentence of the language starts like this, only the
        network's own measures are filled in."""
        tree, table = self._parse(sentences)
        rows = np.array([self._row.get(prefix, -1) for prefix in tree.prefixes])[tree.paths]
        own = network_measures(self.network, tree, self.settling)
        for name in MEASURES:
            if name in own:
                table[name] = own[name][tree.paths - 1] * scale(name, self.unit)
            else:
                table[name] = np.where(rows < 0, np.nan, self.words[name].to_numpy()[rows])
        table["possible"] = self.words["possible"].array.take(rows, allow_fill=True)
        table["in_language"], table["sentence_id"] = rows >= 0, tree.owners + 1
        return pd.DataFrame(table)

    def infer(self, sentences: Texts, formulas: Texts | None = None) -> pd.DataFrame:
        """A row for each word, with the comprehension score of each formula, or of every atom."""
        tree, table = self._parse(sentences)
        outputs = activations(self.network, tree).outputs.numpy()
        return pd.DataFrame(table).join(
            self._scores(outputs, formulas).iloc[tree.paths].reset_index(drop=True)
        )

    def trajectory(self, sentence: str, formulas: Texts | None = None) -> pd.DataFrame:
        """The output while it settles on each word: `elapsed` time, `rate` |da/dt| / |a|, and
        comprehension scores."""
        tree, table = self._parse(sentence)
        outputs = activations(self.network, tree).outputs
        times = settling_times(self.settling, outputs.numpy(), tree.parent[1:], tree.paths)
        steps, states = [], []
        for n, (word, time) in enumerate(zip(table["word"], times, strict=True)):
            grid = torch.linspace(0, time, int(np.ceil(time / STEP)) + 1, dtype=torch.float64)
            states.append(path := trajectory(outputs[n], outputs[n + 1], grid))
            rate = ((outputs[n + 1] - path).norm(dim=1) / path.norm(dim=1)).numpy()
            elapsed = times[:n].sum() + grid.numpy()
            steps.append(
                pd.DataFrame({"position": n + 1, "word": word, "elapsed": elapsed, "rate": rate})
            )
        course = pd.concat(steps, ignore_index=True)
        if self.space is None and formulas is None:
            return course
        return course.join(self._scores(torch.cat(states).numpy(), formulas))

    @cached_property
    def _spellings(self) -> dict[str, str]:
        folded: dict[str, str] = {}
        for word in self.vocabulary:
            folded[word.casefold()] = "" if word.casefold() in folded else word
        return folded | {word: word for word in self.vocabulary}

    @cached_property
    def _row(self) -> dict[str, int]:
        return {prefix: row for row, prefix in enumerate(self.words["prefix"].tolist())}

    def _parse(self, sentences: Texts) -> tuple[PrefixTree, dict[str, np.ndarray]]:
        if not (texts := _listed(sentences)):
            raise InputError("There are no sentences to read.")
        tree = PrefixTree.of(list(map(self.tokens, texts)), self.vocabulary)
        return tree, {
            "sentence": np.array(texts, object)[tree.owners],
            "position": tree.depth[tree.paths],
            "word": np.array(self.vocabulary, object)[tree.word[tree.paths]],
        }

    def _scores(self, states: Floats, formulas: Texts | None) -> pd.DataFrame:
        if self.space is None:
            raise InputError("This run has no atoms to infer. Run it with space=file.")
        names, events = self.space.atoms, self.space.vectors.T
        if formulas is not None:
            names = list(dict.fromkeys(_listed(formulas)))
            parsed = [parse_formula(text, self.scope) for text in names]
            events = self.space.of(Logic(by_argument(self.space.atoms)).diagram(parsed))
        ours = {"sentence", "position", "word", "elapsed", "rate", "run"}
        columns = [f"({name})" if name in ours else name for name in names]
        return pd.DataFrame(comprehension(events, states), columns=columns)
