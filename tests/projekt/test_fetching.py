"""`kata repo pobierz`: one bad repository stops no other, and nothing secret or foreign is touched."""

import os
import shutil

import pytest

from kata.common.addresses import has_credentials, without_credentials
from kata.course import BadInput, load_course
from kata.teacher.repositories import clone
from kata.teacher.repositories import git as running
from tests.projekt.helpers import copy_sample, needs
from tests.projekt.repos import ANSWERS_WITH_THE_PASSWORD, DEADLINE, HOUR, PASSWORD, USER, Student, git, http_server

pytestmark = needs("git")


def said_of(login, printed):
    return next(line for line in printed.splitlines() if line.startswith(f"{login}: "))


def test_each_failure_is_named_with_its_remedy_and_stops_no_other(school, capsys, monkeypatch):
    monkeypatch.setattr(clone, "MOST_MB", 1)
    school.enrol().push(5, DEADLINE)
    school.enrol("duze").push({"zera.bin": bytes(2 * 10**6)})
    Student(school.home, "puste")
    assert not school.fetch("login;student\nbrak;\npuste;\nduze;\n../x;\n;Bez Loginu\n@ala;\nALA;")
    printed = capsys.readouterr().out
    remedies = {
        "brak": "Sprawdź login",
        "puste": "git push",
        "duze": "za duże",
        "../x": "Popraw",
        "bez loginu": "Popraw",
    }
    for login, remedy in remedies.items():
        assert remedy in said_of(login, printed.replace("Bez Loginu", "bez loginu"))
    assert "Pobrano (1): ala" in printed and not (school.works / "duze" / "zera.bin").exists()
    assert school.grade()["punkty"] == "5" and school.teacher.rows().keys() == {"ala"}
    assert "nie udało się pobrać, więc nie ma ich wśród prac: brak, duze." in capsys.readouterr().out


def test_a_tiny_repository_of_a_billion_files_is_too_large(school, capsys):
    student = school.enrol()
    tree = student.git("rev-parse", "HEAD:zadania")
    for _ in range(9):
        listing = "".join(f"040000 tree {tree}\t{name}\n" for name in range(10))
        tree = running.git(f"--git-dir={student.path / '.git'}", "mktree", given=listing).strip()
    student.git("push", "origin", student.git("commit-tree", tree, "-m", "bomba", "-p", "HEAD") + ":refs/heads/main")
    assert not school.fetch() and "za duże" in said_of("ala", capsys.readouterr().out)


def test_a_download_is_cut_off_at_the_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(running, "MOST_MB", 0)
    (tmp_path / "pack").write_bytes(b"x")
    with http_server(tmp_path, hanging=["a"]) as server, pytest.raises(running.Trouble, match="za duże"):
        running.git("-c", "http.proxy=", "ls-remote", f"{server}/a.git", into=tmp_path)


def test_git_never_asks_for_a_password_and_a_hanging_server_is_given_up(school, own_git_settings, capsys, monkeypatch):
    monkeypatch.setattr(running, "STALL_SECONDS", 5)
    monkeypatch.setenv("GIT_ASKPASS", "echo")
    school.enrol()
    with http_server(school.home / "serwer", hanging=["wisi"]) as server:
        school.set(repository_address=f"{server}/{{login}}.git")
        assert not school.fetch() and "terminal prompts disabled" in said_of("ala", capsys.readouterr().out)
        git(
            school.home,
            "config",
            "--global",
            f"url.{server.replace('//', f'//{USER}:{PASSWORD}@')}.insteadOf",
            server,
        )
        assert not school.fetch("login\nala\nwisi\nbrak")
    printed = capsys.readouterr().out
    assert "za długo" in said_of("wisi", printed) and "Pobrano (1): ala" in printed and PASSWORD not in printed
    assert not [path for path in school.works.rglob("*") if path.is_file() and PASSWORD.encode() in path.read_bytes()]


@pytest.mark.parametrize(
    "cell", ["--upload-pack=touch {}", "ext::sh -c touch% {}", "ssh://-oProxyCommand=touch%20{}/x"]
)
def test_a_rosters_cell_is_never_a_command(school, cell):
    assert not school.fetch(f"login;repozytorium\nala;{cell.format(school.home / 'ran')}")
    assert not (school.home / "ran").exists()


