"""A file that Python cannot read, and code that belongs to a notebook or a console."""

import ast
import math
import re
import sys
from pathlib import Path
from typing import Any

from kata.diagnosis.evidence import Evidence
from kata.sources.stubs import stub_lines

_NOT_UTF8 = "Plik nie jest zapisany w UTF-8. Zapisz go ponownie w tym kodowaniu."
_NO_PYTEST = "Nie wywołuj w rozwiązaniu funkcji pytesta: pominięty test nie daje punktów."
_NO_INPUT = "Nie używaj input(): nikt nie odpowie, a wszystko, czego funkcja potrzebuje, dostaje w argumentach."

# What a line holds, what to write in its place, and the words for it if that mends the line.
_BY_LINE: list[tuple[str, Any, str]] = [
    (r"^(\s*)[%!].*", r"\1pass", "Wiersz zaczynający się od % albo ! to składnia notatnika, a nie Pythona. Usuń go."),
    (r"^\s*```.*", "", "Znaczniki ``` pochodzą z Markdowna i nie są kodem. Usuń je."),
    (r"^(\s*)(>>>|In \[\d*\]:) ?", r"\1", "Ten wiersz zaczyna się znakiem zachęty konsoli. Zostaw sam kod."),
    (r"^(\s*)pip install.*", r"\1pass", "Polecenie pip wpisuje się w terminalu, a nie w pliku .py. Usuń ten wiersz."),
    (r"^(\s*)(//|/\*)", r"\1#", "Komentarz zaczyna się w Pythonie od znaku #."),
    (r"^(\s*)else\s+if\b", r"\1elif", "Zamiast `else if` pisze się w Pythonie `elif`."),
    (r"^(\s*)else\s+(?=[^:\s])", r"\1elif ", "Po `else` nie pisze się warunku. Użyj `elif`."),
    (r"&&|\|\|", " and ", "W Pythonie nie ma && ani ||. Warunki łączą `and` i `or`, a maski & i |."),
    (r"\+\+|--", " += 1", "W Pythonie nie ma ++ ani --. Napisz `+= 1` albo `-= 1`."),
    (r"=<|=>", "<=", "Znak równości stoi w porównaniu na drugim miejscu: `<=`, `>=`."),
    (r"!(?=[\w(])", " not ", "Zaprzeczenie to w Pythonie `not`, a dla maski `~`."),
]
# The same for what a later Python accepts: its version, the syntax's name, and the remedy.
_BY_VERSION: list[tuple[str, Any, tuple[int, int], str, str]] = [
    (
        r"""(?i)(?<!\w)r?fr?["'].*""",
        lambda text: re.sub(r"\{(?:[^{}]|\{[^{}]*})*}", _older_field, text[0]),
        (3, 12),
        "ten sam cudzysłów albo znak \\ w klamrach f-napisu",
        "Oblicz tę wartość wcześniej, w osobnej zmiennej.",
    ),
    (r"^(\s*)type (\w+)(\[.*?])? *=", r"\1\2 =", (3, 12), "instrukcja type", "Wystarczy zwykłe przypisanie."),
    (r"^(\s*(?:def|class) \w+)\[.*?](?=[(:])", r"\1", (3, 12), "parametry typu w nawiasach []", "Usuń je."),
    (r"^(\s*except) ([\w.]+(?:, *[\w.]+)+):", r"\1 (\2):", (3, 14), "kilka wyjątków bez nawiasu", "Weź je w nawias."),
    (r"""(?<![\w"'])t(?=["'])""", "f", (3, 14), "t-napis", "Użyj f-napisu."),
    (r"^(\s*)lazy (?=import|from)", r"\1", (3, 15), "lazy import", "Usuń słowo lazy."),
    (r"([\[({])\*(?=.* for )", r"\1", (3, 15), "gwiazdka w wyrażeniu listowym", "Użyj drugiego `for`."),
]
_BY_MESSAGE = {
    "codec can't decode": _NOT_UTF8,
    "Non-UTF-8": _NOT_UTF8,
    "null bytes": _NOT_UTF8,
    "invalid non-printable character": "W tym wierszu jest niewidoczny znak, zwykle twarda spacja. Przepisz wiersz.",
    "invalid character": "W tym wierszu jest znak drukarski (cudzysłów, minus albo symbol). Wpisz go z klawiatury.",
    "f-string": "Błąd jest w klamrach f-napisu: brakuje klamry albo nie ma w nich poprawnego wyrażenia.",
    "expected ':'": "Na końcu tego wiersza brakuje dwukropka.",
    "Maybe you meant '=='": "Pojedynczy znak = przypisuje. Do porównania służy ==, a w słowniku dwukropek.",
    "was never closed": "Nawias otwarty w tym wierszu nie został zamknięty.",
    "unmatched": "W tym wierszu jest nawias zamykający, który nie ma pary.",
    "does not match opening": "Nawias zamykający nie pasuje do otwierającego: któregoś brakuje albo ma inny kształt.",
    "unterminated": "Napis zaczęty w tym wierszu nie ma zamykającego cudzysłowu.",
    "forgot a comma": "Między dwoma wyrażeniami brakuje przecinka, operatora albo nawiasu zamykającego.",
    "Missing parentheses in call to 'print'": "print jest funkcją, więc wymaga nawiasów: print(...).",
    "'return' outside function": "Instrukcja return stoi poza funkcją: brakuje jej wcięcia.",
    "expected an indented block": "Po wierszu z dwukropkiem jest złe wcięcie: blok musi być wcięty głębiej.",
    "unexpected indent": "Ten wiersz ma złe wcięcie: głębsze niż poprzedni, choć nie zaczyna się tu blok.",
    "unindent does not match": "Ten wiersz ma złe wcięcie: nie pasuje do żadnego z wcześniejszych bloków.",
    "inconsistent use of tabs": "Wcięcia mieszają tabulatory ze spacjami. Zostaw same spacje.",
    "positional argument follows keyword": "Argument bez nazwy stoi po argumencie z nazwą. Nazwij go albo przestaw.",
    "__future__ imports": "Import z __future__ może stać tylko na początku pliku.",
    "keyword argument repeated": "Ten sam parametr został podany w wywołaniu dwa razy.",
}
_BY_CLASS = {
    "NotImplementedError": "Wykonał się wiersz `raise NotImplementedError`. Usuń go, gdy funkcja jest napisana.",
    "SystemExit": "Nie używaj sys.exit() ani exit(): funkcja oddaje wynik instrukcją return.",
    "EOFError": _NO_INPUT,
    "OutcomeException": _NO_PYTEST,
    "Exit": _NO_PYTEST,
}


