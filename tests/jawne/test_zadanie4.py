import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier

from kata.checks import jest_liczba, przypadek
from kata.checks.modele import Walidacja, trenuje_tylko
from kata.checks.przyklady import tabela
from kata.checks.rysunki import osie_z_punktami, sprawdz_podpisy, sprawdz_rozrzut, sprawdz_widocznosc
from kata.drzewa.modele import spowolniony_las

LAS = RandomForestClassifier(random_state=42)


def wyniki(n_estimators, srednia_cv, odchylenie_cv=None):
    odchylenia, czasy = odchylenie_cv or [0.03] * len(srednia_cv), [liczba / 20 for liczba in n_estimators]
    return tabela(n_estimators=n_estimators, srednia_cv=srednia_cv, odchylenie_cv=odchylenia, czas_s=czasy)


@pytest.fixture(scope="module")
def liczby_drzew():
    return [4, 1, 2]


@pytest.fixture(scope="module")
def wzorzec(X, y, cv, liczby_drzew):
    return Walidacja(LAS, X, y, cv, [{"n_estimators": liczba} for liczba in liczby_drzew])


@pytest.fixture(scope="module")
def krzywa():
    return wyniki([20, 2, 80, 7], [0.9123, 0.8456, 0.9234, 0.8912], [0.0121, 0.0312, 0.0083, 0.0204])


def test_lasy_maja_ziarno_42(ocen_liczbe_drzew, X, y, cv, liczby_drzew):
    trenuje_tylko(ocen_liczbe_drzew, (X, y, cv, liczby_drzew), LAS, dowolne=["n_estimators"])


def test_tabela_ma_kolumny_z_opisu(ocen_liczbe_drzew, X, y, cv, liczby_drzew):
    wynik = ocen_liczbe_drzew(X, y, cv, liczby_drzew).jako(pd.DataFrame)
    wynik.ma_nazwy("n_estimators", "srednia_cv", "odchylenie_cv", "czas_s")


def test_wiersze_sa_w_podanej_kolejnosci(ocen_liczbe_drzew, X, y, cv, liczby_drzew):
    tropy = {"To wartości domyślne. Użyj argumentu liczby_drzew.": [1, 5, 10, 25, 50, 100, 200]}
    kolumna = ocen_liczbe_drzew(X, y, cv, liczby_drzew).ustawienia("n_estimators")
    kolumna.rowna_sie(liczby_drzew, "Jeden wiersz na wartość, w podanej kolejności.", tropy)


def test_srednia_pochodzi_z_podanych_foldow(ocen_liczbe_drzew, X, y, cv, liczby_drzew, wzorzec):
    wzorzec.sprawdz_srednie(ocen_liczbe_drzew(X, y, cv, liczby_drzew))


def test_odchylenie_pochodzi_z_podanych_foldow(ocen_liczbe_drzew, X, y, cv, liczby_drzew, wzorzec):
    wzorzec.sprawdz_odchylenia(ocen_liczbe_drzew(X, y, cv, liczby_drzew))


def test_czas_mierzy_walidacje_jednego_wiersza(ocen_liczbe_drzew, paski, cv):
    dlugo = ocen_liczbe_drzew.wspomina("microsecond")  # tylko wtedy warto czekać ponad sekundę
    with spowolniony_las(n_estimators=2, opoznienie=0.2 if dlugo else 0.025) as sekundy:
        wynik = ocen_liczbe_drzew.od_nowa(*paski, cv, [2, 1])
    czasy, luz = wynik.kolumna("czas_s"), 0.02
    czasy.wymagaj(all(map(jest_liczba, czasy.wartosc)), "Liczby sekund.", "W kolumnie czas_s nie ma liczb.")
    najkrocej = cv.n_splits * sum(min(pomiary, default=0) for pomiary in sekundy.values())
    czasy.wymagaj(
        not (dlugo and abs(czasy.wartosc[0]) < 1 <= najkrocej),
        "W pierwszym wierszu ponad sekunda, bo test spowolnił trenowanie i ocenę tego lasu.",
        "Mikrosekundy to tylko ułamek sekundy, więc pełne sekundy przepadają. Użyj (koniec - start).total_seconds().",
    )
    czasy.wymagaj(min(czasy.wartosc) >= 0, "Nieujemne liczby sekund.", "Czas jest ujemny: odejmij start od końca.")
    czasy.wymagaj(
        czasy.wartosc[0] >= najkrocej - luz,
        f"W pierwszym wierszu co najmniej {najkrocej - luz:.2f} s, bo test spowolnił trenowanie i ocenę tego lasu.",
        "czas_s jest krótszy niż walidacja. Pomiar ma objąć trenowanie i ocenę na wszystkich foldach wiersza, "
        "według zegara (time.perf_counter), a nie czasu procesora.",
    )
    czasy.wymagaj(
        sum(czasy.wartosc) <= wynik.sekundy + luz,
        f"Łącznie najwyżej {wynik.sekundy:.2f} s, bo tyle trwało całe wywołanie.",
        "czas_s to odczyt zegara, a nie różnica odczytów, albo nie jest podany w sekundach."
        if czasy.wartosc[0] > wynik.sekundy + luz
        else "Pomiary różnych wierszy obejmują ten sam czas. Uruchamiaj stoper od nowa dla każdego.",
    )