def test_the_column_wins_over_the_address_and_a_shared_one_is_flagged(school):
    school.enrol().push(5, DEADLINE)
    school.enrol("ola")
    assert school.fetch(f"login;repozytorium\nala;\nola;{school.students['ala'].remote}")
    row = school.grade("ola")
    assert (row["punkty"], row["do_sprawdzenia"]) == ("5", "tak") and "też dla: ala" in row["uwagi"]
    row = school.collect("ola")
    assert row["do_sprawdzenia"] and "z różnych repozytoriów" in row["uwagi"]
    assert school.grade("ala")["do_sprawdzenia"] == ""


@pytest.mark.parametrize(
    ("address", "cleaned"),
    [
        ("https://ghp_abc@github.com/a/b", "https://github.com/a/b"),
        ("HTTP://ja:p@ss@host:81/a", "HTTP://host:81/a"),
        ("ssh://ja:haslo@host/a", "ssh://host/a"),
        ("ssh://git@host:22/a", None),
        ("git@github.com:a/b.git", None),
        ("https://host/a@b", None),
    ],
)
def test_credentials_in_an_address_are_told(address, cleaned):
    assert (has_credentials(address), without_credentials(address)) == (bool(cleaned), cleaned or address)


def test_a_roster_with_a_token_is_neither_used_nor_stored(school):
    roster = school.roster(f"login;repozytorium\nala;https://{PASSWORD}@127.0.0.1/a")
    for command in (lambda: school.fetch(roster.read_text()), lambda: school.teacher.again(rosters=[roster])):
        with pytest.raises(BadInput, match="token") as refusal:
            command()
        assert PASSWORD not in str(refusal.value) and not school.works.exists() and not school.teacher.out.exists()


@pytest.mark.parametrize(
    ("line", "says"),
    [
        (f'adres = "https://a:{PASSWORD}@host/{{login}}"', "token"),
        ('adres = "https://host/drzewa"', "musi zawierać"),
        ("termin = 2027-01-15", "strefą"),
        ("termin = 2027-01-15T23:59:00", "strefą"),
        ('termin = "2027-01-15T23:59:00+01:00"', "bez cudzysłowu"),
    ],
)
def test_an_unsafe_or_ambiguous_setting_is_refused(tmp_path, line, says):
    root = copy_sample("napisy", tmp_path / "kurs")
    with (root / "kurs.toml").open("a") as settings:
        settings.write(f"\n[repozytoria]\n{line}\n")
    with pytest.raises(BadInput, match=says) as refusal:
        load_course(root)
    assert PASSWORD not in str(refusal.value)


@pytest.mark.skipif(os.name == "nt", reason="the trap is a command of a POSIX shell")
def test_git_never_runs_in_a_students_own_git_folder(school, capsys):
    student, ran = school.enrol(), school.home / "ran"
    student.push(5, DEADLINE)
    assert school.fetch()
    for key in ("core.fsmonitor", "core.sshCommand", "credential.helper", "remote.origin.uploadpack"):
        student.git("config", key, f"touch {ran}")
    shutil.rmtree(school.works / "ala")
    shutil.copytree(student.path, school.works / "ala")
    assert not school.fetch() and "nie pochodzi z kata repo pobierz" in capsys.readouterr().out
    assert school.grade()["punkty"] == "5" and not ran.exists()


def test_a_refresh_keeps_the_teachers_edit_and_grades_the_commit(school, own_git_settings, capsys):
    git(school.home, "config", "--global", "credential.helper", ANSWERS_WITH_THE_PASSWORD)
    student = school.enrol()
    student.push(3, DEADLINE - HOUR)
    with http_server(school.home / "serwer") as server:
        school.set(repository_address=f"{server}/{{login}}.git", deadline=None)
        assert school.fetch() and school.fetch() and "Pobrano (1): ala" in capsys.readouterr().out
        (edited := school.works / "ala/zadania/zadanie1.py").write_text("# uwaga")
        student.push(5)
        assert school.collect()["punkty"] == "5" and edited.read_text() == "# uwaga"
    assert "zostały stare" in capsys.readouterr().out


def test_a_server_whose_head_names_no_branch_still_gives_the_work(school):
    student = school.enrol()
    student.push(5, DEADLINE)
    student.on_the_server("symbolic-ref", "HEAD", "refs/heads/master")
    assert school.collect()["punkty"] == "5" and (school.works / "ala/zadania/zadanie1.py").exists()


def test_the_class_is_not_cloned_into_a_hand_out(school):
    school.works = school.enrol().path
    with pytest.raises(BadInput, match="osobny katalog"):
        school.fetch()
