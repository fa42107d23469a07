"""The topic: all that knows about trees and patients. `kurs.toml` names it, and no other part imports it."""

# The runner's child loads these before its first job.
LIBRARIES = ("matplotlib.pyplot", "sklearn.ensemble", "sklearn.inspection")
