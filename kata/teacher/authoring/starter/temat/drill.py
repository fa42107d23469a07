"""Pytania dla polecenia `kata przepytaj`."""

from fractions import Fraction
from random import Random

from kata.practice.drill.question import Kind, Question


def z_tabeli_pomylek(los: Random) -> Question:
    alarmy, przeoczenia, wykryte = los.randint(2, 9), los.randint(2, 9), los.randint(10, 20)
    return Question(
        "Tabela opisuje 50 odpowiedzi modelu. Jaka ich część jest błędna?",
        Fraction(alarmy + przeoczenia, 50),
        f"Pomyłki leżą poza przekątną: ({alarmy} + {przeoczenia})/50.",
        table=[
            ["", "model: 0", "model: 1"],
            ["naprawdę 0", 50 - alarmy - przeoczenia - wykryte, alarmy],
            ["naprawdę 1", przeoczenia, wykryte],
        ],
    )


KINDS = [Kind("zadanie1", z_tabeli_pomylek)]
