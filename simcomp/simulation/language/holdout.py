"""Sentences to keep out of training, chosen by their words or by their meaning."""

import re
from pathlib import Path

import numpy as np

from simcomp.core.arrays import Bools
from simcomp.core.files import read_table
from simcomp.core.spelling import composed
from simcomp.errors import InputError, nearest
from simcomp.simulation.language.language import Language
from simcomp.simulation.language.table import refuse_misspelt
from simcomp.simulation.logic.compiler import Logic
from simcomp.simulation.logic.grounding import parse_formula
from simcomp.simulation.logic.scope import Scope

MAX_GAPS = 5  # stars in a pattern; the time to match grows as a power of their number


def matching(pattern: str, language: Language, where: str = "pattern") -> Bools:
    """Which sentences match `pattern` whole: `*` is any words or none, `a|b` is either word.

    A sentence of a discourse may match alone, or together with all those before it.
    """
    if pattern.split().count("*") > MAX_GAPS:
        raise InputError(f"{where}: over {MAX_GAPS} stars. Use fewer.")
    vocabulary, parts = language.tree.vocabulary, []
    for item in re.sub(r"\s*\|\s*", "|", composed(pattern)).split():
        options = [] if item == "*" else item.split("|")
        for word in options:
            if word not in vocabulary:
                hint = nearest(word, vocabulary)
                raise InputError(f"{where}: '{word}' is not in the language.{hint}")
        parts.append(f"(?:{'|'.join(map(re.escape, options))}) " if options else r"(?:\S+ )*")
    fits = re.compile("".join(parts)).fullmatch
    forms = zip(language.texts, language.texts_so_far, strict=True)
    return np.array([any(fits(text + " ") for text in set(texts)) for texts in forms])


def read_holdout(
    path: str | Path, language: Language, scope: Scope, logic: Logic
) -> dict[str, Bools]:
    """For each group in the table at `path`, which sentences it holds out.

    A row picks those that match its `words` and whose meaning entails its `meaning`. Entailment is
    by logic alone, since given the world's constraints an impossible sentence entails anything.
    """
    table = read_table(path, ["group"], optional=["words", "meaning"])
    refuse_misspelt(table, ["words", "meaning"])
    blank = [""] * len(table.lines)
    patterns = table.text("words") if "words" in table.columns else blank
    meanings = table.text("meaning") if "meaning" in table.columns else blank
    rows = zip(table.text("group", gaps=False), patterns, meanings, strict=True)
    groups: dict[str, Bools] = {}
    for row, (group, words, meaning) in enumerate(rows):
        where = table.where(row)
        if not words and not meaning:
            raise InputError(f"{where}: fill in 'words' or 'meaning'.")
        if meaning and not language.situations:
            raise InputError(f"{where}: a Mesh set has no formulas. Pick sentences by 'words'.")
        picked = matching(words or "*", language, where)
        if meaning:
            event = logic.compile(parse_formula(meaning, scope, where))
            entails = [logic.apply(z.imp, event).valid() for z in language.situations]
            picked &= np.array(entails)[language.situation]
        if not picked.any():
            raise InputError(f"{where}: no sentence matches. Change or remove the row.")
        groups[group] = groups.get(group, False) | picked
    if language.tree.paths_with(np.any(list(groups.values()), axis=0)).all():
        raise InputError(f"{path}: every sentence is held out. Leave some to train on.")
    return groups
