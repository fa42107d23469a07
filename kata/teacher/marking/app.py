"""The Flask application: its guards, its templates and how it tells of an error."""

import mimetypes

from flask import Flask, Response
from jinja2 import ChoiceLoader, PackageLoader, StrictUndefined
from werkzeug.exceptions import HTTPException

from kata.common.text import plain
from kata.course import BadInput, Fault
from kata.teacher.exports.rendering import TEMPLATES
from kata.teacher.ledger import marks
from kata.teacher.marking.desk import RESHAPING, Desk
from kata.teacher.marking.guards import guard
from kata.teacher.marking.refreshing import News
from kata.teacher.marking.routes import routes
from kata.teacher.marking.saving import line_state, shown_basis

_REFUSALS = {
    403: "Brak dostępu. Otwórz adres, który wypisało polecenie kata przejrzyj.",
    404: "Nie ma takiej strony, pracy albo pliku.",
    500: "Błąd narzędzia. Szczegóły są w terminalu, w którym działa kata przejrzyj.",
}


def make_app(desk: Desk, news: News, token: str, port: int) -> Flask:
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may call it plain text, which no browser runs
    app = Flask(__name__, static_folder="templates/static", static_url_path=f"/{token}/static")
    app.config["MAX_CONTENT_LENGTH"] = 5 * 10**6
    app.extensions.update(desk=desk, news=news)
    app.jinja_options = {"undefined": StrictUndefined, "trim_blocks": True, "lstrip_blocks": True}
    app.jinja_loader = ChoiceLoader(
        [PackageLoader(each) for each in (__package__, "kata.teacher.exports", "kata.pages")]
    )
    app.jinja_env.filters.update(TEMPLATES.filters)
    app.jinja_env.globals.update(TEMPLATES.globals, marks=marks, RESHAPING=RESHAPING)
    app.jinja_env.globals.update(line_state=line_state, shown_basis=shown_basis)
    guard(app, token, port)
    app.register_blueprint(routes, url_prefix=f"/{token}")
    app.register_error_handler(HTTPException, _refusal)
    app.register_error_handler(OSError, lambda error: _message(f"Błąd odczytu albo zapisu: {error}", 503))
    for kind in (BadInput, Fault):
        app.register_error_handler(kind, lambda error: _message(str(error), 503))
    return app


def _refusal(error: HTTPException) -> Response:
    status = error.code or 500
    return _message(_REFUSALS.get(status, "Nieprawidłowe żądanie."), status)


def _message(text: str, status: int) -> Response:
    return Response(plain(text), status, mimetype="text/plain")
