"""The weights of a simple recurrent network as Mesh saves them: a matrix for each projection."""

import re
from pathlib import Path

import numpy as np

from simcomp.core.arrays import Floats
from simcomp.core.files import read_text, write_text
from simcomp.errors import InputError

Projections = dict[tuple[str, str], Floats]  # (from, to) → a row for each sending unit
HEADER = re.compile(r"Projection\s+(\S+)\s+(\S+)|(\S+)\s+->\s+(\S+)")
LAYOUT = {
    "bias": ("hidden_bias", "hidden"),
    "w_in": ("input", "hidden"),
    "w_rec": ("context", "hidden"),
    "output.bias": ("output_bias", "output"),
    "output.weight": ("hidden", "output"),
}


def _projections(path: str | Path) -> Projections:
    found: dict[tuple[str, str], list[Floats]] = {}
    rows: list[Floats] = []
    for number, line in enumerate(map(str.strip, read_text(path).split("\n")), 1):
        if header := HEADER.fullmatch(line):
            rows = found[header[1] or header[3], header[2] or header[4]] = []
        elif line and not line.startswith(("#", "%", "Dimensions")):
            try:
                rows.append(row := np.array(line.split(), float))
                if len(row) != len(rows[0]) or not np.isfinite(row).all():
                    raise ValueError
            except ValueError:
                raise InputError(
                    f"{path}, line {number}: not a full row of weights. Save them again."
                ) from None
    return {names: np.array(matrix) for names, matrix in found.items() if matrix}


def read_weights(path: str | Path, inputs: Floats, dimensions: int) -> dict[str, Floats]:
    """The parameters of our SRN. `inputs` has the Mesh network's input vector for each word."""
    projections = _projections(path)
    senders, receivers = {a for a, _ in projections}, {b for _, b in projections}
    wrong = InputError(
        f"{path}: not an SRN with {inputs.shape[1]} inputs, one hidden layer with its context, "
        f"and {dimensions} outputs. Use the set or the vectors that it was trained on."
    )
    if len(senders & receivers) != 1 or len(receivers) != 2:
        raise wrong
    (hidden,), (output,) = senders & receivers, receivers - senders
    if (w_out := projections.pop((hidden, output), None)) is None or w_out.shape[1] != dimensions:
        raise wrong
    units = len(w_out)
    biases = {hidden: np.zeros(units), output: np.zeros(dimensions)}
    layers = {}
    for (sender, receiver), matrix in projections.items():
        if matrix.shape[1] != len(biases[receiver]) or (receiver == output and len(matrix) > 1):
            raise wrong
        if len(matrix) == 1:
            biases[receiver] += matrix[0]
        else:
            layers[sender] = matrix
    if sorted(map(len, layers.values())) != sorted([units, inputs.shape[1]]):
        raise wrong
    contexts = [name for name, matrix in layers.items() if len(matrix) == units]
    if len(contexts) > 1 and len(contexts := [c for c in contexts if "context" in c.lower()]) != 1:
        raise InputError(f"{path}: two groups could be the context. Name one of them 'context'.")
    w_rec, (w_in,) = layers.pop(contexts[0]), layers.values()
    values = biases[hidden], (inputs @ w_in).T, w_rec.T, biases[output], w_out.T
    return dict(zip(LAYOUT, values, strict=True))


def write_weights(parameters: dict[str, Floats], path: Path) -> None:
    lines = []
    for name, (sender, receiver) in LAYOUT.items():
        matrix = np.atleast_2d(parameters[name].T)
        lines += [f"Projection {sender} {receiver}", "Dimensions {} {}".format(*matrix.shape)]
        lines += [*(" ".join(map(repr, row)) for row in matrix.tolist()), ""]
    write_text("\n".join(lines) + "\n", path)
