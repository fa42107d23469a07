"""The addresses. A submission's name is only ever looked up, never made into a path."""

import io
from contextlib import ExitStack
from pathlib import PurePosixPath
from typing import Any

from flask import Blueprint, abort, current_app, g, redirect, render_template, request, send_file, url_for
from werkzeug import Response

from kata.answers.reading import read_answers
from kata.teacher.exports import is_exported
from kata.teacher.exports.attempts import difference
from kata.teacher.exports.pages import addressees
from kata.teacher.grades.paper import Paper
from kata.teacher.ledger.history import History
from kata.teacher.marking import code, listing, saving

routes = Blueprint("review", __name__)


@routes.before_request
def open_the_book() -> None:
    g.stack = ExitStack()
    g.book = g.stack.enter_context(current_app.extensions["desk"].opened())
    asked = request.args.get("grupa", "")
    g.group = asked if asked and asked in g.book.groups else ""


@routes.teardown_request
def close_the_book(_: BaseException | None) -> None:
    g.get("stack", ExitStack()).close()


@routes.url_defaults
def keep_the_group(_: str, values: dict[str, Any]) -> None:
    values.setdefault("grupa", g.group or None)


@routes.get("/")
def start() -> Response:
    flags, *questions = _listing().progress()
    unfinished = [number for number, (done, total) in enumerate(questions, 1) if done < total]
    if flags[0] == flags[1] and unfinished:
        return redirect(url_for(".question", number=unfinished[0]))
    return redirect(url_for(".rows"))


@routes.get("/prace")
def rows() -> str:
    return _page("rows.html", 0)


@routes.get("/praca")
def paper() -> str:
    shown = _asked_paper()
    names = {shown.attempt.name, *(each for person in shown.people for each in person.identifiers)}
    return _page(
        "paper.html",
        0,
        paper=shown,
        rows=list(addressees(shown).values()),
        personal_lines=listing.personal_lines,
        tasks=code.task_views(shown),
        helpers=code.helper_modules(shown),
        history=History(g.book.folder).changes(names),
    )


@routes.get("/roznice/<int:old>/<int:new>")
def compared(old: int, new: int) -> str:
    shown = _asked_paper()
    if not 1 <= old < new <= len(shown.attempts):
        abort(404)
    lines = difference(g.book.folder.journal, shown.attempts[old - 1], shown.attempts[new - 1])
    return _page("compared.html", 0, paper=shown, old=old, new=new, lines=lines)


@routes.get("/pytanie/<int:number>")
def question(number: int) -> str:
    course = g.book.course
    if not 1 <= number <= len(course.questions):
        abort(404)
    asked = course.questions[number - 1]
    return _page("question.html", number, question=asked, model=read_answers(course, course.solutions).get(asked))


@routes.get("/dokument")
def document() -> Response:
    name = request.args["plik"]
    content = io.BytesIO(g.book.folder.journal.file(_asked_paper().attempt.documents.get(name) or abort(404)))
    name = " ".join(PurePosixPath(name).name.split())
    return send_file(content, "application/octet-stream", as_attachment=True, download_name=name)


@routes.get("/dawna-strona")
def old_page() -> Response:
    page = g.book.folder.journal.file(_asked_paper().attempt.old_page or abort(404))
    policy = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"
    return Response(page, mimetype="text/html", headers={"Content-Security-Policy": policy})


@routes.get("/wspolne.css")
def shared_style() -> Response:
    return Response(code.code_style() + "\n" + render_template("shared.css"), mimetype="text/css")


@routes.get("/stan")
def state() -> dict[str, Any]:
    desk, news = current_app.extensions["desk"], current_app.extensions["news"]
    return {
        "edition": desk.edition(),
        "revision": max(g.book.revision.values()),
        "progress": _listing().progress(),
        "isExported": is_exported(g.book.folder) and not news.fault,
        "fault": news.fault,
        "notes": [*desk.warnings, *news.put_aside, *news.notes],
    }


@routes.post("/zapisz")
def save() -> dict[str, Any]:
    try:
        changes = [saving.Change.from_json(each) for each in request.get_json()]
    except (KeyError, TypeError, ArithmeticError):
        abort(400)
    return {"outcomes": saving.save(g.book, changes)} | state()


def _listing() -> listing.Listing:
    if "listing" not in g:
        g.listing = listing.Listing(g.book, g.group)
    return g.listing


def _asked_paper() -> Paper:
    return g.book.paper(request.args["nazwa"]) or abort(404)


def _page(template: str, tab: int, **values: Any) -> str:
    return render_template(template, tab=tab, listing=_listing(), state=state(), course=g.book.course, **values)
