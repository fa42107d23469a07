"""`kata podpowiedz`, `kata sledz` and `kata dane`."""

import hashlib
import http.server
import threading

import pytest

from kata.course import BadInput, Fault
from kata.drzewa import download
from kata.verdict.onward import next_task
from tests.projekt.helpers import COURSE, ROOT, STEPS, Background, definition, in_words, make_work, run_kata


@pytest.mark.slow
def test_a_hint_is_for_the_first_step_that_fails(tmp_path):
    work = make_work(tmp_path, ["zadanie1"], zadanie1=definition("odczytaj_korzen", "return 1"))
    assert STEPS["odczytaj_korzen"].hints[0] in " ".join(
        run_kata("podpowiedz", "zadanie1", f"--zadania={work}").stdout.split()
    )
    named = " ".join(run_kata("podpowiedz", "zadanie3", "wykres_alfy", "--poziom", "3").stdout.split())
    assert [hint in named for hint in STEPS["wykres_alfy"].hints] == [False, False, True]


@pytest.mark.parametrize("words", [["wykres_alfy"], ["3", "wykres_alfy"], ["zadania/Zadanie3.py", "wykres_alfy"]])
def test_a_hint_is_found_by_the_steps_name_or_the_tasks_number(words):
    assert STEPS["wykres_alfy"].hints[0] in " ".join(run_kata("podpowiedz", *words).stdout.split())


@pytest.mark.parametrize(
    ("written", "passed", "onward"),
    [
        ("1", "zadanie1", "zadanie2"),
        ("3", "zadanie3", "zadanie1"),
        ("13", "zadanie3", "zadanie2"),
        ("123", "zadanie3", "zadanie4"),
        ("123", "przewaga_przycinania", "zadanie3"),
        ("", "dodatek2", "zadanie1"),
        ("124567", "zadanie7", "zadanie3"),
        ("1234567", "zadanie7", None),
        ("1234567", "dodatek1", None),
    ],
)
def test_next_never_skips_unwritten_or_unchecked_work(tmp_path, written, passed, onward):
    work = make_work(tmp_path, [f"zadanie{number}" for number in written])
    steps = [step for step in COURSE.steps if passed in (step.task, step.name)]
    assert next_task(COURSE, work, steps) == (onward and COURSE.task(onward))


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["podpowiedz", "[red]x"], "'[red]x'. Są: zadanie1, zadanie2"),
        (["podpowiedz", "zadanie1", "x"], "Są: gini, wytrenuj_pien"),
        (["podpowiedz", "zadanie1", "--poziom=4"], "od 1 do 3"),
        (["podpowiedz"], "Brakuje argumentu"),
        (["pokaz", "zadanie8"], "Są: zadanie1"),
        (["pokaz", "--do=zadania/zadanie1.py"], "Podaj plik .html"),
        (["pokaz", "--dane=nie_ma.csv"], "Nie ma pliku"),
        (["sledz", "--zadania=nie_ma"], "Nie ma katalogu"),
        (["ocen", "--x"], "Nie ma opcji"),
    ],
)
def test_a_wrong_call_is_explained_in_polish(arguments, says):
    done = run_kata(*arguments)
    assert done.returncode == 2 and says in done.stdout


def test_the_help_is_polish():
    text = run_kata("--help").stdout + run_kata("ocen", "--help").stdout
    assert "Użycie: kata ocen" in text and not {"Usage:", "Options:", "Commands:", "Show", "[required]"} & set(
        text.split()
    )


@pytest.mark.slow
def test_watching_follows_every_kind_of_save(tmp_path):
    work = make_work(tmp_path / "zadania")
    module, solved = work / "zadanie1.py", (ROOT / "rozwiazania" / "zadanie1.py").read_text("utf-8")
    with Background("sledz", f"--zadania={work}") as watcher:
        watcher.wait_for("Razem: 0 punktów")
        module.write_text("def [bold](:", "utf-8")
        assert "def [bold](:" in watcher.wait_for("SyntaxError")
        started = tmp_path / "started"
        module.write_text(solved + definition("gini", f"open({str(started)!r}, 'w')\nwhile True: pass"), "utf-8")
        watcher.wait_until(started.exists)
        (work / "zadanie1.py.tmp").write_text(solved, "utf-8")
        (work / "zadanie1.py.tmp").replace(module)  # by renaming, in the middle of a run
        screens = watcher.wait_for(f"Razem: {in_words('zadanie1')}")
        assert "limit czasu" not in screens and "kata pokaz zadanie1" in screens
        (work / "dodatek1.py").write_bytes((ROOT / "rozwiazania" / "dodatek1.py").read_bytes())
        watcher.wait_for(f"Dodatki: {in_words('dodatek1')}")
        module.write_text(solved + definition("gini", "return 0"), "utf-8")  # dodatek1 imports it
        watcher.wait_for(f"Dodatki: {in_words('przewiduj')}")


@pytest.fixture
def server(monkeypatch):
    """Serves `server.body` on loopback, in place of the real address, as if it had `server.length` bytes."""

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Length", str(self.server.length))
            self.end_headers()
            self.wfile.write(self.server.body)

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.body, server.length = b"tabela", 6
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setattr(download, "URL", f"http://127.0.0.1:{server.server_port}/diabetes.csv")
        monkeypatch.setattr(download, "SHA256", hashlib.sha256(server.body).hexdigest())
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_the_download_is_checked_and_never_overwrites_an_edited_file(server, tmp_path):
    path = download.download(tmp_path)
    assert (path, path.read_bytes()) == (tmp_path / "dane" / "oryginal.csv", b"tabela")
    path.write_bytes(b"moje")
    with pytest.raises(BadInput, match="różni się"):
        download.download(tmp_path)
    assert path.read_bytes() == b"moje"


@pytest.mark.parametrize(
    ("body", "says"), [(b"tablet", "sumę kontrolną"), (b"tab", "połączenie"), (None, "połączenie")]
)
def test_a_failed_download_leaves_no_file(server, tmp_path, body, says):
    server.body = body
    if body is None:
        server.shutdown()
        server.server_close()
    with pytest.raises(Fault, match=says):
        download.download(tmp_path)
    assert [path for path in tmp_path.rglob("*") if path.is_file()] == []
