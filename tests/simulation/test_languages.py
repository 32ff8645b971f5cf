from pathlib import Path

import numpy as np
import pytest

from simcomp.errors import InputError
from simcomp.simulation.language.holdout import matching, read_holdout
from simcomp.simulation.language.language import Language
from simcomp.simulation.language.table import read_readings
from simcomp.simulation.logic.grounding import parse_formula
from simcomp.simulation.world.microworld import Microworld
from tests.helpers import ROOT, language_of

WORLD = Microworld("atoms a, b, c")


def means(language, world, sentence, formula):
    meaning = language.meanings[language.texts.index(sentence)]
    return world.logic.compile(meaning) == world.logic.compile(parse_formula(formula, world.scope))


def test_franks_language(frank_language, frank_world):
    language, tree = frank_language, frank_language.tree
    sizes = len(tree.vocabulary), len(language.sentences), len(language.situations), len(tree) - 1
    assert sizes == (40, 13_556, 4_250, 15_873)
    assert len(tree.paths) == 94_174 and not language.ambiguous
    meaning = "win(sophia) and lose(charlie) and play(sophia,hide_and_seek)"
    assert means(language, frank_world, "sophia beats charlie at hide_and_seek", meaning)


def test_the_restaurant():
    world = Microworld((ROOT / "conf/world/restaurant.world").read_text())
    language = language_of((ROOT / "conf/language/restaurant.language").read_text(), world)
    assert (len(language.tree.vocabulary), len(language.sentences)) == (21, 117)
    assert (set(language.weights), language.weights.sum()) == ({1, 5, 9}, 237)


def test_recursion_stops_at_its_depth_and_negation_composes():
    language = language_of("depth 3\nS -> x => a\nS -> not S *0.5 => not S", WORLD)
    assert language.texts == ["not not not x", "not not x", "not x", "x"]
    assert language.weights.tolist() == [0.125, 0.25, 0.5, 1]
    assert language.situation.tolist() == [0, 1, 0, 1]
    assert means(language, WORLD, "not x", "not a")


def test_an_ambiguous_sentence_means_either_reading():
    rules = """depth 2
        S -> x => a   S -> y => b   S -> z => c
        S -> S1 and S2 => S1 and S2
        S -> S1 or S2 => S1 or S2"""
    language = language_of(rules, WORLD)
    assert means(language, WORLD, "x and y or z", "a and b or c")
    assert ("x", "and", "y", "or", "z") in language.ambiguous
    assert ("x", "and", "y", "and", "z") not in language.ambiguous
    assert language.weights[language.texts.index("x and y and z")] == 2
    assert len({language.situation[language.texts.index(s)] for s in ("x", "x and x")}) == 1


def test_a_part_takes_any_number_of_parameters():
    world = Microworld("set s = x, y\natoms f(s, s), g(s), h")
    rules = """S -> Two One None => Two(y, x) and One(y) and None
        Two(p, q) -> two => f(p, q)   One(p) -> one => g(p)   None -> none => h"""
    assert means(language_of(rules, world), world, "two one none", "f(y,x) and g(y) and h")


