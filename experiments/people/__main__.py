"""Test Hale's entropy reduction against reading times, ERPs and garden paths."""

import argparse
import sys
from pathlib import Path

import pandas as pd

import simcomp
from experiments.people import garden_paths, running_text
from experiments.study import brief_errors, publish
from simcomp.errors import InputError
from simcomp.report.page import Page

UCL_OUTCOMES = [
    *("self_paced_reading_time", "RTfirstfix", "RTfirstpass", "RTrightbound", "RTgopast"),
    *("ELAN", "LAN", "N400", "EPNP", "P600", "PNP"),
]
CREDIT = (
    "Data: the UCL corpus (Frank et al. 2013, 2015) from de Varda, Marelli & Amenta (2023); "
    "Natural Stories (Futrell et al. 2021, CC BY-NC-SA 4.0); SAP (Huang et al. 2024, MIT)."
)


def grammars(treebanks: list[Path]) -> dict[str, simcomp.Model]:
    """A grammar from each treebank and from all together, without and with parent annotation."""
    sources = {path.stem: [path] for path in treebanks}
    if len(sources) < len(treebanks):
        raise InputError("Two treebanks have the same name. Rename one.")
    if len(treebanks) > 1:
        sources["all"] = treebanks
    found = {}
    for name, paths in sources.items():
        found[name] = simcomp.load_treebank(paths, parents="none")
        found[f"{name} + parents"] = simcomp.load_treebank(paths, parents="phrases")
    return found


def study(
    ucl: Path, natural_stories: Path, sap: Path, treebanks: list[Path], lm: str, out: Path
) -> None:
    """Let every grammar and the language model read the three corpora, and report all tests."""
    corpora = {  # the table, its outcomes, and what joins the baseline
        "UCL": (simcomp.human.read_ucl(ucl), UCL_OUTCOMES, []),
        "Natural Stories": (simcomp.human.read_natural_stories(natural_stories), ["rt"], ["zone"]),
    }
    garden_path_effects = simcomp.human.read_sap(sap)
    models = {running_text.LM: simcomp.load_lm(lm), **grammars(treebanks)}

    page, each = Page("Entropy reduction against people"), []
    page.text(f"{CREDIT} The language model, '{running_text.LM}' below, is {lm}.")
    sizes = pd.DataFrame({"model": name, **model.facts} for name, model in models.items())
    counts = sizes.set_index("model")[["rules", "categories", "vocabulary"]].drop(running_text.LM)
    page.table(counts.astype(int).reset_index(), "Grammars")
    caveats = []
    for corpus, (data, outcomes, controls) in corpora.items():
        found, said = running_text.beyond_the_language_model(data, outcomes, models, controls)
        each.append(found.assign(corpus=corpus))
        caveats += [f"{corpus}, {caveat}" for caveat in said]
    gains = running_text.corrected(pd.concat(each, ignore_index=True))
    for question, own in gains.groupby("question", sort=False):
        clear = own["p_holm"].lt(0.05).sum()
        page.finding(
            f"For {question}, {clear} of {len(own)} tests have p < 0.05 after Holm's correction "
            "within each analysis."
        )
    page.heading("Beyond the language model")
    page.table(running_text.tally(gains), "How many tests found an effect", echo=True)
    caption = "What entropy reduction adds to the language model, with 95% intervals."
    page.figure(running_text.draw_gains(gains), caption, name="gains")
    page.table(gains[running_text.SHOWN], "Every test")

    items = garden_paths.by_item(garden_path_effects, models)
    tests = garden_paths.np_z_against_np_s(items)
    page.heading("NP/Z against NP/S")
    caption = "How much larger the garden-path effect is in NP/Z, with 95% intervals over items."
    page.figure(garden_paths.draw_differences(tests), caption, name="garden-paths")
    page.table(tests, "Each construction's mean, and the paired test")
    page.heading("What the models could not read")
    for caveat in caveats:
        page.text(caveat)
    tables = {"models": sizes, "gains": gains, "items": items, "garden_paths": tests}
    publish(out, page, tables, "people")


def main(arguments: list[str]) -> None:
    """Run the study on a command line's arguments."""
    options = argparse.ArgumentParser("python -m experiments.people", description=__doc__)
    for corpus in ("ucl", "natural-stories", "sap"):
        options.add_argument(f"--{corpus}", type=Path, required=True, metavar="DIR")
    options.add_argument("--treebanks", type=Path, required=True, nargs="+", metavar="TREES")
    options.add_argument("--lm", default="openai-community/gpt2", metavar="NAME")
    options.add_argument("--out", type=Path, default=Path("outputs/people"), metavar="DIR")
    with brief_errors():
        study(**vars(options.parse_args(arguments)))


if __name__ == "__main__":
    main(sys.argv[1:])
