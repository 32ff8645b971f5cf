"""Trees, padded rows and blocks of logits give what one plain pass for each prefix gives."""

import pytest

import simcomp
from simcomp.lm import batches, logits
from tests.lm.tiny import Definition, save

# Prefixes that are shared, whole and in part, and a repeat.
TEXTS = ["ab b", "ab b a bb", "ab b ba", "ab a", "b", "b a b a b a b ab", "b a b a a", "ab b"]
CAPPED = {"final_logit_softcapping": 1.5, "attn_logit_softcapping": 0.5, "query_pre_attn_scalar": 1}
CASES = [
    *((name, {}) for name in sorted(batches.READS_TREES)),
    *((name, {}) for name in ("bloom", "gpt_neo", "mamba", "rwkv", "mixtral")),
    ("mistral", {"sliding_window": 5}),
    ("qwen2", {"sliding_window": 5, "use_sliding_window": True, "max_window_layers": 1}),
    ("gemma3_text", {"sliding_window": 5}),
    ("gemma2", {"sliding_window": 5, **CAPPED}),
    ("cohere", {"logit_scale": 0.3}),
    ("granite", {"logits_scaling": 3.0}),
]


@pytest.mark.parametrize(("architecture", "changes"), CASES)
def test_values_do_not_depend_on_batching(tmp_path, monkeypatch, architecture, changes):
    model = simcomp.load_lm(save(tmp_path, architecture, **changes))
    known = Definition(tmp_path)
    known.check(model, TEXTS)
    monkeypatch.setattr(batches, "BATCH", 8)
    monkeypatch.setattr(logits, "BLOCK", 3 * model.vocabulary.size)
    known.check(model, TEXTS)


@pytest.mark.parametrize(
    ("architecture", "changes", "window"),
    [("opt", {}, 64), ("roberta", {"is_decoder": True, "pad_token_id": 2}, 61), ("bloom", {}, 70)],
)
def test_a_full_window_fits_the_model(tmp_path, architecture, changes, window):
    model = simcomp.load_lm(save(tmp_path, architecture, **changes), window=70)
    assert model.facts["window"] == window
    Definition(tmp_path, window=window).check(model, ["a bab " * 25])


def test_a_shared_prefix_is_read_once_and_nothing_is_padded(tmp_path):
    model, given = simcomp.load_lm(save(tmp_path)), []
    embedding = model.network.get_input_embeddings()
    embedding.register_forward_pre_hook(lambda _, inputs: given.append(inputs[0].numel()))
    model.read(["a b a b", "a b b", "a b b", "b"])
    assert given == [1 + 4 + 1 + 1]


def test_no_more_than_a_block_of_logits_is_made_at_once(tmp_path, monkeypatch):
    model, made = simcomp.load_lm(save(tmp_path, "llama")), []
    head = model.network.get_output_embeddings()
    head.register_forward_hook(lambda _, inputs, output: made.append(output.numel()))
    monkeypatch.setattr(logits, "BLOCK", 100)
    model.read("a " * 60 + "b " * 40)
    assert max(made) <= 100
    assert sum(made) == 101 * model.vocabulary.size  # and none for an overlap
