from kata.diagnosis.models.fits import Training
from kata.diagnosis.rules.figures import Plot

TRAININGS = {"ocen_kary": Training("Ridge", {"kary": "alpha"}, scoring="neg_root_mean_squared_error")}
PLOTS = {"wykres_kar": Plot("alpha", "rmse_cv", "rmse_std")}
