"""Lexicons: their notations, their operations and their faults."""

import random
from collections import Counter
from functools import cache
from itertools import product

import numpy as np
import pytest

import simcomp
from simcomp.errors import InputError
from simcomp.grammars import parse_lexicon, translate
from simcomp.grammars.minimalist import closure

PROLOG = """
% a comment, with 'quotes
[]::[='V',+wh,'C'].  [who]::['D',-wh].  ['Ann']::['D'].
['isn''t'] :: [='D',
               ='D','V'].   /* two lines */
[not]::[adv]. [adv]>>['V']. ['V']<<[adv].
startCategory('C').
"""
TEXTBOOK = """
# a comment
ε :: =V +wh C
who :: D −wh
Ann ∷ D
isn't :: =D =D V
not :: adv
adv >> V
V << adv
"""


def load(folder, text, **options):
    (folder / "g.mg").write_text(text, encoding="utf-8")
    return simcomp.load_grammar(folder / "g.mg", **options)


def test_both_notations_give_one_grammar():
    first, second = (translate(parse_lexicon(text)).rules for text in (PROLOG, TEXTBOOK))
    assert [rule[:3] for rule in first] == [rule[:3] for rule in second]
    assert {word for rule in first for word in rule.words} == {"who", "Ann", "isn't", "not"}


CLAUSE = "\nspec :: S\ncomp :: O\nhead :: =O =S V"


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("top :: =V C" + CLAUSE, {"top spec head comp"}),
        ("top :: =>V C" + CLAUSE, {"head top spec comp"}),
        ("top :: V<= C" + CLAUSE, {"top head spec comp"}),
        ("top :: V==> C" + CLAUSE, {"spec head top comp"}),
        ("top :: <==V C" + CLAUSE, {"spec top head comp"}),
        ("top :: =V +f C" + CLAUSE.replace(": O", ": O -f"), {"comp top spec head"}),
        ("top :: =>V +f C" + CLAUSE + " -f", {"spec comp head top"}),
        ("top :: =V +f +g C\nx :: =O +h V -g\ny :: O -h -f", {"x y top"}),
        (
            "top :: =V +f +f C\nx :: =O =O V\ny :: O -f\nz :: O -f -f\nw :: O",
            {"z top w x", "z top x w"},
        ),
    ],
)
def test_word_order_of_each_operation(tmp_path, text, sentences):
    assert set(load(tmp_path, text, estimate="uniform").derivations(top=9)["sentence"]) == sentences


def test_a_language_that_is_not_context_free(tmp_path):
    text = """
    ε :: =A +c +b +a C
    ε :: C
    a :: =B +a A -a
    a :: =B A -a
    b :: =Z +b B -b
    b :: =Z B -b
    c :: =A +c Z -c
    c :: Z -c
    """
    model = load(tmp_path, text, counts={"a b c": 2, "a a b b c c": 1, "a a a b b b c c c": 1})
    expected = [["a"] * n + ["b"] * n + ["c"] * n for n in range(1, 6)]
    assert sorted(map(str.split, model.derivations(top=5)["sentence"]), key=len) == expected
    words = model.score([expected[-1]], end=True)
    assert list(words["surprisal"][6:]) == [0] * 10  # the first b settles all that follows
    assert list(words["entropy"][5:]) == [0] * 11


def random_lexicon(rng):
    entries = []
    for word in ["", "", "a", "b", "c", "d", "e", "f"]:
        first = rng.choice(["=x", "=x", "=>x", "x<=", "x==>", "<==x"]).replace(
            "x", rng.choice("CD")
        )
        more = rng.choices(["=D", "+p", "+q"], k=rng.choice([0, 1, 1, 2]))
        before = [first, *more] if rng.random() < 0.6 else []
        after = rng.sample(["-p", "-q"], rng.choice([0, 0, 1, 1, 2]))
        entries.append((word, (*before, rng.choice("CD"), *after)))
    return list(dict.fromkeys(entries))


def merged(a, b):
    """Expressions are: lexical or not, specifier, head, complement, features and movers."""
    lexical, s, h, c, (wanted, *rest), movers = a
    _, before, head, after, (category, *left), others = b
    if "=" not in wanted or wanted.strip("=<>") != category:
        return None
    plain = wanted == f"={category}"
    h, head = {
        "=x": (h, head),
        "=>x": (head + h, ""),
        "x<=": (h + head, ""),
        "x==>": ("", head + h),
        "<==x": ("", h + head),
    }[wanted.replace(category, "x")]
    string = before + head + after
    if left:
        return False, s, h, c, tuple(rest), (*movers, *others, (string, tuple(left)))
    if lexical:
        return False, s, h, string, tuple(rest), others
    return (False, string + s, h, c, tuple(rest), movers + others) if plain else None


def adjoined(a, b):
    """D >> C"""
    if a[4] == ("D",) and b[4][0] == "C":
        return False, "".join(a[1:4]) + b[1], *b[2:5], a[5] + b[5]
    return None


def after_moves(expression):
    """None if it breaks the Shortest Move Constraint, or is stuck."""
    _, s, h, c, (first, *rest), movers = expression
    waiting = {features[0]: (string, features[1:]) for string, features in movers}
    if len(waiting) < len(movers):
        return None
    if first[0] != "+":
        return expression
    if f"-{first[1:]}" not in waiting:
        return None
    string, left = waiting.pop(f"-{first[1:]}")
    others = tuple((own, (key, *more)) for key, (own, more) in waiting.items())
    if left:
        return after_moves((False, s, h, c, tuple(rest), (*others, (string, left))))
    return after_moves((False, string + s, h, c, tuple(rest), others))


