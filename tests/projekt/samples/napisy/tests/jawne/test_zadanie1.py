def test_ostatni_znak_staje_sie_pierwszym(odwroc):
    odwroc("las").rowna_sie("sal", "Znaki idą od końca.")


def test_polskie_litery_tez_sie_licza(policz_samogloski, slowa):
    for slowo, liczba in zip(slowa, [2, 1, 3], strict=True):
        assert policz_samogloski(slowo).wartosc == liczba
