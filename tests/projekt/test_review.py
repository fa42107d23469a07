import re
import shutil
import signal
import socket
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from decimal import Decimal
from urllib.request import ProxyHandler, build_opener

import pytest
from werkzeug.serving import make_server

from kata.course import Fault
from kata.teacher.collecting.remarks import flag
from kata.teacher.ledger import marks, marks_file
from kata.teacher.ledger.folder import ResultsFolder
from kata.teacher.ledger.opening import only_run
from kata.teacher.marking.app import make_app
from kata.teacher.marking.desk import Desk
from kata.verdict import score
from kata.verdict.problem import Kind, Place, Problem
from kata.verdict.score import Result
from tests.projekt.helpers import COURSE, MAIN_STEPS, PATIENCE, Background, copy_sample, needs, run, run_kata
from tests.projekt.ledgers import HEADER, keep_attempt, opened
from tests.projekt.systems import grades_table

SCORED = replace(COURSE, questions=tuple(replace(question, points=Decimal(2)) for question in COURSE.questions))
QUESTION = SCORED.questions[0]
HOSTILE = "<script>alert(1)</script> ![obraz](obraz.png) <img src=x onerror=alert(1)>"
HOME = "http://127.0.0.1:8000"


def hand_in(path, name, answer, documents=(), **changes):
    results = [Result(step, score.PASSED) for step in MAIN_STEPS]
    sheet = f"## {QUESTION.heading}\n\n{answer}\n" if answer else ""
    code = f"def gini(etykiety):\n    return '{HOSTILE}'\n"
    files = {"odpowiedzi.md": sheet.encode(), "zadanie1.py": code.encode()}
    keep_attempt(opened(path, SCORED), name, files, documents, **{"results": results} | changes)


@pytest.fixture
def results(tmp_path):
    path = tmp_path / "wyniki"
    problem = Problem(Kind.RESULT, Place("zadania/zadanie1.py", 2), note="Zły wynik.")
    failed = [Result(MAIN_STEPS[0], score.FAILED, problem), *(Result(step, score.PASSED) for step in MAIN_STEPS[1:])]
    hand_in(path, "Osoba 01", "Przy **czterech**.")
    hand_in(path, "Osoba 02", "Przy  **czterech**.")
    hand_in(path, "Osoba 03", HOSTILE, results=failed, collected=[flag("Pominięto plik praca.rar.")])
    hand_in(path, "Osoba 04", "", {"odpowiedzi.docx": b"dokument"})
    return path


def written(path):
    file = path / marks_file.FILE_NAME
    return file.read_text("utf-8-sig").splitlines()[1:] if file.exists() else []


def value(points="", comment=""):
    return {"points": points, "comment": comment}


class Client:
    def __init__(self, path, course=SCORED):
        self.desk = Desk(opened(path, course))
        self.app = make_app(self.desk, "token", 8000)

    def get(self, path, **options):
        return self.app.test_client().get(f"/token/{path}", base_url=HOME, **options)

    def post(self, path, body):
        return self.app.test_client().post(f"/token/{path}", base_url=HOME, json=body, headers={"Origin": HOME})

    def version(self, work):
        with self.desk.opened() as book:
            return book.papers[work].versions[QUESTION.heading]

    def save(self, work, new, seen=None, position=QUESTION.heading, version=None):
        change = {"work": work, "position": position, "value": new, "seen": [seen]}
        return self.post("zapisz", [change | {"version": version or self.version(work)}]).json["outcomes"][0]


@pytest.mark.parametrize(
    ("method", "path", "headers"),
    [
        ("GET", "/", {}),
        ("GET", "/żeton/prace", {}),
        ("GET", "/static/page.js", {}),
        ("GET", "/token/prace", {"Host": "obcy.invalid:8000"}),
        ("GET", "/token/prace", {"Origin": "http://obcy.invalid"}),
        ("POST", "/token/eksport", {}),
        ("POST", "/token/eksport", {"Origin": "null"}),
        ("POST", "/token/eksport", {"Origin": "http://127.0.0.1:8001"}),
        ("POST", "/inny/eksport", {"Origin": HOME}),
    ],
)
def test_a_request_needs_the_token_and_our_host_and_origin(results, method, path, headers):
    reply = Client(results).app.test_client().open(path, method=method, base_url=HOME, headers=headers)
    assert reply.status_code == 403 and not (results / "oceny.csv").exists()


