"""Tiny made-up files in the formats of the public corpora, and trees for their sentences."""

import numpy as np
import pandas as pd
import rdata

NOUNS = ["cat", "neighbour", "child", "ox", "gardener", "queen", "pilot", "fly"]
VERBS = ["saw", "remembered", "left", "followed"]


def sentences(count):
    rng, made = np.random.default_rng(0), []
    for _ in range(count):
        (a, b, c), (verb, other) = rng.choice(NOUNS, 3), rng.choice(VERBS, 2)
        more = rng.choice([f" in the {c}", f" and {other} the {c}", ""])
        made.append(f"The {a} {verb} the {b}{more}.")
    return list(dict.fromkeys(made))


def write_ucl(folder):
    rng = np.random.default_rng(0)
    rows = [
        (" ".join(sentence.split()[:n]), word, word.upper(), sentence, n, len(word))
        for sentence in sentences(20)
        for n, word in enumerate(sentence.split())
        if n
    ]
    table = pd.DataFrame(
        rows, columns=["item", "word", "word2", "sentence", "context_length", "length"]
    )
    names = "self_paced_reading_time RTfirstfix RTfirstpass RTrightbound RTgopast psg"
    for name in [*names.split(), "ELAN", "LAN", "N400", "EPNP", "P600", "PNP"]:
        table[name] = rng.normal(size=len(table))
    table.sample(frac=1, random_state=0).to_csv(folder / "all_measures.csv", index=False)
    return table


def write_natural_stories(folder):
    """As in the corpus, the rows are sorted by word, and each has the next word's time."""
    rng, lines = np.random.default_rng(0), []
    for story in (1, 2, 10):
        words = ["'Look", "out!'", *" ".join(rng.permutation(sentences(20))[:8]).split()]
        for zone, (word, following) in enumerate(zip(words, [*words[1:], ""], strict=True), 1):
            time = 300 + 10 * len(following) + rng.normal()
            lines.append(f"{word}\t{zone}\t{story}\t80\t{time}\t100\t{time - 20}\t1.5")
    header = "word zone item nItem meanItemRT sdItemRT gmeanItemRT gsdItemRT".replace(" ", "\t")
    (folder / "naturalstories_RTS").mkdir()
    text = "\n".join([header, *sorted(lines)])
    (folder / "naturalstories_RTS/processed_wordinfo.tsv").write_text(text)


def write_sap(folder):
    items, effects = [], []
    for item, noun in enumerate(NOUNS, 1):
        end = f"the {NOUNS[item - 2]} left in the ox."
        for construction, size, ambiguous, plain in [
            ("NPS", 50, f"The {noun} saw", f"The {noun} saw that"),
            ("NPZ", 150, f"After the {noun} left", f"After the {noun} left,"),
            ("MVRR", 200, f"The {noun} followed", f"The {noun} that was followed"),
        ]:
            first, second = (len(start.split()) + 3 for start in (plain, ambiguous))
            sides = first, f"{plain} {end}", second, f"{ambiguous} {end}"
            items.append((item, f"{construction}_UAMB", *sides))
            effects += [(item, n, f"GPE_{construction}", size + item + n / 10) for n in (0.0, 1, 2)]
    for name in ("Surprisals/data", "plots/spr/ClassicGP"):
        (folder / name).mkdir(parents=True)
    header = "item condition disambPositionUnamb unambiguous disambPositionAmb ambiguous"
    file = folder / "Surprisals/data/items_ClassicGP.csv"
    pd.DataFrame(items, columns=header.split()).to_csv(file, index=False)
    table = pd.DataFrame(effects, columns=["item", "ROI", "coef", "mean"]).astype({"coef": object})
    table.columns = table.columns.astype(object)
    rdata.write_rds(folder / "plots/spr/ClassicGP/by_item.rds", table)


def write_trees(folder):
    rng, trees = np.random.default_rng(0), []

    def phrase():
        plain = f"(NP (DT {rng.choice(['The', 'the'])}) (NN {rng.choice(NOUNS)}))"
        return plain if rng.random() < 0.7 else f"(NP {plain} (PP (IN in) {phrase()}))"

    def clause():
        after = rng.choice(["", phrase(), phrase(), "SBAR"])
        after = (
            f"(SBAR {rng.choice(['', '(IN that)'])} (S {clause()}))" if after == "SBAR" else after
        )
        return f"{phrase()} (VP (VBD {rng.choice(VERBS)}) {after})"

    for _ in range(60):
        first = f"(SBAR (IN After) (S {clause()})) {rng.choice(['', '(, ,)'])}"
        trees.append(f"(S {first if rng.random() < 0.3 else ''} {clause()} (. .))")
    (folder / "trees.mrg").write_text("\n".join(trees))
    return folder / "trees.mrg"
