from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pytest
from sklearn.model_selection import cross_val_score
from sklearn.tree import DecisionTreeClassifier, plot_tree

from kata.drzewa.alphas import pruning_paths, written
from kata.drzewa.dane import foldy, kandydaci_alfa
from kata.drzewa.synthetic import generate
from kata.drzewa.table import FEATURES, LABEL
from kata.drzewa.views.trees import MOST_LEAVES, tree_figure


def sample(rows):
    table = generate(rows, seed=3)
    return table[FEATURES], table[LABEL]


def test_a_written_alpha_gives_the_same_tree_and_score():
    X, y = sample(300)
    paths = pruning_paths(X, y, foldy())

    def outcome(alpha):
        tree = DecisionTreeClassifier(ccp_alpha=alpha, random_state=42)
        return tree.fit(X, y).get_n_leaves(), cross_val_score(tree, X.to_numpy(), y, cv=foldy()).mean()

    alphas = [*kandydaci_alfa(X, y)[::4], *paths[0][-3:]]  # the tree changes exactly at the last three
    assert [outcome(float(written(alpha, paths))) for alpha in alphas] == [outcome(alpha) for alpha in alphas]


@pytest.mark.parametrize(
    ("changes", "alpha", "text"),
    [([0.1], 0.00123449, "0.001234"), ([0.00123449], 0.00123449, "0.001235"), ([1e-8, 3e-8], 2.1e-8, "0.00000002")],
)
def test_an_alpha_has_no_more_digits_than_it_needs(changes, alpha, text):
    assert written(alpha, [changes]) == text


def test_a_tree_too_large_to_read_is_not_drawn():
    tree = DecisionTreeClassifier(random_state=42).fit(*sample(4000))
    shown = tree_figure(tree, "drzewo", pytest.fail)
    assert "za duże" in shown and f"{tree.get_n_leaves()} liś" in shown and "<img" not in shown


@pytest.mark.slow
def test_the_largest_trees_that_are_drawn_keep_the_page_light():
    tree = DecisionTreeClassifier(max_leaf_nodes=MOST_LEAVES, random_state=42).fit(*sample(4000))
    shown = tree_figure(tree, "drzewo", lambda: plot_tree(tree, feature_names=FEATURES, ax=plt.figure().gca())[0].axes)
    assert "<img" in shown and len(shown) < 1_000_000  # a page has five trees, and three of them are far smaller


@pytest.mark.parametrize(("layout", "options"), [(None, {}), ("constrained", {"fontsize": 30, "node_ids": True})])
def test_no_node_covers_another_or_leaves_the_sheet(layout, options):
    tree = DecisionTreeClassifier(max_depth=4, random_state=42).fit(*sample(300))
    drawing, axes = plt.subplots(figsize=(18, 9), layout=layout)
    nodes = [text for text in plot_tree(tree, feature_names=FEATURES, ax=axes, **options) if text.get_bbox_patch()]
    tree_figure(tree, "drzewo", lambda: drawing)
    drawing.draw_without_rendering()
    boxes = [node.get_bbox_patch().get_window_extent() for node in nodes]
    assert not any(first.overlaps(second) for first, second in combinations(boxes, 2))
    assert all(drawing.bbox.contains(*corner) for box in boxes for corner in box.corners())
    assert {node.get_fontsize() for node in nodes} == {11}


@pytest.mark.parametrize("filled", [True, False])
def test_a_node_has_the_colour_of_its_class_in_the_other_figures(filled):
    tree = DecisionTreeClassifier(max_depth=3, random_state=42).fit(*sample(300))
    drawing, axes = plt.subplots()
    nodes = [text for text in plot_tree(tree, filled=filled, ax=axes) if text.get_bbox_patch()]
    shown = tree_figure(tree, "drzewo", lambda: drawing)
    red, _, blue, _ = np.array([node.get_bbox_patch().get_facecolor() for node in nodes]).T
    lead_of_the_ill = np.diff(tree.tree_.value[:, 0]).ravel()
    assert np.sign(red - blue).tolist() == np.sign(filled * lead_of_the_ill).tolist()
    assert ("brak cukrzycy" in shown) == filled
