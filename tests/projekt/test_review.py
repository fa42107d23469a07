"""The marking page's server. What the page itself does is in `test_review_browser.py`."""

import json
import re
import signal
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import patch
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kata.teacher.exports import export, is_exported, mend_exports
from kata.teacher.files import spreadsheets
from kata.teacher.grades.gradebook import Gradebook
from kata.teacher.ledger import folder, marks, marks_file
from kata.teacher.ledger.opening import only_run
from kata.teacher.marking import saving
from kata.teacher.marking.app import make_app
from kata.teacher.marking.desk import Desk
from kata.teacher.marking.refreshing import News
from tests.projekt.helpers import FROZEN, PATIENCE, Background, copy_sample, run, run_kata, wait_until
from tests.projekt.marking import HOSTILE, QUESTION, Marking

HOME = "http://127.0.0.1:8000"


@pytest.fixture
def group(tmp_path):
    return Marking(tmp_path)


def value(points="", comment=""):
    return {"points": points, "comment": comment}


class Client:
    def __init__(self, group):
        self.desk = Desk(group.root, group.path)
        self.app = make_app(self.desk, News(), "token", 8000)

    def get(self, path, **options):
        return self.app.test_client().get(f"/token/{path}", base_url=HOME, **options)

    def post(self, path, body):
        return self.app.test_client().post(f"/token/{path}", base_url=HOME, json=body, headers={"Origin": HOME})

    def change(self, work, new, seen=None, position=QUESTION):
        with self.desk.opened() as book:
            basis = saving.shown_basis(book, (work, position))
        return {"work": work, "position": position, "value": new, "seen": [seen], "basis": basis}

    def send(self, change):
        return self.post("zapisz", [change]).json["outcomes"][0]

    def save(self, *arguments, **options):
        return self.send(self.change(*arguments, **options))


@pytest.mark.parametrize(
    ("method", "path", "headers"),
    [
        ("GET", "/", {}),
        ("GET", "/żeton/prace", {}),
        ("GET", "/static/page.js", {}),
        ("GET", "/token/prace", {"Host": "obcy.invalid:8000"}),
        ("GET", "/token/prace", {"Origin": "http://obcy.invalid"}),
        ("POST", "/token/zapisz", {}),
        ("POST", "/token/zapisz", {"Origin": "null"}),
        ("POST", "/token/zapisz", {"Origin": "http://127.0.0.1:8001"}),
        ("POST", "/inny/zapisz", {"Origin": HOME}),
    ],
)
def test_a_request_needs_the_token_and_our_host_and_origin(group, method, path, headers):
    reply = Client(group).app.test_client().open(path, method=method, base_url=HOME, headers=headers)
    assert reply.status_code == 403


def test_students_text_stays_text(group):
    client = Client(group)
    client.save("Osoba 03", value("1", f"'>{HOSTILE}"))
    for path in ("pytanie/1", "praca?nazwa=Osoba 03"):
        reply = client.get(path)
        assert "&lt;script&gt;" in reply.text and not re.search("<script>|<img", reply.text)
        assert "default-src 'none'" in reply.headers["Content-Security-Policy"]


def test_a_mark_is_saved_changed_and_removed(group):
    client = Client(group)
    assert client.save("Osoba 01", value("1.50", "Dobrze"))["value"] == value("1,5", "Dobrze")
    assert client.save("Osoba 01", value("3", "Dobrze"), value("1,5", "Dobrze"))["status"] == "invalid"
    assert client.save("Osoba 01", value("2"), value("1,5", "Dobrze"))["status"] == "saved"
    assert group.written() == ["Osoba 01;Zadanie 2;2;"]
    assert client.save("Osoba 01", None, value("2"))["status"] == "saved" and group.written() == []


@pytest.mark.parametrize("body", [7, [7], [{"work": "Osoba 01"}]])
def test_a_malformed_request_is_refused(group, body):
    assert Client(group).post("zapisz", body).status_code == 400


