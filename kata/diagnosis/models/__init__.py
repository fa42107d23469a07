"""The rules about any scikit-learn model. They are offered as a topic's are, and only in a run that uses it."""

import copy

import numpy as np
import pandas as pd

from kata.diagnosis.models import exceptions, fits
from kata.diagnosis.rules.assumptions import Arguments


def _model_with_names(arguments: Arguments) -> Arguments:
    (name,) = (name for name, value in arguments.items() if hasattr(value, "n_features_in_"))
    (names,) = (value for value in arguments.values() if isinstance(value, list | pd.Index | pd.Series))
    if hasattr(arguments[name], "feature_names_in_"):
        return {}
    model = copy.copy(arguments[name])
    model.feature_names_in_ = np.array(names.index if isinstance(names, pd.Series) else names)
    return {name: model}


EXCEPTION_RULES, RESULT_RULES, import_line = exceptions.RULES, [fits.what_the_code_did], exceptions.import_line
ASSUMPTIONS = {
    "Kod zakłada, że model zna nazwy cech, a ten wytrenowano na tablicy. Weź nazwy z argumentów.": _model_with_names
}
LOOK_ALIKE_NAMES = [("importances_mean", "importances_std"), ("test_score", "train_score")]
