"""Reading grammars, and refusing unsound ones."""

import nltk
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simcomp.errors import InputError
from simcomp.pcfg import Grammar, Rule, Word, parse_grammar, read_grammar

PLAIN = "S -> NP 'ran' [1.0]\nNP -> 'the' 'boy' [0.75] | [0.25]\n"


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff# note\r\n\r\n  S → NP 'ran'[1]  # why\r\nNP->\"the\" 'boy' [ .75 ]|[2.5e-1]\r\n",
        "S --> NP ‘ran’ [1]\rNP -> 'the' \\\r 'boy' [3/4]\r | ε [1/4]",
        "%start S\nS -> NP 'ran' [7]\nNP -> 'the' 'boy' [30] | [10] | 'girl' [0]",
        "1.00\tS\t→\tNP ran\n0.75\tNP\t→\tthe boy\t\n0.25\tNP\t→\n",
        "# slides\n1 S->NP\u00a0'ran' # why\n3/4 NP -> the boy\n1/4 NP -> ε",
    ],
)
def test_ways_of_writing_one_grammar(text, tmp_path):
    (tmp_path / "g").write_bytes(text.encode())
    assert read_grammar(tmp_path / "g").rules == parse_grammar(PLAIN).rules


def test_nltk_reads_ours_and_we_read_nltks():
    ours = parse_grammar(PLAIN)
    theirs = nltk.PCFG.fromstring(str(ours))
    assert parse_grammar("\n".join(map(str, theirs.productions()))).rules == ours.rules


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(
    st.sampled_from(
        [",", "''", "``", "#", "PRP$", "-LRB-", "PP<-LRB->", "V[A,B]", "NP|<DT-NN>", "."]
    ),
    st.lists(st.text("ab'\"#|[]1\\->é", min_size=1, max_size=4), min_size=1, max_size=3),
)
def test_any_grammar_survives_being_written(category, words):
    rules = [Rule(category, tuple(map(Word, words)), 1), Rule("S", (category, category), 1)]
    again = parse_grammar(str(Grammar(rules, "S")))
    assert (again.rules, again.start) == (rules, "S")


def test_weights_are_normalised_and_reported():
    grammar = parse_grammar("1 S → N\n0.33 N → a\n0.33 N → b\n0.33 N → c")
    assert grammar.rescaled == pytest.approx({"N": 0.99})
    assert [rule.weight for rule in grammar.rules] == pytest.approx([1, 1 / 3, 1 / 3, 1 / 3])


@pytest.mark.parametrize(
    "word", ["I", "John", "Australian", "'s", "don't", "to", "n", "Mr.", "3,000", "पढ़ता"]
)
def test_bare_words(word):
    grammar = parse_grammar(f"1 S → TO Verb\n1 TO → to\n1 Verb → {word}")
    assert word in grammar.words


@pytest.mark.parametrize("name", ["NPP", "VPfel", "V[SUBCAT9]", "Z0", "Vfel", "np", "X", "USA"])
def test_mistyped_categories_are_refused_until_quoted(name):
    text = "1 S → NP Vfell\n1 S → NP {}\n1 NP → John\n1 Vfell → fell"
    with pytest.raises(InputError, match=r"line 2: .* looks like a category.* write '"):
        parse_grammar(text.format(name))
    assert name in parse_grammar(text.format(f"'{name}'")).words


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# nothing", "no rules"),
        ("S -> 'a'", "line 1: each alternative needs a weight"),
        ("S -> 'a' | 'b' [1]", "needs a weight"),
        ("S -> 'a' [0,5]", "needs a weight"),
        ("S -> 'a' [1] 'b' [1]", "Put | between"),
        ("S -> 'a' [1]\n\nS 'b' [1]", "line 3: not a rule"),
        ("S -> 'a' [1]\n1 S → b", "line 2: not a rule"),
        ("0,5 S → a", "line 1: not a rule"),
        ("1 S → a | b", "its own line"),
        ("1 S → a 1 S → b", "two arrows"),
        ("1 s → nuon ran\n1 noun → rain", "nuon looks like a category"),
        ("S -> 'a lot' [1]", "has a space"),
        ("S -> 'a' [-1]", "not negative"),
        ("S -> 'a' [1e999]", "finite"),
        ("S -> 'a' [1] | 'a' [1]", "given twice"),
        ("%start T\nS -> 'a' [1]", "start symbol T"),
        ("S -> NP VP PP [1]\nNP -> 'a' [1]\nPP -> 'a' [0]", "define VP, PP"),
        ("S -> 'a' [1] | A [1]\nA -> B [1]\nB -> A 'b' [1]", "from A, B ever ends"),
        ("S -> A B [1]\nA -> A A [0.6] | 'a' [0.4]\nB -> 'b' [1]", "from A need not end"),
        ("S -> A [1]\nA -> B B [1] | 'a' [1]\nB -> A [1]", "entropy of A, B is infinite"),
        ("S -> S S S [1] | 'a' [2]", "entropy of S is infinite"),
    ],
)
def test_refusals(text, message):
    with pytest.raises(InputError, match=r"^g\.pcfg") as refusal:
        parse_grammar(text, "g.pcfg")
    assert message in str(refusal.value)


