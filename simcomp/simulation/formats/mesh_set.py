"""Mesh's training sets. An item is a sentence or a discourse, with an input and a target for
each word."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import groupby, islice
from pathlib import Path
from typing import NamedTuple

import numpy as np
from pydantic import TypeAdapter

from simcomp.core.arrays import Floats
from simcomp.core.files import read_lines, replacing
from simcomp.core.spelling import composed
from simcomp.errors import InputError
from simcomp.simulation.language.language import MAX_DISCOURSE, MAX_SENTENCES, MAX_WORDS, Language
from simcomp.simulation.language.tree import Discourse, PrefixTree, Words, joined

MAX_LINE = 32_766  # characters that Mesh reads
BOUNDARY = "####"  # between the sentences in an item's name, as dfs-tools writes it
EVENT = b"Input %b Target %b\n"  # the line for one word
NUMBERS = TypeAdapter(list[float])  # writes them in full, several times as fast as `repr`


class MeshSet(NamedTuple):
    """A set's sentences, the target of each situation, and the input for each word."""

    language: Language
    situations: Floats
    inputs: Floats  # one row for each word of the vocabulary


@dataclass
class Item:
    """An item: its first line, its name's words, and its vectors as the bytes of float arrays."""

    line: int
    words: Words = ()
    inputs: list[bytes] = field(default_factory=list)
    targets: list[bytes | None] = field(default_factory=list)  # one for each input


def read_items(path: str | Path) -> Iterator[Item]:
    """The items of a set, in either of Mesh's forms."""

    @lru_cache(maxsize=4096)  # a set repeats the same few vectors at every word
    def vector(text: str) -> bytes:
        values = np.array(text.split(), float)
        if not len(values) or not np.isfinite(values).all():
            raise ValueError
        return values.tobytes()

    item, unended = None, False
    for number, line in enumerate(read_lines(path), 1):
        keyword, rest = [*line.split(None, 1), "", ""][:2]
        if keyword in ("BeginItem", "Item"):
            if item:
                yield item
            item = Item(number)
        if keyword in ("BeginItem", "EndItem"):
            unended = keyword == "BeginItem"
        if item and keyword in ("Name", "Item") and (name := re.search(r'"(.*?)"', rest)):
            item.words = tuple(composed(name[1]).split())
        elif item and keyword == "Input":
            given, _, target = rest.partition("Target")
            try:
                item.inputs.append(vector(given))
                item.targets.append(vector(target) if target.strip() else None)
            except ValueError:
                raise InputError(
                    f"{path}, line {number}: only numbers may follow Input and Target."
                ) from None
    if item is None:
        raise InputError(f"{path}: no items. A Mesh set opens each with BeginItem or Item.")
    if unended:
        raise InputError(
            f"{path}, line {item.line}: the file ends within this item. Copy it again."
        )
    yield item


def _discourse(item: Item, where: str) -> Discourse:
    """The sentences in an item's name."""
    runs = groupby(item.words, lambda word: word == BOUNDARY)
    said = tuple(tuple(words) for is_boundary, words in runs if not is_boundary)
    count = len(joined(said))
    if not 0 < count == len(item.inputs) or max(map(len, said)) > MAX_WORDS:
        raise InputError(
            f"{where}: {count} words in the name and {len(item.inputs)} inputs. "
            f"Name the item by its sentence, of at most {MAX_WORDS} words."
        )
    if count > MAX_DISCOURSE:
        raise InputError(f"{where}: this discourse has over {MAX_DISCOURSE:,} words. Split it.")
    return said


def _targets(item: Item, said: Discourse, where: str) -> tuple[bytes, ...]:
    """The target of each sentence of an item."""
    by_word, found = iter(item.targets), []
    for words in said:
        given = set(filter(None, islice(by_word, len(words))))
        if len(given) != 1:
            raise InputError(
                f"{where}: {len(given)} different targets in a sentence. Give it one, and put "
                f"{BOUNDARY} between the sentences in the name."
            )
        found.append(target := given.pop())
        if not 0 <= np.frombuffer(target).min() <= np.frombuffer(target).max() <= 1:
            raise InputError(f"{where}: a target must be from 0 to 1.")
    return tuple(found)


