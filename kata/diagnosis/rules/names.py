"""A name that Python does not know, or cannot import."""

import ast
import builtins
import re
import sys
from types import ModuleType

from kata.diagnosis.evidence import Evidence, required
from kata.diagnosis.source import find, names_written
from kata.verdict.words import nearest

_IMPORTS = {
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "plt": "import matplotlib.pyplot as plt",
    "Figure": "from matplotlib.figure import Figure",
    "Counter": "from collections import Counter",
    "defaultdict": "from collections import defaultdict",
    "perf_counter": "from time import perf_counter",
    **{name: f"from itertools import {name}" for name in ("product", "pairwise", "accumulate")},
    **{name: f"import {name}" for name in ("time", "math", "random", "itertools", "collections", "statistics", "copy")},
    **{name: f"import {name}" for name in ("numpy", "pandas", "matplotlib", "sklearn")},
}


def _unknown_name(evidence: Evidence) -> str:
    return required(type(evidence.error) is NameError and evidence.error.name)


def _import_line(name: str, evidence: Evidence) -> str | None:
    return next(filter(None, (line_for(name) for line_for in [_IMPORTS.get, *evidence.offered("import_line")])), None)


def missing_import(evidence: Evidence) -> str | None:
    return f"Brakuje importu. Dopisz na górze pliku: {required(_import_line(_unknown_name(evidence), evidence))}"


def undefined_name(evidence: Evidence) -> str | None:
    name, frame = _unknown_name(evidence), evidence.frame
    variables = [*frame.f_locals, *evidence.arguments]
    if close := nearest(name, variables, 0.75) or nearest(name, [*frame.f_globals, *dir(builtins)], 0.82):
        return f"Nazwa `{name}` nie jest zdefiniowana. Czy nie chodzi o `{close}`?"
    for function in evidence.source.functions:
        if function.name != frame.f_code.co_name and name in names_written(function):
            return f"Zmienna `{name}` należy do funkcji {function.name} i tu jej nie widać. Przekaż ją jako argument."
    required(evidence.arguments)
    return (
        f"Nazwa `{name}` nie jest nigdzie zdefiniowana. Funkcja nie widzi zmiennych z notatnika ani z innych funkcji, "
        f"tylko swoje argumenty: {', '.join(evidence.arguments)}."
    )


def helper_named_like_a_library(evidence: Evidence) -> str | None:
    error = evidence.raised(ImportError | AttributeError)
    name = str(error.name if isinstance(error, ImportError) else required(error.obj, ModuleType).__name__)
    loaded_from = getattr(required(sys.modules.get(name)), "__file__", None) or ""
    if (evidence.folder / f"{name}.py").is_file() and not loaded_from.startswith(str(evidence.folder)):
        return (
            f"Twój plik {name}.py nazywa się tak samo jak moduł biblioteki i to tamten moduł został wczytany. "
            "Zmień nazwę swojego pliku."
        )
    return None


def failed_import(evidence: Evidence) -> str | None:
    error, statement = evidence.raised(ImportError), evidence.node
    module = error.name or ""
    if "rozwiazania" in evidence.message:
        return "Rozwiązań wzorcowych nie można importować."
    for alias in find(statement, ast.alias):
        line = _import_line(alias.name.rpartition(".")[2], evidence)
        if line and not hasattr(sys.modules.get(getattr(statement, "module", "")), alias.name):
            return f"Nazwy {alias.name} nie da się tak zaimportować. Poprawny import: {line}"
    if not isinstance(error, ModuleNotFoundError):
        name = required(re.findall(r"'(\w+)'", evidence.message))[0]
        if "circular import" in evidence.message:
            return f"Moduły importują się nawzajem, więc nazwa {name} jeszcze nie istnieje. Usuń jeden z importów."
        close = nearest(name, dir(required(sys.modules.get(module))))
        return f"W module {module} nie ma nazwy {name}." + (f" Czy nie chodzi o {close}?" if close else "")
    if close := nearest(module, [*sys.modules, *(path.stem for path in evidence.folder.glob("*.py"))], 0.85):
        return f"Nie ma modułu {module}. Czy nie chodzi o {close}?"
    return f"Modułu {module} nie ma ani wśród bibliotek kursu, ani w Twoich plikach. Usuń ten import."


RULES = [missing_import, undefined_name, helper_named_like_a_library, failed_import]
