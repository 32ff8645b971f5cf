import numpy as np

from simcomp.simulation.space.competitive import competitive_layer
from simcomp.simulation.space.fidelity import fidelity
from simcomp.simulation.space.space import Space, comprehension
from simcomp.simulation.space.subset import subset


def test_the_competitive_layer_follows_its_definition():
    rng = np.random.default_rng(0)
    states, weights, biases = rng.random((300, 23)) < 0.3, np.full((6, 23), 0.5), np.ones(6)
    for epoch in range(3):
        alpha, beta = 0.1 * 0.9**epoch, 0.01 * 0.9**epoch
        for state in states:
            w = (np.abs(state - weights).sum(axis=1) - biases).argmin()
            weights[w] += alpha * (state - weights[w])
            winning = max(1, biases[w] + beta * biases[w] * (1 - biases[w]))
            biases += beta * biases
            biases[w] = winning
    ours = competitive_layer(states, rng, dimensions=6, epochs=3, beta=0.01, shuffle=False)
    np.testing.assert_allclose(ours, weights)


def correlation(world, vectors):
    pairs = fidelity(world, Space(list(world.scope.atoms), vectors)).query("kind == 'pair'")
    assert len(pairs) == 946
    return pairs["exact"].corr(pairs["believed"])


def test_both_spaces_keep_the_worlds_probabilities(frank_world):
    rng = np.random.default_rng(0)
    states = frank_world.sample(25_000, rng)
    chosen = subset(states, rng)
    assert correlation(frank_world, competitive_layer(states, rng)) > 0.995
    assert correlation(frank_world, chosen) > max(
        0.95, correlation(frank_world, states[:150] * 1.0)
    )
    assert set(map(bytes, chosen.astype(bool))) <= set(map(bytes, states))


def test_comprehension_runs_from_excluded_to_entailed():
    events = np.array([[1.0, 1, 0, 0], [0, 0, 1, 1], [1, 0, 1, 0], [1, 1, 1, 1]])
    scores = comprehension(events, np.array([[1.0, 1, 0, 0], [3, 0, 1, 0]]))
    np.testing.assert_allclose(scores, [[1, -1, 0, 0], [0.5, -0.5, 1, 0]])
