"""`kata repo aktualizuj`, and `kata wydaj` into an earlier hand-out: our files change, and a student's never do."""

import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kata.course import BadInput, Fault, load_course
from kata.teacher.files.folders import read_files, write_files
from kata.teacher.handing_out.repository import edition
from kata.teacher.handing_out.repository import hand_out as write_hand_out
from kata.teacher.handing_out.updating import MANIFEST, is_only_an_update, update, with_manifest
from kata.teacher.repositories import updating
from tests.projekt.helpers import COURSE, copy_sample, needs, run_kata
from tests.projekt.ledgers import CODE, SMALL
from tests.projekt.repos import DEADLINE, HOUR, Student

STUB, NEW_STUB, TEST = "zadania/zadanie1.py", "zadania/zadanie2.py", "tests/jawne/test_zadanie1.py"
PATHS = [STUB, NEW_STUB, "zadania/odpowiedzi.md", "lekcja/a.ipynb", "README.md", TEST, "kata/cli.py", "kata/old.py"]
FILES = st.dictionaries(st.sampled_from(PATHS), st.sampled_from([b"1", b"2"]), min_size=1)


def applied(files, changes):
    return {name: content for name, content in files.items() if name not in changes.removed} | changes.written


@settings(derandomize=True, max_examples=200, deadline=None)
@given(FILES, FILES, st.sets(st.sampled_from([*PATHS, "moje.py"])), st.booleans())
def test_an_update_brings_all_of_ours_and_changes_no_work(old, new, edited, has_a_manifest):
    theirs = (with_manifest(old) if has_a_manifest else old) | dict.fromkeys(edited, b"praca = 1")
    changes = update(SMALL, theirs, with_manifest(new), first=old)
    after = applied(theirs, changes)
    ours = [name for name in new if name.startswith(("kata/", "tests/"))]
    assert all(after[name] == new[name] for name in ours)
    assert all(after[name] == b"praca = 1" for name in edited if not name.startswith(("kata/", "tests/")))
    if has_a_manifest:
        assert {name: after[name] for name in after.keys() - edited - {MANIFEST}} == {
            name: new[name] for name in new.keys() - edited
        }
    assert applied(after, update(SMALL, after, with_manifest(new), first=old)) == after
    assert is_only_an_update([*changes.written, *changes.removed], theirs, after)
    assert not is_only_an_update([*changes.written, STUB], theirs, after | {STUB: b"poprawka"})


def test_every_stub_of_the_course_is_known_to_be_blank_without_a_manifest():
    old = {name: content for name, content in edition(COURSE, hidden=False).items() if name != MANIFEST}
    stubs = [name for name in old if name.startswith("zadania/")]
    new = with_manifest(old | {name: old[name] + b"\n" for name in stubs})
    assert sorted(update(COURSE, old, new).replaced) == sorted(stubs)
    noted = old | {STUB: old[STUB] + "# zacząć od wzoru\n".encode()}
    assert update(COURSE, noted, new).left == [STUB]


def test_wydaj_updates_an_earlier_hand_out_and_its_bundle(tmp_path):
    root, folder, bundle = copy_sample("napisy", tmp_path / "kurs"), tmp_path / "szablon", tmp_path / "pakiet"
    assert write_hand_out(load_course(root), folder, True, bundle) == {}
    write_files(folder, {STUB: CODE[5], ".git/HEAD": b"x", "LICENSE": b"x"})
    (folder / ".github/workflows/classroom.yml").unlink()
    write_files(root, {name: (root / name).read_bytes() + b"\n" for name in (STUB, TEST)})
    updates = write_hand_out(load_course(root), folder, False, bundle)
    assert (updates[folder].left, updates[folder].removed) == ([STUB], ["tests/ukryte/test_zadanie1.py"])
    assert read_files(folder, STUB, "LICENSE", ".github/*/*") == {STUB: CODE[5], "LICENSE": b"x"}
    assert not (folder / "tests/ukryte").exists()
    assert read_files(folder, TEST) == read_files(bundle, TEST) == read_files(root, TEST)
    for target, its_bundle in ((root, None), (bundle, None), (tmp_path / "nowy", folder)):
        with pytest.raises(BadInput, match="ani wcześniejszym wydaniem"):
            write_hand_out(load_course(root), target, False, its_bundle)


@pytest.fixture
def send(school, hand_out, monkeypatch):
    """Sends an edition with a mended test, a reworded stub and a new one."""
    files = {name: content + b"\n" for name, content in hand_out.items() if name != MANIFEST} | {NEW_STUB: b""}
    monkeypatch.setattr(updating, "edition", lambda course, hidden: with_manifest(files))
    return lambda is_a_trial=False: updating.update_all(school.teacher.course, school.works, False, is_a_trial)


