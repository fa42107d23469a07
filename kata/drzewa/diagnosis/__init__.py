"""The rules of diagnosis that know about trees, and what the engine's general rules need to know about each step."""

from kata.diagnosis.rules.figures import Plot
from kata.drzewa.diagnosis import draws, ensembles, impurity, recastings, shuffles, slips, tables, trainings

EXCEPTION_RULES = slips.RULES
RESULT_RULES = [draws.what_was_drawn, shuffles.what_was_shuffled, slips.walks_without_children, slips.positions_negated]
ASSUMPTIONS = recastings.ASSUMPTIONS
TRAININGS = trainings.TRAININGS
PROBES = impurity.PROBES | tables.PROBES | ensembles.PROBES
PLOTS = {
    "wykres_alfy": Plot("ccp_alpha", "srednia_cv"),
    "wykres_liczby_drzew": Plot("n_estimators", "srednia_cv", "odchylenie_cv"),
}
LOOK_ALIKE_NAMES = [
    ("children_left", "children_right"),
    ("feature", "threshold", "impurity"),
    ("get_n_leaves", "get_depth"),
    ("n_leaves", "node_count", "max_depth"),
    ("lewe", "prawe"),
    ("cecha", "prog"),
    ("szum_ciagly", "szum_binarny"),
    ("<=", ">", "<", ">="),
]
FORGOTTEN_KEYWORDS = {
    "bincount": ["minlength=len(kolumny)"],
    "plot_tree": ["ax=ax"],
    **{name: ["size=len(X)"] for name in ("normal", "integers", "choice")},
    **{name: ["index=X.index", "index=X.columns", "index=kolumny"] for name in ("Series", "DataFrame")},
}
