"""Co silnik ma wiedzieć o krokach, żeby nazwać więcej pomyłek."""

from kata.diagnosis.models.fits import Training

TRAININGS = {"wytrenuj_model": Training("LogisticRegression")}
