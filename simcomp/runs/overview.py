"""The materials of a run as counts and as a table of sentences."""

import numpy as np
import pandas as pd

from simcomp.runs.materials import Materials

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