def test_students_text_stays_text(results):
    client = Client(results)
    client.save("Osoba 03", value("1", f"'>{HOSTILE}"))
    for path in ("pytanie/1", "praca?nazwa=Osoba 03"):
        reply = client.get(path)
        assert "&lt;script&gt;" in reply.text and not re.search("<script>|<img", reply.text)
        assert "default-src 'none'" in reply.headers["Content-Security-Policy"]


def test_a_mark_is_saved_changed_and_removed(results):
    client = Client(results)
    assert client.save("Osoba 01", value("1.50", "Dobrze"))["value"] == value("1,5", "Dobrze")
    assert client.save("Osoba 01", value("3"), value("1,5", "Dobrze"))["status"] == "invalid"
    assert client.save("Osoba 01", value("2"), value("1,5", "Dobrze"))["status"] == "saved"
    assert written(results) == ["Osoba 01;Zadanie 2;2;"]
    assert client.save("Osoba 01", None, value("2"))["status"] == "saved" and written(results) == []


@pytest.mark.parametrize("body", [7, [7], [{"work": "Osoba 01"}]])
def test_a_malformed_request_is_refused(results, body):
    assert Client(results).post("zapisz", body).status_code == 400


def test_an_edit_by_hand_is_never_overwritten(results):
    client = Client(results)
    (results / marks_file.FILE_NAME).write_text(f"{HEADER}Osoba 01;Zadanie 2;1;Z Excela\n", "utf-8")
    outcome = client.save("Osoba 01", value("2"))
    assert (outcome["status"], outcome["value"]) == ("conflict", value("1", "Z Excela"))
    client.save("Osoba 02", value("2"))
    assert written(results) == ["Osoba 01;Zadanie 2;1;Z Excela", "Osoba 02;Zadanie 2;2;"]


def test_simultaneous_saves_are_all_kept(results):
    client, headings = Client(results), [question.heading for question in SCORED.questions]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda heading: client.save("Osoba 04", value("1"), position=heading), headings))
    assert len(written(results)) == len(headings)


def test_a_mark_belongs_to_the_answer_that_was_displayed(results):
    client = Client(results)
    displayed, edition = client.version("Osoba 01"), client.get("stan").json
    hand_in(results, "Osoba 01", "Jednak przy sześciu.")
    assert client.get("stan").json != edition
    assert client.save("Osoba 01", value("2"), version=displayed)["outdated"]
    assert not client.save("Osoba 01", value("2"), value("2"))["outdated"]


def test_a_row_without_results_cannot_be_cleared(results):
    hand_in(results, "Osoba 05", "", results=None, fault="brak pamięci.")
    client = Client(results)
    assert client.save("Osoba 05", value(), position=marks.CHECKED)["status"] == "invalid"
    assert "Usuń przyczynę" in client.get("praca?nazwa=Osoba 05").text


def test_only_a_papers_own_documents_are_served_and_as_downloads(results):
    client = Client(results)
    reply = client.get("dokument?nazwa=Osoba 04&plik=odpowiedzi.docx")
    assert reply.data == b"dokument" and reply.headers["Content-Disposition"].startswith("attachment")
    assert client.get("dokument?nazwa=Osoba 04&plik=../zadania/zadanie1.py").status_code == 404


def test_a_row_of_the_first_release_links_to_its_old_page_also_after_an_export(tmp_path):
    path = copy_sample("v1/wyniki", tmp_path / "wyniki")
    client, old = Client(path), (path / "prace" / "a.html").read_bytes()
    assert "dawna-strona?nazwa=a" in client.get("pytanie/1").text
    client.save("a", value("1"))
    assert client.post("eksport", {}).status_code == 200
    assert client.get("dawna-strona?nazwa=a").data == old


