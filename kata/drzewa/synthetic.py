"""Made-up patients. `python -m kata.drzewa.synthetic PLIK [WIERSZE]` writes the course's table."""

import sys
from typing import NamedTuple

import numpy as np
import pandas as pd

from kata.drzewa.table import LABEL

COURSE_SEED = 1
_SWAPPED_PROFILES = 0.03  # label noise: without it an unpruned tree does not overfit enough to show

Mixture = list[tuple[float, float, float]]  # log-normal components: weight, median, sigma


class Feature(NamedTuple):
    low: float
    high: float
    decimals: int
    healthy: Mixture
    diabetic: Mixture
    shift: int = 0


_FEATURES = {
    "Pregnancies": Feature(0, 14, 0, [(0.65, 1.4, 0.4), (0.35, 8.5, 0.25)], [(0.12, 1.4, 0.4), (0.88, 5, 0.35)], -1),
    "PlasmaGlucose": Feature(44, 192, 0, [(1, 94, 0.21)], [(0.25, 100, 0.2), (0.75, 138, 0.15)]),
    "DiastolicBloodPressure": Feature(24, 117, 0, [(0.45, 54, 0.16), (0.55, 84, 0.1)], [(1, 70, 0.14)]),
    "TricepsThickness": Feature(7, 92, 0, [(0.4, 11, 0.25), (0.6, 39, 0.22)], [(1, 26, 0.4)]),
    "SerumInsulin": Feature(14, 796, 0, [(0.55, 36, 0.4), (0.45, 170, 0.5)], [(1, 125, 0.7)]),
    "BMI": Feature(18, 56, 2, [(0.45, 21.5, 0.07), (0.55, 40, 0.12)], [(1, 31, 0.16)]),
    "DiabetesPedigree": Feature(0.078, 2.3, 3, [(0.65, 0.16, 0.35), (0.35, 0.65, 0.4)], [(1, 0.38, 0.65)]),
    "Age": Feature(21, 77, 0, [(0.7, 24, 0.07), (0.3, 42, 0.28)], [(0.2, 24, 0.07), (0.8, 39, 0.25)]),
}


def generate(rows: int, seed: int | np.random.Generator) -> pd.DataFrame:
    rng = np.random.default_rng(seed)
    labels = rng.permutation(np.arange(rows) < rows // 3)
    looks_diabetic = labels ^ (rng.random(rows) < _SWAPPED_PROFILES)
    columns: dict[str, np.ndarray] = {"PatientID": 1_000_000 + rng.choice(1_000_000, rows, replace=False)}
    for name, feature in _FEATURES.items():
        values = np.empty(rows)
        for profile, mixture in ((~looks_diabetic, feature.healthy), (looks_diabetic, feature.diabetic)):
            values[profile] = _draw(feature, mixture, profile.sum(), rng)
        columns[name] = values if feature.decimals else values.astype("int64")
    return pd.DataFrame({**columns, LABEL: labels.astype("int64")})


def _draw(feature: Feature, mixture: Mixture, size: int, rng: np.random.Generator) -> np.ndarray:
    weights, medians, sigmas = np.array(mixture).T
    component = rng.choice(len(mixture), size, p=weights)
    values = (medians[component] * np.exp(sigmas[component] * rng.standard_normal(size))).round(feature.decimals)
    values += feature.shift
    outside = (values < feature.low) | (values > feature.high)
    if outside.any():  # drawn again, since clipping would pile patients up at the limits
        values[outside] = _draw(feature, mixture, outside.sum(), rng)
    return values


if __name__ == "__main__":
    size = int(sys.argv[2]) if len(sys.argv) > 2 else 10_000
    generate(size, COURSE_SEED).to_csv(sys.argv[1], index=False, lineterminator="\n")
