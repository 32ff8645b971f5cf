import numpy as np
import pandas as pd
import pytest

from simcomp.stats import pool, pooling


def test_effects_compare_runs_that_differ_in_one_setting():
    configs = [{"rate": r, "size": s, "same": 1} for r, s in ((1, 5), (2, 5), (1, 9)) for _ in "ab"]
    settings = pooling.differing(configs)
    shares = [0.1, 0.3, 0.2, 0.4, 0.6, 0.8]
    fixed = {"subset": "all", "outcome": "y", "predictor": "x", "step": 1, "coefficient": 1.0}
    runs = {"run": range(6), "seed": [0, 1] * 3, "setting": pooling.labels(settings)}
    regression = pd.DataFrame(runs | fixed | {"share": shares, "r2_added": shares})
    pooled = pooling.pool(regression).query("predictor == 'x'")
    assert list(pooled["setting"]) == ["rate=1 size=5", "rate=2 size=5", "rate=1 size=9"]
    assert list(pooled["share"]) == pytest.approx([0.2, 0.3, 0.7])
    effects = pooling.effects(regression, settings).query("predictor == 'x'").set_index("change")
    assert effects["share"].to_dict() == pytest.approx({"rate: 1 → 2": 0.1, "size: 5 → 9": 0.5})


def test_a_setting_that_some_runs_lack_still_tells_them_apart():
    layer, subset = {"space.kind": "layer", "space.epochs": 20}, {"space.kind": "subset"}
    settings = pooling.differing([layer, subset, layer | {"model.dropout": 0.5}])
    assert settings.to_dict("list") == {
        "space.kind": ["layer", "subset", "layer"],
        "model.dropout": ["unset", "unset", "0.5"],
    }


def test_the_range_holds_every_run_with_a_fit_and_one_run_has_none():
    shares = [0.2, 0.9, 0.1, np.nan, 0.5]
    values = dict.fromkeys(["coefficient", "r2_added", "share"], shares)
    runs = {"run": range(5), "setting": [*"aaaab"], "predictor": "x", "step": 1}
    three, one = pool(pd.DataFrame(runs | values)).query("predictor == 'x'").itertuples()
    assert (three.runs, three.share_low, three.share, three.share_high) == (3, 0.1, 0.2, 0.9)
    assert (one.runs, one.share) == (1, 0.5) and np.isnan([one.share_low, one.share_high]).all()
