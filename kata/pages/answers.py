"""Renders a written answer. Its HTML and formulas stay text, and a picture or a link is never fetched or followed."""

import re
from functools import lru_cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markupsafe import Markup

_LATEX = r"\$[^$\n]+\$"
_STARS_BETWEEN_OPERANDS = r"(?<=[\w)\]}|%])\*+(?=[\w(\[{|])"
_FORMULA = re.compile(f"{_LATEX}|{_STARS_BETWEEN_OPERANDS}")


def _keep_formula(state: StateInline, silent: bool) -> bool:
    """As emphasis, `2**4 albo 2**6` would read "24 albo 26"."""
    found = _FORMULA.match(state.src, state.pos, state.posMax)
    if found:
        state.pending += "" if silent else found[0]
        state.pos = found.end()
    return bool(found)


_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False, "breaks": True})
    .enable("table")
    .disable(["image", "link", "autolink", "reference"])
)
_MARKDOWN.inline.ruler.before("emphasis", "formula", _keep_formula)


@lru_cache(maxsize=2048)
def markdown(text: str) -> Markup:
    return Markup(_MARKDOWN.render(text))
