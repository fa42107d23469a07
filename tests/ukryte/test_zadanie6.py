import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier

from kata.checks.przyklady import pomieszaj
from tests.jawne.test_zadanie6 import (
    test_kazda_para_ma_odchylenie_z_podanych_foldow,
    test_kazda_para_ma_srednia_z_podanych_foldow,
    test_las_ma_ziarno_42_i_podana_liczbe_drzew,
    test_modele_maja_ziarno_42,
    test_najlepszy_wiersz_jest_pierwszy,
    test_od_najlepszego_wiersza_odejmujemy_wynik_lasu,
    wyniki,
    wzorzec,
)


@pytest.fixture(scope="module")
def siatka(losuj):
    """Tempa i liczby iteracji są inne, podane w krotkach, malejąco."""
    los = losuj("siatka")
    return (int(los.integers(15, 50)) / 100, int(los.integers(3, 9)) / 1000), (int(los.integers(7, 12)), 3)


@pytest.fixture(scope="module")
def las(losuj):
    """Las ma inną liczbę drzew."""
    return RandomForestClassifier(n_estimators=int(losuj("las").integers(5, 9)), random_state=42)


@pytest.mark.parametrize(("ile_temp", "ile_dlugosci"), [(2, 2), (4, 3), (3, 5)])
def test_przyrosty_w_dowolnej_tabeli(przyrost_z_iteracji, los, ile_temp, ile_dlugosci):
    """Tabela ma do czterech temp i do pięciu liczb iteracji, w pomieszanych wierszach; część przyrostów jest ujemna."""
    tempa = los.choice(np.arange(1, 1000), ile_temp, replace=False) / 1000
    iteracje = np.sort(los.choice(np.arange(1, 500), ile_dlugosci, replace=False))
    srednie = los.uniform(0.6, 0.9, (ile_temp, ile_dlugosci))
    przyrosty = los.uniform(0.001, 0.09, ile_temp) * (-1) ** np.arange(ile_temp)
    srednie[:, -1] = srednie[:, 0] + przyrosty
    tabela = pomieszaj(wyniki(np.repeat(tempa, ile_dlugosci), np.tile(iteracje, ile_temp), srednie.ravel()), los)
    zasada = f"Dla każdego tempa wynik przy max_iter={iteracje[-1]} minus wynik przy max_iter={iteracje[0]}."
    przyrost_z_iteracji(tabela).wedlug_indeksu().rowna_sie(dict(zip(tempa, przyrosty, strict=True)), zasada)
