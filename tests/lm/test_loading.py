"""What is loaded, what is refused, and what goes to the network."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from unittest import mock

import huggingface_hub
import pytest
import safetensors.torch
import torch
import transformers

import simcomp
from simcomp.errors import InputError
from tests.helpers import ROOT
from tests.lm.tiny import Definition, save, tokenizer

OLD, NEW = "a" * 40, "b" * 40


@pytest.fixture
def folder(tmp_path):
    return save(tmp_path / "models" / "tiny")


@pytest.fixture(autouse=True)
def hub(tmp_path, monkeypatch):
    """A stand-in for Hugging Face's downloads, which serves `hub.commits` into an empty cache."""
    cache = tmp_path / "cache"

    def snapshot(name, revision, allow_patterns, ignore_patterns):
        assert huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY
        repository = cache / f"models--{name.replace('/', '--')}"
        commit = revision or NEW
        (target := repository / "snapshots" / commit).mkdir(parents=True, exist_ok=True)
        if revision is None:
            (repository / "refs").mkdir(exist_ok=True)
            (repository / "refs" / "main").write_text(commit)
        for pattern in allow_patterns:
            for file in download.commits[commit].glob(pattern):
                shutil.copy(file, target)
        return str(target)

    download = mock.Mock(side_effect=snapshot, commits={}, cache=cache)
    monkeypatch.setattr(huggingface_hub, "snapshot_download", download)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_CACHE", str(cache))
    return download


def configure(folder, **changes):
    file = folder / "config.json"
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))


def test_a_model_is_downloaded_once_and_its_revision_is_recorded(hub, folder, tmp_path):
    hub.commits = {NEW: folder, OLD: save(tmp_path / "old", "llama")}
    for extra in ("pytorch_model.bin", "modeling.py"):
        (folder / extra).touch()
    assert simcomp.load_lm("lab/tiny").facts["revision"] == NEW
    old = simcomp.load_lm("lab/tiny", revision=OLD)
    assert (old.facts["revision"], old.network.config.model_type) == (OLD, "llama")
    assert not [*hub.cache.rglob("*.bin"), *hub.cache.rglob("*.py")]
    hub.reset_mock()
    assert simcomp.load_lm("lab/tiny").facts["revision"] == NEW
    assert not hub.called


def test_an_interrupted_download_is_finished(hub, folder):
    hub.commits = {NEW: folder}
    simcomp.load_lm("lab/tiny")
    next(hub.cache.rglob("model.safetensors")).unlink()
    Definition(folder).check(simcomp.load_lm("lab/tiny"), ["a b"])


def test_a_refused_model_keeps_its_weights_on_the_hub(hub, folder):
    hub.commits = {NEW: folder}
    configure(folder, architectures=["BertForMaskedLM"])
    with pytest.raises(InputError, match="lm=lab/tiny: it is a masked model"):
        simcomp.load_lm("lab/tiny")
    assert not list(hub.cache.rglob("*.safetensors"))


@pytest.mark.parametrize(
    ("error", "message"),
    [
        ("GatedRepoError", "hf auth login"),
        ("RepositoryNotFoundError", "no such folder, and no such public model"),
        ("RevisionNotFoundError", "no revision 'v2'"),
        ("HfHubHTTPError", "could not be downloaded"),
    ],
)
def test_a_failed_download_is_explained(hub, error, message):
    hub.side_effect = getattr(huggingface_hub.errors, error)("", response=mock.MagicMock())
    with pytest.raises(InputError, match=message):
        simcomp.load_lm("lab/tiny", revision="v2")


@pytest.mark.parametrize(
    "source",
    [
        "models/tyni",
        "modles/tiny",
        "tyni",
        "./a/b",
        "a/b/c",
        "/a/b",
        "~/a",
        "a\\b",
        "",
        Path("a/b"),
    ],
)
def test_a_mistyped_path_is_not_sent_anywhere(hub, source):
    Path("models/tiny").mkdir(parents=True)
    with pytest.raises(InputError, match="there is no such folder"):
        simcomp.load_lm(source)
    assert not hub.called


def test_a_folder_comes_before_a_name(hub, folder):
    model = simcomp.load_lm("models/tiny")
    assert (model.name, model.facts["revision"], hub.called) == ("tiny", None, False)


