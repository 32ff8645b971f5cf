"""Tiny random language models and tokenisers, and the definitions of the measures."""

import math

import numpy as np
import torch
import transformers
from tokenizers import Tokenizer, decoders, models, normalizers, pre_tokenizers, processors

VALUES = ["surprisal", "surprisal_uncorrected", "next_token_entropy", "pieces"]
SIZES = {
    "hidden_size": 16,
    "num_hidden_layers": 2,
    "num_attention_heads": 2,
    "max_position_embeddings": 64,
    "initializer_range": 0.3,  # large enough for the context to matter
    "bos_token_id": None,
    "eos_token_id": None,
    "pad_token_id": None,
}
LLAMA = {"intermediate_size": 24, "num_key_value_heads": 1, "head_dim": 8}
SHAPES = {  # an architecture that is not here takes Llama's
    "gpt2": {},
    "gpt_neox": {"intermediate_size": 24},
    "gptj": {"rotary_dim": 4},
    "gpt_neo": {"attention_types": [[["global", "local"], 1]], "window_size": 3},
    "opt": {"ffn_dim": 24, "word_embed_proj_dim": 8, "init_std": 0.3},
    "bloom": {"max_position_embeddings": None},
    "mamba": {"state_size": 4, "max_position_embeddings": None},
    "rwkv": {"attention_hidden_size": 16, "intermediate_size": 24},
    "mixtral": LLAMA | {"num_local_experts": 3},
}


def tokenizer(style="bytes", letters="ab", bos="<s>", add_bos=False):
    """Pieces for some letters, with and without a space, and for `ab`.

    `bytes` writes a space as Ġ, like GPT-2. `prefix` writes it as ▁ and puts one before the text,
    like Llama; `legacy` does so in the older way; `bare` puts none there, like Gemma.
    """
    space = "Ġ" if style == "bytes" else "▁"
    merges = [("a", "b"), (space, "a"), (space, "b")]
    tokens = ["<s>", "</s>", "<unk>", space, *letters, *map("".join, merges)]
    numbers = {token: number for number, token in enumerate(tokens)}
    made = Tokenizer(models.BPE(numbers, merges, unk_token="<unk>"))
    if style == "bytes":
        made.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
        made.post_processor = processors.ByteLevel(trim_offsets=True)
        made.decoder = decoders.ByteLevel()
    elif style == "legacy":
        steps = [normalizers.Prepend(space), normalizers.Replace(" ", space)]
        made.normalizer = normalizers.Sequence(steps)
    else:
        scheme = {"prefix": "first", "bare": "never"}[style]
        made.pre_tokenizer = pre_tokenizers.Metaspace(prepend_scheme=scheme)
    if add_bos:
        added = [(add_bos, numbers[add_bos])]
        made.post_processor = processors.TemplateProcessing(f"{add_bos} $A", special_tokens=added)
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=made, bos_token=bos, eos_token="</s>", unk_token="<unk>"
    )


def save(folder, architecture="gpt2", pieces=None, dtype=torch.float32, spare=0, **changes):
    """Write a random model with `spare` output rows beyond its tokeniser's, and give the folder."""
    pieces = pieces or tokenizer()
    shape = SIZES | SHAPES.get(architecture, LLAMA) | {"vocab_size": len(pieces) + spare} | changes
    if shape["max_position_embeddings"] is None:
        del shape["max_position_embeddings"]
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(architecture, **shape)
    network = transformers.AutoModelForCausalLM.from_config(config)
    with torch.no_grad():
        for weights in network.parameters():  # some start at 0, which would hide a layer
            weights += 0.1 * torch.randn_like(weights)
    network.to(dtype).save_pretrained(folder)
    pieces.save_pretrained(folder)
    return folder


class Definition:
    """The measures in nats, from one plain pass through the network for each prefix."""

    def __init__(self, folder, begin="<s>", ends=("</s>",), window=None):
        self.network = transformers.AutoModelForCausalLM.from_pretrained(
            folder, dtype=torch.float32, attn_implementation="eager"
        )
        self.tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
        size = min(len(self.tokenizer), self.network.config.get_text_config().vocab_size)
        self.tokens = self.tokenizer.convert_ids_to_tokens(range(size))
        self.begin, self.window = self.tokens.index(begin), window
        self.spaced = np.array([token[0] in "Ġ▁" for token in self.tokens])
        self.boundary = self.spaced | np.isin(self.tokens, ends)
        self.known = {}

    def next(self, pieces):
        """The distribution of the piece after `pieces`."""
        while self.window and len(pieces) >= self.window:
            pieces = pieces[self.window // 2 :]
        if (key := tuple(pieces)) not in self.known:
            with torch.no_grad():
                logits = self.network(torch.tensor([[self.begin, *pieces]]), use_cache=False).logits
            self.known[key] = logits[0, -1, : len(self.tokens)].double().softmax(0).numpy()
        return self.known[key]

    def spell(self, words):
        options = {"add_special_tokens": False, "split_special_tokens": True}
        return self.tokenizer.encode(" ".join(words), **options)

    def words(self, text):
        """A row of `VALUES` for each word of the text."""
        words, rows = text.split(), []
        for n in range(len(words)):
            before, pieces = self.spell(words[:n]), self.spell(words[: n + 1])
            own = range(len(before), len(pieces))
            uncorrected = -sum(math.log(self.next(pieces[:i])[pieces[i]]) for i in own)
            first = self.next(before)
            starts = first[self.boundary if self.spaced[pieces[len(before)]] else ~self.spaced]
            ends = self.next(pieces)[self.boundary]
            surprisal = uncorrected - math.log(ends.sum()) + math.log(starts.sum())
            rows.append([surprisal, uncorrected, -first @ np.log(first), len(own)])
        return rows

    def check(self, model, texts):
        """Assert that the model gives these values, reading all the texts at once."""
        expected = [row for text in texts for row in self.words(text)]
        np.testing.assert_allclose(model.read(texts, "nats")[VALUES], expected, atol=2e-4, rtol=0)
