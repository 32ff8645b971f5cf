"""Worlds, languages, items and trees of any size."""

import random
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np
import pandas as pd

from simcomp.pcfg import Grammar, Word
from simcomp.pcfg.rules import by_head

SENTENCE = "heidi beats charlie at chess in bedroom"


def town(people: int) -> str:
    """A world with 15 atoms for each person, tied by counts and by factors between neighbours."""
    names = [f"p{n}" for n in range(people)]
    return f"""
        set person = {", ".join(names)}
        set neighbours = {", ".join(f"({a}, {b})" for a, b in pairwise(names))}
        set place = home, market, park, river, school
        set activity = reads, sings, swims, shops, sleeps, paints
        set mood = happy, tired, hungry
        atoms at(person, place), does(person, activity), feels(person, mood), leads(person)

        always at most 2 p in person: leads(p)
        for p in person:
            always exactly 1 l in place: at(p, l)
            always at most 1 a in activity: does(p, a)
            always does(p, swims) implies at(p, river)
            always does(p, shops) implies at(p, market)
            never does(p, sleeps) and leads(p)
            factor 3 if does(p, sleeps) and feels(p, tired)
            factor 2 if does(p, sings) and feels(p, happy)
        end
        for (p, q) in neighbours, l in place:
            factor 2 if at(p, l) and at(q, l)
        end
    """


def town_talk(people: int) -> str:
    """144·people² sentences about the town, such as `tired p1 sings at park with p2`."""
    rules = [
        "S -> [Mood] Person1 Does [At] [with Person2] {Person1 != Person2}"
        " => some p in person: Person1(p) and Mood(p) and Does(p) and At(p)"
        " and some q in person: Person2(q) and Does(q)"
    ]
    rules += [f"Person(p) -> p{n} => p = p{n}" for n in range(people)]
    for category, words, atom, members in (
        ("At", "at ", "at", "home market park river school"),
        ("Does", "", "does", "reads sings swims shops sleeps paints"),
        ("Mood", "", "feels", "happy tired hungry"),
    ):
        rules += [f"{category}(p) -> {words}{m} => {atom}(p, {m})" for m in members.split()]
    return "\n".join(rules)


def town_settings(folder: Path, people: int) -> list[str]:
    """The settings of a run on the town, whose files go into `folder`."""
    settings = []
    for group, text in (("world", town(people)), ("language", town_talk(people))):
        (path := folder / f"town{people}.{group}").write_text(text)
        settings += [f"{group}=file", f"{group}.path={path}"]
    return settings


def items(sentences: list[str], count: int) -> pd.DataFrame:
    """`count` items in two conditions, whose last word is the critical one."""
    table = pd.DataFrame({"sentence": random.Random(0).sample(sentences, 2 * count)})
    table["item"], table["condition"] = table.index // 2, ["a", "b"] * count
    return table.assign(critical_position=table["sentence"].str.split().str.len())


def reading_times(sentences: list[str]) -> pd.DataFrame:
    """A random time for each word of these sentences."""
    rows = [(own, n) for own in sentences for n in range(1, len(own.split()) + 1)]
    table = pd.DataFrame(rows, columns=["sentence", "position"])
    return table.assign(rt=np.random.default_rng(0).normal(300, 50, len(table)).round())


def as_many_runs(table: pd.DataFrame, runs: int) -> pd.DataFrame:
    """One run's table, as if that many runs under four settings had each given it."""
    copies = (table.assign(run=str(n), seed=n // 4, setting=f"s{n % 4}") for n in range(runs))
    return pd.concat(copies, ignore_index=True)


def write_treebank(path: Path, grammar: Grammar, tokens: int) -> None:
    """Trees drawn from the `grammar`, until they have so many tokens."""
    rng, groups = random.Random(0), by_head(grammar.rules)
    odds = {head: list(accumulate(rule.weight for rule in own)) for head, own in groups.items()}
    with path.open("w") as file:
        while tokens > 0:
            waiting, parts, words = [grammar.start], [], 0
            while waiting and words <= 60:
                symbol = waiting.pop()
                if isinstance(symbol, Word):
                    parts.append(symbol.text)
                    words += 1
                elif symbol == ")":
                    parts.append(symbol)
                else:
                    parts.append(f"({symbol}")
                    [rule] = rng.choices(groups[symbol], cum_weights=odds[symbol])
                    waiting += [")", *reversed(rule.body)]
            if not waiting and words >= 10:
                file.write(" ".join(parts) + "\n")
                tokens -= words
