"""Shows a drawing from `plot_tree` on a sheet so large that every node can be read once it is enlarged."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from markupsafe import Markup
from matplotlib.colors import to_hex, to_rgba_array
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from sklearn.tree import DecisionTreeClassifier

from kata import pages
from kata.common.text import count
from kata.drzewa.scene import BLUE, CLASSES, ORANGE

MOST_LEAVES = 200  # each adds about 4 kB to the page
_FILLED = [(229, 129, 57), (57, 157, 229)]  # plot_tree's colours for the labels 0 and 1: the reverse of ours
_DARKEST = 0.6  # black letters must stay legible
_FONT = FontProperties(family="sans-serif", size=11)
_LINE, _PADDING, _INCH = 14, 18, 72  # in points; the padding is a box's own and the gap beside it


def tree_figure(tree: DecisionTreeClassifier, name: str, draw: Callable[[], Any]) -> Markup:
    """`draw` returns the tree's Figure or Axes. It is not called for a tree that is too large."""
    leaves = int(tree.get_n_leaves())
    caption = f"{name}: {count(leaves, 'liść', 'liście', 'liści')}, głębokość {tree.get_depth()}"
    if leaves > MOST_LEAVES:
        reason = f"To drzewo jest za duże, żeby dało się je przeczytać. Raport rysuje drzewa do {MOST_LEAVES} liści."
        return pages.block("notice", reason, caption)
    drawing = draw().figure
    axes = max(drawing.axes, key=lambda axes: len(_nodes(axes)))
    _spread_out(axes)
    root, frame = max(_nodes(axes), key=lambda node: node.xyann[1]), axes.get_position()
    return pages.zoomable(drawing, caption, frame.x0 + root.xyann[0] * frame.width, in_our_colours(axes))


def in_our_colours(axes: Any) -> str:
    """Repaints what `filled=True` has painted, and returns the legend. Any other colours are the student's own."""
    boxes = [node.get_bbox_patch() for node in _nodes(axes)]
    inks = 1 - np.array([box.get_facecolor()[:3] for box in boxes])
    theirs, ours = 1 - np.array(_FILLED) / 255, _DARKEST * (1 - to_rgba_array([BLUE, ORANGE])[:, :3])
    labels = (inks[:, 0] > inks[:, 2]).astype(int)
    strengths = inks.max(axis=1, keepdims=True) / theirs[labels].max(axis=1, keepdims=True)
    if not inks.any() or not np.allclose(inks, strengths * theirs[labels], atol=0.01):
        return ""
    for box, ink in zip(boxes, strengths * ours[labels], strict=True):
        box.set_facecolor(1 - ink)
    colours = dict(zip(CLASSES, map(to_hex, 1 - ours), strict=True))
    return pages.block("legend", colours, "Im mocniejszy kolor, tym czystszy węzeł.")


def _nodes(axes: Any) -> list[Any]:
    """Their places, `xyann`, are fractions of the axes."""
    return [text for text in axes.texts if hasattr(text, "xyann") and text.get_bbox_patch()]


def _spread_out(axes: Any) -> None:
    """`plot_tree` shrinks the letters to fit the sheet, but not the borders. Here the sheet grows instead."""
    nodes = _nodes(axes)
    for text in axes.texts:
        text.set_fontproperties(_FONT)
    for node in nodes:
        node.get_bbox_patch().set_linewidth(0.8)
    levels = defaultdict(list)
    for node in nodes:
        levels[round(node.xyann[1], 6)].append(node)
    width = max(map(_width_for, levels.values()))
    boxes = len(levels) * (_LINE * max(node.get_text().count("\n") + 1 for node in nodes) + _PADDING)
    height = np.clip(width / 2, 1.2 * boxes, 2.5 * boxes)
    axes.figure.set_layout_engine("none")
    if len(axes.figure.axes) == 1:
        titles = _PADDING * 3 * bool(axes.get_title() or axes.figure.texts)
        axes.set_position((0, 0, 1, height / (height + titles)))
    frame = axes.get_position()
    axes.figure.set_size_inches(width / frame.width / _INCH, height / frame.height / _INCH)


def _width_for(level: Sequence[Any]) -> float:
    """The least at which these boxes touch neither each other nor the edges."""
    boxes = sorted((node.xyann[0], max(map(_length, node.get_text().splitlines())) + _PADDING) for node in level)
    neighbours = pairwise([(0, 0), *boxes, (1, 0)])
    return max((first + second) / 2 / (right - left) for (left, first), (right, second) in neighbours if right > left)


@cache
def _length(line: str) -> float:
    return text_to_path.get_text_width_height_descent(line, _FONT, ismath=False)[0]
