"""Plain pytest, run as a student runs it."""

from functools import partial

import pytest

from tests.projekt.helpers import (
    COURSE,
    MAIN_STEPS,
    ORIGINAL,
    ROOT,
    copy_course,
    definition,
    in_words,
    make_work,
    needs_original,
    run_pytest,
    states,
    worth,
)

ENDLESS = definition("gini", "while True:\n    pass")
STUBBORN = definition("gini", "while True:\n    try: __import__('time').sleep(99)\n    except: pass")
LATE = "dobra = gini\n" + definition("gini", "try: __import__('time').sleep(99)\nexcept: return dobra(etykiety)")


def test_the_stubs_score_nothing_and_fit_on_a_screen(tmp_path):
    done = run_pytest(tmp_path)
    assert (done.returncode, done.score["punkty"], done.score["maks"], done.score["format"]) == (1, 0, worth(), 1)
    assert states(done.score) == {step.name: "nierozpoczety" for step in MAIN_STEPS}
    assert len(done.stdout.splitlines()) <= len(MAIN_STEPS) + 10
    line = done.score["kroki"][0]["wiersz"]
    assert f"do zrobienia  {f'0/{MAIN_STEPS[0].points}':8}zadania/zadanie1.py:{line}" in done.stdout
    assert "NotImplementedError" in (ROOT / "zadania" / "zadanie1.py").read_text("utf-8").splitlines()[line - 1]
    assert (
        "kata podpowiedz zadanie1 gini" in done.stdout and f"odpowiedzi.md: 0 z {len(COURSE.questions)}" in done.stdout
    )


@pytest.mark.parametrize(
    "data", [[], pytest.param([f"--dane={ORIGINAL}", "--ziarno=7"], marks=[needs_original, pytest.mark.slow])]
)
@pytest.mark.slow
def test_the_solutions_score_everything_with_no_warning(tmp_path, data):
    done = run_pytest(tmp_path, "--rozwiazania", *data)
    extras = sum(step.points for step in COURSE.steps if step.extra)
    assert (done.returncode, done.score["punkty"], done.score["punkty_dodatkowe"]) == (0, worth(), extras), done.stdout
    assert "warning" not in done.stdout.lower()


@pytest.mark.slow
def test_an_untouched_extra_is_red_only_when_named(tmp_path):
    work = f"--zadania={make_work(tmp_path / 'z', ['zadanie1'])}"
    assert run_pytest(tmp_path, work, "-k", "zadanie1 or test_klasy_sa and not dodatek4").returncode == 0
    done = run_pytest(tmp_path, work, "-k", "dodatek1")
    assert (done.returncode, done.score["maks"], set(states(done.score).values())) == (1, 0, {"nierozpoczety"})


@pytest.mark.slow
def test_imported_tests_run_as_written_and_so_share_a_watched_call(tmp_path):
    once = "calls.append(1)\nassert len(calls) == 1\nreturn right(X, y, cv, kandydaci)"
    work = make_work(
        tmp_path / "z", ["zadanie3"], zadanie3="calls, right = [], ocen_alfy\n" + definition("ocen_alfy", once)
    )
    done = run_pytest(tmp_path, f"--zadania={work}", "tests/ukryte", "-k", "ocen_alfy")
    assert states(done.score) == {"ocen_alfy": "zaliczony"}, done.stdout


@pytest.mark.slow
def test_only_a_whole_step_earns_points(tmp_path):
    test = "tests/jawne/test_zadanie1.py::test_czysty_wezel_ma_nieczystosc_zero"
    part = run_pytest(tmp_path, "--rozwiazania", test)
    assert (part.returncode, part.score["kroki"]) == (0, [])
    mixed = run_pytest(tmp_path, "--rozwiazania", "tests/jawne", "-k", "zadanie1 and (wytrenuj_pien or czysty)")
    assert (states(mixed.score), mixed.score["punkty"], mixed.score["maks"]) == (
        {"wytrenuj_pien": "zaliczony"},
        *[worth("wytrenuj_pien")] * 2,
    )


def test_an_unknown_task_lists_those_that_exist(tmp_path):
    done = run_pytest(tmp_path, "-k", "zadanie8")
    assert done.returncode == 5 and "Żaden test nie pasuje" in done.stdout and "zadanie7, dodatek1" in done.stdout


