"""`kata ocen` on clones: which commit counts, and when a person must look."""

import shutil
import time
from datetime import datetime, timedelta, timezone

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from kata.teacher.versions.timeline import Stamp
from tests.projekt.helpers import needs
from tests.projekt.ledgers import CODE, Teacher, moodle, work
from tests.projekt.repos import DEADLINE, HOUR, School, git, moment

pytestmark = needs("git")


def brief(row):
    return row["punkty"], row["spoznienie"], bool(row["do_sprawdzenia"])


def test_the_last_commit_in_time_counts_and_later_work_is_a_further_attempt(school):
    student = school.enrol()
    student.push(2, DEADLINE - HOUR)
    in_time = student.push(3, DEADLINE)
    late = student.push(5, DEADLINE + 4 * HOUR + 1)
    row = school.collect()
    assert (brief(row), row["commit"], row["proba"]) == (("3", "", False), in_time, "1")
    assert datetime.fromisoformat(row["oddano"]) == moment(DEADLINE) and row["stopien"] == "2"
    assert "Wersja oddana 5 godz. po terminie (próba 2) nie liczy się; miałaby z testów 5 pkt." in row["uwagi"]
    graded = len(school.teacher.graded)
    assert school.collect() == row and len(school.teacher.graded) == graded
    school.teacher.mark("ala;proba;2;")
    row = school.grade()
    assert (brief(row), row["commit"]) == (("5", "5", False), late)


def test_a_moved_deadline_picks_the_commit_anew(school):
    student = school.enrol()
    for points, hours in [(2, -10), (3, -1), (5, 1)]:
        student.push(points, DEADLINE + hours * HOUR)
    assert brief(school.collect()) == ("3", "", False)
    for deadline, points in [(moment(DEADLINE - 5 * HOUR), "2"), (moment(DEADLINE), "3"), (None, "5")]:
        school.set(deadline=deadline)
        assert brief(school.grade()) == (points, "", False)


def test_the_best_attempt_is_sought_only_among_those_in_time(school):
    school.set(best_attempt_counts=True)
    student = school.enrol()
    student.push(3, DEADLINE)
    student.push(5, DEADLINE + 1)
    assert brief(school.collect()) == ("3", "", False)


@pytest.mark.parametrize("files", [5, {"praca.rar": b"Rar!"}])
def test_work_that_came_only_after_the_deadline_is_flagged(school, files):
    school.enrol().push(files, DEADLINE + 1)
    school.enrol("nic").push({"notatka.png": b""}, DEADLINE + 1)
    row = school.collect()
    assert brief(row)[1:] == ("1", True) and "dopiero po terminie" in row["uwagi"] and not row["stopien"]
    assert brief(school.grade("nic")) == ("0", "", False)


def test_each_fetched_version_is_an_attempt_and_a_return_to_an_old_one_counts(school):
    school.set(deadline=None)
    student = school.enrol()
    first = student.push(5)
    assert school.fetch()
    student.push(3)
    assert school.collect()["proba"] == "2"
    student.git("push", "--force", "origin", f"{first}:main")
    row = school.collect()
    assert (brief(row), row["proba"], row["commit"]) == (("5", "", False), "1", first)


@pytest.mark.parametrize("is_cloned_anew", [False, True])
def test_a_force_push_after_the_deadline_loses_nothing(school, is_cloned_anew):
    student = school.enrol()
    in_time = student.push(3, DEADLINE)
    assert school.fetch()
    student.push(5, DEADLINE + HOUR, "--amend")
    if is_cloned_anew:
        school.grade()
        shutil.move(school.works / "ala", school.home / "stary")
    else:
        assert school.fetch()
        git(school.works / "ala", "reflog", "expire", "--expire=now", "--all")
        git(school.works / "ala", "gc", "--prune=now")
    row = school.collect()
    assert (brief(row), row["commit"]) == (("3", "", False), in_time)


def test_a_date_before_a_fetch_that_missed_it_is_flagged_only_where_that_decides(school):
    student = school.enrol()
    student.push(3, DEADLINE - HOUR)
    assert school.fetch()
    forged = student.push(5, DEADLINE - 1)
    row = school.collect()
    assert row["do_sprawdzenia"] and f"Commit {forged[:7]} ma datę" in row["uwagi"]
    shutil.move(school.works, school.home / "stare")
    assert school.collect()["do_sprawdzenia"]  # new clones have no such fetch, but the journal remembers it
    for deadline in (moment(DEADLINE + 1000 * HOUR), None):
        school.set(deadline=deadline)
        assert brief(school.grade()) == ("5", "", False)


def test_a_commit_dated_before_its_late_parent_is_flagged(school):
    student = school.enrol()
    student.push(3, DEADLINE + HOUR)
    student.push(5, DEADLINE - HOUR)
    assert "trafił po terminie" in school.collect()["uwagi"]


def test_a_clock_that_runs_ahead_does_not_make_a_fetched_commit_late(school):
    school.set(deadline=moment(DEADLINE + 200 * HOUR))
    school.enrol().push(5, DEADLINE + 9000 * HOUR)
    assert brief(school.collect()) == ("5", "", False)


def test_a_branch_merged_after_the_deadline_does_not_count_unseen(school):
    student = school.enrol()
    student.push(3, DEADLINE - 2 * HOUR)
    student.git("switch", "--create", "poprawka")
    student.commit(5, DEADLINE - HOUR)
    student.git("switch", "main")
    student.git("merge", "--no-ff", "--no-edit", "poprawka", at=DEADLINE + HOUR)
    student.git("push")
    row = school.collect()
    assert brief(row) == ("3", "", True) and "scalono" in row["uwagi"]


