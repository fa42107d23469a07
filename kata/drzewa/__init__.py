"""The topic: all that knows about trees and patients. `kurs.toml` names it, and no other part imports it."""

# The runner's child loads these before its first job.
LIBRARIES = ("matplotlib.pyplot", "sklearn.ensemble", "sklearn.inspection")


def rehearse() -> None:
    """An idle child calls this, since the libraries load still more at their first use."""
    import matplotlib.pyplot as plt
    import pandas as pd
    from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
    from sklearn.model_selection import cross_val_score

    X, y = pd.DataFrame({"a": [0, 1] * 2, "b": [0.0, 0.0, 1.0, 1.0]}), pd.Series([0, 1] * 2)
    for model in (HistGradientBoostingClassifier(max_iter=1), RandomForestClassifier(1)):
        cross_val_score(model, X, y, cv=2)
    X.assign(y=y).pivot(index="a", columns="b", values="y")
    figure, _ = plt.subplots()
    figure.canvas.draw()
    plt.close(figure)
