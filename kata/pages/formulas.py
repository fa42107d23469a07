"""LaTeX as MathML, which a browser draws with no script and no network."""

import html
import re
from itertools import accumulate
from xml.etree.ElementTree import Element, tostring

import nh3
from latex2mathml.converter import convert_to_element

_LONGEST = 2000  # characters
_MACRO = re.compile(r"\\(\w*newcommand|\w*newenvironment|def|let|Declare\w*)\b")  # a few can expand without bound
_PARTS = dict.fromkeys(["mfrac", "mroot", "msub", "msup", "munder", "mover"], 2) | {"msubsup": 3, "munderover": 3}
_TAGS = {*_PARTS, "math", "mrow", "mi", "mn", "mo", "mtext", "mspace", "msqrt", "mstyle", "mtable", "mtr", "mtd"}
_ATTRIBUTES = {
    "*": {"mathvariant", "displaystyle", "scriptlevel"},
    "math": {"xmlns", "display"},
    "mo": {"stretchy", "fence", "form", "minsize", "maxsize", "movablelimits", "largeop", "accent", "lspace", "rspace"},
    "mover": {"accent"},
    "mfrac": {"linethickness"},
    "mspace": {"width"},
    "mtable": {"rowspacing", "columnspacing", "rowlines", "columnlines"},
    "mtd": {"columnalign"},
}


def mathml(latex: str, is_display: bool) -> str | None:
    """None unless all that was written is drawn, and nothing else: no link, colour, style or hidden text."""
    if len(latex) > _LONGEST or _MACRO.search(latex) or not _has_paired_braces(latex):
        return None
    latex = re.sub(r"(?<!\\)%", r"\\%", latex)  # a student means a percentage, and not a comment
    try:
        tree = convert_to_element(latex.replace("{aligned}", "{align*}"), display="block" if is_display else "inline")
    except Exception:  # the library's errors have no common base
        return None
    if not all(map(_is_understood, tree.iter())):
        return None
    for element in tree.iter():  # its own `convert` would unescape the whole markup, with whatever `\text` holds
        element.text = html.unescape(element.text or "")
    markup = tostring(tree, "unicode", short_empty_elements=False)
    clean = nh3.clean(markup, tags=_TAGS, attributes=_ATTRIBUTES)
    return clean if html.unescape(clean) == html.unescape(markup) else None


def _has_paired_braces(latex: str) -> bool:
    depths = [0, *accumulate({"{": 1, "}": -1}.get(token, 0) for token in re.findall(r"\\.|[{}]", latex))]
    return min(depths) == depths[-1] == 0


def _is_understood(element: Element) -> bool:
    """The library draws an unknown command as a name, and lets a fraction lack its denominator."""
    is_unknown = element.tag == "mi" and re.match(r"\\|&$", element.text or "")
    return not is_unknown and len(element) == _PARTS.get(element.tag, len(element))