def unfinished_merge(evidence: Evidence) -> str | None:
    text = _text_of(evidence.raised(SyntaxError))
    if re.search(r"^(<{7}|>{7})( |$)|^={7}$", text, re.MULTILINE):
        return (
            "W pliku zostały znaczniki konfliktu gita (<<<<<<<, =======, >>>>>>>): scalanie nie jest dokończone. "
            "Zostaw jedną wersję kodu i usuń znaczniki."
        )
    return None


def unreadable_file(evidence: Evidence) -> str | None:
    if "null bytes" in evidence.message:  # a ValueError before Python 3.12
        return _NOT_UTF8
    error = evidence.raised(SyntaxError)
    for pattern, older, version, name, remedy in _BY_VERSION:
        if sys.version_info < version and _mends_the_line(error, pattern, older):
            wanted, running = ("{}.{}".format(*each) for each in (version, sys.version_info))
            return f"Ta składnia ({name}) wymaga Pythona {wanted}, a testy działają w Pythonie {running}. {remedy}"
    by_line = (cause for pattern, mended, cause in _BY_LINE if _mends_the_line(error, pattern, mended))
    by_message = (cause for words, cause in _BY_MESSAGE.items() if words in evidence.message)
    return next(by_line, None) or next(by_message, None)


def _mends_the_line(error: SyntaxError, pattern: str, replacement: Any) -> bool:
    """Whether Python then gets past it."""
    lines = _text_of(error).split("\n")
    number = error.lineno or 0
    if not (0 < number <= len(lines) and re.search(pattern, lines[number - 1])):
        return False
    lines[number - 1] = re.sub(pattern, replacement, lines[number - 1])
    return _first_error("\n".join(lines)) > number


def _first_error(text: str) -> float:
    try:
        compile(text, "", "exec", dont_inherit=True)
    except SyntaxError as error:
        return error.lineno or 0
    return math.inf


def _older_field(field: re.Match[str]) -> str:
    """A sound field of an f-string, but for its quotes and backslashes, gives way to one that has neither."""
    is_sound = _first_error("f'''{} '''".format(field[0].replace("\\", ""))) == math.inf
    return "{0}" if is_sound else field[0]


def _text_of(error: SyntaxError) -> str:
    """Code given to `eval` has no file."""
    path = Path(error.filename or "")
    return path.read_text("utf-8-sig", errors="replace") if path.is_file() else ""


def notebook_code(evidence: Evidence) -> str | None:
    if isinstance(evidence.error, NameError):
        if evidence.error.name in ("get_ipython", "display"):
            return f"{evidence.error.name}() to składnia notatnika, której plik .py nie zna. Usuń to wywołanie."
        if evidence.source.text.lstrip().startswith("{") and '"cells"' in evidence.source.text:
            return "Ten plik to notatnik ze zmienionym rozszerzeniem. Przenieś do pliku .py sam kod funkcji."
    return None


def unwritten_callee(evidence: Evidence) -> str | None:
    code = evidence.frame.f_code
    if isinstance(evidence.error, NotImplementedError) and code.co_name in stub_lines(Path(code.co_filename)):
        return f"Twój kod wywołuje funkcję {code.co_name}, która jest jeszcze do zrobienia. Napisz ją najpierw."
    return None


def leaves_the_function(evidence: Evidence) -> str | None:
    if "reading from stdin" in evidence.message:
        return _NO_INPUT
    if isinstance(evidence.error, NotImplementedError) and not isinstance(evidence.node, ast.Raise):
        return None  # a library's own
    return next((_BY_CLASS[kind.__name__] for kind in type(evidence.error).__mro__ if kind.__name__ in _BY_CLASS), None)


def reads_a_file(evidence: Evidence) -> str | None:
    if isinstance(evidence.error, FileNotFoundError) and "read" in evidence.failure.problem.place.code:
        return "Kod wczytuje plik, którego tu nie ma. Nie musi niczego wczytywać: dane dostaje w argumentach."
    return None


RULES = [unfinished_merge, unreadable_file, notebook_code, unwritten_callee, leaves_the_function, reads_a_file]
