"""Each task's part of the report. These files ship to students, so they hold no solution."""

NOTE = "Wynik modelu to jego średnia dokładność w walidacji krzyżowej na zbiorze uczącym, chyba że napisano inaczej."
