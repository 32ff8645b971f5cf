"""From a lexicon to the MCFG with the same derivations (Michaelis 2001)."""

from simcomp.core.memory import without_collection
from simcomp.errors import InputError
from simcomp.grammars.mcfg.grammar import START
from simcomp.grammars.mcfg.productions import Productions, useful
from simcomp.grammars.messages import at_lines
from simcomp.grammars.minimalist.closure import Closure
from simcomp.grammars.minimalist.faults import unchecked
from simcomp.grammars.minimalist.lexicon import CATEGORY, Lexicon
from simcomp.grammars.minimalist.operations import Phrase


@without_collection()
def translate(lexicon: Lexicon) -> Productions:
    """The MCFG of a lexicon, with equal weights. Words with the same features share a category.

    A lexicon that derives nothing is refused. The remarks name the entries that are of no use.
    """
    rules = useful(list(Closure(lexicon).rules.values()), START)
    faults = unchecked(lexicon)
    if not rules:
        starts = [(CATEGORY, name) for name in lexicon.starts]
        lines = [own.line for own in lexicon.entries if set(starts) & set(own.features)]
        if lines:
            cause = f"no {' or '.join(lexicon.starts)} ({at_lines(lines)}) can be completed."
        else:
            cause = f"no entry has the start category {' or '.join(lexicon.starts)}."
        remedy = faults.message or "Check the order of the features, and what each selects."
        raise InputError(f"{lexicon.source} derives nothing: {cause} {remedy}")
    remarks = [faults.message] if faults.message else []
    heads = {rule.head for rule in rules}
    idle = {own.line for own in lexicon.entries if str(Phrase(True, own.features)) not in heads}
    if idle := idle - faults.lines:
        remarks.append(f"No complete derivation uses the entries on {at_lines(idle)}.")
    rules.sort(key=lambda rule: rule.head != START)
    remarks = [f"{lexicon.source}: {remark}" for remark in remarks]
    return Productions(rules, START, lexicon.source, tuple(remarks))
