"""Written words, split as a grammar's vocabulary has them."""

import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simcomp.grammars.tokens import Tokeniser

COMMON = "<unk> <unk-mark> the he ran did ca can not no no. dogs well known Mr. U.S. . , ? $ % "
PENN = COMMON + r"n't 's ' ` `` '' -- -LRB- -RRB- ... - well-known far-off 1\/2"
GUM = COMMON + "n't n’t 's ’s ' \" “ ” — -LRB- -RRB- [ ] - / …"


def split(vocabulary, sentence):
    words = Tokeniser(vocabulary.split()).split(sentence.split())
    return " | ".join(" ".join(tokens) for tokens in words)


@pytest.mark.parametrize(
    ("sentence", "penn", "gum"),
    [
        ("He ran.", "he | ran .", None),
        ("he (ran), Mr. Well", "he | -LRB- ran -RRB- , | Mr. | Well", None),
        ("didn't can't cannot", "did n't | ca n't | can not", None),
        ("didn’t Kim’s dogs’", "did n't | Kim 's | dogs '", "did n’t | Kim ’s | dogs '"),
        ('"he ran?"', "`` he | ran ? ''", '" he | ran ? "'),
        ('" he ran "', "`` | he | ran | ''", '" | he | ran | "'),
        ("“‘he’ ran.”", "`` ` he ' | ran . ''", "“ ' he ' | ran . ”"),
        ("he—ran -- well…", "he -- ran | -- | well ...", "he — ran | — | well …"),
        ("(U.S.) U.K., J. ran", "-LRB- U.S. -RRB- | U.K. , | J. | ran", None),
        ("$3,000, 2.5% 10:30 '90s", "$ 3,000 , | 2.5 % | 10:30 | '90s", None),
        ("well-known non-dogs", "well-known | non-dogs", "well - known | non-dogs"),
        ("[he] he/dogs 1/2", r"-LRB- he -RRB- | he/dogs | 1\/2", "[ he ] | he / dogs | 1/2"),
        ("no. 3 ran no.", "no. | 3 | ran | no .", None),
        ("ran; www.a-b.org/c.", "ran ; | www.a-b.org/c .", None),
    ],
)
def test_each_treebank_gets_its_own_tokens(sentence, penn, gum):
    assert split(PENN, sentence) == penn
    assert split(GUM, sentence) == (gum or penn)


@pytest.mark.parametrize("vocabulary", [PENN, GUM], ids=["penn", "gum"])
def test_a_grammars_own_tokens_stay_as_they_are(vocabulary):
    tokens = [*vocabulary.split(), "ran"]
    assert Tokeniser(tokens).split(tokens) == [[token] for token in tokens]


def test_a_grammar_without_punctuation_or_capitals():
    vocabulary = "the horse fell John don't"
    assert split(vocabulary, "“The HORSE,” john — Don’t fell.") == (
        "the | horse | John |  | don't | fell"
    )
    assert split(vocabulary, "Zebra's well-fed, 5%.") == "Zebra's | well-fed | 5 %"


def test_case_is_kept_where_the_grammar_tells_words_apart_by_it():
    assert split("Bill bill US Us", "Bill bill BILL us") == "Bill | bill | bill | us"


@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_accents_match_however_they_were_typed(form):
    own = unicodedata.normalize(form, "Jörg")
    assert split(f"{own} पढ़ता", "Jo\u0308rg, J\u00f6rg पढ़ता।") == f"{own} | {own} | पढ़ता"


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.lists(st.text("ab3'’\"“.,-—()/$nts", min_size=1, max_size=200), min_size=1, max_size=3))
def test_an_open_grammar_loses_no_character(words):
    tokens = Tokeniser(["<unk>", "<unk-mark>", "-", "/", "."]).split(words)
    assert ["".join(parts) for parts in tokens] == words
