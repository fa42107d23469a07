"""What a portrait shows of a scikit-learn model or a Matplotlib drawing. Of other objects it shows nothing."""

from collections.abc import Callable
from typing import Any

import numpy as np

from kata.calling.plain.portrait import Answer

FIGURE, AXES = "matplotlib.figure.Figure", "matplotlib.axes._axes.Axes"

Traits = dict[str, Any]


def drawn_points(axes: Any) -> np.ndarray:
    from matplotlib.collections import PathCollection

    markers = [collection.get_offsets() for collection in axes.collections if isinstance(collection, PathCollection)]
    lines = [line.get_xydata() for line in axes.lines]
    return np.vstack([np.empty((0, 2)), *(np.asarray(points, float).reshape(-1, 2) for points in [*lines, *markers])])


def drawn_vertices(axes: Any) -> np.ndarray:
    from matplotlib.collections import PathCollection

    shapes = [collection for collection in axes.collections if not isinstance(collection, PathCollection)]
    paths = [path.vertices for shape in shapes for path in shape.get_paths()]
    outlines = [patch.get_patch_transform().transform(patch.get_path().vertices) for patch in axes.patches]
    return np.vstack([drawn_points(axes), *paths, *outlines])


def _answers(owner: Any, *methods: str) -> Traits:
    return {name: Answer(getattr(owner, name)()) for name in methods}


def _of_model(model: Any) -> Traits:
    fitted = {name: value for name, value in vars(model).items() if name.endswith("_") and not name.startswith("_")}
    return _answers(model, "get_params") | fitted


def _of_nodes(nodes: Any) -> Traits:
    sizes = ("node_count", "n_leaves", "max_depth", "n_features", "n_node_samples", "weighted_n_node_samples")
    arrays = ("children_left", "children_right", "feature", "threshold", "impurity", "value")
    return {name: getattr(nodes, name) for name in (*sizes, *arrays)}


def _of_figure(figure: Any) -> Traits:
    return {"axes": list(figure.axes)} | _answers(figure, "get_size_inches")


def _of_axes(axes: Any) -> Traits:
    return {
        **_answers(axes, "get_title", "get_legend"),
        **_answers(axes, *(f"get_{axis}{what}" for axis in "xy" for what in ("label", "scale", "lim"))),
        "figure": axes.figure,
        "lines": list(axes.lines),
        "texts": list(axes.texts),
        "points": drawn_points(axes),
        "vertices": drawn_vertices(axes),
        "captions": {axis: _caption(axes, axis) for axis in "xy"},
    }


def _caption(axes: Any, axis: str) -> str:
    """The label may also stand on axes that share this axis, or on the whole figure."""
    siblings = getattr(axes, f"get_shared_{axis}_axes")().get_siblings(axes)
    labels = [getattr(each, f"get_{axis}label")() for each in siblings]
    return "".join([*labels, getattr(axes.figure, f"get_sup{axis}label")()])


def _of_text(text: Any) -> Traits:
    return _answers(text, "get_text") | {"is_boxed_annotation": hasattr(text, "xy") and bool(text.get_bbox_patch())}


# By the full name of the object's class, or of its nearest base.
TRAITS: dict[str, Callable[[Any], Traits]] = {
    "sklearn.base.BaseEstimator": _of_model,
    "sklearn.tree._tree.Tree": _of_nodes,
    FIGURE: _of_figure,
    AXES: _of_axes,
    "matplotlib.lines.Line2D": lambda line: _answers(line, "get_xydata", "get_label"),
    "matplotlib.text.Text": _of_text,
}
