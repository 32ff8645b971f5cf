"""A derivation drawn as a tree."""

from matplotlib.figure import Figure

from simcomp.grammars.trees import Tree
from simcomp.report.display import shortened
from simcomp.report.style import BLUE, GREY, in_style, panels

# Lengths are in points.
FONT_SIZE = 8
LETTER = 0.66 * FONT_SIZE  # a little over the mean width of a letter
GAP = 10  # between two labels
LEVEL = 22  # from a node down to its children
LONGEST_LABEL = 40  # letters
SUPERSCRIPTS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")

Outline = list[tuple[float, float]]  # a subtree's left and right edge at each level, from its root


def _labels(tree: Tree) -> dict[Tree, str]:
    """If any word has moved, each is followed by its position in the sentence."""
    positions = [node.position for node in tree.nodes() if node.position]
    moved = positions != sorted(positions)
    labels = {}
    for node in tree.nodes():
        label = shortened(node.label, LONGEST_LABEL)
        if node.position and moved:
            label += str(node.position).translate(SUPERSCRIPTS)
        labels[node] = label
    return labels


def _side_by_side(outlines: list[Outline]) -> tuple[list[float], Outline]:
    """Subtrees as close as they can stand: the places of their roots, and their joint outline."""
    places, joint = [], Outline()
    for outline in outlines:
        facing = zip(joint, outline, strict=False)
        place = max((right + GAP - left for (_, right), (left, _) in facing), default=0.0)
        places.append(place)
        for level, (left, right) in enumerate(outline):
            if level < len(joint):
                joint[level] = joint[level][0], right + place
            else:
                joint.append((left + place, right + place))
    return places, joint


# Each parent stands midway above its outer children                 Reingold & Tilford (1981)
def _lay_out(tree: Tree, labels: dict[Tree, str]) -> tuple[dict[Tree, tuple[float, int]], Outline]:
    """Each node's distance to the right of the root and its level, and the tree's outline."""
    outlines, shifts = dict[Tree, Outline](), dict[Tree, float]()
    for node in reversed(list(tree.nodes())):  # children before their parents
        places, below = _side_by_side([outlines.pop(child) for child in node.children])
        middle = places[-1] / 2 if places else 0
        for child, place in zip(node.children, places, strict=True):
            shifts[child] = place - middle
        half = LETTER * len(labels[node]) / 2
        outlines[node] = [
            (-half, half),
            *((left - middle, right - middle) for left, right in below),
        ]
    points = {tree: (0.0, 0)}
    for node in tree.nodes():
        x, level = points[node]
        points |= {child: (x + shifts[child], level + 1) for child in node.children}
    return points, outlines[tree]


@in_style
def draw_tree(tree: Tree, heard: int | None = None) -> Figure:
    """The figure of a `Tree`, such as those of `model.derivations`.

    The first `heard` words, or else all, are bold, and the others italic. A category with nothing
    below it is empty. If words have moved, each has its position in the sentence beside it.
    """
    labels = _labels(tree)
    points, outline = _lay_out(tree, labels)
    left = min(edge for edge, _ in outline) - GAP
    right = max(edge for _, edge in outline) + GAP
    figure, [[axes]] = panels(size=((right - left) / 72, len(outline) * LEVEL / 72))
    figure.set_layout_engine(None)  # so that a unit on the axes is a point
    axes.set(position=(0, 0, 1, 1), xlim=(left, right), ylim=(len(outline) - 0.5, -0.5))
    axes.set_axis_off()
    clear = 0.7 * FONT_SIZE / LEVEL  # of a level, between a label's middle and a branch
    xs, ys = list[float | None](), list[float | None]()
    for node, (x, level) in points.items():
        for child in node.children:
            xs += x, points[child][0], None
            ys += level + clear, level + 1 - clear, None
        style = {}
        if node.position and (heard is None or node.position <= heard):
            style = {"color": BLUE, "weight": "bold"}
        elif node.position:
            style = {"color": BLUE, "style": "italic"}
        axes.text(x, level, labels[node], size=FONT_SIZE, ha="center", va="center", **style)
    axes.plot(xs, ys, color=GREY, linewidth=0.7)
    return figure
