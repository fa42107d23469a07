"""Anybody's text in GitHub's Markdown, so that it stays text."""

import re

from kata.common.text import plain

_MARKUP = re.compile(r"[\\`*\[\]<>&|~$#]|(?<![^\W_])_|_(?![^\W_])|^[-+=:]")


class Written(str):
    """Markdown that is ready."""


def escaped(value: object) -> str:
    """Of all that a template prints."""
    return value if isinstance(value, Written) else _as_text(" ".join(str(value).split()))


def quotation(text: str) -> Written:
    return Written("\n".join(f"> {escaped(line)}  " for line in plain(text).strip().splitlines()))


def listing(text: str) -> Written:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
    return Written(f"{fence}text\n{plain(text)}\n{fence}")


def _as_text(line: str) -> str:
    line = _MARKUP.sub(r"\\\g<0>", plain(line))
    return re.sub(r"^(\d+)([.)](?: |$))", r"\1\\\2", line)  # or it would begin a list
