"""MCFGs as text: what is read, and what is refused."""

import pytest

import simcomp
from simcomp.errors import InputError
from simcomp.grammars import MCFG, parse_productions
from simcomp.grammars.mcfg import notation
from tests.grammars.slow import random_mcfg

CROSSED = """
(* two rows,
   3 of which is a number *)
1 / 3  A --> A X Y [1,0;0,0][2,0;0,1]   (* "quoted" in a comment *)
2 / 3  A --> E E [0,0][1,0]
1 / 1  S --> A [0,0;0,1]
1 / 1  E --> " "
1 / 1  X --> "#"
1 / 1  Y --> "(*"
"""


def load(folder, text, name="g.wmcfg", **options):
    (folder / name).write_text(text, encoding="utf-8")
    return simcomp.load_grammar(folder / name, **options)


@pytest.mark.parametrize("name", ["g.wmcfg", "G.WMCFG", "g.txt"])
def test_the_notation_of_ccpc(tmp_path, name):
    model = load(tmp_path, CROSSED, name)
    assert (model.grammar.start, model.grammar.words) == ("S", ["#", "(*"])
    assert (model.remarks, model.derived) == ([], None)
    assert 2 ** -model.score("# # (* (*", end=True)["surprisal"].sum() == pytest.approx(2 / 27)


def test_a_number_in_a_comment_is_no_weight(tmp_path):
    with pytest.raises(InputError, match="has no weights"):
        load(tmp_path, '(* of\n2002 or so: 1\n*)\nS --> A [0,0]\nA --> "a"', "g.mcfg")


def test_odd_weights_and_idle_categories_are_named(tmp_path):
    model = load(tmp_path, '1 B --> "b"\n3 S --> "a"\n1 S --> "c"')
    assert model.remarks[0] == "Normalised the weights of S (summed to 4)."
    assert "start symbol S uses B" in model.remarks[1]


@pytest.mark.parametrize("seed", range(10))
def test_a_grammar_reads_back(seed):
    grammar = random_mcfg(seed, recursive=True)
    again = MCFG(parse_productions(str(grammar)))
    assert [rule[:3] for rule in again.rules] == [rule[:3] for rule in grammar.rules]
    assert again.entropies() == pytest.approx(grammar.entropies(), rel=1e-14)


def test_words_with_quotes_and_accents_read_back():
    grammar = MCFG(parse_productions("""1 S --> "it's" '"' “a'b"c” ‘Jo\u0308rg’"""))
    assert grammar.words == ['"', "J\xf6rg", "a'b\"c", "it's"]
    assert parse_productions(str(grammar)).rules == grammar.rules


PAIR = '\n1 A --> ["a"]["b"]'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1 S --> A [0,0;0,1;0,0]" + PAIR, "line 1: .* copies component 0 of A"),
        ("\n1 S --> A [0,0]" + PAIR, "line 2: .* drops component 1 of A"),
        ("1 S --> A [0,0;1,0]" + PAIR, "line 1: .* names child 1"),
        ("1 S --> A [0,0;0,2]" + PAIR, "line 1: .* names component 2 of A"),
        ("1 S --> A [0,0][0,1]" + PAIR, "line 1: the start symbol S must have one component"),
        ("1 S --> A [0,0;0,1]" + PAIR + '\n1 A --> "a"', "line 3: .* gives A 1 components"),
        ("1 S --> Aa [0,0;0,1]" + PAIR, "line 1: .* uses Aa, .* Did you mean 'A'"),
        ("1 S --> A [0,0;0,1]" + PAIR + PAIR, "lines 2, 3: .* is given twice"),
        ('1 S --> "a"\nS --> "b"', "line 2: only some rules have a weight"),
        ('1 / 0 S --> "a"', "line 1: the weight divides by zero"),
        ('-1 S --> "a"', "line 1: .* not negative"),
        ("1 S --> A [0,0;0" + PAIR, "line 1: cannot read"),
        ("hello", "line 1: not a rule"),
        ("(* nothing *)", "no rules"),
        ('2 S --> "a"\n3 S --> S S [1,0;0,0]', r"from S \(line 2\) need not end"),
        ('1 S --> "a"\n1 S --> S S [1,0;0,0]', r"entropy of S \(line 2\) is infinite"),
        ('1e200 S --> "a"\n1e-200 S --> "b"', "line 2: .* too unlikely for floating point"),
        ('1e308 S --> "a"\n1e308 S --> "b"', "line 1: .* finite"),
        ('1 S --> S [0,0;"a"]', r"no derivation from S \(line 1\) ever ends"),
        ('1 S --> "a"\n1 A --> ' + "[]" * 31, "line 2: .* from 1 to 30 components"),
        ("1 S --> " + '"a" ' * 201, "line 1: .* limit of 200 pieces"),
    ],
)
def test_refusals(tmp_path, text, message):
    with pytest.raises(InputError, match=r"g\.wmcfg.*" + message):
        load(tmp_path, text)


def test_too_many_rules(monkeypatch):
    monkeypatch.setattr(notation, "MAX_RULES", 2)
    with pytest.raises(InputError, match="line 3: the limit is 2 rules"):
        parse_productions('S --> "a"\nS --> "b"\nS --> "c"\nS --> "d"')
