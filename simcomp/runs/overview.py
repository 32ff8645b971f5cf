"""The materials of a run as counts and as a table of sentences."""

import numpy as np
import pandas as pd

from simcomp.core.arrays import Bools, Floats
from simcomp.runs.materials import Materials
from simcomp.simulation.understanding import (
    CEILING,
    COMPREHENSION,
    in_space,
    own_score,
    understanding,
)

DISCOURSE = "discourse"  # the column of sentences.csv that groups its rows


def counts(materials: Materials) -> dict[str, int | None]:
    """The numbers of atoms, states, words, sentences, situations and prefixes."""
    world = materials.world
    found = {"atoms": len(materials.scope.atoms), "states": world.states if world else None}
    if materials.design.space.kind == "competitive" and materials.space:
        found["idle_dimensions"] = int((materials.space.vectors == 0.5).all(axis=1).sum())
    if materials.design.language.kind == "none":
        return found
    tree, possible = materials.language.tree, materials.possible
    found |= {
        "vocabulary": len(tree.vocabulary),
        "sentences": len(tree.sentence_ends),
        "situations": int(materials.language.situation.max()) + 1,
        "prefixes": len(tree) - 1,
    }
    if materials.language.has_discourses:
        found["discourses"] = len(tree.ends)
    if possible is not None:
        found["impossible_sentences"] = int((~possible).sum())
        found["possible_prefixes"] = len(np.unique(tree.paths[possible[tree.sentence_at]]))
    return found


def sentence_table(materials: Materials) -> pd.DataFrame:
    """A row for each sentence, with its meaning and weight. `language=table` reads it back.

    In a language of discourses, the first column numbers them.
    """
    language, groups = materials.language, materials.held_out
    text = {meaning: str(meaning) for meaning in set(language.meanings)}
    held = [[name if member else "" for member in groups[name]] for name in groups]
    table = pd.DataFrame(
        {
            "sentence": language.texts,
            "meaning": [text[meaning] for meaning in language.meanings] or "",
            "weight": language.weights[language.tree.path_of],
            "situation": language.situation,
            "possible": materials.possible,
            "held_out": ["; ".join(filter(None, row)) for row in zip(*held, strict=True)] or "",
        }
    )
    if language.has_discourses:
        table.insert(0, DISCOURSE, language.tree.path_of + 1)
    return table


def ceiling_table(materials: Materials) -> pd.DataFrame:
    """For each sentence, its `comprehension_ceiling`, and whether the space can hold it."""
    targets, situation = materials.situations, materials.language.situation
    return pd.DataFrame(
        {
            CEILING.name: own_score(targets, targets)[situation],
            "in_space": _if_possible(in_space(targets)[situation], materials),
        }
    )


def comprehension_table(materials: Materials, outputs: Floats) -> pd.DataFrame:
    """For each sentence, how well it is understood and could be. `outputs` are the prefixes'."""
    language, targets = materials.language, materials.situations
    ends = language.tree.sentence_ends
    table = understanding(targets, language.situation, outputs, ends, materials.space)
    table["understood"] = _if_possible(table["understood"].to_numpy(), materials)
    table["missed"] = table["missed"].where(table["understood"].notna(), "")
    score = [COMPREHENSION.name]  # its ceiling goes next to it
    return table[score].join([ceiling_table(materials), table.drop(columns=score)])


def _if_possible(truths: Bools, materials: Materials) -> pd.arrays.BooleanArray:
    """Empty for an impossible sentence. Without a world, that is one with a belief of 0."""
    possible = materials.possible
    if possible is None:
        possible = (materials.situations.max(axis=1) > 0)[materials.language.situation]
    return pd.arrays.BooleanArray(truths, ~possible)
