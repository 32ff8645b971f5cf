"""Languages that the paper's rule does not learn, as files to train other networks on.

`python -m experiments.hard_languages DIR` writes NAME.world and NAME.language for each.
"""

import argparse
from pathlib import Path

from experiments.bench.inputs import town, town_talk

# A person's 14 states: "is happy", "sings", "is at park" and so on.
_, *WORDS = town_talk(4).splitlines()
STATES = ["State(p) -> is Mood | Does | is At => Mood(p) and Does(p) and At(p)", *WORDS]
NEGATION = [
    "S -> Person State => some p in person: Person(p) and State(p)",
    "S -> Person never State => some p in person: Person(p) and not State(p)",
]
TWO_CLAUSES = [
    "S -> Clause1 and Clause2 => Clause1 and Clause2",
    "Clause -> Person State => some p in person: Person(p) and State(p)",
]
WORLDS_AND_LANGUAGES = {
    "negation": (town(4), "\n".join(NEGATION + STATES)),
    "two_clauses": (town(4), "\n".join(TWO_CLAUSES + STATES)),
    "large": (town(33), town_talk(33)),
}


def write(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for name, texts in WORLDS_AND_LANGUAGES.items():
        for ending, text in zip(("world", "language"), texts, strict=True):
            (folder / f"{name}.{ending}").write_text(text, encoding="utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser("python -m experiments.hard_languages", description=__doc__)
    parser.add_argument("folder", type=Path, metavar="DIR")
    write(parser.parse_args().folder)
