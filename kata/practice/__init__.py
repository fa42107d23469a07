"""The student's verbs: `sledz`, `podpowiedz` and `pokaz`."""
