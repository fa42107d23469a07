import pytest

from tests.jawne.test_dodatek3 import (
    test_drzewa_maja_podana_glebokosc_i_ziarno_42,
    test_kazde_drzewo_uczy_sie_reszt_poprzednich,
    test_wiersze_nie_musza_byc_uczace,
)


@pytest.fixture(scope="module")
def ustawienia(losuj):
    """Drzew jest więcej, są głębsze (4 albo 5 poziomów), a tempo jest większe."""
    los = losuj("boosting")
    return int(los.integers(6, 15)), float(los.uniform(0.55, 0.95)), int(los.integers(4, 6))
