import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from kata.checks import DOKLADNIE, ZAOKRAGLENIE, raz
from kata.checks.modele import wytrenowany
from tests.jawne.test_zadanie1 import (
    test_pien_jest_wytrenowany_na_wszystkich_danych,
    test_pien_ma_glebokosc_1_i_ziarno_42,
    test_reczna_nieczystosc_rowna_sie_tree_impurity,
)


@raz
def nieczystosc_korzenia(etykiety):
    klasy = pd.factorize(np.asarray(etykiety))[0]
    return DecisionTreeClassifier().fit(np.zeros((len(klasy), 1)), klasy).tree_.impurity[0] if len(klasy) else 0


@pytest.mark.parametrize("postac", [list, np.array, lambda klasy: pd.Series(klasy, range(5000, 5000 + len(klasy)))])
@pytest.mark.parametrize("klasy", [[0, 1], [-7, 0, 3, 10**6], ["a", "A", "ab", "b"], list(range(30))])
def test_nieczystosc_dowolnych_etykiet_rowna_sie_tree_impurity(gini, los, postac, klasy):
    """Etykiet jest do kilkuset, a klas do trzydziestu; są wśród nich napisy oraz liczby ujemne i bardzo duże."""
    etykiety = [*klasy, *los.choice(klasy, los.integers(5, 400), p=los.dirichlet(np.ones(len(klasy)))).tolist()]
    gini(postac(etykiety)).rowna_sie(nieczystosc_korzenia(etykiety), "Tyle ma korzeń drzewa z tymi etykietami.")


@pytest.mark.parametrize("glebokosc", [1, 4, None])
def test_korzen_dowolnego_drzewa(odczytaj_korzen, X, y, los, glebokosc):
    """Drzewo bywa głębokie, ma dziewięć cech o innych nazwach, a próg może być ujemny."""
    X = X.iloc[:, los.permutation(X.shape[1])] * los.uniform(-2, 2, X.shape[1])
    drzewo = wytrenowany(DecisionTreeClassifier(max_depth=glebokosc, max_features=2, random_state=0), X, y)
    cecha, prog = odczytaj_korzen(drzewo, X.columns if glebokosc else list(X)).elementy("cecha", "próg")
    cecha.rowna_sie(X.columns[drzewo.tree_.feature[0]], "Według tej cechy dzieli korzeń.")
    prog.rowna_sie(drzewo.tree_.threshold[0], "Próg dokładnie taki jak w drzewie.", tolerancja=DOKLADNIE)


@pytest.mark.parametrize("polozenie", ["ponizej", "na_wartosci", "miedzy", "na_najwiekszej"])
def test_dowolny_prog_dowolnej_cechy(policz_podzial, X, y, los, polozenie):
    """Próg leży poniżej wszystkich wartości, na jednej z nich, tuż nad nią albo na największej."""
    cecha = str(los.choice(X.columns))
    wartosci = np.unique(X[cecha])
    srodkowa = los.choice(wartosci[1:-1])
    progi = {"ponizej": wartosci[0] - 1, "na_wartosci": srodkowa, "miedzy": srodkowa + 1e-7}
    prog = float(progi.get(polozenie, wartosci[-1]))
    lewe, prawe = y[X[cecha] <= prog], y[X[cecha] > prog]
    korzen, lewy, prawy = map(nieczystosc_korzenia, (y, lewe, prawe))
    wynik = policz_podzial(X, y, cecha, prog)
    for klucz, wartosc in {"gini_korzenia": korzen, "gini_lewego": lewy, "gini_prawego": prawy}.items():
        wynik.klucz(klucz).rowna_sie(wartosc, "Na lewo idą wiersze, w których cecha <= prog.")
    zysk = korzen - np.average([lewy, prawy], weights=[len(lewe), len(prawe)])
    wynik.klucz("zysk").rowna_sie(zysk, "Korzeń minus strony ważone liczbą wierszy.", tolerancja=1.5 * ZAOKRAGLENIE)