@needs("git")
def test_an_update_is_one_commit_that_leaves_the_work_and_makes_nobody_late(school, send, capsys):
    ala, ola = school.enrol(), school.enrol("ola")
    assert school.fetch()
    work = ala.push({STUB: CODE[5], "kata/cli.py": b"zepsute"}, DEADLINE + 101 * HOUR)  # since the last fetch
    school.set(deadline=None)
    send(is_a_trial=True)
    assert ala.on_the_server("rev-parse", "main") == work and "Do wysłania (2)" in capsys.readouterr().out
    send()
    assert "nie nadpisać pracy: zadania/zadanie1.py." in capsys.readouterr().out.partition("\nala: ")[2].split("\n")[0]
    assert ala.on_the_server("rev-parse", "main^") == work
    assert "Nowe: zadania/zadanie2.py." in ala.on_the_server("log", "-1", "--format=%B")
    changed = [each.on_the_server("diff", "--name-only", "main^", "main").split() for each in (ala, ola)]
    assert STUB not in changed[0] and STUB in changed[1] and {TEST, NEW_STUB, "kata/cli.py"} <= set(changed[0])
    ala.on_the_server("fsck", "--strict")
    send()
    assert "Bez zmian (2)" in capsys.readouterr().out and ala.on_the_server("rev-parse", "main^") == work
    assert school.collect()["commit"] == work


@needs("git")
def test_a_student_whose_push_is_rejected_follows_the_guide_and_is_not_late(school, send):
    student, idle = school.enrol(), school.enrol("ola")
    in_time = student.push(3, DEADLINE - HOUR)
    assert school.fetch()
    send()
    row = school.collect("ola")
    assert (row["spoznienie"], row["do_sprawdzenia"], row["uwagi"].count("terminie")) == ("", "", 0)
    assert school.grade()["commit"] == in_time and "terminie" not in school.grade()["uwagi"]
    guide = (COURSE.root / "docs/przewodnik.md").read_text("utf-8")
    own = idle.commit(5, DEADLINE + HOUR)
    idle.git(*next(line for line in guide.splitlines() if line.startswith("git pull")).split()[1:])
    idle.git("push")
    assert (idle.path / STUB).read_bytes().rstrip() == CODE[5].rstrip()
    assert school.collect("ola")["punkty"] == "5" and idle.git("rev-parse", "HEAD^") == own


@needs("git")
def test_work_amended_into_our_commit_is_still_work(school, send):
    school.set(deadline=None)
    student = school.enrol()
    assert school.fetch()
    send()
    student.git("pull")
    student.push(5, None, "--amend")
    assert school.collect()["punkty"] == "5"


@needs("git")
def test_an_empty_repository_gets_the_hand_out_and_another_project_nothing(school, send, capsys):
    empty = school.students["ala"] = Student(school.home, "ala")
    empty.on_the_server("symbolic-ref", "HEAD", "refs/heads/trunk")
    other = school.enrol("ola", {"sklep.py": b""})
    assert not school.fetch()
    with pytest.raises(Fault):
        send()
    assert (
        STUB in empty.on_the_server("ls-tree", "-r", "trunk") and "ola: To repozytorium nie" in capsys.readouterr().out
    )
    assert other.on_the_server("rev-list", "--count", "main") == "1"


@needs("git")
def test_a_repository_of_an_earlier_release_loses_only_our_stale_files(school, send, hand_out):
    old = {name: content for name, content in hand_out.items() if name != MANIFEST}
    student = school.enrol(files=old | {"kata/explain.py": b"", ".classroom50.yaml": b""})
    solved_at_once = school.enrol("ola", old | {STUB: CODE[5]})
    assert school.fetch()
    send()
    removed = student.on_the_server("diff", "--name-only", "--no-renames", "--diff-filter=D", "main^", "main")
    assert removed == "kata/explain.py"
    assert STUB in student.on_the_server("diff", "--name-only", "main^", "main")
    assert STUB not in solved_at_once.on_the_server("diff", "--name-only", "main^", "main")
    assert school.collect("ola")["commit"] == solved_at_once.git("rev-parse", "HEAD")


@needs("git")
def test_a_solved_stub_is_never_sent(school, tmp_path):
    student = school.enrol()
    assert school.fetch()
    root = copy_sample("napisy", tmp_path / "kurs")
    shutil.copy(root / "rozwiazania/zadanie1.py", root / "zadania")
    done = run_kata("repo", "aktualizuj", school.works, cwd=root)
    assert done.returncode == 2 and "już rozwiązana" in done.stdout
    assert student.on_the_server("rev-list", "--count", "main") == "1"
