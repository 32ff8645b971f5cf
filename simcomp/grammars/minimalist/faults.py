"""Features that nothing in a lexicon checks. Most are slips of the finger."""

from collections import defaultdict
from typing import NamedTuple

from simcomp.grammars.messages import at_lines, listing
from simcomp.grammars.minimalist.lexicon import (
    CATEGORY,
    LICENSEE,
    LICENSOR,
    SELECTORS,
    Feature,
    Lexicon,
)


class Unchecked(NamedTuple):
    """A sentence that names the features, which is empty if there are none, and their lines."""

    message: str
    lines: set[int]


def _partners(feature: Feature) -> set[Feature]:
    """The features that could check this one. A selector's is its category."""
    kinds = {CATEGORY: SELECTORS, LICENSOR: (LICENSEE,), LICENSEE: (LICENSOR,)}
    return {Feature(kind, feature.name) for kind in kinds.get(feature.kind, (CATEGORY,))}


def unchecked(lexicon: Lexicon) -> Unchecked:
    """The features without a partner: =x without x, +f without -f, and the reverse."""
    lines = defaultdict(list)
    for entry in lexicon.entries:
        for feature in entry.features:
            lines[feature].append(entry.line)
    used = {Feature(CATEGORY, name) for name in lexicon.starts}
    used |= {feature for how in lexicon.adjunctions for feature in how.adjunct}
    lonely = [own for own in lines if own not in used and _partners(own).isdisjoint(lines.keys())]
    named = [f"{feature} ({at_lines(lines[feature])})" for feature in lonely]
    for how in lexicon.adjunctions:
        absent = [own for own in (how.adjunct[0], how.host[0]) if own not in lines]
        named += [f"{feature} in an adjunction (line {how.line})" for feature in absent]
    message = f"Nothing checks {listing(named, 5)}. Correct the name, or add its partner."
    return Unchecked(message if named else "", {line for own in lonely for line in lines[own]})
