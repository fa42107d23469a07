"""Self-contained HTML pages and their blocks. Every text is escaped, whoever wrote it."""

import base64
import io
from collections.abc import Iterable, Mapping
from typing import Any

import jinja2
from markupsafe import Markup

from kata import score
from kata.text import count

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("kata.pages"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.globals.update(score=score, count=count)


def render(template: str, **values: Any) -> str:
    return _TEMPLATES.get_template(template).render(values)


def block(name: str, *arguments: Any, **options: Any) -> Markup:
    """One of the macros in `blocks.html`."""
    return getattr(_TEMPLATES.get_template("blocks.html").module, name)(*arguments, **options)


def table(rows: Iterable[Mapping[str, Any]], marked: Iterable[bool] = (), tall: bool = False) -> Markup:
    cells = [{name: f"{value:.4f}" if isinstance(value, float) else value for name, value in r.items()} for r in rows]
    return block("table", cells, list(marked), tall)


def figure(drawing: Any, caption: str, zoom: bool = False, tall: bool = False) -> Markup:
    """A Figure or an Axes, as an SVG image, in which no script can run."""
    import matplotlib.pyplot as plt

    picture = io.BytesIO()
    if zoom and not drawing.figure.get_layout_engine():
        drawing.figure.subplots_adjust(0.02, 0.02, 0.98, 0.94)
    with plt.rc_context({"svg.fonttype": "none"}):  # letters as text, not as outlines: faster and far smaller
        drawing.figure.savefig(picture, format="svg", metadata={"Date": None})
    plt.close(drawing.figure)
    return block("figure", base64.b64encode(picture.getvalue()).decode(), caption, zoom, tall)
