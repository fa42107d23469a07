"""An exception as the student should see it: at their own line, without the frames of the engine or of libraries."""

import sys
import threading
import traceback
from pathlib import Path

from kata.calling.clock import TimeIsUp
from kata.calling.plain import TooLarge
from kata.common.text import shorten
from kata.course import Step
from kata.verdict.problem import Event, Kind, Place, Problem


class ProcessEnded(BaseException):
    """Raised in place of `os._exit`."""


# By the name of the exception's class, or of its nearest base.
_ADVICE = {
    "IndentationError": "Błąd składni: złe wcięcie. Czy wiersze jednego bloku zaczynają się od tylu samo spacji?",
    "SyntaxError": "Błąd składni. Czy w tym wierszu i w poprzednim zgadzają się nawiasy, cudzysłowy i dwukropki?",
    "UnboundLocalError": "Zmienna nie ma jeszcze wartości. Czy dostaje ją na każdej drodze do tego wiersza?",
    "NameError": "Python nie zna tej nazwy. Czy nie brakuje importu albo nie ma w niej literówki?",
    "ImportError": "Import się nie udał. Czy nazwa jest dobrze zapisana i czy to jedna z bibliotek kursu?",
    "KeyError": "Nie ma takiego klucza, kolumny ani etykiety. Czy nie jest to literówka albo pozycja wiersza?",
    "IndexError": "Nie ma elementu na tej pozycji. Czy nie jest to etykieta indeksu albo pusty wybór?",
    "AttributeError": "Ten obiekt nie ma takiego atrybutu. Czy nazwa jest dobrze zapisana i czy to właściwy obiekt?",
    "TypeError": "Operacja dostała złe argumenty. Czy mają takie typy, jakich się spodziewasz?",
    "ValueError": "Operacja dostała złą wartość. Czy argumenty mają właściwe kształty i zawartość?",
    "ZeroDivisionError": "Dzielenie przez zero. Czy dzielnik nie jest długością pustego zbioru?",
    "RecursionError": "Rekurencja się nie kończy. Czy każde wywołanie przybliża ją do warunku stopu?",
    "FileNotFoundError": "Nie ma takiego pliku. Czy funkcja w ogóle go potrzebuje?",
    "BaseException": "Twój kod zgłosił wyjątek. Co mówi o nim angielski komunikat powyżej?",
}


def problem_of(error: BaseException, folder: Path) -> Problem:
    """`error` came out of the code in that folder."""
    frames = traceback.extract_tb(error.__traceback__)
    if isinstance(error, SyntaxError) and error.filename:
        frames.append(traceback.FrameSummary(error.filename, error.lineno, "", line=error.text or ""))
    trace = _own_places(frames, folder)
    place = trace[-1] if trace else Place()
    if isinstance(error, TimeIsUp):
        return Problem(Kind.LIMIT, place, Event.STEP_TIME, trace=trace)
    if isinstance(error, MemoryError):
        return Problem(Kind.LIMIT, place, Event.MEMORY, trace=trace, exception=summary(error))
    if isinstance(error, TooLarge):
        return Problem(Kind.RESULT, event=Event.TOO_LARGE)
    if isinstance(error, ProcessEnded):
        cause = "Twój kod zakończył proces przez os._exit. Funkcja oddaje wynik instrukcją return."
        return Problem(Kind.INTERRUPTED, place, trace=trace, cause=cause)
    advice = next(_ADVICE[kind.__name__] for kind in type(error).__mro__ if kind.__name__ in _ADVICE)
    return Problem(Kind.EXCEPTION, place, trace=trace, exception=summary(error), advice=advice)


def summary(error: BaseException) -> str:
    return shorten(f"{type(error).__name__}: {detail(error)}".removesuffix(": "), 400)


def detail(error: BaseException) -> str:
    if isinstance(error, SyntaxError):
        return str(error.msg)
    try:
        text = str(error).strip()
    except Exception:  # a class of the student's own
        return ""
    if "\nTraceback" in text:  # scikit-learn quotes the tracebacks of failed fits; the last line is the cause
        return text.splitlines()[-1]
    return text


def running_at(folder: Path) -> tuple[Place, ...]:
    """Asked from another thread, about code that does not return."""
    return _own_places(traceback.extract_stack(sys._current_frames()[threading.main_thread().ident or 0]), folder)


def _own_places(frames: traceback.StackSummary, folder: Path) -> tuple[Place, ...]:
    """The last three different places in the student's files."""
    own = [frame for frame in frames if folder in Path(frame.filename).parents][-3:]
    places = (Place(shown_path(each.filename, folder), each.lineno or 0, shorten(each.line or "", 200)) for each in own)
    return tuple(dict.fromkeys(places))


def file_of(step: Step, folder: Path) -> Place:
    return Place(shown_path(folder / f"{step.task}.py", folder))


def shown_path(path: str | Path, folder: Path) -> str:
    return Path(path).relative_to(folder.parent).as_posix()
