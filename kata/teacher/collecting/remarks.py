"""What the teacher is told about a row, and why it may need a person's look."""

from dataclasses import dataclass

from kata.common.text import plain


@dataclass(frozen=True)
class Remark:
    text: str
    flags: bool = False  # a person must look before the row gets a grade


def flag(text: str) -> Remark:
    return Remark(plain(text), flags=True)


def note(text: str) -> Remark:
    return Remark(plain(text))