def test_too_many_categories_are_refused():
    with pytest.raises(InputError, match="limit"):
        Grammar(Rule(f"C{n}", (), 1) for n in range(20_001))


GAP = "S -> 'dogs' Gap 'bark' [1]\nGap -> 'so' 'often' [0.5] | [0.5]"


@pytest.mark.parametrize(
    "text",
    [
        '1.0 S --> "dogs" Gap "bark"\n0.5 Gap --> "so" "often"\n0.5 Gap --> ""',
        "S -> 'dogs' '' Gap \"\" 'bark' [1]\nGap -> 'so''often' [0.5] | '' [0.5]",
        '(* two\nlines *)\n1 S --> dogs Gap bark (* why *)\n1 Gap --> "so""often"\n1 Gap --> ϵ',
        "Grammar {\n  0.5: Gap → so often\n  0.5: Gap → \n  1.0: S → dogs Gap bark\n}",
        "S->[_dogs Gap _bark] : 1.0\nGap->[_so _often] : 5.000000e-01\n1 Gap->[] : 0.5",
    ],
    ids=["ccpc", "nltk", "comments", "genlm", "earleyx"],
)
def test_other_programs_notations(text):
    grammar = parse_grammar(text)
    assert (set(grammar.rules), grammar.start) == (set(parse_grammar(GAP).rules), "S")


def test_earleyx_starts_at_root_and_has_penns_tags():
    grammar = parse_grammar("''->[_''] : 1\n#->[_#] : 1\nROOT->[# '' _]] : 1")
    assert (grammar.start, grammar.words) == ("ROOT", ["#", "''", "]"])
    assert grammar.unreachable == []


def test_what_nltk_prints():
    tree = nltk.Tree.fromstring(r"""(S (NP (CD 1\/2) (X a'"b)) (VBZ 's) ('' '') (# #))""")
    printed = str(nltk.induce_pcfg(nltk.Nonterminal("S"), tree.productions()[::-1]))
    grammar = parse_grammar(printed)
    assert (grammar.start, grammar.words, grammar.unreachable) == ("S", sorted(tree.leaves()), [])
    headless = parse_grammar(printed.split("\n", 1)[1])
    assert set(headless.unreachable) == {"S", "NP", "CD", "X", "VBZ", "''"}


@pytest.mark.parametrize(
    "stray",
    ["// why", "; why", "% why", "/* why */", "(* why", "(very)", "very*", "{a,b}", '"the', "eps"],
)
def test_what_is_not_understood_is_never_a_word(stray):
    with pytest.raises(InputError, match=r"line 2: \S+ is not understood"):
        parse_grammar(f"1 S → Subj sleep\n1 Subj → cats {stray}")
    with pytest.raises(InputError):
        parse_grammar(f"S -> 'cats' {stray} [1]")


@pytest.mark.parametrize("rules", ["'a' [1] | 'b' [1e-400]", "'a' [1e200] | 'b' [1e-200]"])
def test_a_weight_is_never_rounded_to_nothing(rules):
    with pytest.raises(InputError, match="floating point"):
        parse_grammar(f"S -> {rules}")
