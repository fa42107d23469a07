import numpy as np
import pytest

from kata.checks import DOKLADNIE
from kata.checks.przyklady import pomieszaj
from tests.jawne.test_zadanie3 import (
    test_liscie_opisuja_drzewo_z_calego_X,
    test_oba_drzewa_maja_ustawienia_z_opisu,
    test_obie_osie_sa_podpisane,
    test_oceniane_drzewa_maja_ziarno_42_i_podane_alfy,
    test_odchylenie_pochodzi_z_podanych_foldow,
    test_os_x_jest_logarytmiczna,
    test_przewaga_to_roznica_srednich_z_podanych_foldow,
    test_srednia_pochodzi_z_podanych_foldow,
    test_wiersze_sa_w_podanej_kolejnosci,
    test_wybrana_alfa_maksymalizuje_wynik_walidacji,
    test_wykres_pokazuje_srednia_wzgledem_alfy,
    wyniki,
    wzorzec,
)


@pytest.fixture(scope="module")
def alfy(losuj):
    """Alfy są cztery, w zwykłej liście, nieposortowane i o wielu cyfrach."""
    return (losuj("alfy").uniform(1, 2, 4) * [0.008, 0.3, 0.0001, 0.02]).tolist()


@pytest.fixture(scope="module")
def krzywa(losuj):
    """Tabela ma 14 pomieszanych wierszy, a alfy sięgają od 0.000001 do 0.1."""
    los = losuj("krzywa")
    return pomieszaj(wyniki(np.sort(10 ** los.uniform(-6, -1, 14)), los.uniform(0.6, 0.95, 14), range(40, 26, -1)), los)


@pytest.mark.parametrize("remisy", [1, 2, 3, 4])
def test_najwieksza_z_najlepszych_alf_w_dowolnej_tabeli(najlepsza_alfa, los, remisy):
    """Tabela ma 14 pomieszanych wierszy, z których do czterech remisuje; etykiety indeksu przekraczają 100."""
    alfy, srednie = np.sort(10 ** los.uniform(-6, -1, 14)), los.uniform(0.6, 0.874, 14)
    najlepsze = los.choice(np.arange(1, 13), remisy, replace=False)
    srednie[najlepsze] = 0.875
    wynik = najlepsza_alfa(pomieszaj(wyniki(alfy, srednie, range(40, 26, -1)), los))
    wynik.rowna_sie(alfy[max(najlepsze)], "To największa z alf o średniej 0.875.", tolerancja=DOKLADNIE)
