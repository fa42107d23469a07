from functools import cache

from matplotlib.figure import Figure

from kata import pages
from kata.drzewa.scene import BLUE, ORANGE, Scene, View

_ROWS, _TREES, _RATES = 2000, 100, (0.05, 1.0)


@cache
def _model(scene: Scene, rate: float) -> tuple[float, list]:
    X, _, y, _ = scene.holdout(_ROWS)
    return scene.call("boosting", X, y, _TREES, rate)


def boosting(scene: Scene) -> View:
    start, trees = _model(scene, _RATES[0])
    yield f"Model zaczyna od średniej {start:.4f} i dokłada {len(trees)} drzew, trenowanych na próbce wierszy uczących."


def krzywa_bledu(scene: Scene) -> View:
    X, X_other, y, y_other = scene.holdout(_ROWS)
    charts, sentences = [], []
    for rate in _RATES:
        training = scene.call("krzywa_bledu", *_model(scene, rate), rate, X, y)
        validation = scene.call("krzywa_bledu", *_model(scene, rate), rate, X_other, y_other)
        axes = Figure(figsize=(5.5, 3.4), layout="constrained").subplots()
        axes.plot(range(1, _TREES + 1), training, color=BLUE, label="wiersze uczące")
        axes.plot(range(1, _TREES + 1), validation, "--", color=ORANGE, label="wiersze walidacyjne")
        axes.set(xlabel="liczba drzew", ylabel="błąd średniokwadratowy", ylim=(0, max(0.25, validation.max())))
        axes.legend()
        charts.append(pages.figure(axes, f"Tempo uczenia {rate:g}"))
        sentences.append(
            f"Przy tempie {rate:g} błąd walidacyjny jest najmniejszy po drzewie numer {validation.argmin() + 1} "
            f"({validation.min():.4f}). Na końcu wynosi {validation[-1]:.4f}, a uczący {training[-1]:.4f}."
        )
    yield pages.block("side_by_side", charts)
    yield from sentences