def test_what_the_server_had_in_time_counts_after_a_late_pull_on_another_computer(school):
    student = school.enrol()
    in_time = student.push(5, DEADLINE - HOUR)
    student.git("reset", "--hard", "HEAD^")
    student.commit({"wykres.png": b""}, DEADLINE + HOUR)
    student.git("pull", "--no-rebase", "--no-edit", at=DEADLINE + HOUR)
    student.git("push")
    row = school.collect()
    assert (brief(row), row["commit"]) == (("5", "", False), in_time)


def test_a_row_waits_for_a_fetch_once_the_deadline_has_passed(school, monkeypatch):
    school.set(deadline=moment(DEADLINE + 200 * HOUR).astimezone(timezone(timedelta(hours=5))))
    school.enrol().push(3, DEADLINE)
    row = school.collect()
    assert brief(row) == ("3", "", False) and row["oddano"].endswith("+05:00")
    monkeypatch.setattr(time, "time", lambda: DEADLINE + 201 * HOUR)
    assert "Po terminie nie pobrano" in school.grade()["uwagi"] and school.grade()["do_sprawdzenia"]
    assert brief(school.collect()) == ("3", "", False)


@pytest.mark.parametrize("cloned_by", ["us", "another tool", "the student"])
def test_steps_written_on_another_branch_flag_the_row(school, cloned_by):
    for login, on_main in (("ala", None), ("ola", 3)):
        student = school.enrol(login)
        if on_main:
            student.push(on_main, DEADLINE - HOUR)
        student.git("switch", "--create", "moja")
        student.push(5, DEADLINE)
        student.git("switch", "main")
        if cloned_by == "another tool":
            git(school.home, "clone", student.remote, school.works / login)
            (school.works / login / "result.json").write_text("{}")
        elif cloned_by == "the student":
            shutil.copytree(student.path, school.works / login)
    assert cloned_by != "us" or school.fetch()
    row = school.grade()
    assert row["do_sprawdzenia"] and "moja jest część pracy, której nie oceniono: odwroc, policz" in row["uwagi"]
    assert brief(school.grade("ola")) == ("3", "", False) and school.grade("ola")["commit"]


def test_uncommitted_work_beside_a_git_folder_is_graded_and_has_no_date(school):
    student = school.enrol()
    (student.path / "zadania/zadanie1.py").write_bytes(CODE[5])
    shutil.copytree(student.path, school.works / "ala")
    row = school.grade()
    assert (brief(row), row["commit"]) == (("5", "", True), "") and "różnią się od ostatniego commita" in row["uwagi"]
    school.set(deadline=None)
    assert brief(school.grade()) == ("5", "", False)


@pytest.mark.parametrize("damage", ["objects/info/alternates", "refs/heads/main"])
def test_a_git_folder_that_cannot_be_trusted_is_flagged_and_the_files_are_graded(school, damage):
    student = school.enrol()
    student.push(5, DEADLINE)
    (student.path / ".git" / damage).write_text("1" * 40)
    shutil.copytree(student.path, school.works / "ala")
    row = school.grade()
    assert brief(row) == ("5", "", True) and "odczytać historii" in row["uwagi"]


@pytest.mark.parametrize("keeps_the_clone", [True, False])
def test_a_failed_fetch_flags_the_version_that_may_be_stale(school, keeps_the_clone):
    school.set(deadline=None)
    student = school.enrol()
    school.enrol("ola")
    student.push(3)
    assert brief(school.collect()) == ("3", "", False)
    if not keeps_the_clone:
        shutil.move(school.works / "ala", school.home / "stary")
    away = student.remote.rename(school.home / "gdzie indziej")
    assert not school.fetch() and "pobranie się nie udało" in school.grade()["uwagi"]
    away.rename(student.remote)
    assert brief(school.collect()) == ("3", "", False)


def test_a_repository_cannot_pose_as_a_download_with_somebody_elses_work(school):
    school.enrol().push(work(moodle("Inna Osoba", 7), 2), DEADLINE)
    school.collect()
    assert school.teacher.rows().keys() == {"ala"}


def test_a_clone_graded_as_plain_files_before_keeps_its_attempt(school):
    student = school.enrol()
    commit = student.push(5, DEADLINE)
    shutil.copytree(student.path, school.works / "ala", ignore=shutil.ignore_patterns(".git"))
    school.grade()
    shutil.move(school.works, school.home / "stare")
    row = school.collect()
    assert (row["proba"], row["commit"], len(school.teacher.graded)) == ("1", commit, 1)


@pytest.mark.slow
@settings(derandomize=True, max_examples=25, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(st.sampled_from([2, 3, 5, "fetch"]) | st.tuples(st.integers(1, 6)), min_size=3, max_size=9))
def test_no_order_of_pushes_fetches_and_deadlines_changes_which_commit_counts(
    tmp_path_factory, hand_out, own_git_settings, events
):
    """A number is a push, an hour after the last. A tuple is a run with the deadline after so many pushes."""
    school = School(Teacher(tmp_path_factory.mktemp("klasa")), hand_out)
    student, commits = school.enrol(), []
    for event in [3, *events, (9,), (2,)]:
        if event == "fetch":
            assert school.fetch()
        elif isinstance(event, int):
            commits.append(student.push(event, DEADLINE + len(commits) * HOUR, "--allow-empty"))
        else:
            school.set(deadline=moment(DEADLINE + (event[0] - 1) * HOUR))
            row = school.collect()
            assert row["commit"] == commits[: event[0]][-1] and school.grade() == row


@settings(derandomize=True, max_examples=100)
@given(st.integers(-(10**6), 10**6))
def test_lateness_is_in_whole_hours_begun(seconds):
    hours = Stamp("", DEADLINE + seconds, deadline=DEADLINE).hours_late
    assert (hours - 1) * HOUR < seconds <= hours * HOUR if seconds > 0 else hours == 0
