"""A trained network as a model: it reads sentences, and its beliefs can be asked for."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from torch import nn

from simcomp.core.measure import Measure
from simcomp.core.model import Model
from simcomp.core.text import Sentences, Text, Texts
from simcomp.errors import InputError
from simcomp.network.settling import Settling
from simcomp.network.steps import Steps
from simcomp.runs import overview
from simcomp.runs.beliefs import Events, Formulas, settling_course
from simcomp.runs.config import read_config, scientific
from simcomp.runs.description import describe
from simcomp.runs.stored import StoredRun
from simcomp.runs.tokens import Tokens, Vocabulary
from simcomp.runs.words import measures_of, possible, sentence_scores
from simcomp.simulation.language.tree import PrefixTree
from simcomp.simulation.understanding import COMPREHENSION, SCORES

NOTES = (
    *SCORES,  # a sentence's, on each of its words
    Measure("possible", "Possible", "Whether the sentence can still be true", combine="last"),
    Measure(
        "in_language",
        "In the language",
        "Whether a sentence of the language starts like this",
        combine="last",
    ),
    Measure("read_as", "Read as", "The model's own tokens for the word", combine=" ".join),
)


class Run(Model):
    """A finished run, as `simcomp.train` and `simcomp.load` give it.

    Attributes:
        folder: Where it is stored.
        vocabulary: The words that it knows.
    """

    notes = NOTES
    outcomes = ("time", "s_online")

    def __init__(self, stored: StoredRun) -> None:
        self._stored, self.folder = stored, stored.folder
        self.name, self.unit = stored.folder.resolve().name, stored.settings.measures.unit
        self.vocabulary = stored.vocabulary
        self._vocabulary, self._compute = Vocabulary(self.vocabulary), measures_of(self.network)
        self.measures = tuple(self._compute)

    def __repr__(self) -> str:
        facts = self._stored.summary
        state = "converged" if facts["converged"] else "not converged"
        return f"<Run {self.folder}: {facts['sentences']:,} sentences, {state}>"

    @cached_property
    def summary(self) -> dict[str, Any]:
        """Its summary.json: counts, whether it `converged`, the share of sentences `understood`,
        timings and versions. Comprehension is added if the run was stored without it."""
        if "understood" in self._stored.summary:
            return self._stored.summary
        from simcomp.report.comprehension import comprehension_facts  # which loads matplotlib

        names = {"sentences", "beliefs"}.intersection(self.tables)
        return self._stored.summary | comprehension_facts({n: self.table(n) for n in names})

    @property
    def network(self) -> nn.Module:
        """The trained `nn.Module`, in float64."""
        return self._stored.comprehender.network

    @property
    def settling(self) -> Settling:
        """The layer that turns successive activations into times."""
        return self._stored.comprehender.settling

    @property
    def atoms(self) -> list[str]:
        """The atoms that `infer` can score. A run from a Mesh set alone has none."""
        space = self._stored.materials.space
        return space.atoms if space else []

    @property
    def description(self) -> str:
        """Its world, its seed, and the settings that differ from the defaults."""
        return describe([scientific(read_config(self.folder))], [self._stored.summary["seed"]])

    @property
    def facts(self) -> dict[str, Any]:
        """Its folder's name."""
        return {"runs": [self.name]}

    @cached_property
    def words(self) -> pd.DataFrame:
        """The run's table of prefixes, with any measure added that it was stored without."""
        words = self._stored.table("words")
        if missing := [measure for measure in self.measures if measure.name not in words]:
            prefixes = [tuple(prefix.split()) for prefix in words["prefix"]]
            tree = PrefixTree.of(prefixes, self.vocabulary)
            steps = self._steps(tree)
            for measure in missing:
                values = self._compute[measure](steps)[tree.ends - 1]
                words[measure.name] = values * measure.scale(self.unit)
        return words

    @property
    def tables(self) -> list[str]:
        """The names that `table` takes."""
        return self._stored.tables

    def table(self, name: str) -> pd.DataFrame:
        """One of the run's tables, such as `regression`, `curve`, `sentences` or `beliefs`."""
        if name == "words":
            return self.words
        return self._sentences.copy() if name == "sentences" else self._stored.table(name)

    @cached_property
    def _sentences(self) -> pd.DataFrame:
        """With their comprehension, even if the run was stored without it."""
        sentences = self._stored.table("sentences")
        if COMPREHENSION.name in sentences:
            return sentences
        outputs = self._steps(self._stored.simulation.language.tree).layers["output"]
        return sentences.join(overview.comprehension_table(self._stored.materials, outputs))

    def measure(self, texts: list[Text]) -> pd.DataFrame:
        """A row for each token. Where no sentence of the language starts like the text, only the
        network's own measures are filled in."""
        tokens = self._vocabulary.tokens(texts)
        tree, steps = tokens.tree, self._steps(tokens.tree)
        columns: dict[str, Any] = {m.name: compute(steps) for m, compute in self._compute.items()}
        columns["possible"] = possible(steps)
        columns["in_language"] = pd.array(steps.prefixes.nodes[1:] >= 0, "boolean")
        columns["read_as"] = np.array(self.vocabulary, object)[tree.word[1:]]
        # So far there is a value for each node but the root. Texts that start alike share nodes.
        by_token = {name: values[tree.paths - 1] for name, values in columns.items()}
        by_token |= {name: v[tree.sentence_at] for name, v in sentence_scores(steps).items()}
        return pd.DataFrame(by_token, index=tokens.word)

    def caveats(self, words: pd.DataFrame) -> list[str]:
        """Whether it has not converged, and how many sentences leave the language."""
        found = []
        if not self._stored.summary["converged"]:
            found.append(f"{self.name} did not converge: it has not learnt the language.")
        if outside := words.loc[words["in_language"].eq(False), "sentence_id"].nunique():
            which = "Sentences that leave the language, and keep only the network's values"
            found.append(f"{which}: {outside:,}.")
        return found

    def infer(
        self, sentences: Texts, formulas: Formulas | None = None, context: str | None = None
    ) -> pd.DataFrame:
        """What the network has understood after each word, from −1 (false) to 1 (true).

        `sentences` and `context` are as for `read`. It gives `sentence`, `position`, `word`, and
        the comprehension score of each of the `formulas` or, without any, of every atom.
        """
        given = Sentences.of(sentences, [context] if context else [])
        texts, as_read = given.in_texts(context)
        tokens = self._vocabulary.tokens(texts)
        scores = self._events.scores(self._steps(tokens.tree).layers["output"], formulas)
        by_word = _at_last_tokens(scores, tokens, as_read)
        return given.words().drop(columns="sentence_id").join(by_word)

    def trajectory(self, sentence: str, formulas: Formulas | None = None) -> pd.DataFrame:
        """The output while it settles on each token of a sentence.

        It gives `position`, `word`, the `elapsed` time, the `rate` |da/dt| / |a|, and comprehension
        scores as for `infer`.
        """
        texts, _ = Sentences.of([sentence]).in_texts(None)
        course, outputs = settling_course(self._steps(self._vocabulary.tokens(texts).tree))
        if not self.atoms and formulas is None:
            return course
        return course.join(self._events.scores(outputs, formulas))

    def _steps(self, tree: PrefixTree) -> Steps:
        return Steps(tree, self._stored.comprehender, lambda: self._stored.simulation)

    @property
    def _events(self) -> Events:
        materials = self._stored.materials
        if materials.space is None:
            raise InputError("This run has no atoms to infer. Run it with space=file.")
        return Events(materials.space, materials.scope)


def _at_last_tokens(by_node: pd.DataFrame, tokens: Tokens, as_read: np.ndarray) -> pd.DataFrame:
    """The row of each word's last token, under the word's number in the order written."""
    is_last = np.append(np.diff(tokens.word) > 0, True)
    return by_node.iloc[tokens.tree.paths[is_last]].set_axis(as_read[tokens.word[is_last]])