def test_wykres_pokazuje_srednia_wzgledem_liczby_drzew(wykres_liczby_drzew, krzywa):
    zasada = "Dla każdego wiersza punkt (n_estimators, srednia_cv)."
    osie_z_punktami(wykres_liczby_drzew(krzywa), krzywa["n_estimators"], krzywa["srednia_cv"], zasada)


def test_rozrzut_to_jedno_odchylenie_w_kazda_strone(wykres_liczby_drzew, krzywa):
    wynik, x, srednie = wykres_liczby_drzew(krzywa), krzywa["n_estimators"], krzywa["srednia_cv"]
    sprawdz_rozrzut(wynik, osie_z_punktami(wynik, x, srednie), x, srednie, krzywa["odchylenie_cv"])


def test_punkty_mieszcza_sie_w_zakresie_osi(wykres_liczby_drzew):
    """Punkty leżą w zakresie wyników obu tabel kursu, więc osie dobrane do którejś z nich są poprawne."""
    typowe = wyniki([1, 10, 200], [0.8912, 0.9162, 0.9263], [0.0091, 0.0048, 0.0052])
    sprawdz_widocznosc(wykres_liczby_drzew(typowe), typowe["n_estimators"], typowe["srednia_cv"])


def test_obie_osie_sa_podpisane(wykres_liczby_drzew, krzywa):
    wynik = wykres_liczby_drzew(krzywa)
    sprawdz_podpisy(wynik, osie_z_punktami(wynik, krzywa["n_estimators"], krzywa["srednia_cv"]))


def test_wygrywa_najmniejszy_z_prawie_najlepszych_lasow(punkt_nasycenia):
    wynik = punkt_nasycenia(wyniki([5, 20, 50, 70, 90], [0.8, 0.897, 0.9, 0.898, 0.8]))
    wynik.rowna_sie(20, "Wystarczy wynik 0.9 - 0.005 = 0.895.")


def test_kolejnosc_wierszy_nie_ma_znaczenia(punkt_nasycenia):
    wynik = punkt_nasycenia(wyniki([120, 8, 30, 45, 70, 6], [0.9, 0.8948, 0.898, 0.85, 0.896, 0.8947]))
    wynik.rowna_sie(30, "Wynik co najmniej 0.895 mają lasy o 120, 30 i 70 drzewach.")


@przypadek("mniejszy las liczył się dłużej; czas nie wpływa na wybór")
def test_czas_nie_wplywa_na_wybor(punkt_nasycenia):
    wynik = punkt_nasycenia(wyniki([10, 12], [0.9, 0.9]).assign(czas_s=[0.7, 0.6]))
    wynik.rowna_sie(10, "Wygrywa mniejszy las.")


@pytest.mark.parametrize(("tolerancja", "liczba"), [(0.125, 30), (0.25, 10), (0, 80)])
def test_wynik_na_granicy_tolerancji_wystarcza(punkt_nasycenia, tolerancja, liczba):
    wynik = punkt_nasycenia(wyniki([10, 30, 50, 80], [0.625, 0.75, 0.873046875, 0.875]), tolerancja)
    wynik.rowna_sie(liczba, f"Wystarczy wynik równy {0.875 - tolerancja}.")
