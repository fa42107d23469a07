"""The teacher's templates, which build on those of the student's report."""

from jinja2 import ChoiceLoader, PackageLoader

from kata import pages
from kata.teacher.exports import markdown
from kata.teacher.files.spreadsheets import polish_number
from kata.teacher.ledger.marks import CORRECTION, position_of
from kata.verdict.problem import Event

TEMPLATES = pages.TEMPLATES.overlay(loader=ChoiceLoader([PackageLoader(__package__), PackageLoader("kata.pages")]))
TEMPLATES.globals = {
    **pages.TEMPLATES.globals,
    "number": polish_number,
    "position_of": position_of,
    "CORRECTION": CORRECTION,
    "Event": Event,
}

MARKDOWN = TEMPLATES.overlay(autoescape=False, finalize=markdown.escaped, cache_size=1)
MARKDOWN.filters = TEMPLATES.filters | {"listing": markdown.listing, "quotation": markdown.quotation}
