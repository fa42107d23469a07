"""Renders a written answer. Its HTML stays text, and a picture or a link is never fetched or followed."""

import re
from functools import lru_cache

from markdown_it import MarkdownIt
from markupsafe import Markup, escape

from kata.common.text import plain
from kata.pages.formulas import mathml

_CHARACTER = r"(?:\\[^\n`]|[^\\$`\n]|\\?\n(?![ \t]*\n))"  # of a formula, which crosses no code and no empty line
_NOT_MARKDOWN = re.compile(
    rf"""(?<!\\)\$\$\s*+(?P<display>{_CHARACTER}++)\s*+\$\$
    | (?<![\\\d])\$(?P<inline>
        (?!\s){_CHARACTER}++(?<!\s)
        | (?=[^$\n]*[\\^_=])[^$`\n]++  # with a space inside a dollar, only these signs tell it from two prices
      )\$(?!\d)
    | \\\((?P<in_parentheses>(?:(?!\\[()]){_CHARACTER})++)\\\)
    | \\\[(?P<in_brackets>(?:(?!\\[][]){_CHARACTER})++)\\\]
    | (?<=[\w)\]}}|%])\*++(?=[\w(\[{{|])  # as emphasis, `2**4 albo 2**6` would read "24 albo 26"
    """,
    re.VERBOSE,
)
_MOST_DRAWN = 500  # formulas of one answer, so that no answer holds up the class's pages
_PLACEHOLDER = re.compile("\x02([0-9]+)\x03")  # no text can forge one: `plain` spells these characters out
_MARKDOWN = (
    MarkdownIt("commonmark", {"html": False, "breaks": True})
    .enable("table")
    .disable(["image", "link", "autolink", "reference"])
)


@lru_cache(maxsize=2**14)
def markdown(text: str) -> Markup:
    """Formulas are taken out first, since Markdown would find lists, headings and tables' cells in them."""
    taken: list[re.Match[str]] = []

    def take(found: re.Match[str]) -> str:
        taken.append(found)
        return f"\x02{len(taken) - 1}\x03"

    def put_back(part: str) -> str:
        most = 0 if part.startswith("<code") else _MOST_DRAWN
        return _PLACEHOLDER.sub(lambda at: (_drawn if int(at[1]) < most else _as_typed)(taken[int(at[1])]), part)

    page = _MARKDOWN.render(_NOT_MARKDOWN.sub(take, plain(text)))
    return Markup("".join(map(put_back, re.split("(?s)(<code.*?</code>)", page))))


def _as_typed(found: re.Match[str]) -> str:
    return str(escape(found[0]))


def _drawn(found: re.Match[str]) -> str:
    latex = found[found.lastgroup] if found.lastgroup else ""
    if "\n" in found[0] and found.string[: found.start()].rpartition("\n")[2].lstrip().startswith(">"):
        latex = re.sub(r"(?m)^[ >]+", "", latex)  # the marks of the quotation that it stands in
    drawn = latex.strip() and mathml(latex, is_display=found.lastgroup in ("display", "in_brackets"))
    return drawn or _as_typed(found).replace("\n", "<br>")
