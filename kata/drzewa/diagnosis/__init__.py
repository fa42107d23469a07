"""The rules of diagnosis that know about trees, and the topic's words for the engine's general rules."""

from kata.drzewa.diagnosis import drawings, draws, fits, library, probes, shuffles
from kata.drzewa.diagnosis.easings import ASSUMPTIONS
from kata.drzewa.diagnosis.library import import_line

__all__ = ["ASSUMPTIONS", "import_line"]

EXCEPTION_RULES = library.RULES
RESULT_RULES = [
    *drawings.RULES,
    fits.what_the_code_did,
    draws.what_was_drawn,
    shuffles.what_was_shuffled,
    probes.look_alike,
    library.walks_without_children,
    library.positions_negated,
]

LOOK_ALIKE_NAMES = [
    ("children_left", "children_right"),
    ("feature", "threshold", "impurity"),
    ("get_n_leaves", "get_depth"),
    ("n_leaves", "node_count", "max_depth"),
    ("importances_mean", "importances_std"),
    ("test_score", "train_score"),
    ("normal", "uniform", "random"),
    ("set_xlabel", "set_ylabel"),
    ("xlabel", "ylabel"),
    ("lewe", "prawe"),
    ("cecha", "prog"),
    ("szum_ciagly", "szum_binarny"),
    ("<=", ">", "<", ">="),
]
FORGOTTEN_KEYWORDS = {
    "bincount": ["minlength=len(kolumny)"],
    "plot_tree": ["ax=ax"],
    "plot": ["ax=ax"],
    **{name: ["size=len(X)"] for name in ("normal", "integers", "choice")},
    **{name: ["index=X.index", "index=X.columns", "index=kolumny"] for name in ("Series", "DataFrame")},
}
