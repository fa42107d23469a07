"""The measurements behind the model answers. Each model is fitted once, and a forest stands in for its first trees."""

from functools import cached_property

import numpy as np
import pandas as pd
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.inspection import permutation_importance
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.tree import DecisionTreeClassifier

from kata.drzewa.dane import foldy, kandydaci_alfa, podzial, wczytaj
from rozwiazania.dodatek4 import waznosc_grup


def tree(**settings):
    return DecisionTreeClassifier(**{"random_state": 42} | settings)


def forest(trees=100, **settings):
    return RandomForestClassifier(trees, random_state=42, **settings)


def boosting(rate, iterations):
    return HistGradientBoostingClassifier(learning_rate=rate, max_iter=iterations, random_state=42)


def votes(fitted, X):
    """Each tree's probability of the second class: a row for each tree."""
    return np.array([one.predict_proba(X.to_numpy())[:, 1] for one in fitted.estimators_])


def accuracy_by_size(fitted, X, y):
    """Of the first 1, 2, 3... trees, which are the trees of a smaller forest with the same seed."""
    sizes = np.arange(1, len(fitted.estimators_) + 1)
    majority = votes(fitted, X).cumsum(axis=0) > sizes[:, None] / 2
    return pd.Series((majority == y.to_numpy()).mean(axis=1), sizes)


def gini_importances(fitted):
    return pd.Series(fitted.feature_importances_, fitted.feature_names_in_)


class Measurements:
    def __init__(self, path):
        self.path, self.is_original = path, path is not None
        self.X, self.X_test, self.y, self.y_test = podzial(path)
        parts = train_test_split(self.X, self.y, test_size=0.25, stratify=self.y, random_state=42)  # the lesson's
        self.X_fit, self.X_val, self.y_fit, self.y_val = parts

    def score(self, model, X=None):
        return cross_val_score(model, self.X if X is None else X, self.y, cv=foldy()).mean()

    def folds(self):
        for fit, held in foldy().split(self.X, self.y):
            yield self.X.iloc[fit], self.y.iloc[fit], self.X.iloc[held], self.y.iloc[held]

    def sized(self, **settings):
        fitted = tree(**settings).fit(self.X, self.y)
        return {"score": self.score(tree(**settings)), "leaves": fitted.get_n_leaves(), "depth": fitted.get_depth()}

    def permuted(self, fitted, X_test, columns):
        """Every column is shuffled from the same seed, so leaving the others out changes no figure."""

        def score(model, shuffled, y):
            return model.score(X_test.assign(**shuffled), y)

        part = X_test[columns]
        return permutation_importance(
            fitted, part, self.y_test, scoring=score, n_repeats=10, random_state=42
        ).importances_mean

    def permuted_together(self, fitted, X_test, columns):
        return waznosc_grup(fitted, X_test, self.y_test, {"all": columns}, np.random.default_rng(42))["all"]

    @cached_property
    def by_depth(self):
        return pd.DataFrame([self.sized(max_depth=depth) for depth in (2, 4, 6, None)], [2, 4, 6, "any"])

    @cached_property
    def by_alpha(self):
        alphas = kandydaci_alfa(self.X, self.y)
        return pd.DataFrame([self.sized(ccp_alpha=alpha) for alpha in alphas], alphas)

    @cached_property
    def forest_folds(self):
        """A row for each number of trees, and a column for each fold."""
        trees = 200 if self.is_original else 100  # the answers speak of a larger forest only there
        return pd.concat([accuracy_by_size(forest(trees).fit(X, y), *held) for X, y, *held in self.folds()], axis=1)

    @cached_property
    def by_forest_size(self):
        return self.forest_folds.mean(axis=1)

    @cached_property
    def boosting_folds(self):
        """For each learning rate, a row for each number of iterations and a column for each fold."""

        def staged(rate, X, y, X_held, y_held):
            stages = boosting(rate, 200).fit(X, y).staged_predict(X_held)
            return pd.Series([(stage == y_held.to_numpy()).mean() for stage in stages], range(1, 201))

        return {rate: pd.concat([staged(rate, *fold) for fold in self.folds()], axis=1) for rate in (0.01, 0.1, 0.5)}

    @cached_property
    def by_rate(self):
        return pd.DataFrame({rate: folds.mean(axis=1) for rate, folds in self.boosting_folds.items()})

    @cached_property
    def whole_forest(self):
        return forest().fit(self.X, self.y)

    @cached_property
    def held_out_forest(self):
        return forest(1000).fit(self.X_fit, self.y_fit)

    @cached_property
    def held_out_bagging(self):
        return forest(max_features=None).fit(self.X_fit, self.y_fit)

    def errors(self, fitted):
        """Whether each of the first 100 trees errs on each validation row."""
        return (votes(fitted, self.X_val)[:100] > 0.5) != self.y_val.to_numpy()

    @cached_property
    def with_identifier(self):
        return wczytaj(self.path).loc[self.X.index, ["PatientID", *self.X.columns]]
