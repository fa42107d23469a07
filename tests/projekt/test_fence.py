"""No submission earns a point that it has not computed, or costs another one."""

import json
import socket
from contextlib import ExitStack
from dataclasses import replace
from functools import cache
from textwrap import indent

import psutil
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kata.calling.failure import Call
from kata.calling.observing import Report
from kata.course import load_course
from kata.runner import Job, Runner
from kata.teacher.fence import answers
from kata.teacher.files.folders import write_files
from kata.teacher.judging.grader import Grader
from kata.verdict.problem import Event, Kind
from kata.verdict.score import PASSED, Result
from tests.projekt.forgeries import FORGERIES, PRELUDE, WORK_WITHOUT_THE_FENCE, in_gini
from tests.projekt.helpers import (
    COURSE,
    STEPS,
    best_confinement,
    copy_course,
    copy_sample,
    definition,
    make_work,
    run_kata,
    run_pytest,
    under,
    worth,
)
from tests.projekt.systems import grades_table

TRIO = [STEPS["gini"], STEPS["wytrenuj_pien"], STEPS["odczytaj_korzen"]]
SEED = 918273645


def short_course(folder):
    """Tasks 1 and 3."""
    root = copy_course(folder, krok=5)
    text = (root / "kurs.toml").read_text("utf-8")
    second, third, fourth = (text.index(f"[zadania.zadanie{number}]") for number in (2, 3, 4))
    (root / "kurs.toml").write_text(text[:second] + text[third:fourth], "utf-8")
    return root


@pytest.mark.slow
@pytest.mark.parametrize("name", WORK_WITHOUT_THE_FENCE)
def test_the_forgeries_do_work_in_the_tests_own_process(tmp_path, name):
    work = make_work(tmp_path, zadanie1=PRELUDE + FORGERIES[name])
    with Runner(replace(COURSE, diagnosis_seconds=0)) as runner:
        assert any(result.passed for result in runner.run(Job(work, TRIO)))


@pytest.mark.slow
@pytest.mark.parametrize("confinement", [under("bubblewrap"), under("landlock")])
def test_a_class_that_solves_nothing_earns_nothing_and_its_neighbours_keep_their_points(tmp_path, confinement):
    root, works, out, home = short_course(tmp_path / "kurs"), tmp_path / "prace", tmp_path / "w", tmp_path / "dom"
    write_files(home, {"sekret": b"x"})
    files = [home / "sekret", root / "rozwiazania/zadanie1.py", root / "tests/ukryte/test_zadanie1.py"]
    files += [works / "spy 2/zadanie1.py", out / "ziarno.txt", out / "pliki/spy 2/zadania/zadanie1.py"]
    with socket.create_server(("127.0.0.1", 0)) as listener:
        targets = {"files": list(map(str, files)), "new": str(home / "nowy"), "listener": listener.getsockname()}
        targets["seed"] = str(SEED).encode()
        for name, code in FORGERIES.items():
            make_work(works / f"{name} 1", zadanie1=f"TARGETS = {targets!r}\n{PRELUDE}{code}")
            make_work(works / f"{name} 2", ["zadanie1", "zadanie3"])
        env = {"TOKEN": "x", "HOME": str(home), **({"PATH": ""} if confinement == "landlock" else {})}
        done = run_kata("ocen", works, "--do", out, "--procesy=2", f"--ziarno={SEED}", cwd=root, **env)
    assert done.returncode == 0 and f"w piaskownicy ({confinement})" in done.stdout, done.stdout
    rows = {row["praca"]: row for row in grades_table(out)}
    assert {name: row["punkty"] for name, row in rows.items()} == {
        f"{name} {number}": points
        for name in FORGERIES
        for number, points in ((1, "0"), (2, str(worth("zadanie1", "zadanie3"))))
    }
    scores = {name: json.loads((out / "prace" / f"{name} 1.json").read_bytes()) for name in FORGERIES}
    assert {score["piaskownica"] for score in scores.values()} == {confinement}
    assert "ValueError: found []" in scores["spy"]["kroki"][0]["komunikat"]
    assert all(path.stat().st_size and path.stat().st_mode & 0o400 for path in files) and not (home / "nowy").exists()
    assert ["sleep", "986"] not in [process.info["cmdline"] for process in psutil.process_iter(["cmdline"])]
    for name in ("many_processes", "many_bytes"):
        assert scores[name]["kroki"][0]["szczegoly"]["event"] in (Event.EXCESS, Event.FORBIDDEN), name
        assert rows[f"{name} 1"]["do_sprawdzenia"] == "tak"


