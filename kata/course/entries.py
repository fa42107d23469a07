"""A table of `kurs.toml`, read key by key, so that a missing, mistyped or unknown key can be named."""

import math
from collections.abc import Collection, Iterator
from datetime import datetime
from difflib import get_close_matches
from typing import Any

_REQUIRED: Any = object()
_TYPE_NAMES = {str: "napisem", bool: "wartością true albo false", list: "listą", dict: "tabelą"}


class Entries:
    """Bad values raise ValueError. Unknown keys only add to `warnings`, which all the tables of a file share."""

    def __init__(self, values: Any, path: str, known: Collection[str], warnings: list[str]) -> None:
        if not isinstance(values, dict):
            raise ValueError(f"{path} musi być tabelą.")
        self._values, self.path, self._warnings = values, path, warnings
        self._unknown = [key for key in values if key not in known]
        for key in self._unknown:
            nearest = get_close_matches(key, known, n=1, cutoff=0)[0]
            warnings.append(f"kurs.toml: nieznany klucz {self._named(key)} został pominięty. Czy chodzi o {nearest}?")

    def __contains__(self, key: str) -> bool:
        return key in self._values

    def value(self, key: str, kind: type, default: Any = _REQUIRED) -> Any:
        found = self._found(key, default)
        if key in self and not isinstance(found, kind):
            raise ValueError(f"{self._named(key)} musi być {_TYPE_NAMES[kind]}, a jest {found!r}.")
        return found

    def number(self, key: str, default: Any = _REQUIRED, whole: bool = False) -> Any:
        found = self._found(key, default)
        kinds = (int,) if whole else (int, float)
        if key in self and not (type(found) in kinds and 0 <= found < math.inf):
            wanted = "nieujemną liczbą całkowitą" if whole else "nieujemną liczbą"
            raise ValueError(f"{self._named(key)} musi być {wanted}, a jest {found!r}.")
        return found

    def moment(self, key: str) -> datetime | None:
        """With no zone, it would mean one hour on the teacher's computer and another on a server."""
        found = self._found(key, None)
        if key in self and not (isinstance(found, datetime) and found.tzinfo):
            wanted = "datą z godziną i strefą, bez cudzysłowu, na przykład 2027-01-15T23:59:00+01:00"
            raise ValueError(f"{self._named(key)} musi być {wanted}, a jest {found}.")
        return found

    def texts(self, key: str) -> tuple[str, ...]:
        found = self.value(key, list, [])
        if not all(isinstance(each, str) for each in found):
            raise ValueError(f"{self._named(key)} musi być listą napisów.")
        return tuple(found)

    def table(self, key: str, known: Collection[str]) -> "Entries":
        return Entries(self._found(key, {}), self._named(key), known, self._warnings)

    def named_tables(self, key: str, known: Collection[str]) -> Iterator[tuple[str, "Entries"]]:
        for name, values in self.value(key, dict).items():
            yield name, Entries(values, f"{self._named(key)}.{name}", known, self._warnings)

    def listed_tables(self, key: str, known: Collection[str]) -> Iterator["Entries"]:
        for number, values in enumerate(self.value(key, list, []), 1):
            yield Entries(values, f"{self._named(key)}[{number}]", known, self._warnings)

    def _found(self, key: str, default: Any) -> Any:
        if key in self or default is not _REQUIRED:
            return self._values.get(key, default)
        where = f" w [{self.path}]" if self.path else ""
        typos = get_close_matches(key, self._unknown, n=1)
        raise ValueError(f"brakuje klucza {key!r}{where}." + "".join(f" Jest tam za to {typo!r}." for typo in typos))

    def _named(self, key: str) -> str:
        return f"{self.path}.{key}" if self.path else key
