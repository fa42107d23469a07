import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from kata.checks import DOKLADNIE, pasuje, przypadek
from kata.checks.modele import Walidacja, sprawdz_roznice, trenuje_tylko
from kata.checks.przyklady import tabela
from kata.checks.rysunki import osie_z_punktami, sprawdz_podpisy, sprawdz_widocznosc

DRZEWO = DecisionTreeClassifier(random_state=42)
OGRANICZONE = DecisionTreeClassifier(max_depth=5, min_samples_leaf=10, random_state=42)


def wyniki(ccp_alpha, srednia_cv, liczba_lisci):
    odchylenia = np.linspace(0.03, 0.01, len(ccp_alpha)).round(4)
    return tabela(ccp_alpha=ccp_alpha, srednia_cv=srednia_cv, odchylenie_cv=odchylenia, liczba_lisci=liczba_lisci)


@pytest.fixture(scope="module")
def alfy():
    return np.array([0.0123456789, 0.0, 0.0456789123])


@pytest.fixture(scope="module")
def wzorzec(X, y, cv, alfy):
    return Walidacja(DRZEWO, X, y, cv, [{"ccp_alpha": alfa} for alfa in alfy])


@pytest.fixture(scope="module")
def krzywa():
    return wyniki([0.01, 0.00012345, 0.1, 0.001], [0.9123, 0.8567, 0.7012, 0.8834], [12, 90, 2, 40])


def test_oceniane_drzewa_maja_ziarno_42_i_podane_alfy(ocen_alfy, X, y, cv, alfy):
    trenuje_tylko(ocen_alfy, (X, y, cv, alfy), DRZEWO, ccp_alpha=alfy)


def test_tabela_ma_kolumny_z_opisu(ocen_alfy, X, y, cv, alfy):
    wynik = ocen_alfy(X, y, cv, alfy).jako(pd.DataFrame)
    wynik.ma_nazwy("ccp_alpha", "srednia_cv", "odchylenie_cv", "liczba_lisci")


def test_wiersze_sa_w_podanej_kolejnosci(ocen_alfy, X, y, cv, alfy):
    kolumna = ocen_alfy(X, y, cv, alfy).ustawienia("ccp_alpha")
    kolumna.rowna_sie(list(alfy), "Jeden wiersz na kandydata, w podanej kolejności.", tolerancja=DOKLADNIE)


def test_kolejne_wywolanie_zaczyna_od_pustej_tabeli(ocen_alfy, X, y, cv, alfy):
    ocen_alfy(X, y, cv, alfy)
    ocen_alfy(X, y, cv, np.array([0.125])).ustawienia("ccp_alpha").rowna_sie([0.125], "Tylko wiersze z tego wywołania.")


def test_srednia_pochodzi_z_podanych_foldow(ocen_alfy, X, y, cv, alfy, wzorzec):
    wzorzec.sprawdz_srednie(ocen_alfy(X, y, cv, alfy))


def test_odchylenie_pochodzi_z_podanych_foldow(ocen_alfy, X, y, cv, alfy, wzorzec):
    wzorzec.sprawdz_odchylenia(ocen_alfy(X, y, cv, alfy))


def test_liscie_opisuja_drzewo_z_calego_X(ocen_alfy, X, y, cv, alfy, wzorzec):
    wezly = [drzewo.tree_ for drzewo in wzorzec.modele]
    tropy = {
        "To liczba wszystkich węzłów, a nie liści.": [drzewo.node_count for drzewo in wezly],
        "To głębokość, a nie liczba liści.": [drzewo.max_depth for drzewo in wezly],
    }
    kolumna = ocen_alfy(X, y, cv, alfy).kolumna("liczba_lisci")
    kolumna.rowna_sie([drzewo.n_leaves for drzewo in wezly], "Tyle liści ma drzewo wytrenowane na całym X.", tropy)


def test_wygrywa_wiersz_o_najwyzszej_sredniej(najlepsza_alfa):
    wynik = najlepsza_alfa(wyniki([0.2, 0.1, 0.00123456789, 0.0001], [0.6, 0.7, 0.9, 0.8], [1, 2, 30, 90]))
    wynik.rowna_sie(0.00123456789, "Ta alfa ma najwyższą średnią, 0.9.", tolerancja=DOKLADNIE)


@pytest.mark.parametrize("remisujace", [[0.01, 0.03, 0.02], [0.03, 0.01, 0.02], [0.02, 0.01, 0.03]])
@przypadek("kilka alf remisuje; ma wtedy wygrać największa")
def test_przy_remisie_wygrywa_wieksza_alfa(najlepsza_alfa, remisujace):
    wynik = najlepsza_alfa(wyniki([*remisujace, 0.1], [0.875, 0.875, 0.875, 0.75], [6, 6, 6, 2]))
    wynik.rowna_sie(0.03, "Trzy wiersze remisują, więc wygrywa największa z ich alf.", tolerancja=DOKLADNIE)


