"""What a figure shows, in place of what was asked for."""

import ast
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from kata.calling.plain.traits import drawn_points, drawn_vertices
from kata.checks.rysunki import POINTS, SPREAD
from kata.diagnosis.evidence import Evidence, required
from kata.diagnosis.source import called_name, quoted

_DRAWING = ("plot", "plot_tree", "errorbar", "scatter", "semilogx", "semilogy", "bar", "barh", "hist", "imshow")
_NEW_FIGURE = ("figure", "subplots", "Figure")


class Plot(NamedTuple):
    """A step that draws these columns of its one argument, a table: a line or points, and maybe a spread around."""

    x: str
    y: str
    spread: str = ""


def _figure(evidence: Evidence) -> Any:
    returned = evidence.wrong_result.returned
    required(type(returned).__module__.startswith("matplotlib") and hasattr(returned, "figure"))
    return returned.figure


def empty_figure(evidence: Evidence) -> str | None:
    figure = _figure(evidence)
    required(not evidence.failure.problem.cause or evidence.wrong_result.part == POINTS)
    required(not any(axes.has_data() or axes.texts for axes in figure.axes))
    calls = sorted(evidence.source.nodes(ast.Call), key=lambda call: call.lineno)
    names = [called_name(call) for call in calls]
    drawing = [call for call in calls if called_name(call) in _DRAWING]
    if not drawing:
        return "Funkcja zwraca figurę, na której nic nie jest narysowane."
    later = [call for call in calls if call.lineno > drawing[0].lineno]
    for call in later:
        if called_name(call) in _NEW_FIGURE:
            return f"{quoted(call)} w wierszu {call.lineno} tworzy nową, pustą figurę. Zwróć tę, na której rysujesz."
        if called_name(call) in ("clf", "cla", "clear"):
            return f"{quoted(call)} w wierszu {call.lineno} czyści figurę, zanim funkcja ją zwróci."
    if "close" in names and "gcf" in names[names.index("close") :]:
        return "Po plt.close() funkcja plt.gcf() daje nową, pustą figurę. Zwróć tę, na której rysujesz."
    return f"{quoted(drawing[0].func)} rysuje na innej figurze niż ta, którą zwracasz. Wskaż osie parametrem ax."


def other_points(evidence: Evidence) -> str | None:
    required(evidence.wrong_result.part == POINTS)
    (x_name, y_name, _), (table,) = evidence.declared("PLOTS"), evidence.arguments.values()
    axes = max(_figure(evidence).axes, key=lambda each: len(drawn_points(each)))
    points = drawn_points(axes)
    if axes.patches and axes.containers and type(axes.containers[-1]).__name__ == "BarContainer":
        return "To wykres słupkowy, a opis wymaga linii albo punktów."
    if not len(points) and axes.collections:
        return "Na wykresie jest sam rozrzut, bez linii albo punktów ze średnimi."
    for x_column, y_column in permutations(table.select_dtypes("number"), 2):
        if _shows(points, table[x_column], table[y_column]) and {x_column, y_column} != {x_name, y_name}:
            return f"Wykres pokazuje {y_column} względem {x_column}, a ma pokazywać {y_name} względem {x_name}."
    if _shows(points, table[x_name], 100 * table[y_name]):
        return f"Na osi y są procenty, a mają być wartości {y_name}."
    if 0 < len(points) < len(table) and _shows(table[[x_name, y_name]].to_numpy(), *points.T):
        return f"Wykres pokazuje tylko {len(points)} z {len(table)} wierszy tabeli."
    return None


def other_spread(evidence: Evidence) -> str | None:
    required(evidence.wrong_result.part == SPREAD)
    plot, (table,) = evidence.declared("PLOTS"), evidence.arguments.values()
    x, mean, deviation = (table[name] for name in plot)
    axes = required([each for each in _figure(evidence).axes if _shows(drawn_points(each), x, mean)])[0]
    vertices = drawn_vertices(axes)

    def spans(low: Any, high: Any) -> bool:
        return _shows(vertices, x, low) and _shows(vertices, x, high)

    if _shows(vertices, x + deviation, mean):
        return "Słupki błędu są poziome (xerr), a rozrzut dotyczy wyniku, czyli osi y (yerr)."
    for cause, width in _widths(table, plot).items():
        if spans(mean - width, mean + width):
            return cause
    if spans(deviation, 2 * mean + deviation):
        return "yerr dostaje końce słupków, a oczekuje ich odległości od średniej."
    if spans(mean, mean + deviation) != spans(mean - deviation, mean):
        return "Rozrzut jest zaznaczony tylko po jednej stronie średniej."
    if _shows(vertices, x, deviation):
        return "Wykres pokazuje same odchylenia, a nie średnią powiększoną i pomniejszoną o nie."
    if _shows(np.column_stack([x, mean]), *vertices.T):
        return "Na wykresie nie ma rozrzutu: brakuje słupków błędu (yerr) albo pasa."
    return None


def _widths(table: pd.DataFrame, plot: Plot) -> dict[str, Any]:
    (x, y, spread), deviation = plot, table[plot.spread]
    unpaired = "Odchylenia nie pasują do swoich wierszy: tylko część kolumn została posortowana."
    return {
        "Rozrzut ma po dwa odchylenia w każdą stronę, a ma mieć po jednym.": 2 * deviation,
        "Rozrzut ma po pół odchylenia w każdą stronę, a ma mieć po całym.": deviation / 2,
        "Rozrzut to przedział ufności (1.96 odchylenia), a ma mieć po jednym odchyleniu.": 1.96 * deviation,
        "Rozrzut to wariancja, czyli kwadrat odchylenia.": deviation**2,
        "Rozrzut to błąd standardowy, a nie odchylenie.": deviation / 5**0.5,
        **{f"Rozrzut to {name}, a ma to być {spread}.": table[name] for name in table.select_dtypes("number")},
        f"Każdy punkt ma ten sam rozrzut, średni, a nie własne {spread}.": deviation.mean(),
        f"Rozrzut to odchylenie całej kolumny {y}, a nie {spread} wiersza.": table[y].std(),
        f"Rozrzut to odchylenie wszystkich średnich, a nie {spread} wiersza.": table[y].std(ddof=0),
        unpaired: deviation.to_numpy()[table[x].to_numpy().argsort().argsort()],
    }


def _shows(points: np.ndarray, x: Any, y: Any) -> bool:
    pairs = zip(x, np.broadcast_to(y, len(x)), strict=True)
    return all(np.isclose(points, pair, rtol=1e-6, atol=1e-6).all(axis=1).any() for pair in pairs)


RULES = [empty_figure, other_points, other_spread]