def test_weights_in_shards(folder):
    known = Definition(folder)
    known.network.save_pretrained("shards", max_shard_size="10KB")
    known.tokenizer.save_pretrained("shards")
    assert len(list(Path("shards").glob("*.safetensors"))) > 1
    known.check(simcomp.load_lm("shards"), ["a b"])


@pytest.mark.parametrize("way", ["plain", "index", "config"])
def test_a_pickle_is_never_loaded(folder, monkeypatch, way):
    weights = safetensors.torch.load_file(folder / "model.safetensors")
    name = "adapter_model.bin" if way == "config" else "pytorch_model.bin"
    torch.save(weights, folder / name)
    monkeypatch.setattr(torch, "load", mock.Mock(side_effect=AssertionError))
    if way == "config":
        configure(folder, transformers_weights=name)
        assert len(simcomp.load_lm(folder).read("a b")) == 2
        return
    (folder / "model.safetensors").rename("elsewhere")
    if way == "index":
        index = {"metadata": {}, "weight_map": dict.fromkeys(weights, name)}
        (folder / "model.safetensors.index.json").write_text(json.dumps(index))
    with pytest.raises(InputError, match="not safetensors"):
        simcomp.load_lm(folder)


def test_a_models_own_code_is_never_run(folder):
    (folder / "own.py").write_text("open('ran', 'w').close()")
    configure(folder, auto_map={"AutoConfig": "own.Config", "AutoModelForCausalLM": "own.Model"})
    configure(folder, attn_implementation="lab/kernel", _attn_implementation_internal="lab/kernel")
    assert simcomp.load_lm(folder).network.config._attn_implementation == "sdpa"
    configure(folder, model_type="own")
    with pytest.raises(InputError, match="needs code of its own"):
        simcomp.load_lm(folder)
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("config", "message"),
    [
        (transformers.BartConfig(), "encoder-decoder"),
        (transformers.RobertaConfig(architectures=["RobertaForMaskedLM"]), "masked"),
        (transformers.ViTConfig(), "vit model"),
        (transformers.LlamaConfig(quantization_config={"quant_method": "gptq"}), "quantised"),
    ],
)
def test_other_kinds_of_model_are_refused(config, message):
    config.save_pretrained("other")
    with pytest.raises(InputError, match=message):
        simcomp.load_lm("other")


def test_a_model_that_looks_ahead_is_refused_whatever_it_is_called(tmp_path):
    with pytest.raises(InputError, match="depend on later pieces"):
        simcomp.load_lm(save(tmp_path, "bert", tokenizer()))


def test_a_model_without_its_output_layer_is_refused(tmp_path):
    Definition(save(tmp_path / "whole", "llama")).network.model.save_pretrained("part")
    tokenizer().save_pretrained("part")
    with pytest.raises(InputError, match="weights lack lm_head"):
        simcomp.load_lm("part")


@pytest.mark.parametrize("content", [None, "", "{}", "[1]"])
@pytest.mark.parametrize("file", ["config.json", "tokenizer.json", "model.safetensors"])
def test_a_missing_or_damaged_file_gives_one_line(folder, file, content):
    (folder / file).unlink()
    if content is not None:
        (folder / file).write_text(content)
    with pytest.raises(InputError, match=r"^lm=.*tiny: .+$"):
        simcomp.load_lm(folder)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"device": "cuda:99"}, "device=cuda:99: PyTorch finds none here. Use cpu"),
        ({"window": 1}, "window=1"),
        ({"revision": "main"}, "is a folder"),
        ({"windows": 9}, "no setting 'windows'"),
    ],
)
def test_bad_options(folder, options, message):
    with pytest.raises(InputError, match=message):
        simcomp.load_lm(folder, **options)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(InputError, match=r"pip install -e '.\[lm\]'"):
        simcomp.load_lm("lab/tiny")


def test_the_measures_and_the_loader_import_nothing_heavy():
    code = "import sys, simcomp.lm.measures; simcomp.load_lm; print(*sys.modules)"
    done = subprocess.run([sys.executable, "-c", code], cwd=ROOT, capture_output=True, check=True)
    assert not {b"torch", b"transformers"} & set(done.stdout.split())