@przypadek("średnie różnią się bardzo mało; porównuj je bez zaokrąglania i bez tolerancji")
def test_prawie_remis_nie_jest_remisem(najlepsza_alfa):
    wynik = najlepsza_alfa(wyniki([0.01, 0.02], [0.875 + 2**-15, 0.875], [9, 6]))
    wynik.rowna_sie(0.01, "Ta alfa ma odrobinę wyższą średnią.", tolerancja=DOKLADNIE)


def test_po_spadku_wynik_moze_znow_wzrosnac(najlepsza_alfa):
    wynik = najlepsza_alfa(wyniki([0.001, 0.01, 0.03, 0.1], [0.8, 0.75, 0.85, 0.6], [40, 20, 6, 2]))
    wynik.rowna_sie(0.03, "Ta alfa ma najwyższą średnią, 0.85.", tolerancja=DOKLADNIE)


def test_wybrana_alfa_maksymalizuje_wynik_walidacji(najlepsza_alfa, alfy, wzorzec):
    wynik = najlepsza_alfa(wyniki(alfy, wzorzec.srednie, [drzewo.get_n_leaves() for drzewo in wzorzec.modele]))
    najlepsze = np.array(alfy)[wzorzec.srednie >= wzorzec.srednie.max() - DOKLADNIE]
    wynik.wymagaj(
        any(pasuje(wynik.wartosc, alfa, DOKLADNIE) for alfa in najlepsze),
        f"{najlepsze.max()}\nLiczy się wynik walidacji. Na wierszach uczących zawsze wygrałaby najmniejsza alfa.",
    )


def test_wykres_pokazuje_srednia_wzgledem_alfy(wykres_alfy, krzywa):
    zasada = "Dla każdego wiersza punkt (ccp_alpha, srednia_cv)."
    osie_z_punktami(wykres_alfy(krzywa), krzywa["ccp_alpha"], krzywa["srednia_cv"], zasada)


def test_os_x_jest_logarytmiczna(wykres_alfy, krzywa):
    wynik = wykres_alfy(krzywa)
    osie = osie_z_punktami(wynik, krzywa["ccp_alpha"], krzywa["srednia_cv"])
    trop = "Oś x nie ma skali logarytmicznej." + (" Ma ją oś y." if osie.get_yscale() == "log" else "")
    wynik.czesc("skala osi x", osie.get_xscale()).wymagaj(osie.get_xscale() == "log", "'log' (set_xscale).", trop)


def test_punkty_mieszcza_sie_w_zakresie_osi(wykres_alfy):
    """Punkty leżą w zakresie wyników obu tabel kursu, więc osie dobrane do którejś z nich są poprawne."""
    typowe = wyniki([0.0005, 0.001, 0.01], [0.8912, 0.8901, 0.8723], [90, 30, 7])
    sprawdz_widocznosc(wykres_alfy(typowe), typowe["ccp_alpha"], typowe["srednia_cv"])


def test_obie_osie_sa_podpisane(wykres_alfy, krzywa):
    wynik = wykres_alfy(krzywa)
    sprawdz_podpisy(wynik, osie_z_punktami(wynik, krzywa["ccp_alpha"], krzywa["srednia_cv"]))


def test_oba_drzewa_maja_ustawienia_z_opisu(przewaga_przycinania, X, y, cv, alfy):
    przyciete = DecisionTreeClassifier(ccp_alpha=alfy[0], random_state=42)
    trenuje_tylko(przewaga_przycinania, (X, y, cv, alfy[0]), przyciete, OGRANICZONE)


def test_przewaga_to_roznica_srednich_z_podanych_foldow(przewaga_przycinania, X, y, cv, alfy):
    przyciete, ograniczone = Walidacja(DRZEWO, X, y, cv, [{"ccp_alpha": alfy[0]}]), Walidacja(OGRANICZONE, X, y, cv)
    wynik = przewaga_przycinania(X, y, cv, alfy[0])
    sprawdz_roznice(wynik, przyciete, ograniczone, "Średnia drzewa przyciętego minus średnia ograniczonego.")


def test_przewaga_moze_byc_dodatnia(przewaga_przycinania, paski, cv):
    przyciete, ograniczone = Walidacja(DRZEWO, *paski, cv, [{"ccp_alpha": 0.0001}]), Walidacja(OGRANICZONE, *paski, cv)
    zasada = "Te dane wymagają głębokiego drzewa, więc mała alfa wygrywa."
    sprawdz_roznice(przewaga_przycinania(*paski, cv, 0.0001), przyciete, ograniczone, zasada)


def test_przewaga_moze_byc_ujemna(przewaga_przycinania, paski, cv):
    y = paski[1]
    wynik = przewaga_przycinania(y.to_frame("klasa"), y, cv, 0.6)
    wynik.rowna_sie(-0.5, "Tak duża alfa zostawia sam korzeń (0.5), a drzewo ograniczone jest tu bezbłędne (1.0).")
