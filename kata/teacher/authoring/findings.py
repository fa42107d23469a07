"""One place where a course disagrees with itself."""

from collections.abc import Iterable
from dataclasses import dataclass
from string import digits

from kata.verdict.words import nearest

SETTINGS = "kurs.toml"


@dataclass(frozen=True)
class Finding:
    file: str
    what: str
    remedy: str
    is_fault: bool = True  # or else a warning, which stops nothing

    def __str__(self) -> str:
        return f"{'Błąd' if self.is_fault else 'Uwaga'}: {self.file}: {self.what}\n  {self.remedy}"


def perhaps(name: str, known: Iterable[str]) -> str:
    """A question to put before a remedy, if the name looks like a typo. Another number is none."""
    known = [each for each in known if each.rstrip(digits) != name.rstrip(digits)]
    return f"Czy chodzi o {close}? " if (close := nearest(name, known, 0.75)) else ""
