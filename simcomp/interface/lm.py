"""Load a pretrained language model."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

from simcomp.core.defaults import defaults
from simcomp.core.model import Model
from simcomp.errors import InputError
from simcomp.lm.folder import hub_name
from simcomp.lm.settings import LMSettings


def load_lm(source: str | Path, **options: Any) -> Model:
    """A causal language model, whose `read` gives each word's surprisal in bits.

    Args:
        source: A folder that holds the model and its tokeniser, or its `owner/name` on Hugging
            Face. A named model is downloaded once, and then read from the cache.
        **options: `revision`, `window`, `begin_token`, `device` and `precision`, which
            conf/lm.yaml and docs/language-models.md explain.

    Example:
        >>> load_lm("distilbert/distilgpt2").read("The horse raced past the barn fell.")
    """
    usual = {key: value for key, value in defaults("lm").items() if key != "lm"}
    settings = LMSettings.parse(usual | options)
    name = hub_name(source)
    if name is None and settings.revision is not None:
        raise InputError(f"lm={source} is a folder, which has no revisions. Leave revision out.")
    if find_spec("transformers") is None:
        raise InputError(
            "language models need the extra 'lm'. In simcomp's folder, run: pip install -e '.[lm]'"
        )
    from simcomp.lm.model import LanguageModel  # takes seconds, so it follows the quick checks

    return LanguageModel(name or Path(source).expanduser(), settings)
