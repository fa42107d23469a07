"""Each task's part of the report. These files ship to students, so they hold no solution."""

NOTE = "Wynik modelu to jego średnia dokładność w walidacji krzyżowej na zbiorze uczącym, chyba że napisano inaczej."

# By a question's heading, the steps whose views bring its evidence.
EVIDENCE = {
    "Zadanie 2": ("narysuj_drzewo", "porownaj_glebokosci", "glebokosc_nasycenia"),
    "Zadanie 3": ("najlepsza_alfa",),
    "Zadanie 4": ("porownaj_glebokosci", "najlepsza_alfa", "ocen_liczbe_drzew"),
    "Zadanie 5": ("ocen_max_features", "przewaga_nad_baggingiem", "cechy_w_korzeniach"),
    "Zadanie 6": ("ocen_boosting", "przyrost_z_iteracji"),
    "Zadanie 7": ("dodaj_szum", "ranking_gini", "porownaj_waznosci"),
    "Pytanie 1": ("ocen_liczbe_drzew",),
    "Pytanie 2": ("ocen_liczbe_drzew", "ocen_boosting"),
    "Pytanie 3": ("ocen_liczbe_drzew",),
    "Pytanie 4": ("porownaj_waznosci",),
    "Pytanie 5": ("porownaj_glebokosci", "ocen_boosting", "cena_prostoty", "kto_ma_racje", "najblizsza_zmiana"),
    "Pytanie 6": ("ranking_gini",),
}

LONGEST_FIRST = ("zadanie5", "zadanie6", "zadanie7", "zadanie4", "zadanie3", "zadanie2")
