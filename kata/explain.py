"""Puts values and exceptions into words that a beginner can act on."""

import reprlib
import traceback
from collections.abc import Mapping
from numbers import Real
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pytest

from kata.score import FAILED, timeout_message
from kata.text import LABEL_WIDTH, count, plain, shorten

_ROWS_SHOWN = 10
_NO_INPUT = "Nie używaj input(): nikt nie odpowie, a wszystko, czego funkcja potrzebuje, dostaje w argumentach."
_NO_SOLUTIONS = "Rozwiązań wzorcowych nie można importować."
_NOT_UTF8 = "Plik nie jest zapisany w UTF-8. Zapisz go ponownie w tym kodowaniu."
_NO_PYTEST = "Nie wywołuj w rozwiązaniu funkcji pytesta: pominięty test nie daje punktów."

# By words in the exception's message.
_KNOWN_MESSAGES = {
    "reading from stdin": _NO_INPUT,
    "codec can't decode": _NOT_UTF8,
    "cannot contain null bytes": _NOT_UTF8,
    "invalid non-printable character": "W tym wierszu jest niewidoczny znak, zwykle twarda spacja. Przepisz wiersz.",
    "'rozwiazania' is not a package": _NO_SOLUTIONS,
    "import of rozwiazania": _NO_SOLUTIONS,
    "truth value of": "Tablica ani Series nie jest prawdą ani fałszem. Pustą poznasz po len(...) == 0; maski łączy &.",
    "feature_names_in_": "Model wytrenowany na tablicy nie zna nazw cech. Weź je z argumentów funkcji.",
    "get_renderer": "plot_tree nie umie rysować na samym Figure(). Utwórz figurę przez plt.subplots.",
}
# By the name of the exception's class, or of its nearest base.
_CAUSES = {
    "IndentationError": "Błąd składni: złe wcięcie. Wiersze jednego bloku zaczynaj od tej samej liczby spacji.",
    "SyntaxError": "Błąd składni. Sprawdź nawiasy, cudzysłowy i dwukropki w tym wierszu i w poprzednim.",
    "UnboundLocalError": "Zmienna jest używana, zanim dostała wartość.",
    "NameError": "Python nie zna tej nazwy. Czy nie brakuje importu albo nie ma w niej literówki?",
    "ImportError": "Import się nie udał. Sprawdź pisownię. Do dyspozycji masz numpy, pandas, sklearn i matplotlib.",
    "KeyError": "Nie ma takiego klucza, kolumny albo etykiety indeksu. Wiersze według pozycji wybiera .iloc.",
    "IndexError": "Nie ma elementu na tej pozycji. Czy nie jest to etykieta indeksu albo pusty wybór?",
    "NotFittedError": "Model nie został wytrenowany. cross_val_score trenuje tylko jego kopie; wywołaj fit.",
    "InvalidParameterError": "Parametr dostał wartość, której scikit-learn nie przyjmuje.",
    "AttributeError": "Ten obiekt nie ma takiego atrybutu. Sprawdź pisownię, typ obiektu i czy model jest po fit.",
    "TypeError": "Operacja dostała wartość złego typu albo złe argumenty.",
    "ValueError": "Operacja dostała wartość, z którą nie umie nic zrobić. Sprawdź kształty i zawartość argumentów.",
    "ZeroDivisionError": "Dzielenie przez zero. Co robi Twój kod, gdy nie ma żadnych wierszy?",
    "RecursionError": "Rekurencja się nie kończy. Sprawdź warunek stopu.",
    "MemoryError": "Zabrakło pamięci. Czy jakaś lista albo tablica nie rośnie bez końca?",
    "FileNotFoundError": "Nie ma takiego pliku. Funkcja nie musi niczego wczytywać: dane dostaje w argumentach.",
    "NotImplementedError": "Wykonał się wiersz `raise NotImplementedError`. Usuń go, gdy funkcja jest napisana.",
    "SystemExit": "Nie używaj sys.exit() ani exit(): funkcja oddaje wynik instrukcją return.",
    "EOFError": _NO_INPUT,
    "OutcomeException": _NO_PYTEST,
    "Exit": _NO_PYTEST,
    "BaseException": "Twój kod zgłosił wyjątek. Jego przyczynę opisuje angielski komunikat powyżej.",
}


class Failure(pytest.fail.Exception):  # type: ignore[name-defined]
    """Why a step is not passed. Pytest shows the message alone, with no traceback."""

    def __init__(self, message: str, file: str = "", line: int = 0, state: str = FAILED) -> None:
        super().__init__(plain(message), pytrace=False)
        self.file, self.line, self.state = plain(file), line, state


