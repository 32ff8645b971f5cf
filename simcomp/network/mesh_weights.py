"""The weights of a simple recurrent network as Mesh saves them: a matrix for each projection."""

import re
from contextlib import suppress
from pathlib import Path

import numpy as np

from simcomp.core.arrays import Floats
from simcomp.core.files import read_lines, write_text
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
    stated: dict[tuple[str, str], list[str]] = {}  # the shapes that the file gives
    names = None
    for number, line in enumerate(map(str.strip, read_lines(path)), 1):
        where = f"{path}, line {number}"
        if header := HEADER.fullmatch(line):
            names = header[1] or header[3], header[2] or header[4]
            if names in found:
                raise InputError(
                    f"{where}: a second projection from {' to '.join(names)}. Keep one."
                )
            found[names] = []
        elif line.startswith("Dimensions") and names:
            stated[names] = line.split()[1:]
        elif line and not line.startswith(("#", "%")):
            if names is None:
                raise InputError(
                    f"{where}: not a projection. Mesh opens each with Projection FROM TO."
                )
            found[names].append(_row(line, found[names], where))
    matrices = {names: np.array(rows) for names, rows in found.items()}
    for names, matrix in matrices.items():
        shape = [str(size) for size in matrix.shape]
        if not matrix.size or stated.get(names, shape) != shape:
            raise InputError(
                f"{path}: weights from {' to '.join(names)} are missing. Save them again."
            )
    return matrices


def _row(line: str, above: list[Floats], where: str) -> Floats:
    with suppress(ValueError):
        row = np.array(line.split(), float)
        if np.isfinite(row).all() and (not above or len(row) == len(above[0])):
            return row
    raise InputError(f"{where}: not a full row of weights. Save them again.")


def read_weights(path: str | Path, inputs: Floats, dimensions: int) -> dict[str, Floats]:
    """The parameters of simcomp's SRN, from a Mesh network with that many `dimensions` of output.

    `inputs` has its input vector for each word. Groups are known by how they connect, not by name.
    """
    projections = _projections(path)
    senders, receivers = {a for a, _ in projections}, {b for _, b in projections}
    wrong = InputError(
        f"{path}: not an SRN with {inputs.shape[1]} inputs, one hidden layer with its context, "
        f"and {dimensions} outputs. Use the set or the vectors that it was trained on."
    )
    if len(senders & receivers) != 1 or len(receivers) != 2:
        raise wrong
    (hidden,), (output,) = senders & receivers, receivers - senders
    w_out = projections.pop((hidden, output), None)
    if w_out is None or w_out.shape[1] != dimensions:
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
    if len(contexts) > 1:
        contexts = [name for name in contexts if "context" in name.lower()]
    if len(contexts) != 1:
        raise InputError(f"{path}: two groups could be the context. Name one of them 'context'.")
    w_rec = layers.pop(contexts[0])
    (w_in,) = layers.values()
    values = biases[hidden], (inputs @ w_in).T, w_rec.T, biases[output], w_out.T
    return dict(zip(LAYOUT, values, strict=True))


def write_weights(parameters: dict[str, Floats], path: Path) -> None:
    """Write the parameters of simcomp's SRN for Mesh, at full precision."""
    lines = []
    for name, (sender, receiver) in LAYOUT.items():
        matrix = np.atleast_2d(parameters[name].T)
        lines += [f"Projection {sender} {receiver}", "Dimensions {} {}".format(*matrix.shape)]
        lines += [*(" ".join(map(repr, row)) for row in matrix.tolist()), ""]
    write_text("\n".join(lines) + "\n", path)