slow = partial(pytest.param, marks=pytest.mark.slow)


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["-k", "zadanie 1"], "Wpisz: pytest -k zadanie1\n"),
        (["--zadanie3"], "Wpisz: pytest -k zadanie3\n"),
        slow(["-k", "Zadanie", "2"], "Wpisz: pytest -k zadanie2\n"),
        slow(["zadanie7"], "Wpisz: pytest -k zadanie7\n"),
        slow(["-k", "zadanie3 ocen_alfy"], 'Wpisz: pytest -k "zadanie3 and ocen_alfy"\n'),
        slow(["-k", "zadanie1, dodatek2"], 'Wpisz: pytest -k "zadanie1 or dodatek2"\n'),
        slow(["-k", "zadanie 12"], "Zadania: zadanie1, zadanie2"),
        slow(["-m", "a b"], "Zadania: zadanie1, zadanie2"),
        slow(["tests/jawne/test_zadanie4.py::brak"], "Wpisz: pytest -k zadanie4\n"),
    ],
)
def test_a_refused_command_shows_no_score_and_says_what_to_type(tmp_path, arguments, says):
    done = run_pytest(tmp_path, *arguments)
    assert (done.returncode, done.score) == (4, None) and says in done.stdout, done.stdout
    assert "Razem" not in done.stdout and "niezaliczony" not in done.stdout


@pytest.mark.slow
def test_a_run_that_tests_nothing_shows_no_score(tmp_path):
    root = copy_course(tmp_path / "kurs")
    for option in ("--fixtures", "--setup-plan"):
        assert "Razem" not in run_pytest(tmp_path, option, cwd=root).stdout
    for code in ("", "def ("):
        make_work(root / "zadania", zadanie2=code)
        assert "Wpisz: pytest -k zadanie2" in run_pytest(tmp_path, "zadania/zadanie2.py", cwd=root).stdout
    (root / "tests" / "jawne" / "test_zadanie5.py").write_text("def (")
    done = run_pytest(tmp_path, cwd=root)
    assert (done.returncode, done.score) == (2, None) and "git restore tests" in done.stdout
    assert "Razem" not in done.stdout


def test_a_bad_table_stops_the_run_and_is_nobodys_failure(tmp_path):
    (tmp_path / "t.csv").write_text("Age,Diabetic\n")
    done = run_pytest(tmp_path, f"--dane={tmp_path / 't.csv'}")
    assert (done.returncode, done.score) == (4, None)
    assert "brakuje kolumny PatientID" in done.stdout and len(done.stdout.strip().splitlines()) == 1


@pytest.mark.slow
def test_the_surroundings_do_not_change_the_points(tmp_path):
    root = copy_course(tmp_path / "Żółta grupa [2] (kopia)")
    work = make_work(root / "zadania", ["zadanie3"], zadanie3=definition("najlepsza_alfa", "print('żółć ∑')\nreturn 1"))
    source = "import matplotlib\nmatplotlib.use('TkAgg')\n" + (work / "zadanie3.py").read_text("utf-8")
    (work / "zadanie3.py").write_text(source, "utf-8-sig", newline="\r\n")
    done = run_pytest(tmp_path, "-k", "zadanie3", cwd=work, PYTHONIOENCODING="cp1252", MPLBACKEND="TkAgg")
    passed = [step.name for step in COURSE.task("zadanie3").steps if step.name != "najlepsza_alfa"]
    assert (done.score["punkty"], done.score["maks"]) == (worth(*passed), worth("zadanie3")), done.stdout
    assert f"Razem: {in_words(*passed)}" in done.stdout and "\\u" not in done.stdout


@pytest.mark.parametrize(
    ("code", "method"),
    [(ENDLESS, []), (ENDLESS, ["--timeout-method=thread"]), (STUBBORN, []), (LATE, [])],
    ids=["alarm", "no_alarm", "bare_except", "right_but_late"],
)
@pytest.mark.slow
def test_an_endless_loop_fails_its_step_once_and_is_named(tmp_path, code, method):
    work = make_work(tmp_path / "zadania", ["zadanie1"], zadanie1=code)
    done = run_pytest(tmp_path, f"--zadania={work}", "-k", "zadanie1 and gini", "--timeout=1", *method)
    assert (done.returncode, states(done.score)) == (1, {"gini": "niezaliczony"})
    assert done.stdout.count("limit czasu (1 s)") == 1 and "zadanie1: gini" in done.stdout
    assert done.score["kroki"][0]["wiersz"] > 30 or code == LATE


@pytest.mark.slow
def test_a_green_task_points_to_its_results_and_its_question(tmp_path):
    done = run_pytest(tmp_path, f"--zadania={make_work(tmp_path / 'z', ['zadanie3'])}", "-k", "zadanie3")
    results, question, onward = done.stdout.splitlines()[-4:-1]
    assert results.endswith("kata pokaz zadanie3") and onward == "Dalej: pytest -k zadanie1"
    assert "Czy najlepsze z przyciętych" in question and "z/odpowiedzi.md, „Zadanie 3”" in question
