"""Bytes as people's editors and spreadsheets save them, turned into text. For the verbs only."""

import logging

from bs4 import UnicodeDammit

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # it warns of lost characters even in an empty file

_LETTERS_IN_UTF8 = [letter.encode() for letter in "ąćęłńóśźżĄĆĘŁŃÓŚŹŻ"]


class Damaged(ValueError):
    """No one encoding reads the whole file. The message is in Polish."""


def decode(content: bytes) -> str:
    """To be shown: a damaged file comes out garbled."""
    return _decoded(content).unicode_markup or ""


def decode_whole(content: bytes) -> str:
    """Raises Damaged. One stray byte is enough to pass a file in UTF-8 off as cp1250."""
    decoded = _decoded(content)
    text, is_partly_utf8 = decoded.unicode_markup, any(letter in content for letter in _LETTERS_IN_UTF8)
    sound = [decoded.detector.sniffed_encoding, "utf-8", *([] if is_partly_utf8 else ["cp1250"])]
    if text and (decoded.original_encoding not in sound or decoded.contains_replacement_characters):
        raise Damaged("Plik ma uszkodzony znak albo miesza dwa kodowania.")
    return text or ""


def _decoded(content: bytes) -> UnicodeDammit:
    """A byte order mark decides, or else the first encoding that fits. A guess from the words would garble formulas."""
    return UnicodeDammit(content, user_encodings=["utf-8", "cp1250"])
