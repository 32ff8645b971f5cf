"""Public corpora as tables for a comparison. docs/comparison.md says where each comes from."""

from contextlib import suppress
from pathlib import Path

import pandas as pd

from simcomp.core.defaults import defaults
from simcomp.core.files import Table, read_table
from simcomp.errors import InputError


def _find(path: str | Path, place: str) -> Path:
    """A file by its place in the corpus's repository, or by its name alone in the folder `path`."""
    folder = Path(path).expanduser()
    for file in (folder / place, folder / Path(place).name):
        if file.is_file():
            return file
    raise InputError(f"{folder} has no {place}. Give the folder of the corpus's repository.")


def _frame(file: Table, names: list[str], whole: list[str]) -> pd.DataFrame:
    """The columns `names` as text, and the columns `whole` as whole numbers without gaps."""
    numbers = {name: file.numbers(name, gaps=False).astype(int) for name in whole}
    return pd.DataFrame({name: file.text(name, gaps=False) for name in names} | numbers)


def read_ucl(path: str | Path) -> pd.DataFrame:
    """The UCL corpus (Frank et al. 2013, 2015), as de Varda, Marelli & Amenta (2023) give it.

    Args:
        path: The folder that holds all_measures.csv.

    Returns:
        A row for each word but a sentence's first: `sentence`, `position`, `word`, and the file's
        columns of numbers, which hold mean reading times, ERPs and other people's predictors.
    """
    file = read_table(_find(path, "all_measures.csv"), ["sentence", "word", "context_length"])
    table = _frame(file, ["sentence", "word"], ["context_length"])
    table.insert(1, "position", table["context_length"] + 1)
    # `length` is as simcomp counts it, but lacks the first words, whose length spills over.
    for name in [name for name in file.columns if name.casefold() not in [*table, "length"]]:
        with suppress(InputError):  # a column of text, such as the words before
            table[name] = file.numbers(name)
    return table.sort_values(["sentence", "position"], ignore_index=True)


def read_natural_stories(
    path: str | Path, realign: bool = defaults("corpus/natural_stories")["realign"]
) -> pd.DataFrame:
    """Mean self-paced reading times in Natural Stories (Futrell et al. 2021).

    Args:
        path: The corpus's repository, or a folder that holds processed_wordinfo.tsv.
        realign: Give the time listed for each word to the next word, whose time it is. A story's
            first word then has none.

    Returns:
        A row for each word: `text` (the story), `position` and `zone` (the place in it), `word`,
        and the mean `rt` and `geometric_rt` in ms. Each story is read as one text.
    """
    names = {"item": "text", "zone": "zone", "meanItemRT": "rt", "gmeanItemRT": "geometric_rt"}
    file = read_table(_find(path, "naturalstories_RTS/processed_wordinfo.tsv"), ["word", *names])
    times = ["meanItemRT", "gmeanItemRT"]
    table = _frame(file, ["word"], ["item", "zone"]).join(file.frame(times, times))
    table = table.rename(columns=names).set_index(["text", "zone"]).sort_index()
    means = table[["rt", "geometric_rt"]]
    if realign:
        means = means.rename(lambda zone: zone + 1, level="zone")
    table = table[["word"]].join(means).reset_index()
    return table.assign(position=table["zone"])


def read_sap(path: str | Path) -> pd.DataFrame:
    """The garden-path effects of the SAP benchmark (Huang et al. 2024), in self-paced reading.

    Args:
        path: The benchmark's repository.

    Returns:
        A row for each `item`, `construction` (NPS, NPZ or MVRR) and `region` (0 for the
        disambiguating word, 1 and 2 for the next). `effect` is how many ms longer people took at
        `position` of the ambiguous `sentence` than at `control_position` of `control_sentence`.
    """
    names = {"ambiguous": "sentence", "disambPositionAmb": "position"}
    names |= {"unambiguous": "control_sentence", "disambPositionUnamb": "control_position"}
    texts = ["condition", "ambiguous", "unambiguous"]
    whole = ["item", "disambPositionAmb", "disambPositionUnamb"]
    file = read_table(_find(path, "Surprisals/data/items_ClassicGP.csv"), [*texts, *whole])
    items = _frame(file, texts, whole).rename(columns=names)
    items["construction"] = items["condition"].str.partition("_")[0]

    effects = _sap_effects(_find(path, "plots/spr/ClassicGP/by_item.rds"))
    table = items[["item", "construction", *names.values()]].merge(effects)
    table["position"] += table["region"]
    table["control_position"] += table["region"]
    places = zip(table["sentence"], table["position"], strict=True)
    # A position past the end gives no word here, and is refused when the rows are aligned.
    return table.assign(word=["".join(sentence.split()[n - 1 : n]) for sentence, n in places])


def _sap_effects(file: Path) -> pd.DataFrame:
    import rdata  # slow to load

    try:
        effects = rdata.read_rds(file)
        return pd.DataFrame(
            {
                "item": effects["item"].astype(int),
                "construction": effects["coef"].astype(str).str.removeprefix("GPE_"),
                "region": effects["ROI"].astype(int),
                "effect": effects["mean"].astype(float),
            }
        )
    except (KeyError, ValueError, NotImplementedError, EOFError):
        raise InputError(f"{file} is not SAP's table of effects by item. Fetch it again.") from None