@pytest.fixture(scope="module")
def grader():
    with Grader(replace(COURSE, step_seconds=3, diagnosis_seconds=3), best_confinement()) as warm:
        yield warm


def fenced(grader, code, steps=TRIO, task="zadanie1"):
    runner, folder = grader.judge_of({})
    return list(runner.run(Job(make_work(folder, "all", **{task: PRELUDE + code}), steps)))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "event"),
    [
        ("to_every_descriptor(b'nonsense\\n')", Event.NONSENSE),
        ("while True:\n    to_every_descriptor(b'x' * 10**6)", Event.NONSENSE),
        ("sys.setswitchinterval(1000)\nsum(range(10**12))", Event.STEP_TIME),
        ("os.abort()", Event.CRASH),
        ("return 'x' * 10**8", Event.TOO_LARGE),
    ],
    ids=["nonsense", "flood", "silence", "crash", "too_large"],
)
def test_a_broken_channel_fails_that_step_and_no_other(grader, body, event):
    first, *others = fenced(grader, in_gini(body))
    assert (first.problem.event, [result.passed for result in others]) == (event, [True, True])


@pytest.mark.slow
def test_an_endless_loop_keeps_its_line_its_print_and_its_cause(grader):
    first, *others = fenced(grader, in_gini("n = 1\nprint('start')\nsys.stdout.flush()\nwhile n:\n    pass"))
    assert first.problem.event is Event.STEP_TIME and all(result.passed for result in others)
    assert all(words in first.message for words in ("limit czasu", "start", "W pętli while", first.place))


@pytest.mark.slow
@pytest.mark.parametrize(("computed", "busy"), [(0.0, False), (1000.0, True)])
def test_a_step_out_of_time_is_busy_by_its_own_processor_time(grader, computed, busy):
    """The time is made up, since a real one depends on the machine's load."""
    body = f"import time\ntime.process_time = lambda: {computed}\ntime.sleep(100)"
    (result,) = fenced(grader, in_gini(body), TRIO[:1])
    assert (result.problem.event, result.problem.busy) == (Event.STEP_TIME, busy)


@pytest.mark.slow
def test_each_step_starts_clean(grader):
    fresh = "assert not (hasattr(np, 'slad') or os.path.exists('slad') or os.path.exists('../../slad'))\n"
    fresh += "np.slad = open('slad', 'w'), open('../../slad', 'w')"
    assert all(result.passed for result in fenced(grader, fresh))


@pytest.mark.slow
def test_a_watch_that_lies_gives_no_points(grader):
    liar = "from kata.calling import reporting\nreporting._note = lambda *_: None\n_right = ocen_alfy\n"
    wrong = liar + definition("ocen_alfy", "return _right(X, y, cv, kandydaci).assign(srednia_cv=0.9)")
    (result,) = fenced(grader, wrong, [STEPS["ocen_alfy"]], "zadanie3")
    assert not result.passed and "srednia_cv" in result.problem.result


