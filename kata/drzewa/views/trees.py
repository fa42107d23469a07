"""Shows a drawing from `plot_tree` on a sheet so large that every node can be read once it is enlarged."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from markupsafe import Markup
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path
from sklearn.tree import DecisionTreeClassifier

from kata import pages
from kata.common.text import count

MOST_LEAVES = 200  # each adds about 4 kB to the page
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
    return pages.zoomable(drawing, caption, frame.x0 + root.xyann[0] * frame.width)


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