def test_guards_quotes_and_nested_options():
    rules = 'S -> W1 ["I" [où]] W2 {W1 = W2} => W1 or W2\nW -> set | 007 => a'
    assert language_of(rules, WORLD).texts[:3] == ["007 007", "007 I 007", "007 I où 007"]
    assert len(language_of(rules, WORLD).texts) == 6


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("S -> x Nuon => a\nNoun -> y => b", "line 1, column 8: .*Did you mean 'Noun'"),
        ("S -> x => a\nS -> x S => S", "occurs within itself"),
        ("depth 2\nS -> x S => S", "no sentences"),
        ("depth 20\nS -> x | S1 S2 => a", "over 500,000 sentences"),
        ("depth 21\nS -> x => a", "at most 20"),
        ("depth 1\nS -> x | x S => a\ndepth 2", "line 3.*one depth"),
        ("set s = x\nS -> x => some p in s: a\nset s = y", "line 3.*already on line 1"),
        ("S -> A => A\nA -> x => a\ndefine A = b", "both a part of the phrase and a definition"),
        ("set s = x\nS -> A => some A in s: A\nA -> x => a", "both a variable and a part"),
        ("S -> A A => A\nA -> x => a", "A1 and A2"),
        ("S -> [x] => a", "can be empty"),
        ("S -> x\nS -> y => a", "line 2.*'=>'"),
        ("S -> A => A\nA(p) -> x => a", "takes 1"),
        ("A -> x => a", "needs a rule for sentences"),
        ("S -> x *0 => a", "above 0"),
        ("S -> " + "[x] " * 13 + "=> a", "optional parts"),
    ],
)
def test_bad_rules_are_refused(rules, message):
    with pytest.raises(InputError, match=message):
        language_of(rules, WORLD)


def test_a_table_merges_its_repeated_sentences():
    Path("l.csv").write_text("sentence,meaning,weight\nno,a,1\nnull  NA,b,2\nno,c,3\n")
    language = Language.of(read_readings("l.csv", WORLD.scope), WORLD.logic)
    assert (language.texts, language.weights.tolist()) == (["no", "null NA"], [4, 2])
    assert means(language, WORLD, "no", "a or c")
    Path("l.csv").write_text("sentence,meaning\nno,a\n\nyes,a and bb\n")
    with pytest.raises(InputError, match=r"l.csv, line 4: .*Did you mean 'b'"):
        list(read_readings("l.csv", WORLD.scope))


def test_word_patterns(pets_language):
    picked = np.array(pets_language.texts)[matching("cat|no * bed", pets_language)]
    assert sorted(picked) == [
        "cat is on bed",
        "cat sleeps on bed",
        "no is on bed",
        "no sleeps on bed",
    ]
    with pytest.raises(InputError, match="Did you mean 'sleeps'"):
        matching("* sleep *", pets_language)


@pytest.mark.parametrize(("split", "toy", "rival"), [(1, "doll", "heidi"), (2, "ball", "sophia")])
def test_no_synonym_or_passive_leaks(frank_language, frank_world, split, toy, rival):
    path = ROOT / f"conf/holdout/frank{split}.csv"
    groups = read_holdout(path, frank_language, frank_world.scope, frank_world.logic)
    held = {name: set(np.array(frank_language.texts)[members]) for name, members in groups.items()}
    texts = [(text, set(text.split())) for text in frank_language.texts]
    assert {t for t, words in texts if toy in words and words & {"boy", "charlie"}} <= held[
        "basic event"
    ]
    assert {f"boy beats {rival}", f"charlie loses to {rival} inside"} <= held["sentence"]
    assert f"{rival} beats boy" not in set().union(*held.values())
    for name in ("basic event", "complex event"):
        situations = frank_language.situation
        assert not set(situations[groups[name]]) & set(situations[~groups[name]])


def test_a_language_replaces_a_set_for_its_own_rules_below():
    world = Microworld("set s = x, y\natoms f(s)\ndefine any = some p in s: f(p)")
    rules = "S -> mine => some p in s: f(p)\nS -> theirs => any\n"
    language = language_of("set s = x\n" + rules, world)
    assert means(language, world, "mine", "f(x)")
    assert means(language, world, "theirs", "f(x) or f(y)")
    with pytest.raises(InputError, match=r"line 3.*line 1 already uses the world's set 's'"):
        language_of(rules + "set s = x", world)


def test_words_in_any_script_are_composed():
    world = Microworld("atoms सोती(सीता)")
    rules = 'S -> Ka\u0308ufer सोती है => Käufer\nKäufer -> सीता | "Jo\u0308rg" => सोती(सीता)'
    assert language_of(rules, world).texts == ["Jörg सोती है", "सीता सोती है"]