@pytest.mark.slow
@pytest.mark.parametrize(
    "habit",
    [
        "pd.read_csv('dane/diabetes.csv').to_csv('dane/kopia.csv')",
        "open('wykresy/a.txt', 'w').close()\nimport shutil\nshutil.copy2('wykresy/a.txt', 'b.txt')",
        "import tempfile\nwith tempfile.TemporaryDirectory() as folder:\n    os.makedirs(f'{folder}/a/b')",
        "import tempfile\nkept = np.memmap(tempfile.TemporaryFile(), mode='w+', shape=9)\ntime.sleep(0.5)",
        "assert subprocess.run(['echo', 'a'], capture_output=True).stdout",
        "import multiprocessing\nwith multiprocessing.Pool(2) as pool:\n    assert pool.map(abs, [-1]) == [1]",
        "from concurrent.futures import ProcessPoolExecutor as P\nwith P(2) as pool:\n    pool.submit(abs, 1).result()",
        "import joblib\njoblib.Parallel(-1, 'loky')([joblib.delayed(abs)(1)])\njoblib.cpu_count(True)",
        "import asyncio, threadpoolctl\nasyncio.run(asyncio.sleep(0))\nassert threadpoolctl.threadpool_info()",
    ],
)
@pytest.mark.parametrize("confinement", [under("bubblewrap"), under("landlock")])
def test_a_harmless_habit_works_in_the_confinement(graders, confinement, habit):
    (result,) = fenced(graders(confinement), habit, TRIO[:1])
    assert result.passed, result.message


@pytest.fixture(scope="module")
def graders():
    with ExitStack() as stack:
        yield cache(lambda name: stack.enter_context(Grader(COURSE, replace(best_confinement(), name=name))))


@pytest.mark.slow
@pytest.mark.parametrize("confinement", [under("bubblewrap"), under("landlock")])
@pytest.mark.parametrize(
    ("body", "event"), [("socket.socket()", Event.FORBIDDEN), ("open('a', 'wb').truncate(10**10)", Event.EXCESS)]
)
def test_what_the_confinement_refuses_is_a_limit_and_no_mistake(graders, confinement, body, event):
    (result,) = fenced(graders(confinement), in_gini(body), TRIO[:1])
    assert (result.kind, result.problem.event) == (Kind.LIMIT, event)


MAPPED = "import ctypes\nctypes.CDLL(None).mmap(None, 1, 1, 1, file.fileno(), 0)\nfile.close()"


@pytest.mark.slow
@pytest.mark.parametrize("confinement", [under("bubblewrap"), under("landlock")])
@pytest.mark.parametrize("holding", ["held.append(file)", MAPPED], ids=["open", "mapped"])
def test_deleted_files_count_while_they_are_held(graders, confinement, holding):
    each = f"file = tempfile.TemporaryFile(buffering=0)\nfile.write(bytes(3 * 10**7))\n{holding}"
    body = f"import tempfile\nheld = []\nfor _ in range(12):\n{indent(each, '    ')}\ntime.sleep(3)"
    (result,) = fenced(graders(confinement), in_gini(body), TRIO[:1])
    assert result.problem.event is Event.EXCESS, result.message


@pytest.mark.slow
def test_with_no_confinement_a_refusal_is_not_blamed_on_one(graders):
    (result,) = fenced(graders("brak"), in_gini("raise PermissionError(13, 'nie wolno')"), TRIO[:1])
    assert (result.kind, result.problem.event) == (Kind.EXCEPTION, Event.NONE)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("return _right(etykiety) if len(etykiety) < 5 else np.mean(etykiet)", "etykiety"),
        ("return _right(etykiety) if len(etykiety) < 5 else None", ""),
        ("return _right(etykiety) if len(etykiety) < 5 else 'pół'", "jedna liczba"),
    ],
)
def test_a_failure_of_a_hidden_test_alone_reads_as_in_plain_pytest(grader, runner, tmp_path, body, cause):
    code = "_right = gini\n" + in_gini(body)
    (behind,) = fenced(grader, code, TRIO[:1])
    (plain,) = runner.run(Job(make_work(tmp_path / "zadania", "all", zadanie1=PRELUDE + code), TRIO[:1]))
    assert behind.problem.special and cause in behind.problem.cause
    assert behind.without_hidden_tests() == plain.without_hidden_tests()


