import re
from pathlib import Path

import pytest
from hydra import compose, initialize_config_dir
from hydra._internal.core_plugins.basic_sweeper import BasicSweeper
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.errors import HydraException
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from omegaconf import OmegaConf

from simcomp.core.arguments import literal, protect
from simcomp.core.explain import explain

CONFIG = """
defaults: [_self_, model: srn]
seed: 0
run: null
predictors: [a]
sentence: null
world: {path: null, text: null}
wandb: {group: null}
"""
quick = settings(
    max_examples=12, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck)
)
PIECES = [*"ab7_-.:=~$#&!*?@\\'\"()[]{},ßÜ語 ", "0.10", "1e3", "2027_01_02", "inf", ", ", "[1]"]
texts = st.lists(st.sampled_from([*PIECES, "\n", "${", "null"]), min_size=1, max_size=6)
texts = texts.map("".join).filter(lambda text: text != "???")
names = st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map("".join)
names = names.filter(lambda name: name == name.strip() and name not in ("~", ".", "..", "???"))
names = names.filter(lambda name: not name[0] == name[-1] in "'\"" and "${" not in name)


@pytest.fixture(autouse=True)
def _hydra(tmp_path, monkeypatch):
    (tmp_path / "conf/model").mkdir(parents=True)
    (tmp_path / "conf/c.yaml").write_text(CONFIG)
    for model in ("srn", "gru"):
        (tmp_path / f"conf/model/{model}.yaml").write_text(f"kind: {model}\nrate: 1.0")
    monkeypatch.setenv("HOME", "/home/é")
    monkeypatch.setenv("USERPROFILE", "/home/é")
    with initialize_config_dir(str(tmp_path / "conf"), version_base="1.3"):
        yield


def arrived(*arguments):
    """For each job, the values that Hydra composes for the keys given."""
    overrides = [argument for argument in protect(list(arguments)) if argument != "-m"]
    parsed = OverridesParser.create().parse_overrides(overrides)
    jobs = BasicSweeper.split_arguments(parsed, None)[0] if "-m" in arguments else [overrides]
    found = []
    for job in jobs:
        config = compose("c", job, return_hydra_config=True)
        for override in parsed:
            value = OmegaConf.select(config, override.key_or_group)
            found.append(OmegaConf.to_object(value) if OmegaConf.is_config(value) else value)
    return found


@pytest.mark.parametrize(
    ("argument", "value"),
    [
        ("run=~/r0", "/home/é/r0"),
        ("run=[~/a, C:\\PROGRA~1\\(b)]", ["/home/é/a", "C:\\PROGRA~1\\(b)"]),
        ("hydra.run.dir=~/0.10", "/home/é/0.10"),
        ("hydra.sweep.dir=~", "/home/é"),
        ("hydra.run.dir=2027_01_02", "2027_01_02"),
        ("hydra.run.dir=0.10", "0.10"),
        ("run=[0.10,0.1]", ["0.10", "0.1"]),
        ("world.path=1e3", "1e3"),
        ("run=[1]/Smith, 2020 [2]", "[1]/Smith, 2020 [2]"),
        ("predictors=[a,Länge]", ["a", "Länge"]),
        ("predictors=[RT(ms), f(a,b), it's, Bo's]", ["RT(ms)", "f(a,b)", "it's", "Bo's"]),
        ("wandb.group=Übung 1", "Übung 1"),
        ('sentence="Stop," he said, "now"', '"Stop," he said, "now"'),
        ("sentence=null", "null"),
        # Hydra's own syntax.
        ("model=gru", {"kind": "gru", "rate": 1.0}),
        ("model.rate=0.10", 0.1),
        ("seed=1_000", 1000),
        ("+model.decay=1e-3", 0.001),
        ("run=null", None),
        ("run=None", None),
        ("run=false", False),
        ("run=", ""),
        ("predictors=[]", []),
        ("run=${oc.env:HOME}/größe", "/home/é/größe"),
        ("run=[${oc.env:NO_SUCH,a}/x,b]", ["a/x", "b"]),
        ("hydra.sweep.subdir=name-${seed}", "name-0"),
        ("~seed", None),
        ("+extra={a:1, b: [x,Länge], c:{}}", {"a": 1, "b": ["x", "Länge"], "c": {}}),
        ("run='a, b'", "a, b"),
        ("predictors=['a, (b', \"c\"]", ["a, (b", "c"]),
        ('sentence=""', ""),
    ],
)
def test_one_argument(argument, value):
    assert arrived(argument) == [value]


@pytest.mark.parametrize(
    ("argument", "values"),
    [
        ("run=größe.pcfg,plain.pcfg", ["größe.pcfg", "plain.pcfg"]),
        ("seed=range(1,3)", [1, 2]),
        ("model.rate=0.10,null", [0.1, None]),
        ("predictors=[a,ö],[b]", [["a", "ö"], ["b"]]),
        ("sentence=well, yes", ["well, yes"]),
        ("sentence='a, b','c'", ["a, b", "c"]),
        ("hydra.sweep.dir=a,b", ["a,b"]),
    ],
)
def test_a_sweep(argument, values):
    assert arrived("-m", argument) == values


def test_options_keep_their_values():
    options = ["--config-dir", "a=ö", "--cfg=job", "-cd", "~/c", "--config-dir=~/d"]
    assert protect(options) == [*options[:4], "/home/é/c", "--config-dir=/home/é/d"]


@quick
@given(names)
def test_any_path_arrives_as_typed_alone_in_a_list_and_in_a_sweep(name):
    Path(name).touch()
    keys = "run", "world.path", "wandb.group", "hydra.run.dir"
    assert arrived(*(f"{key}={name}" for key in keys)) == [name] * 4
    if not re.search(r"(^|[,\[(:]) *['\"]", name):  # two such names would quote what is between
        assert arrived(f"run=[{name},ö, {name}]") == [[name, "ö", name]]
    assert arrived("-m", f"world.path={name},ö") == [name, "ö"]
    Path(name).unlink()


@quick
@given(st.lists(names.filter(lambda name: not set(name) & set(",()[]{}'\"")), max_size=3))
def test_any_names_arrive_as_typed(columns):
    columns = [f"{name}(ms)" if number % 2 else name for number, name in enumerate(columns)]
    assert arrived(f"predictors=[{','.join(columns)}]") == [columns]


@quick
@given(texts)
def test_any_text_arrives_unchanged(text):
    found = arrived(f"world.text={literal(text)}", f"run=[{literal(text)}]", f"sentence=a{text}")
    assert found == [text, [text], f"a{text}"]


def test_a_forgotten_m_is_named():
    with pytest.raises(HydraException) as raised:
        arrived("seed=0,1")
    assert "Add -m" in explain(raised.value)
