"""The measures against their definitions, for each kind of tokeniser, output layer and window."""

import itertools

import numpy as np
import pandas as pd
import pytest
import torch
from tokenizers import Tokenizer, models, pre_tokenizers
from transformers import PreTrainedTokenizerFast

import simcomp
from simcomp.errors import InputError
from simcomp.lm.windows import least_context, windows
from tests.lm.tiny import VALUES, Definition, save, tokenizer

TEXTS = ["a", "ab ba", "ab bab a", "b aa abab b"]
STYLES = ["bytes", "prefix", "legacy", "bare"]


@pytest.mark.parametrize("style", STYLES)
def test_each_way_to_mark_a_space(tmp_path, style):
    save(tmp_path, "llama", tokenizer(style))
    Definition(tmp_path).check(simcomp.load_lm(tmp_path), TEXTS)


@pytest.mark.parametrize("before", [[], ["ab"], ["b", "aa", "ba"]])
@pytest.mark.parametrize("style", ["bytes", "prefix"])
def test_word_probabilities_sum_to_one(tmp_path, style, before):
    """With the end of the text and the spellings that are not read, across a window's edge too."""
    save(tmp_path, pieces=tokenizer(style), spare=3)
    model, known = simcomp.load_lm(tmp_path, window=6), Definition(tmp_path, window=6)
    words = ["".join(letters) for n in (1, 2, 3) for letters in itertools.product("ab", repeat=n)]
    read = model.read([" ".join([*before, word]) for word in words], "nats")
    ours = np.exp(-read.loc[read["position"] == len(before) + 1, "surprisal"]).sum()

    context = known.spell(before)
    spellings = {tuple(known.spell([*before, word])[len(context) :]) for word in words}
    opens = known.boundary if before or style == "prefix" else ~known.spaced

    def other(pieces):
        """The probability, after these pieces of a word, that it turns out not to be in `words`."""
        if not any(spelling[: len(pieces)] == pieces for spelling in spellings):
            return 1
        p = known.next([*context, *pieces])
        goes_on = np.flatnonzero(~known.boundary)
        ends = 0 if pieces in spellings else p[known.boundary].sum()
        return ends + sum(p[piece] * other((*pieces, piece)) for piece in goes_on)

    first = known.next(context) * opens
    rest = sum(p * other((piece,)) for piece, p in enumerate(first)) / first.sum()
    assert ours > 1e-3  # so that an error in it would show
    assert ours + rest == pytest.approx(1, abs=1e-5)


def test_spare_rows_of_the_output_layer_take_no_probability(tmp_path):
    Definition(save(tmp_path, spare=7)).check(simcomp.load_lm(tmp_path), TEXTS)


@pytest.mark.parametrize("dtype", [torch.float16, torch.bfloat16])
def test_half_precision_weights_are_read_in_full_precision(tmp_path, dtype):
    model = simcomp.load_lm(save(tmp_path, "llama", dtype=dtype))
    Definition(tmp_path).check(model, TEXTS)
    assert not model.caveats(model.read("a"))


@pytest.mark.parametrize(
    ("precision", "error"), [("float64", 1e-4), ("float16", 0.05), ("bfloat16", 0.4)]
)
def test_other_precisions(tmp_path, precision, error):
    usual = simcomp.load_lm(save(tmp_path, "llama")).read(TEXTS)
    model = simcomp.load_lm(tmp_path, precision=precision)
    np.testing.assert_allclose(model.read(TEXTS)[VALUES], usual[VALUES], atol=error)
    assert bool(model.caveats(usual)) == (precision != "float64")


def test_text_that_looks_like_a_special_token_is_text(tmp_path):
    model = simcomp.load_lm(save(tmp_path, pieces=tokenizer(letters="ab</s>")))
    Definition(tmp_path).check(model, ["<s> a</s> </s> b"])
    assert model.read("</s> a")["pieces"].tolist() == [4, 1]


