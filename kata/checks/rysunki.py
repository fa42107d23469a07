"""Checks on any drawing, by the data in its artists."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from kata.calling.plain.portrait import is_a
from kata.calling.plain.traits import AXES, FIGURE
from kata.checks import ZAOKRAGLENIE, Wynik
from kata.verdict.words import kind_of

POINTS, SPREAD = "punkty na wykresie", "wykres"  # the parts of a result, as a message and a diagnosis know them


def figura(wynik: Wynik) -> Any:
    drawing = wynik.wartosc.figure if is_a(wynik.wartosc, AXES) else wynik.wartosc
    clue = f"Wynik to {kind_of(drawing)}, a według opisu ma to być figura."
    if isinstance(drawing, list):
        clue = "To lista narysowanych elementów. Zwróć figurę, na której leżą."
    elif isinstance(drawing, tuple) and drawing and is_a(drawing[0], FIGURE):
        clue = "Funkcja zwraca parę (figura, osie), taką jak z plt.subplots(). Rozpakuj ją i zwróć samą figurę."
    wynik.wymagaj(is_a(drawing, FIGURE), "Figura (Figure), na przykład ta z plt.subplots().", clue)
    wynik.wymagaj(drawing.axes, "Figura z rysunkiem, a ta jest pusta.")
    return drawing


def osie_z_punktami(wynik: Wynik, x: Iterable[float], y: Iterable[float], zasada: str = "Punkty z tabeli.") -> Any:
    """The axes that show all these points, as a line or as markers."""
    wanted, all_axes = np.column_stack([list(x), list(y)]), figura(wynik).axes
    for axes in all_axes:
        if _contains(axes.points, wanted):
            return axes
    drawn = max((axes.points for axes in all_axes), key=len)
    clues = {
        "Osie są zamienione miejscami.": _contains(drawn[:, ::-1], wanted),
        "Współrzędne nie są sparowane. Posortowana jest tylko jedna kolumna albo każda osobno.": _contains(
            np.sort(drawn, axis=0), np.sort(wanted, axis=0)
        ),
        "Na osi x są inne liczby niż w tabeli, na przykład numery wierszy albo logarytmy.": _contains(
            drawn * [0, 1], wanted * [0, 1]
        ),
        "Na osi y są inne liczby niż w tabeli. Narysuj jej wartości bez przeliczania.": _contains(
            drawn * [1, 0], wanted * [1, 0]
        ),
    }
    clue = next((clue for clue, fits in clues.items() if fits), "")
    return wynik.czesc(POINTS, [tuple(point) for point in drawn]).odrzuc(zasada, clue)


def sprawdz_podpisy(wynik: Wynik, osie: Any) -> None:
    for name, label in osie.captions.items():
        wynik.czesc(f"podpis osi {name}", label).wymagaj(
            label.strip(), f"Podpisana oś {name} (set_{name}label).", f"Oś {name} nie ma podpisu."
        )


def sprawdz_widocznosc(wynik: Wynik, x: Any, y: Any) -> None:
    """The axes' limits hide none of these points. Pass typical ones, since limits may be chosen for the real data."""
    axes = osie_z_punktami(wynik, x, y)
    for name, values in (("x", np.asarray(x)), ("y", np.asarray(y))):
        low, high = sorted(getattr(axes, f"get_{name}lim")())
        seen = (low <= values) & (values <= high)
        hidden = "część punktów" if seen.any() else "wszystkie punkty"
        wynik.czesc(f"zakres osi {name}", [low, high]).wymagaj(
            seen.all(),
            f"Zakres, w którym widać wszystkie punkty: od {values.min():g} do {values.max():g}.",
            f"Zakres osi {name}, od {low:g} do {high:g}, ukrywa {hidden}. Usuń set_{name}lim albo go popraw.",
        )


def sprawdz_rozrzut(wynik: Wynik, osie: Any, x: Any, srednie: Any, odchylenia: Any) -> None:
    """Error bars, a band and a pair of lines all have a vertex one deviation above and below each mean."""
    vertices = osie.vertices
    mean, spread = getattr(srednie, "name", None) or "średnia", getattr(odchylenia, "name", None) or "odchylenie"
    wynik.czesc(SPREAD, "bez takiego rozrzutu").wymagaj(
        all(_contains(vertices, np.column_stack([x, srednie + side * odchylenia])) for side in (1, -1)),
        f"Słupki błędu albo pas od {mean} - {spread} do {mean} + {spread}.",
    )


def _contains(points: np.ndarray, wanted: np.ndarray) -> bool:
    return all(
        np.any(np.isclose(points[:, 0], x, 1e-9, 0) & (abs(points[:, 1] - y) <= ZAOKRAGLENIE)) for x, y in wanted
    )
