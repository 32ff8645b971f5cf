"""Where a language model's files are: in a folder of the user's, or in Hugging Face's cache.

Only `download` uses the network. Everything else in this package reads a folder.
"""

import json
import re
from difflib import get_close_matches
from pathlib import Path

from simcomp.errors import InputError

# GPT-2 is older than owners' names, and is still known without one.
SHORT_NAMES = {"distilgpt2": "distilbert/distilgpt2"} | {
    name: f"openai-community/{name}" for name in ("gpt2", "gpt2-medium", "gpt2-large", "gpt2-xl")
}
OWNER_AND_NAME = re.compile(r"\w+(-\w+)*/(?=.{,96}$)\w+([.-]\w+)*(?<!\.git)", re.ASCII)
VOCABULARIES = ["tokenizer.json", "vocab.json", "vocab.txt", "*.model"]
DESCRIPTION = ["config.json", "tokenizer_config.json", "*tokens*.json", "merges.txt", *VOCABULARIES]
WEIGHTS = ["model*.safetensors", "model.safetensors.index.json"]


def hub_name(source: str | Path) -> str | None:
    """The `owner/name` that `source` has on Hugging Face, or None if it is a folder here.

    What could be a mistyped path is refused, so that it is never sent anywhere.
    """
    path = Path(source).expanduser()
    if str(source) and path.is_dir():
        return None
    if path.is_file():
        raise InputError(f"lm={source} is a file. Give the folder that holds config.json.")
    if isinstance(source, str):
        if source in SHORT_NAMES:
            return SHORT_NAMES[source]
        if OWNER_AND_NAME.fullmatch(source) and not _starts_here(path):
            return source
    raise InputError(
        f"lm={source}: there is no such folder. A model on Hugging Face is named owner/name, such"
        " as openai-community/gpt2, where the owner is not a folder here."
    )


def _starts_here(path: Path) -> bool:
    """Whether `a/b` is meant as a path: there is a folder `a`, or one spelt like it holds `b`."""
    holders = [found.parent.name for found in Path().glob(f"*/{path.name}")]
    return path.parent.is_dir() or bool(get_close_matches(path.parent.name, holders, cutoff=0.8))


def has_vocabulary(folder: Path) -> bool:
    """Whether the folder holds a tokeniser's list of pieces."""
    return any(any(folder.glob(pattern)) for pattern in VOCABULARIES)


def has_weights(folder: Path) -> bool:
    """Whether the folder holds all of a model's weights, as safetensors."""
    if (folder / "model.safetensors").is_file():
        return True
    index = folder / "model.safetensors.index.json"
    if not index.is_file():
        return False
    shards = set(json.loads(index.read_bytes())["weight_map"].values())
    return all(name.endswith(".safetensors") and (folder / name).is_file() for name in shards)


def cached(name: str, revision: str | None) -> Path | None:
    """The folder of a model that was downloaded whole before. It is named after the commit."""
    from huggingface_hub import try_to_load_from_cache

    config = try_to_load_from_cache(name, "config.json", revision=revision)
    if not isinstance(config, str):
        return None
    folder = Path(config).parent
    return folder if has_vocabulary(folder) and has_weights(folder) else None


def download(name: str, revision: str | None, files: list[str]) -> Path:
    """Fetch the model's `files` (patterns) into the cache, and give the folder that holds them."""
    from huggingface_hub import constants, errors, snapshot_download

    constants.HF_HUB_DISABLE_TELEMETRY = True
    try:
        folder = snapshot_download(
            name, revision=revision, allow_patterns=files, ignore_patterns="*/*"
        )
    except errors.GatedRepoError:
        reason = "it is gated. Accept its terms on Hugging Face, then run `hf auth login`."
    except errors.RevisionNotFoundError:
        reason = f"it has no revision '{revision}'. Give a branch, a tag or a commit."
    except errors.RepositoryNotFoundError:
        reason = "there is no such folder, and no such public model on Hugging Face."
    except (errors.LocalEntryNotFoundError, errors.HfHubHTTPError):
        reason = "it could not be downloaded. Check the name and the connection, or give a folder."
    else:
        return Path(folder)
    raise InputError(f"lm={name}: {reason}")