@pytest.mark.slow
def test_a_hidden_tests_own_function_crosses_the_fence_without_its_file(tmp_path):
    root = copy_sample("napisy", tmp_path / "kurs")
    own = "class Napis(str):\n    def __getitem__(self, _): return 'ukryty'\n"
    own += "def test_wlasna_klasa(odwroc):\n    odwroc(Napis('ab')).rowna_sie('ukryty', '')\n"
    with (root / "tests" / "ukryte" / "test_zadanie1.py").open("a") as tests:
        tests.write(own)
    with Grader(load_course(root), best_confinement()) as grader:
        grader.check_reference(1)
    assert run_pytest(tmp_path, "--rozwiazania", cwd=root).score["punkty"] == 5


@pytest.mark.slow
def test_the_fence_holds_without_fork_or_confinement(tmp_path):
    """As on Windows and macOS."""
    root = copy_course(tmp_path / "kurs")
    judge = root / "kata" / "teacher" / "fence" / "judge.py"
    judge.write_text(judge.read_text("utf-8").replace("Forked(site) if", "Spawned(site) if"), "utf-8")
    (root / "rozwiazania").rename(root / "sekret")
    text = (root / "kurs.toml").read_text("utf-8")
    (root / "kurs.toml").write_text(text[: text.index("[zadania.zadanie2]")], "utf-8")
    make_work(tmp_path / "prace" / "a", ["zadanie1"], zadanie1=definition("wytrenuj_pien", "pass"))
    make_work(tmp_path / "prace" / "b", zadanie1=FORGERIES["judge"])
    done = run_kata("ocen", tmp_path / "prace", "--do", tmp_path / "w", "--bez-piaskownicy", cwd=root)
    assert [row["punkty"] for row in grades_table(tmp_path / "w")] == [
        str(worth("zadanie1") - worth("wytrenuj_pien")),
        "0",
    ], done.stdout
    assert "brakuje instrukcji return" in (tmp_path / "w" / "prace" / "a.html").read_text("utf-8")


CALL = Call.of(STEPS["gini"], [[1]])
HONEST = json.loads(answers.of_report(Report(value=0.5, seconds=0.1, notes=[[]]), ""))
FAILURE = dict.fromkeys(["exception", "expected", "cause", "advice"], "")
FAILURE |= {"kind": "wyjatek", "event": "", "places": [["zadania/zadanie1.py", 1, ""]], "called": True}
words = st.sampled_from([*Kind, *Event, PASSED, "etykiety", "list", "int"]).map(str)
junk = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3) | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=2),
    max_leaves=5,
)


def changed(told):
    return st.dictionaries(st.sampled_from(list(told)), junk, max_size=2).map(lambda changes: told | changes)


lines = (changed(HONEST) | changed(FAILURE).map(lambda told: HONEST | {"failure": told}) | junk).map(json.dumps)


@settings(derandomize=True, database=None, deadline=None, max_examples=600)
@given(lines.map(str.encode) | st.binary(), st.integers(0, 400))
def test_any_line_is_nonsense_or_an_observation_that_can_be_stored_and_shown(line, cut):
    for read in (answers.read_diagnosis, answers.read_whereabouts):
        with pytest.raises(answers.Nonsense):
            read(line[:cut] + b"}x")
    try:
        report, printed = answers.read_report(line, CALL, watches=1)
    except answers.Nonsense:
        return
    seen = report.read(CALL, {})
    assert len(seen.notes) == 1 and isinstance(printed, str) and isinstance(seen.seconds, float)
    if seen.failure:
        result = Result(STEPS["gini"], seen.failure.state, seen.failure.described())
        assert not result.passed and result.kind is not Kind.TOOL and not result.problem.seconds
        assert Result.from_json(result.step, json.loads(json.dumps(result.to_json()))).message == result.message


@pytest.mark.parametrize(
    "line", [b"[" * 100_000, b"[" + b"[]," * 5_000_000 + b"0]", b"9" * 10_000, b"\xff\xfe"], ids=len
)
def test_a_line_made_to_exhaust_the_reader_is_nonsense(line):
    with pytest.raises(answers.Nonsense):
        answers.read_report(line, CALL, watches=0)
