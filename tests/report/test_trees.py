"""Derivations drawn as trees."""

from itertools import combinations

import simcomp
from simcomp.report import draw_tree


def test_labels_stay_apart_and_inside_the_figure():
    [tree] = simcomp.load_grammar("relatives").derivations("the reporter who John sent", 1)["tree"]
    figure = draw_tree(tree, heard=2)
    figure.draw_without_rendering()
    texts = figure.axes[0].texts
    boxes = [text.get_window_extent() for text in texts]
    assert len(boxes) == len(list(tree.nodes()))
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))
    assert all(figure.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert {own.get_text() for own in texts if own.get_weight() == "bold"} == {"the¹", "reporter²"}
