"""Counts for what a treebank does not show. Every tree still has exactly one derivation."""

from collections import Counter, defaultdict

from simcomp.grammars.tokens import UNKNOWN
from simcomp.pcfg.rules import Body, Word
from simcomp.pcfg.unknown import word_class

RARE = 2  # a word seen this often or less is evidence about unseen words
SMOOTHING = 0.5  # the count that a context or a rare word shares out among what it has not had

Counts = defaultdict[str, defaultdict[Body, float]]  # head, then body
Leaves = Counter[tuple[str, str, str]]  # a category such as NN^NP, its plain tag NN, and a word


def new_counts() -> Counts:
    """Counts of rules, all zero."""
    return defaultdict(lambda: defaultdict(float))


def markovise(phrases: Counts) -> Counts:
    """Counts that choose each child, and whether it is the last, by its parent and previous sister.

    VP → V NP PP becomes VP → V VP<V>, VP<V> → NP VP<NP> and VP<NP> → PP. Each VP<…> backs off
    to all the later children of VPs.
    """
    chain, later, parent = new_counts(), new_counts(), {}
    for head, bodies in phrases.items():
        for body, count in bodies.items():
            states = [head, *(f"{head}<{child}>" for child in body[:-1])]
            for i, child in enumerate(body):
                step = (child, *states[i + 1 : i + 2])
                chain[states[i]][step] += count
                if i > 0:
                    later[head][step] += count
                    parent[states[i]] = head
    for state, head in parent.items():
        total, steps = sum(later[head].values()), chain[state]
        for step, count in later[head].items():
            steps[step] += SMOOTHING * count / total
    return chain


def open_lexicon(counts: Counts, leaves: Leaves) -> Leaves:
    """Add to `counts` the rules for unknown and rare words. Gives the leaves of all other words."""
    seen = Counter[str]()
    for (_, _, word), count in leaves.items():
        seen[word] += count
    most = max(RARE, min(seen.values()))
    rare = Counter({leaf: count for leaf, count in leaves.items() if seen[leaf[2]] <= most})
    for (category, _, word), count in rare.items():
        counts[category][(Word(word_class(word)),)] += count / seen[word]
        counts[category][(Word(UNKNOWN),)] += count / len(seen)
    _list_rare_words(counts, rare)
    _share_rare_words(counts, rare)
    return leaves - rare


# count(tag → word) = the times it was seen + SMOOTHING · P(tag | the word's class)
def _list_rare_words(counts: Counts, rare: Leaves) -> None:
    """A rare word may take any tag that its class has.

    Words of one class that were seen with the same tags get the same counts, so they form one
    list, and only the list needs a rule for each tag: <rare:VBG> → <ing:NN|NN> → 'wiring'.
    """
    tags_of: defaultdict[str, list[str]] = defaultdict(list)
    for _, tag, word in rare.elements():
        tags_of[word].append(tag)
    lists: defaultdict[tuple[str, tuple[str, ...]], list[str]] = defaultdict(list)
    class_tags: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for word, tags in tags_of.items():
        shape = word_class(word).removeprefix("<unk-").removesuffix(">")
        lists[shape, tuple(sorted(tags))].append(word)
        class_tags[shape].update(tags)
    for (shape, seen_as), words in lists.items():
        name, total = f"<{shape}:{'|'.join(seen_as)}>", class_tags[shape].total()
        for tag, count in class_tags[shape].items():
            each = seen_as.count(tag) + SMOOTHING * count / total
            counts[f"<rare:{tag}>"][(name,)] = each * len(words)
        for word in words:
            counts[name][(Word(word),)] = 1


def _share_rare_words(counts: Counts, rare: Leaves) -> None:
    """NN^NP and NN^ADJP both have the rare words of NN, each as often as it had any."""
    by_category, by_tag = Counter[tuple[str, str]](), Counter[str]()
    for (category, tag, _), count in rare.items():
        by_category[category, tag] += count
        by_tag[tag] += count
    totals = {tag: sum(counts[f"<rare:{tag}>"].values()) for tag in by_tag}
    for (category, tag), count in by_category.items():
        counts[category][(f"<rare:{tag}>",)] = totals[tag] * count / by_tag[tag]
