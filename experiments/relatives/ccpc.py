"""Two published experiments, with the grammars in a clone of Tim Hunter's CCPC."""

import subprocess
import tempfile
from pathlib import Path

import pandas as pd
from scipy.stats import spearmanr

import simcomp
from simcomp.errors import InputError

# Keenan and Comrie's accessibility hierarchy. CCPC has four sentences of each, in this order.
HIERARCHY = [
    "subject",
    "direct object",
    "indirect object",
    "oblique",
    "genitive subject",
    "genitive object",
]
ANALYSES = {"promotion": "larsonian1", "adjunction": "chomskyan"}

KOREAN_COMMIT = "aac4e48"  # the Korean files are only in CCPC's history
KOREAN_FILES = ["grammars/mg/koreanpromotion2.pl", "korean.train"]
KOREAN = pd.DataFrame(
    {"condition": ["subject", "object"], "sentence": ["N Acc Vtn N", "N Nom Vtn N"]}
)


def hierarchy(ccpc: Path) -> pd.DataFrame:
    """Hale (2006): the entropy reduction summed over each of 24 sentences, under both analyses."""
    tables = []
    for analysis, name in ANALYSES.items():
        counts = ccpc / "grammars" / "train" / f"{name}.train"
        model = simcomp.load_grammar(ccpc / "grammars" / "mg" / f"{name}.pl", counts)
        words = model.score([own.tokens for own in simcomp.grammars.read_counts(counts)])
        sums = words.groupby(["sentence_number", "sentence"])["entropy_reduction"].sum()
        table = sums.reset_index().assign(analysis=analysis)
        table["rank"] = (table.pop("sentence_number") - 1) // 4 + 1
        table["relativised"] = [HIERARCHY[rank - 1] for rank in table["rank"]]
        tables.append(table)
    return pd.concat(tables, ignore_index=True)


def hierarchy_means(sentences: pd.DataFrame) -> pd.DataFrame:
    """The mean for each position in the hierarchy, with a column for each analysis."""
    means = sentences.pivot_table("entropy_reduction", ["rank", "relativised"], "analysis")
    return means[list(ANALYSES)].reset_index()


def hierarchy_trend(sentences: pd.DataFrame) -> pd.DataFrame:
    """Spearman's correlation of a sentence's sum with its rank in the hierarchy."""
    rows = [
        (analysis, *spearmanr(own["rank"], own["entropy_reduction"]))
        for analysis, own in sentences.groupby("analysis", sort=False)
    ]
    return pd.DataFrame(rows, columns=["analysis", "rho", "p"])


def korean(ccpc: Path) -> pd.DataFrame:
    """The words of a Korean subject and object relative, as far as the head noun."""
    with tempfile.TemporaryDirectory() as scratch:
        paths = [Path(scratch, Path(name).name) for name in KOREAN_FILES]
        for name, path in zip(KOREAN_FILES, paths, strict=True):
            show = ["git", "-C", str(ccpc), "show", f"{KOREAN_COMMIT}:{name}"]
            done = subprocess.run(show, capture_output=True)
            if done.returncode:
                raise InputError(
                    f"{ccpc} lacks the commit {KOREAN_COMMIT}, which has the Korean grammar. "
                    "Clone CCPC with its history."
                )
            path.write_bytes(done.stdout)
        return simcomp.load_grammar(*paths).score(KOREAN)