def test_without_points_the_page_says_how_to_turn_them_on(results):
    client = Client(results, COURSE)
    assert "za_odpowiedz" in client.get("pytanie/1").text
    assert client.save("Osoba 01", value(comment="Dobrze"))["status"] == "saved"


def test_marks_are_saved_and_exported_during_a_run(results):
    client = Client(results)
    with only_run(opened(results, SCORED)):
        hand_in(results, "Osoba 02", "Nowa.", number=2, results=None)
        assert (
            client.save("Osoba 01", value("2"))["status"] == "saved" and client.post("eksport", {}).status_code == 200
        )
    assert [(row["razem"], row["do_sprawdzenia"]) for row in grades_table(results)[:2]] == [("102", ""), ("", "tak")]


def test_a_work_shows_its_attempts_their_difference_and_the_history_of_its_marks(results):
    client = Client(results)
    client.save("Osoba 01", value("1", "Pierwszy"))
    client.save("Osoba 01", None, value("1", "Pierwszy"))
    hand_in(results, "Osoba 01", "Przy sześciu.", number=2)
    hand_in(results, "Osoba 01", HOSTILE, number=3, origin="/prace/<b>")
    page = client.get("praca?nazwa=Osoba 01").text
    assert all(
        text in page for text in ("3, liczy się", "/prace/&lt;b&gt;", "Pierwszy", "wpis usunięty", "roznice/1/3")
    )
    page = client.get("roznice/1/3?nazwa=Osoba 01").text
    assert '"removed">-Przy **czterech**.' in page and '"added">+&lt;script&gt;' in page and "sześciu" not in page
    assert client.get("roznice/1/4?nazwa=Osoba 01").status_code == 404


def test_a_mark_on_an_old_scale_can_be_confirmed_if_it_fits(results):
    Client(results).save("Osoba 01", value("1"))
    Client(results).save("Osoba 02", value("2"))
    client = Client(results, replace(SCORED, questions=(replace(QUESTION, points=Decimal(1)),)))
    assert client.save("Osoba 01", value("1"))["outdated"] is False
    assert client.save("Osoba 02", value("2"))["status"] == "invalid"