def test_an_edit_by_hand_is_never_overwritten(group):
    client = Client(group)
    group.type_by_hand("Osoba 01;Zadanie 2;1;Z Excela")
    outcome = client.save("Osoba 01", value("2"))
    assert (outcome["status"], outcome["value"]) == ("conflict", value("1", "Z Excela"))
    client.save("Osoba 02", value("2"))
    assert group.written() == ["Osoba 01;Zadanie 2;1;Z Excela", "Osoba 02;Zadanie 2;2;"]


def test_simultaneous_saves_are_all_kept(group):
    client, headings = Client(group), [question.heading for question in FROZEN.questions]
    with ThreadPoolExecutor(6) as pool:
        list(pool.map(lambda heading: client.save("Osoba 04", value("1"), position=heading), headings))
    assert len(group.written()) == len(headings)


def test_a_mark_belongs_to_the_answer_that_was_displayed(group):
    client = Client(group)
    displayed, edition = client.change("Osoba 01", value("2")), client.get("stan").json["edition"]
    group.hand_in("Osoba 01", "Jednak przy sześciu.")
    assert client.get("stan").json["edition"] != edition
    assert client.send(displayed)["outdated"]
    assert not client.save("Osoba 01", value("2"), value("2"))["outdated"]


def test_a_row_without_results_cannot_be_cleared(group):
    group.hand_in("Osoba 05", "", results=None, fault="brak pamięci.")
    client = Client(group)
    assert client.save("Osoba 05", value(), position=marks.CHECKED)["status"] == "invalid"
    assert "Usuń przyczynę" in client.get("praca?nazwa=Osoba 05").text


def test_only_a_papers_own_documents_are_served_and_as_downloads(group):
    client = Client(group)
    reply = client.get("dokument?nazwa=Osoba 04&plik=odpowiedzi.docx")
    assert reply.data == b"dokument" and reply.headers["Content-Disposition"].startswith("attachment")
    assert client.get("dokument?nazwa=Osoba 04&plik=../zadania/zadanie1.py").status_code == 404


def test_a_row_of_the_first_release_links_to_its_old_page_also_after_an_export(group, tmp_path):
    group.path = copy_sample("v1/wyniki", tmp_path / "dawne")
    client, old = Client(group), (group.path / "prace" / "a.html").read_bytes()
    assert "dawna-strona?nazwa=a" in client.get("pytanie/1").text
    client.save("a", value("1"))
    export(Gradebook(group.folder()))
    assert client.get("dawna-strona?nazwa=a").data == old


def test_without_points_the_page_says_how_to_turn_them_on(group):
    group.settle("")
    client = Client(group)
    assert "za_odpowiedz" in client.get("pytanie/1").text
    assert client.save("Osoba 01", value(comment="Dobrze"))["status"] == "saved"


def test_marks_are_saved_and_exported_during_a_run(group):
    client = Client(group)
    with only_run(group.folder()):
        group.hand_in("Osoba 02", "Nowa.", number=2, results=None)
        assert client.save("Osoba 01", value("2"))["status"] == "saved"
        export(Gradebook(group.folder()))
    assert (group.column("razem")["Osoba 01"], group.column("do_sprawdzenia")["Osoba 02"]) == ("102", "tak")


def test_a_mark_saved_during_an_export_does_not_wait_and_leaves_it_stale(group):
    def save_meanwhile(*_):
        assert pool.submit(client.save, "Osoba 01", value("2")).result(PATIENCE)["status"] == "saved"
        return b""

    client = Client(group)
    with ThreadPoolExecutor() as pool, patch("kata.teacher.exports.overview.class_page", save_meanwhile):
        export(Gradebook(group.folder()))
    assert not client.get("stan").json["isExported"]
    export(Gradebook(group.folder()))
    assert client.get("stan").json["isExported"] and group.column("razem")["Osoba 01"] == "102"
    group.settle("za_odpowiedz = 2\nprogi = {zal = 50}")
    assert not client.get("stan").json["isExported"]
    mend_exports(group.folder())  # an appeal may be repeated in a folder with other settings
    assert group.column("stopien")["Osoba 01"] == "4,5"