def built_from_strings(entries, most):
    """How many derivations each sentence has, with up to `most` entries in each."""
    sized = {1: Counter((True, "", word, "", features, ()) for word, features in entries)}
    for size in range(2, most + 1):
        sized[size] = Counter()
        for left in range(1, size):
            for (a, m), (b, n) in product(sized[left].items(), sized[size - left].items()):
                for result in filter(None, (merged(a, b), adjoined(a, b))):
                    if result := after_moves(result):
                        sized[size][result] += m * n
    sentences = Counter()
    for expression, n in (pair for own in sized.values() for pair in own.items()):
        if expression[4:] == (("C",), ()):
            sentences["".join(expression[1:4])] += n
    return sentences


def built_from_rules(rules, most):
    @cache
    def sized(head, size):
        found = []
        for rule in (rule for rule in rules if rule.head == head):
            splits = {0: [()] * (size == 1), 1: [(size,)]}.get(len(rule.children))
            for split in [(n, size - n) for n in range(1, size)] if splits is None else splits:
                for parts in product(*map(sized, rule.children, split)):
                    found.append(
                        [
                            "".join(p if isinstance(p, str) else parts[p[0]][p[1]] for p in row)
                            for row in rule.components
                        ]
                    )
        return found

    return Counter(text for size in range(1, most + 1) for [text] in sized("S", size))


@pytest.mark.parametrize("seed", range(12))
def test_the_translation_of_a_random_lexicon_has_its_derivations(seed):
    rng, expected = random.Random(seed), {}
    while len(expected) < 12:
        entries = random_lexicon(rng)
        expected = built_from_strings(entries, 4)
    text = "\n".join(["D >> C", *(f"{word} :: {' '.join(own)}" for word, own in entries)])
    assert built_from_rules(translate(parse_lexicon(text)).rules, 5) == built_from_strings(
        entries, 5
    )


def test_the_built_in_lexicon_and_its_saved_grammar(tmp_path):
    model = simcomp.load_grammar("relatives")
    assert model.remarks == []  # every counted sentence has one derivation
    (tmp_path / "g.wmcfg").write_text(str(model.grammar), encoding="utf-8")
    sentences = ["the reporter who the senator attacked hoped for I", "John met who"]
    words = model.score(sentences, end=True)
    again = simcomp.load_grammar(tmp_path / "g.wmcfg").score(sentences, end=True)
    assert list(words["status"][-5:]) == ["ok", "ok", "ok", "ungrammatical", "unscored"]
    np.testing.assert_allclose(again["entropy"], words["entropy"], atol=1e-11)


def test_written_words_are_split_into_stems_and_endings(tmp_path):
    text = "-ed :: V==> C\n-s :: N==> D\ncat :: N\n" + "".join(
        f"{verb} :: =W =D V\n" for verb in ("walk", "like", "stop", "carry")
    )
    model = load(tmp_path, text + "ε :: W", estimate="uniform")
    words = model.read([f"Cats {verb}." for verb in ("walked", "liked", "stopped", "carried")])
    assert list(words["read_as"][1::2]) == ["walk -ed", "like -ed", "stop -ed", "carry -ed"]
    assert list(words["surprisal"]) == pytest.approx([0, 2] * 4)


def test_unchecked_features_and_idle_entries_are_named(tmp_path):
    text = "x :: =D C\ny :: D\nz :: D -whh\nw :: =E E\nv :: =Q C"
    unchecked, idle = load(tmp_path, text, estimate="uniform").remarks
    assert "Nothing checks -whh (line 3), =Q (line 5)" in unchecked
    assert "entries on line 4" in idle


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("x :: =D C\ny :: d", r"derives nothing: no C \(line 1\).* =D \(line 1\), d \(line 2\)"),
        ("x :: =C C", r"derives nothing: no C \(line 1\) can be completed"),
        ("start T\nx :: C", "no entry has the start category T"),
        ("x :: D", "name the category of a sentence"),
        ("x :: C\ny : C", "line 2: not an entry"),
        ("x :: C\ny ::", "line 2: an entry needs features"),
        ("x :: = D C", "line 1: '=' is no feature"),
        ("x :: C\n=A >> C", "line 2: >> needs a category on each side"),
        ("[x]::[c].\n\n[y]::[c]\n[z]::[c].", "line 3: not an entry"),
        ("[x]::[c].\n[don't]::[c].\n[y]::[c].", r"line 2: not an entry: .\[don't"),
        ("[x]::[c].\nshell('ls').", "line 2: not an entry"),
        ("x :: " + "=C " * 30 + "C", "line 1: the limit is 30 features"),
        ("x :: C\ny :: =C =C =C C\nz :: =C =C =C =C C", r"\(lines 2, 3\) need not end"),
        ("# nothing", "no entries"),
    ],
)
def test_refusals(tmp_path, text, message):
    with pytest.raises(InputError, match=r"g\.mg.*" + message):
        load(tmp_path, text, estimate="uniform")


def test_too_many_movers(monkeypatch):
    monkeypatch.setattr(closure, "MAX_STEPS", 500)
    text = "x :: =C =C C\n" + "".join(f"y :: C -f{n}\nz :: =C +f{n} C\n" for n in range(20))
    with pytest.raises(InputError, match=r"over 500 kinds of step.* can wait at once \(lines"):
        translate(parse_lexicon(text))
