"""Left-recursion removal and the overlay."""

from pathlib import Path

import pandas as pd
import pytest

from simcomp.errors import InputError
from simcomp.pcfg import Parser, overlay, parse_grammar, read_grammar, remove_left_recursion

GRAMMARS = Path(__file__).parent / "data" / "grammars"


def weights(grammar):
    return {rule[:2]: rule.weight for rule in grammar.rules}


def test_removal_gives_the_grammar_on_the_slides():
    ours = remove_left_recursion(read_grammar(GRAMMARS / "garden_path.pcfg"))
    assert weights(ours) == pytest.approx(
        weights(read_grammar(GRAMMARS / "garden_path_right.pcfg"))
    )


def test_removal_takes_a_name_that_is_free():
    grammar = parse_grammar("Z0 -> Z0 'a' [1] | 'b' [3]")
    assert list(remove_left_recursion(grammar).entropies()) == ["Z0", "Z1"]


@pytest.mark.parametrize(
    ("name", "sentence", "bits"),
    [
        ("garden_path", "the horse", 1),
        ("garden_path", "the horse raced past the barn fell", 4.0793),
        ("np_z", "before the woman visited the famous doctor had", 8.7957),
        ("np_z", "the Australian woman saw the famous doctor had", 3.4591),
    ],
)
def test_values_on_the_slides(name, sentence, bits):
    words = Parser(read_grammar(GRAMMARS / f"{name}.pcfg")).score(sentence, entropy="overlay")
    assert words["entropy_reduction"].iloc[-1] == pytest.approx(bits, abs=5e-5)


def test_overlay_is_exact_where_the_analyses_never_compete():
    parser = Parser(read_grammar(GRAMMARS / "tall_boy.pcfg"))
    sentences = ["the boy", "the tall boy", "the tall", "the boy boy", "the girl"]
    tables = [parser.score(sentences, entropy=kind, end=True) for kind in ("exact", "overlay")]
    assert [set(table.pop("entropy_kind")) for table in tables] == [{"exact"}, {"overlay"}]
    pd.testing.assert_frame_equal(*tables, atol=1e-10)


@pytest.mark.parametrize(
    "text", ["A -> B 'a' [1] | 'a' [1]\nB -> A [1]", "A -> E A 'a' [1] | 'a' [1]\nE -> [1]"]
)
def test_left_recursion_that_the_slides_do_not_remove_is_refused(text):
    with pytest.raises(InputError, match=r"undefined for A.*entropy=exact"):
        Parser(parse_grammar(text)).score("a", entropy="overlay")


def test_size_is_limited(monkeypatch):
    monkeypatch.setattr(overlay, "MAX_STEPS", 5_000)
    with pytest.raises(InputError, match="over 5,000 steps"):
        Parser(parse_grammar("S -> S S [1] | 'a' [3]")).score("a " * 30, entropy="overlay")