def test_a_refused_mark_keeps_its_comment_and_does_not_confirm_the_old_points(group):
    client = Client(group)
    client.save("Osoba 01", value("1"))
    group.hand_in("Osoba 01", "Inna.")
    outcome = client.save("Osoba 01", value("7", "Za mało"), value("1"))
    assert (outcome["status"], outcome["outdated"]) == ("invalid", True)
    assert client.save("Osoba 02", value("dwa", "Dobrze"))["status"] == "invalid"
    assert group.written() == ["Osoba 01;Zadanie 2;1;Za mało", "Osoba 02;Zadanie 2;;Dobrze"]


def test_a_tab_that_shows_an_old_scale_marks_on_that_scale(group):
    client = Client(group)
    change = client.change("Osoba 01", value("2"))
    group.settle("za_odpowiedz = 10")
    assert client.send(change)["outdated"] and "z 10 pkt" in client.get("pytanie/1").text


def test_broken_settings_are_named_until_they_are_mended(group):
    client = Client(group)
    change = client.change("Osoba 01", value("2"))
    group.settle("za_odpowiedz = ")
    reply = client.post("zapisz", [change])
    assert reply.status_code == 503 and "kurs.toml" in reply.text and not group.written()
    group.settle("za_odpowiedz = 2")
    assert client.send(change)["status"] == "saved"


def test_an_old_copy_saved_over_the_marks_is_told_of(group):
    client = Client(group)
    client.save("Osoba 01", value("2"))
    before = client.get("stan").json
    group.type_by_hand("Osoba 02;notatka;;")
    Gradebook(group.folder())  # the exporter may see it first
    after = client.get("stan").json
    assert not before["notes"] and after["edition"] != before["edition"]
    assert "zniknęły wpisy: Osoba 01 (Zadanie 2)" in after["notes"][0]


CHANGES = st.tuples(
    st.sampled_from(["Osoba 01", "osoba 01", "=Osoba", "012", "12", "a@x", "b@x", "Nikt"]),
    st.sampled_from([QUESTION, "zadanie1/gini", "Pytanie 99", "korekta", *marks.DECISIONS]),
    st.none()
    | st.builds(
        value,
        st.sampled_from(["", "", "1", "2", "1,5", "-1", "1e1", "999"]),
        st.sampled_from(["a@x", "c@x", "a@x b@x"]) | st.text("ą;,\"'=\n\r\0\x1b\ufeff\ufffd\x85 ", max_size=6),
    ),
)


@settings(derandomize=True, max_examples=25, deadline=None, database=None)
@given(st.lists(CHANGES, min_size=4, max_size=12))
def test_the_next_command_reads_whatever_the_page_has_written(tmp_path_factory, changes):
    group, seen = Marking(tmp_path_factory.mktemp("class")), {}
    group.hand_in("=Osoba", "")
    group.hand_in("012", "")
    group.list_people("nr_albumu;email\n12;a@x\n13;b@x")
    client = Client(group)
    for work, position, new in changes:
        outcome = client.save(work, new, seen.get((work, position)), position)
        seen[work, position] = outcome["value"]
        assert outcome["status"] != "conflict" and Gradebook(group.folder()).marks == client.desk.current().marks
    assert client.desk.current().marks.keys() == {key for key, each in seen.items() if each}


def test_the_page_does_not_grow_the_file_past_what_can_be_read(group, monkeypatch):
    client = Client(group)
    monkeypatch.setattr(spreadsheets, "_MAX_MB", 0.001)
    reply = client.post("zapisz", [client.change("Osoba 01", value(comment="a" * 1000))])
    assert reply.status_code == 503 and not (group.path / marks_file.FILE_NAME).exists()


def test_a_batch_of_marks_is_one_write(group):
    client = Client(group)
    with patch.object(folder, "replace_file", wraps=folder.replace_file) as replace_file:
        client.post("zapisz", [client.change(f"Osoba 0{number}", value("1")) for number in (1, 2, 3)])
    assert replace_file.call_count == 1 and len(group.written()) == 3


