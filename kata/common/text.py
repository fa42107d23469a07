"""Polish plurals, and making anybody's text safe and short enough to show."""

import io
import re
import sys

_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def count(number: int, one: str, few: str, many: str) -> str:
    """count(n, "punkt", "punkty", "punktów")"""
    takes_few = number % 10 in (2, 3, 4) and number % 100 not in (12, 13, 14)
    digits = f"{number:,}".replace(",", " " if number >= 10_000 else "")
    return f"{digits} {one if number == 1 else few if takes_few else many}"


def plain(text: str) -> str:
    """Spell out the characters that a terminal would obey or that UTF-8 cannot hold."""
    return _CONTROLS.sub(lambda match: ascii(match[0])[1:-1], text.replace("\r\n", "\n"))


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 3] + "..."


def make_console_lenient() -> None:
    """A character that the console lacks is then printed as `?`, and is nobody's error."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