# a or b = a + b·(1 − a)
def _either(targets: tuple[bytes, ...]) -> Floats:
    """The disjunction of some targets."""
    vector = np.zeros_like(np.frombuffer(targets[0]))
    for target in targets:
        vector += np.frombuffer(target) * (1 - vector)
    return vector


def read_set(path: str | Path) -> MeshSet:
    """The contents of a set, in either of Mesh's forms.

    A repeated item adds weight. Where its targets differ, a sentence means their disjunction.
    """
    inputs: dict[str, bytes] = {}
    targets: dict[Discourse, set[tuple[bytes, ...]]] = {}
    weights: Counter[Discourse] = Counter()
    sizes: set[tuple[int, int]] = set()
    for item in read_items(path):
        where = f"{path}, line {item.line}"
        said = _discourse(item, where)
        meant = _targets(item, said, where)
        sizes |= {(len(given), len(target)) for given in item.inputs for target in meant}
        if len(sizes) > 1:
            raise InputError(f"{where}: a vector's length differs from the first. Complete it.")
        for word, given in zip(joined(said), item.inputs, strict=True):
            if inputs.setdefault(word, given) != given:
                raise InputError(f"{where}: '{word}' has another input than before. Give it one.")
        targets.setdefault(said, set()).add(meant)
        weights[said] += 1
    discourses = sorted(targets)
    if sum(map(len, discourses)) > MAX_SENTENCES:
        raise InputError(f"{path}: over {MAX_SENTENCES:,} sentences. Use fewer.")
    numbers: dict[tuple[bytes, ...], int] = {}
    situation = [
        numbers.setdefault(tuple(sorted(set(readings))), len(numbers))
        for said in discourses
        for readings in zip(*targets[said], strict=True)
    ]
    situations = np.array([_either(readings) for readings in numbers])
    tree = PrefixTree.of_discourses(discourses)
    counts = np.array([weights[said] for said in discourses], float)
    words = np.array([np.frombuffer(inputs[word]) for word in tree.vocabulary])
    return MeshSet(Language(discourses, counts, np.array(situation), tree), situations, words)


def write_set(contents: MeshSet, path: Path) -> bool:
    """Write a set at full precision, and say whether it keeps the sentences' weights.

    It does if all are whole numbers, which become repeated items.
    """
    language, situations, inputs = contents
    weights = language.weights
    whole = bool((weights == weights.round()).all() and weights.sum() <= MAX_SENTENCES)
    rows = (" ".join(f"{x:.17g}" for x in row).encode() for row in inputs)
    given = dict(zip(language.tree.vocabulary, rows, strict=True))
    targets = [
        NUMBERS.dump_json(row.tolist()).strip(b"[]").replace(b",", b" ") for row in situations
    ]
    longest = EVENT % (max(given.values(), key=len), max(targets, key=len))
    if len(longest.rstrip()) > MAX_LINE:
        raise InputError(
            f"Mesh reads lines of up to {MAX_LINE:,} characters. Use fewer dimensions."
        )
    for word in given:
        if '"' in word:
            raise InputError(f"Mesh cannot read the quotation mark in the word {word}. Rename it.")
    if BOUNDARY in given:
        raise InputError(f"In a set, {BOUNDARY} ends a sentence. Rename that word.")
    situation = iter(language.situation)
    with replacing(path) as scratch, scratch.open("wb") as file:
        file.write(f"Dimensions {inputs.shape[1]} {situations.shape[1]}\n\n".encode())
        for said, weight in zip(language.discourses, weights, strict=True):
            meant = list(islice(situation, len(said)))
            name = f" {BOUNDARY} ".join(" ".join(words) for words in said)
            meta = f" {BOUNDARY} ".join(f"situation {z}" for z in meant)
            lines = [f'BeginItem\nName "{name}"\nMeta "{meta}"\n'.encode()]
            for words, z in zip(said, meant, strict=True):
                lines += [EVENT % (given[word], targets[z]) for word in words]
            item = b"".join([*lines, b"EndItem\n\n"])
            file.writelines([item] * (int(weight) if whole else 1))
    return whole
