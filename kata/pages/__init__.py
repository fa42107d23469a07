"""Self-contained HTML pages and their blocks. Every text is escaped, whoever wrote it."""

import base64
import hashlib
import io
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from kata.common.text import count
from kata.pages.answers import markdown
from kata.verdict import score

TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("kata.pages"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.globals.update(score=score, count=count)
TEMPLATES.filters["markdown"] = markdown


def render(template: str, **values: Any) -> str:
    return TEMPLATES.get_template(template).render(values)


def script(name: str) -> dict[str, str]:
    """With its digest, by which the page's policy allows this script and no other."""
    source = (Path(__file__).with_name("templates") / name).read_text("utf-8")
    return {"source": Markup(source), "digest": base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}


def block(name: str, *arguments: Any, **options: Any) -> Markup:
    """One of the macros in `blocks.html`."""
    return getattr(TEMPLATES.get_template("blocks.html").module, name)(*arguments, **options)


def table(rows: Iterable[Mapping[str, Any]], marked: Iterable[bool] = (), tall: bool = False) -> Markup:
    cells = [{name: f"{value:.4f}" if isinstance(value, float) else value for name, value in r.items()} for r in rows]
    return block("table", cells, list(marked), tall)


def figure(drawing: Any, caption: str, tall: bool = False, below: str = "") -> Markup:
    """A Figure or an Axes. `below` is a block, such as a legend."""
    return block("figure", _svg(drawing), caption, tall, below)


def zoomable(drawing: Any, caption: str, start: float, below: str = "") -> Markup:
    """Enlarged, it opens at its own size and on its top edge, at `start`: 0 is the left end, and 1 the right."""
    svg, (width, height) = _svg(drawing), drawing.figure.get_size_inches()
    name = "rysunek-" + hashlib.sha256(f"{caption}{svg}".encode()).hexdigest()[:12]
    return block("zoomable", svg, caption, below, name, round(width / height, 3), round(start, 5))


def _svg(drawing: Any) -> str:
    """In base 64, for an `img`, in which no script can run."""
    import matplotlib.pyplot as plt

    picture = io.BytesIO()
    # Letters as text, not as outlines, are faster and far smaller. Cropping would move the point to open on.
    # With a fixed salt, the same drawing gives the same bytes.
    with plt.rc_context({"svg.fonttype": "none", "savefig.bbox": "standard", "svg.hashsalt": "kata"}):
        drawing.figure.savefig(picture, format="svg", metadata={"Date": None})
    plt.close(drawing.figure)
    return base64.b64encode(picture.getvalue()).decode()
