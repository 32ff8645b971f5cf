"""A folder's configuration, tokeniser and network, read without running any code of its own."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import torch
import transformers
from transformers.utils import logging

from simcomp.errors import InputError
from simcomp.lm.folder import has_vocabulary, has_weights

LOCAL: dict[str, Any] = {"local_files_only": True, "trust_remote_code": False}
NOT_CAUSAL = "Surprisal needs a causal model, which predicts each piece from those before it."


@contextmanager
def explained(name: str) -> Iterator[None]:
    """Silence transformers' advice, and turn a failure to load into a line that names the model."""
    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    except InputError as error:
        raise InputError(f"lm={name}: {error}") from None
    except Exception as error:  # a damaged file can raise any kind, even a bare Exception
        first_line = str(error).strip().partition("\n")[0]
        reason = f"it could not be loaded. {type(error).__name__}: {first_line}"
        if "trust_remote_code" in str(error):
            reason = "it needs code of its own, which simcomp never runs. Choose another model."
        raise InputError(f"lm={name}: {reason}") from error
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()


def find_device(name: str) -> torch.device:
    """The device called `cpu`, `cuda`, `cuda:N` or `mps`, if this computer has it."""
    present = ["cpu"]
    if torch.cuda.is_available():
        present += ["cuda", *(f"cuda:{number}" for number in range(torch.cuda.device_count()))]
    if torch.backends.mps.is_available():
        present.append("mps")
    if name not in present:
        raise InputError(f"device={name}: PyTorch finds none here. Use {' or '.join(present)}.")
    return torch.device(name)


def load_config(folder: Path) -> Any:
    """The model's configuration, if it describes a causal language model."""
    if not (folder / "config.json").is_file():
        raise InputError("it has no config.json. Give a folder that save_pretrained wrote.")
    if (folder / "adapter_config.json").is_file():
        raise InputError("it holds an adapter. Merge that into the model, and save the result.")
    config = transformers.AutoConfig.from_pretrained(folder, **LOCAL)
    if config.is_encoder_decoder:
        raise InputError(f"it is an encoder-decoder model. {NOT_CAUSAL}")
    if any(name.endswith("ForMaskedLM") for name in config.architectures or []):
        raise InputError(f"it is a masked model. {NOT_CAUSAL}")
    if type(config) not in transformers.MODEL_FOR_CAUSAL_LM_MAPPING:
        raise InputError(f"it is a {config.model_type} model. {NOT_CAUSAL}")
    if getattr(config, "quantization_config", None):  # quantisers fetch and run code of their own
        raise InputError("its weights are quantised. Name the model that it was made from.")
    if config.model_type == "rwkv" and torch.cuda.is_available() and find_spec("kernels"):
        raise InputError("it would fetch and run a CUDA kernel. Uninstall the package 'kernels'.")
    config.transformers_weights = None  # it could name a pickle
    return config


def own_window(config: Any) -> int | None:
    """The most pieces that the model can see at once, or None if it states no limit."""
    if config.model_type.startswith(("roberta", "xlm-roberta", "camembert")):
        return config.max_position_embeddings - config.pad_token_id - 1  # they count on from it
    for key in ("max_position_embeddings", "max_seq_len"):
        if (limit := getattr(config.get_text_config(), key, None)) and limit > 0:
            return limit
    return None


def load_tokenizer(folder: Path) -> Any:
    """The model's tokeniser, if it can say which characters each piece covers."""
    if not has_vocabulary(folder):
        raise InputError("it has no tokeniser. Save that beside the model, with save_pretrained.")
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder, **LOCAL)
    if not tokenizer.is_fast:
        raise InputError("its tokeniser cannot place pieces in the text. Choose another model.")
    return tokenizer


def load_network(folder: Path, config: Any, precision: str, device: torch.device) -> Any:
    """The network, computing in `precision` whatever its weights were saved in."""
    if not has_weights(folder):
        raise InputError(
            "its weights are missing, or are not safetensors. Other formats can run code when"
            " they are loaded. If you trust them, convert them with save_pretrained."
        )
    if getattr(config, "activation_function", None) == "gelu_new":
        config.activation_function = "gelu_pytorch_tanh"  # the same function, in one step
    # PyTorch's fused attention would leave out the cap on attention scores, as in Gemma 2.
    capped = getattr(config.get_text_config(), "attn_logit_softcapping", None)
    network, report = transformers.AutoModelForCausalLM.from_pretrained(
        folder,
        config=config,
        dtype=getattr(torch, precision),
        use_safetensors=True,
        # Both are stated, since config.json could name code on the hub for them.
        attn_implementation="eager" if capped else None,
        experts_implementation=None,
        output_loading_info=True,
        **LOCAL,
    )
    if missing := report["missing_keys"]:  # transformers has filled them with random numbers
        raise InputError(f"its weights lack {min(missing)}. Give a whole causal language model.")
    network = network.to(device).eval()
    if _looks_ahead(network):
        raise InputError(f"its predictions depend on later pieces. {NOT_CAUSAL}")
    return network


@torch.inference_mode()
def _looks_ahead(network: Any) -> bool:
    """Whether a change to the last piece changes what is predicted before it."""
    pieces = torch.tensor([[4, 5, 6], [4, 5, 7]], device=network.device)
    one, other = network(input_ids=pieces, use_cache=False).logits[:, :-1]
    rounding = 100 * torch.finfo(network.dtype).eps * one.abs().max()
    return bool((one - other).abs().max() > rounding)
