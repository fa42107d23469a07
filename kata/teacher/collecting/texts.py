"""The text of a page of HTML, and the lines of any text."""

import html
import re

_HEADING = re.compile(r"<h[1-6]\b[^<>]*>", re.IGNORECASE)
_BREAK = re.compile(r"</?(?:p|div|br|li|tr|pre|h[1-6]|blockquote)\b[^<>]*>", re.IGNORECASE)
_FIGURE = re.compile(r"(<!--\w+-->)[^<\n]*<!---->")  # which the hand-out fills in
_TAG = re.compile(r"<[/!]?[a-zA-Z][^<>]*>")


def text_of_page(page: str) -> str:
    """Its headings are marked as in Markdown."""
    text = _BREAK.sub("\n\n", _HEADING.sub("\n\n## ", page))
    return re.sub(r"\n{3,}", "\n\n", html.unescape(_TAG.sub("", text))).replace("\N{NO-BREAK SPACE}", " ").strip()


def lines_in(text: str) -> list[str]:
    """Without the empty ones."""
    return [" ".join(line.split()) for line in _FIGURE.sub(r"\1", text).splitlines() if line.strip()]