def test_a_work_shows_its_attempts_their_difference_and_the_history_of_its_marks(group):
    client = Client(group)
    client.save("Osoba 01", value("1", "Pierwszy"))
    client.save("Osoba 01", None, value("1", "Pierwszy"))
    group.hand_in("Osoba 01", "Przy sześciu.", number=2)
    group.hand_in("Osoba 01", HOSTILE, number=3, origin="/prace/<b>")
    page = client.get("praca?nazwa=Osoba 01").text
    assert all(
        text in page for text in ("3, liczy się", "/prace/&lt;b&gt;", "Pierwszy", "wpis usunięty", "roznice/1/3")
    )
    page = client.get("roznice/1/3?nazwa=Osoba 01").text
    assert '"removed">-Przy **czterech**.' in page and '"added">+&lt;script&gt;' in page and "sześciu" not in page
    assert client.get("roznice/1/4?nazwa=Osoba 01").status_code == 404


def test_a_mark_on_an_old_scale_can_be_confirmed_if_it_fits(group):
    Client(group).save("Osoba 01", value("1"))
    Client(group).save("Osoba 02", value("2"))
    group.settle("za_odpowiedz = 1")
    client = Client(group)
    assert client.save("Osoba 01", value("1"))["outdated"] is False
    assert client.save("Osoba 02", value("2"))["status"] == "invalid"


def test_the_command_explains_what_it_cannot_use(group, tmp_path):
    def refusal(*arguments):
        done = run_kata("przejrzyj", "--bez-przegladarki", *arguments, cwd=group.root)
        assert done.returncode == 2
        return done.stdout

    assert "nie ma wyników" in refusal(tmp_path)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "zajęty" in refusal(group.path, f"--port={taken.getsockname()[1]}")
    group.type_by_hand("Nikt;korekta;1;")
    assert "wiersz 2" in refusal(group.path)


def test_without_flask_it_is_the_teachers_command(group):
    code = "import sys; sys.modules['flask'] = None; from kata.cli import main; main()"
    done = run(sys.executable, "-c", code, "przejrzyj", group.path, "--bez-przegladarki")
    assert done.returncode == 2 and "osoby prowadzącej" in done.stdout


def saved_through(command, change):
    url = re.search(r"http://127\.0\.0\.1:\S+", command.wait_for("Ctrl+C"))[0]
    headers = {"Origin": url.rsplit("/", 2)[0], "Content-Type": "application/json"}
    with build_opener(ProxyHandler({})).open(Request(f"{url}zapisz", json.dumps([change]).encode(), headers)) as reply:
        return json.load(reply)["outcomes"][0]["status"] == "saved"


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_just_after_a_save_leaves_the_new_grade_in_the_exports(group):
    with Background("przejrzyj", group.path, "--bez-przegladarki", cwd=group.root) as command:
        assert saved_through(command, Client(group).change("Osoba 01", value("2")))
        command.process.send_signal(signal.SIGINT)
        assert command.process.wait(PATIENCE) == 0 and group.column("razem")["Osoba 01"] == "102"


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_the_command_does_not_end_well_with_stale_exports(group):
    with Background("przejrzyj", group.path, "--bez-przegladarki", cwd=group.root) as command:
        command.wait_for("Ctrl+C")
        group.type_by_hand("Nikt;korekta;1;")
        command.process.send_signal(signal.SIGINT)
        assert "nieaktualne" in command.wait_for("wiersz 2") and command.process.wait(PATIENCE) == 2


@pytest.mark.slow
def test_the_exports_are_refreshed_even_if_the_command_is_killed(group):
    with Background("przejrzyj", group.path, "--bez-przegladarki", cwd=group.root) as command:
        assert saved_through(command, Client(group).change("Osoba 01", value("2")))
    wait_until(lambda: is_exported(group.folder()))
    assert group.column("razem")["Osoba 01"] == "102"