def fields(labelled: Mapping[str, str]) -> str:
    """Texts under their labels, aligned. Empty ones are left out."""
    return "\n".join(
        f"{label + ':':{LABEL_WIDTH}}" + text.replace("\n", "\n" + " " * LABEL_WIDTH)
        for label, text in labelled.items()
        if text
    )


def show(value: Any, digits: int = 6, depth: int = 0) -> str:
    """A short picture of any value."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, Real) and not isinstance(value, int):
        return repr(float(f"{float(value):.{digits}g}"))
    if isinstance(value, pd.DataFrame | pd.Series) and not depth:
        if len(value) <= _ROWS_SHOWN and value.size <= 6 * _ROWS_SHOWN:
            return shorten(value.to_string(float_format=lambda number: show(number, digits)), 1000)
        return _size(value)
    if isinstance(value, pd.DataFrame | pd.Series):
        return _size(value)
    if isinstance(value, np.ndarray | pd.Index) and value.ndim and value.size:
        return f"{'array' if isinstance(value, np.ndarray) else 'Index'}({show(value.tolist(), digits, depth)})"
    if isinstance(value, dict) and depth < 5:
        items = (f"{show(key)}: {show(item, digits, depth + 1)}" for key, item in list(value.items())[:20])
        return shorten("{" + ", ".join(items) + "}", 400)
    if isinstance(value, list | tuple) and depth < 5:
        listed = ", ".join([show(item, digits, depth + 1) for item in value[:20]] + ["..."] * (len(value) > 20))
        return shorten(f"[{listed}]" if isinstance(value, list) else f"({listed})", 400)
    if isinstance(value, np.random.Generator):
        return "generator liczb losowych"
    brief = reprlib.Repr()
    brief.maxstring = brief.maxother = 120
    return brief.repr(value)


def _size(table: pd.DataFrame | pd.Series) -> str:
    size = f"{type(table).__name__}, {count(len(table), 'wiersz', 'wiersze', 'wierszy')}"
    return size if table.ndim == 1 else f"{size} i {count(table.shape[1], 'kolumna', 'kolumny', 'kolumn')}"


def describe_call(name: str, arguments: Mapping[str, Any]) -> dict[str, str]:
    """The call as it could be typed, with the long arguments by name and explained below it."""
    written, legend = [], []
    for parameter, value in arguments.items():
        text = show(value, 12)
        if len(text) <= 50 and isinstance(value, Real | str | list | tuple | dict | np.ndarray | None):
            written.append(text if len(arguments) == 1 else f"{parameter}={text}")
        else:
            written.append(parameter if not any("=" in earlier for earlier in written) else f"{parameter}={parameter}")
            legend.append(f"{parameter}:\n{text}" if "\n" in text else f"{parameter}: {text}")
    return {"Wywołanie": f"{name}({', '.join(written)})", "Dane": "\n".join(legend)}


def own_frames(frames: traceback.StackSummary, folder: Path) -> list[traceback.FrameSummary]:
    return [frame for frame in frames if Path(frame.filename).parent == folder]


def shown_path(path: str | Path) -> str:
    return "/".join(Path(path).parts[-2:])


def explain_exception(error: BaseException, folder: Path, context: Mapping[str, str], seconds: float) -> Failure:
    """The exception at the student's own line, without the frames of the engine or of libraries."""
    frames = own_frames(traceback.extract_tb(error.__traceback__), folder)
    detail = str(error).strip()
    if isinstance(error, SyntaxError) and error.filename:
        frames.append(traceback.FrameSummary(error.filename, error.lineno, "", line=error.text or ""))
        detail = error.msg
    cause = next(_CAUSES[kind.__name__] for kind in type(error).__mro__ if kind.__name__ in _CAUSES)
    cause = next((known for words, known in _KNOWN_MESSAGES.items() if words in detail), cause)
    if "\nTraceback" in detail:  # scikit-learn quotes the tracebacks of failed fits; the last line is the cause
        detail = detail.splitlines()[-1]
    what = {"Wyjątek": shorten(f"{type(error).__name__}: {detail}".removesuffix(": "), 400), "Wyjaśnienie": cause}
    if isinstance(error, pytest.fail.Exception) and detail.startswith("Timeout"):
        what = {"Wyjaśnienie": timeout_message(seconds)}
    lines = dict.fromkeys(f"{shown_path(f.filename)}:{f.lineno}\n    {shorten(f.line or '', 200)}" for f in frames[-3:])
    message = fields({**context, "Miejsce": "\n".join(lines), **what})
    return Failure(message, shown_path(frames[-1].filename), frames[-1].lineno or 0) if frames else Failure(message)
