"""Bytes as people's editors and spreadsheets save them, turned into text. For the verbs only."""

import logging

from bs4 import UnicodeDammit

logging.getLogger("bs4.dammit").setLevel(logging.ERROR)  # it warns of lost characters even in an empty file


def decode(content: bytes) -> str:
    """A byte order mark decides, or else the first encoding that fits. A guess from the words would garble formulas."""
    return UnicodeDammit(content, user_encodings=["utf-8", "cp1250"]).unicode_markup or ""
