"""The addresses. A submission's name is only ever looked up, never made into a path."""

import io
from pathlib import PurePosixPath
from typing import Any

from flask import Blueprint, abort, current_app, redirect, render_template, request, send_file, url_for
from werkzeug import Response

from kata.answers.reading import read_answers
from kata.teacher.exports import export
from kata.teacher.exports.attempts import difference
from kata.teacher.grades.gradebook import Gradebook
from kata.teacher.grades.paper import Paper
from kata.teacher.ledger.history import History
from kata.teacher.marking import contents, saving
from kata.teacher.marking.desk import Desk

routes = Blueprint("review", __name__)


@routes.get("/")
def start() -> Response:
    with _desk().opened() as book:
        flags, *questions = contents.progress(book)
    unfinished = [number for number, (done, total) in enumerate(questions, 1) if done < total]
    if flags[0] == flags[1] and unfinished:
        return redirect(url_for(".question", number=unfinished[0]))
    return redirect(url_for(".rows"))


@routes.get("/prace")
def rows() -> str:
    with _desk().opened() as book:
        return _page("rows.html", book, 0, to_check=contents.papers_to_check(book))


@routes.get("/praca")
def paper() -> str:
    with _desk().opened() as book:
        shown = _asked_paper(book)
        waiting = [each for each in book.papers.values() if each.is_flagged and each is not shown]
        following = min(waiting, key=lambda each: each.attempt.name < shown.attempt.name, default=None)
        code = {"tasks": contents.task_views(shown), "helpers": contents.helper_modules(shown)}
        addressees = {shown.attempt.name, *(each for person in shown.people for each in person.identifiers)}
        history = History(book.folder).changes(addressees)
        return _page("paper.html", book, 0, paper=shown, following=following, history=history, **code)


@routes.get("/roznice/<int:old>/<int:new>")
def compared(old: int, new: int) -> str:
    with _desk().opened() as book:
        shown = _asked_paper(book)
        if not 1 <= old < new <= len(shown.attempts):
            abort(404)
        lines = difference(book.folder.journal, shown.attempts[old - 1], shown.attempts[new - 1])
        return _page("compared.html", book, 0, paper=shown, old=old, new=new, lines=lines)


@routes.get("/pytanie/<int:number>")
def question(number: int) -> str:
    with _desk().opened() as book:
        if not 1 <= number <= len(book.course.questions):
            abort(404)
        asked = book.course.questions[number - 1]
        model = read_answers(book.course, book.course.solutions).get(asked)
        groups = contents.answer_groups(book, asked)
        return _page("question.html", book, number, question=asked, model=model, groups=groups)


@routes.get("/dokument")
def document() -> Response:
    with _desk().opened() as book:
        name = request.args["plik"]
        content = io.BytesIO(book.folder.journal.file(_asked_paper(book).attempt.documents.get(name) or abort(404)))
    name = " ".join(PurePosixPath(name).name.split())
    return send_file(content, "application/octet-stream", as_attachment=True, download_name=name)


@routes.get("/dawna-strona")
def old_page() -> Response:
    with _desk().opened() as book:
        page = book.folder.journal.file(_asked_paper(book).attempt.old_page or abort(404))
        policy = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"
        return Response(page, mimetype="text/html", headers={"Content-Security-Policy": policy})


@routes.get("/kod.css")
def code_style() -> Response:
    return Response(contents.code_style(), mimetype="text/css")


@routes.get("/stan")
def edition() -> dict[str, Any]:
    return {"edition": _desk().edition()}


@routes.post("/zapisz")
def save() -> dict[str, Any]:
    try:
        changes = [saving.Change.from_json(each) for each in request.get_json()]
    except (KeyError, TypeError):
        abort(400)
    with _desk().opened() as book:
        outcomes = saving.save(book, changes)
        return {"outcomes": outcomes, "progress": contents.progress(book), "edition": str(book.edition)}


@routes.post("/eksport")
def export_anew() -> dict[str, Any]:
    with _desk().opened() as book:
        exported = export(book)
    return {"notes": [*exported.put_aside, *exported.notes]}


def _desk() -> Desk:
    return current_app.extensions["desk"]


def _asked_paper(book: Gradebook) -> Paper:
    return book.papers.get(request.args["nazwa"]) or abort(404)


def _page(template: str, book: Gradebook, tab: int, **values: Any) -> str:
    progress = contents.progress(book)
    return render_template(template, book=book, tab=tab, progress=progress, edition=book.edition, **values)
