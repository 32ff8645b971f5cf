"""What a user should know about a grammar, and about its table of words."""

import pandas as pd

from simcomp.grammars.messages import listing
from simcomp.grammars.weighted import WeightedGrammar

EXAMPLES = 5
STAND_IN = "<unk"  # how the name of every class of unknown words starts


def unusual(grammar: WeightedGrammar) -> list[str]:
    """A sentence for weights that had to be normalised, and one for categories of no use."""
    remarks = []
    if grammar.rescaled:
        totals = [f"{name} (summed to {total:.10g})" for name, total in grammar.rescaled.items()]
        remarks.append(f"Normalised the weights of {listing(totals)}.")
    if grammar.unreachable:
        remarks.append(
            f"No derivation from the start symbol {grammar.start} uses "
            f"{listing(grammar.unreachable)}. To start elsewhere, add a line `%start NAME`."
        )
    return remarks


def stand_ins(words: pd.DataFrame) -> list[str]:
    """A sentence on the unknown words that were read as a class, such as <unk-ing>; or none."""
    has_class = words["read_as"].astype("str").str.contains(STAND_IN, regex=False)
    rows = words[has_class & words["word"].ne(words["read_as"])]
    if rows.empty:
        return []
    pairs = rows[["word", "read_as"]].drop_duplicates().itertuples(index=False)
    examples = listing((f"'{word}' as {read_as}" for word, read_as in pairs), EXAMPLES)
    return [
        f"{len(rows):,} of {len(words):,} words are not in the grammar, and were read as a class "
        f"of unknown words: {examples}. Their surprisal is that of the class, and so too low."
    ]


def faults_in(words: pd.DataFrame) -> pd.DataFrame:
    """The row at which each sentence that was not scored to the end was given up."""
    return words[words["status"].isin(["unknown", "ungrammatical"])]


def unfinished(words: pd.DataFrame) -> list[str]:
    """A sentence that counts the sentences not scored to the end, with examples; or none."""
    faults = faults_in(words)
    if faults.empty:
        return []
    places = faults[["word", "status", "sentence_id"]].itertuples(index=False)
    examples = [f"'{word}' is {status} in sentence {number}" for word, status, number in places]
    return [
        f"{faults['sentence_id'].nunique():,} of {words['sentence_id'].nunique():,} sentences "
        f"were not scored to the end: {listing(examples, EXAMPLES)}. From there on, their words "
        "have no values; see the column status."
    ]