@pytest.mark.parametrize(
    ("own", "configured", "named", "begin"),
    [
        ({"add_bos": "</s>"}, None, None, "</s>"),  # as XGLM, which declares another
        ({"bos": None}, 1, None, "</s>"),  # as Qwen
        ({"bos": None}, None, "</s>", "</s>"),
        ({"add_bos": "<s>"}, 1, None, "<s>"),
    ],
)
def test_the_beginning_token(tmp_path, own, configured, named, begin):
    save(tmp_path, pieces=tokenizer(**own), bos_token_id=configured)
    model = simcomp.load_lm(tmp_path, begin_token=named)
    assert model.facts["begin_token"] == begin
    Definition(tmp_path, begin).check(model, TEXTS)


def test_a_model_with_no_beginning_token_is_refused(tmp_path):
    save(tmp_path, pieces=tokenizer(bos=None), bos_token_id=4)  # a stale default: the letter a
    with pytest.raises(InputError, match=r"no beginning token.*Set begin_token"):
        simcomp.load_lm(tmp_path)
    with pytest.raises(InputError, match="no token '<go>'"):
        simcomp.load_lm(tmp_path, begin_token="<go>")


def test_every_end_token_ends_a_word(tmp_path):
    save(tmp_path, "llama", eos_token_id=[0, 1])
    Definition(tmp_path, ends=["<s>", "</s>"]).check(simcomp.load_lm(tmp_path), TEXTS)


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("word", ["axb", "a▁b"])
def test_a_word_that_the_tokeniser_cannot_spell_is_refused(tmp_path, style, word):
    model = simcomp.load_lm(save(tmp_path, pieces=tokenizer(style)))
    with pytest.raises(InputError, match=f"sentence 2: .* cannot spell '{word}'"):
        model.read(["a b", f"ab {word} a"])


@pytest.mark.parametrize(("text", "word"), [("a bxa", "bxa"), ("x", "x"), ("a b b", "b")])
def test_dropped_letters_and_pieces_of_two_words_are_refused(tmp_path, text, word):
    numbers = {token: n for n, token in enumerate(["<s>", " ", "a", "b", " b", " b b"])}
    made = Tokenizer(models.BPE(numbers, [(" ", "b"), (" b", " b")]))
    save(tmp_path, pieces=PreTrainedTokenizerFast(tokenizer_object=made, bos_token="<s>"), spare=2)
    with pytest.raises(InputError, match=f"cannot spell '{word}'"):
        simcomp.load_lm(tmp_path).read(text)


def test_a_tokeniser_that_marks_no_spaces_is_refused(tmp_path):
    made = Tokenizer(models.WordPiece({"<s>": 0, "[UNK]": 1, "a": 2, "##a": 3}))
    made.pre_tokenizer = pre_tokenizers.Whitespace()
    save(tmp_path, pieces=PreTrainedTokenizerFast(tokenizer_object=made, bos_token="<s>"))
    with pytest.raises(InputError, match="does not mark the start of a word"):
        simcomp.load_lm(tmp_path)


def test_context_runs_across_sentences(tmp_path):
    model = simcomp.load_lm(save(tmp_path))
    rows = pd.DataFrame({"sentence": ["ab b", "b a", "a  ba"], "story": [1, 2, 1]})
    words, known = model.read(rows, "nats", context="story"), Definition(tmp_path)
    for story, text in [(1, "ab b a ba"), (2, "b a")]:
        own = words.loc[words["story"] == story, VALUES]
        np.testing.assert_allclose(own, known.words(text), atol=2e-4)


@pytest.mark.parametrize(("own", "asked"), [(8, 2048), (64, 7), (64, 2)])
def test_a_text_longer_than_the_window(tmp_path, own, asked):
    model = simcomp.load_lm(save(tmp_path, max_position_embeddings=own), window=asked)
    words = np.random.default_rng(0).choice(["a", "b", "ba", "abab", "b" * 11], 12)
    texts = [" ".join(words[:n]) for n in range(1, 13)]
    Definition(tmp_path, window=min(own, asked)).check(model, texts)


@pytest.mark.parametrize("size", range(2, 9))
def test_windows_predict_each_piece_once_with_the_context_promised(size):
    for length in range(1, 30):
        predicted = []
        for window in windows(np.arange(length), -1, size):
            assert len(window.pieces) <= size
            assert window.overlap == (least_context(size) if predicted else 0)
            predicted += [*window.pieces[1:], window.following][window.overlap :]
        assert predicted[:-1] == list(range(length))
