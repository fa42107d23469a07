"""Names as they are compared, whatever a keyboard, a file system or Moodle has done to them."""

import re
import unicodedata
from collections.abc import Collection
from functools import cache

from kata.teacher.collecting.grouping import MOODLE_SUFFIX

Words = frozenset[str]

# What Moodle drops from a folder's name, and the apostrophe that a word processor makes.
_DROPPED = str.maketrans("", "", "&<>\"`|':\\/\N{RIGHT SINGLE QUOTATION MARK}")


@cache
def key(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip("_")


@cache
def spelled_words(name: str) -> Words:
    return frozenset(re.findall(r"[^\W\d_]+|\d+", key(name)))


@cache
def words(name: str) -> Words:
    """Without diacritics, as a file's name often has them."""
    letters = unicodedata.normalize("NFD", key(name).replace("ł", "l"))
    return spelled_words("".join(letter for letter in letters if not unicodedata.combining(letter)))


@cache
def as_in_moodle(name: str) -> str:
    """The key of a person's or a team's name, as it stands in a folder's."""
    return key(name.replace("_", " ").translate(_DROPPED))


@cache
def split_moodles(work: str) -> tuple[str, str]:
    """The name that a folder shows, and Moodle's number in it, if any."""
    found = re.fullmatch(rf"(.*?)(?:_(\d+))?_?{MOODLE_SUFFIX}", work, re.DOTALL)
    return (found[1], found[2] or "") if found else (work, "")


def spells_out(name: str, work: str) -> bool:
    """Whether the name can be of this work only. For a Moodle folder, `Full Name_ID` is enough."""
    return key(name) in (key(work), key(work.removesuffix(MOODLE_SUFFIX)))


def may_mean(name: str, work: str) -> bool:
    """A Moodle folder also answers to `Full Name`."""
    return spells_out(name, work) or (
        work.endswith(MOODLE_SUFFIX) and as_in_moodle(name) == as_in_moodle(split_moodles(work)[0])
    )


def works_called(name: str, works: Collection[str]) -> list[str]:
    """The submissions that a person could mean by this name. Excel drops the zeros of one that is a number."""
    if name in works:
        return [name]
    return [work for work in works if may_mean(name, work) or (name.isdecimal() and work.lstrip("0") == name)]