def test_the_command_explains_what_it_cannot_use(results, tmp_path):
    def refusal(*arguments):
        done = run_kata("przejrzyj", "--bez-przegladarki", *arguments)
        assert done.returncode == 2
        return done.stdout

    assert "nie ma wyników" in refusal(tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "zajęty" in refusal(results, f"--port={taken.getsockname()[1]}")
    (results / marks_file.FILE_NAME).write_text(f"{HEADER}Nikt;korekta;1;\n", "utf-8")
    assert "wiersz 2" in refusal(results)


def test_without_flask_it_is_the_teachers_command(results):
    code = "import sys; sys.modules['flask'] = None; from kata.cli import main; main()"
    done = run(sys.executable, "-c", code, "przejrzyj", results, "--bez-przegladarki")
    assert done.returncode == 2 and "osoby prowadzącej" in done.stdout


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_the_command_serves_until_ctrl_c(results):
    with Background("przejrzyj", results, "--bez-przegladarki") as command:
        url = re.search(r"http://127\.0\.0\.1:\S+", command.wait_for("Ctrl+C"))[0]
        with build_opener(ProxyHandler({})).open(url) as reply:
            assert "praca.rar" in reply.read().decode()
        command.process.send_signal(signal.SIGINT)
        assert command.process.wait(PATIENCE) == 0


@contextmanager
def serving(path):
    server = make_server("127.0.0.1", 0, None, threaded=True)
    server.app = make_app(Desk(opened(path, SCORED)), "token", server.port)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    server.url = f"http://127.0.0.1:{server.port}/token/"
    yield server
    server.shutdown()


@pytest.fixture
def server(results):
    with serving(results) as running:
        yield running


@pytest.fixture(scope="module")
def browser():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def open_tab(browser, server):
    def opened(path):
        page = context.new_page()
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(server.url + path)
        page.wait_for_selector("body.ready")
        return page

    errors = []
    with browser.new_context() as context:
        yield opened
    assert errors == []


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def wait_until_saved(page):
    page.get_by_text("Wszystko zapisane").wait_for()


@pytest.mark.slow
@needs("chromium")
def test_a_question_is_marked_from_the_keyboard(results, open_tab):
    page = open_tab("pytanie/1")
    press(page, "2", "c", *"Brawo", "Enter", "j", "p", *"0,5", "Enter", "r", "n")
    wait_until_saved(page)
    assert written(results) == [f"Osoba 0{n};Zadanie 2;{points};Brawo" for n, points in ((1, 2), (2, 2), (3, "0,5"))]
    assert "3/4" in page.locator("nav [aria-current=page]").inner_text() and "Osoba" not in page.inner_text("body")
    press(page, "u")
    page.locator("#comments").get_by_text("Brawo").click()
    press(page, "ArrowRight")
    page.wait_for_url("**/pytanie/2")
    assert written(results)[-1] == "Osoba 04;Zadanie 2;;Brawo"


@pytest.mark.slow
@needs("chromium")
def test_a_flagged_row_is_corrected_cleared_and_flagged_again(results, open_tab):
    page = open_tab("")
    page.locator("article").get_by_text("Osoba 03").click()
    page.wait_for_selector("body.ready .code .hll")
    page.locator("[data-position='zadanie1/gini']").get_by_label("Punkty").fill("3")
    page.locator("[data-position=korekta]").get_by_label("Punkty").fill("-10")
    page.get_by_label("Sprawdzone").check()
    page.get_by_text("Odśwież tabele i strony").click()
    page.get_by_text("są odświeżone").wait_for()
    assert re.search(r"Osoba 03.*;-7;", (results / "oceny.csv").read_text("utf-8-sig"))
    assert "1/1" in page.locator("nav a").first.inner_text() and page.locator("#changed").is_hidden()
    page.get_by_label("Sprawdzone").uncheck()
    wait_until_saved(page)
    assert "0/1" in page.locator("nav a").first.inner_text() and len(written(results)) == 2


@pytest.mark.slow
@needs("chromium")
def test_a_comment_survives_a_reload_and_a_second_tab(results, open_tab):
    first, second = open_tab("pytanie/1"), open_tab("pytanie/1")
    press(first, "j", "c", *"Pierwsza")
    first.reload()
    wait_until_saved(first)
    press(second, "j", "c", *"Druga", "Enter")
    second.locator(".conflict").get_by_text("Pierwsza").wait_for()
    assert written(results) == ["Osoba 03;Zadanie 2;;Pierwsza"]
    assert second.locator(".current textarea").input_value() == "Druga"
    second.locator(".current .mine").click()
    wait_until_saved(second)
    assert written(results) == ["Osoba 03;Zadanie 2;;Druga"]


@pytest.mark.slow
@needs("chromium")
def test_a_failed_save_is_shown_and_tried_again(results, open_tab, monkeypatch):
    def locked(*_):
        raise Fault("Plik jest otwarty w Excelu.")

    page = open_tab("pytanie/1")
    with monkeypatch.context() as patch:
        patch.setattr(ResultsFolder, "write", locked)
        press(page, "j", "1")
        page.get_by_text("Nie zapisano. Plik jest otwarty").wait_for()
    wait_until_saved(page)
    assert written(results) == ["Osoba 03;Zadanie 2;1;"]
    page.route("**/zapisz", lambda route: route.abort())
    press(page, "2")
    page.get_by_text("Nie zapisano. Brak połączenia").wait_for()


@pytest.mark.slow
@needs("chromium")
def test_a_new_version_is_noticed_and_its_old_mark_can_be_confirmed(results, open_tab):
    Client(results).save("Osoba 03", value("1"))
    page = open_tab("pytanie/1")
    hand_in(results, "Osoba 03", "Nowa odpowiedź.")
    page.get_by_text("Wczytaj stronę ponownie").click()
    page.wait_for_selector("body.ready .outdated:visible")
    press(page, "j", "z")
    wait_until_saved(page)
    assert page.locator(".outdated:visible").count() == 0 and written(results) == ["Osoba 03;Zadanie 2;1;"]
