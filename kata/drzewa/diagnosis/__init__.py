"""The rules of diagnosis that know about trees, and what the engine's general rules need to know about each step."""

from kata.diagnosis.rules.figures import Plot
from kata.drzewa.diagnosis import (
    draws,
    ensembles,
    growth,
    impurity,
    legibility,
    recastings,
    shuffles,
    tables,
    trainings,
    walks,
)

EXCEPTION_RULES = [growth.no_depth_limit, shuffles.fitted_again]
RESULT_RULES = [draws.what_was_drawn, shuffles.what_was_shuffled, growth.how_it_grew, legibility.missed_a_side]
ASSUMPTIONS, DISGUISES = recastings.ASSUMPTIONS, recastings.DISGUISES
TRAININGS = trainings.TRAININGS
PROBES = impurity.PROBES | tables.PROBES | walks.PROBES | ensembles.PROBES | legibility.PROBES
PLOTS = {
    "wykres_alfy": Plot("ccp_alpha", "srednia_cv"),
    "wykres_liczby_drzew": Plot("n_estimators", "srednia_cv", "odchylenie_cv"),
}
