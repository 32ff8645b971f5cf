"""Each story under a grammar from the others, joined to the reading times."""

import pandas as pd

from experiments.natural_stories.corpus import Sentence
from simcomp.pcfg import Parser, induce_grammar

MEASURES = ["surprisal", "entropy_reduction"]
LAGGED = ["length", "log_frequency", *MEASURES]


def score_held_out(sentences: list[Sentence]) -> pd.DataFrame:
    """One row for each token."""
    tables = []
    for story in sorted({sentence.story for sentence in sentences}):
        grammar = induce_grammar(s.tree for s in sentences if s.story != story)
        own = [s for s in sentences if s.story == story]
        words = Parser(grammar).score([s.tree.leaves() for s in own], end=True)
        ends = words.groupby("sentence_number")["status"].transform("last")
        tokens = words.assign(complete=ends.eq("ok"))[words["sentence_number"].duplicated("last")]
        tables.append(tokens.assign(story=story, zone=[zone for s in own for zone in s.zones]))
    tokens = pd.concat(tables, ignore_index=True).drop(columns="sentence")
    return tokens.assign(known=tokens["read_as"].eq(tokens["word"]))


def coverage(tokens: pd.DataFrame) -> pd.DataFrame:
    """`scored` sentences have a value for every word; `complete` ones can also end there."""

    def shares(own: pd.DataFrame) -> dict[str, float]:
        flags = own.assign(scored=own["status"].eq("ok"))
        whole = flags.groupby(["story", "sentence_number"])[["scored", "complete"]].all()
        counts = {"sentences": len(whole), "tokens": len(own)}
        return {**counts, **whole.mean(), "unknown_tokens": 1 - own["known"].mean()}

    groups = [*tokens.groupby("story"), ("all", tokens)]
    return pd.DataFrame([{"story": str(story), **shares(own)} for story, own in groups])


def join_zones(tokens: pd.DataFrame, zones: pd.DataFrame) -> pd.DataFrame:
    """Sum each zone's parts, and add the previous zone's values and both alignments of time."""
    parts = tokens.groupby(["story", "zone"])
    summed = parts[MEASURES].sum(skipna=False)
    summed = summed.assign(known=parts["known"].all(), sentence=parts["sentence_number"].first())
    table = zones.merge(summed.reset_index(), how="left", on=["story", "zone"])
    table["known"] = table["known"].eq(True)
    table["position"] = table.groupby(["story", "sentence"]).cumcount() + 1
    previous = table.groupby("story")[[*LAGGED, "rt_listed"]].shift()
    table["rt_shifted"] = previous.pop("rt_listed")  # the time listed at z, given to z + 1
    return table.join(previous.add_prefix("previous_"))
