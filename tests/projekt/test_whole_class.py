"""A class of 90, a third of it untidy: from Moodle's zip and two rosters to the three files that go back."""

import ast
from fractions import Fraction

import pytest

from kata.teacher.files.folders import write_files
from tests.projekt import systems
from tests.projekt.archives import notebook, tarred, with_a_password, zipped, zipped_without_the_flag
from tests.projekt.helpers import COURSE, ROOT, copy_course, run_kata, worth
from tests.projekt.systems import grades_table

STUBS = {f"zadania/{path.name}": path.read_bytes() for path in (ROOT / "zadania").glob("*.*")}
S = {task.name: (ROOT / "rozwiazania" / f"{task.name}.py").read_bytes() for task in COURSE.tasks}
ONE, THREE = S["zadanie1"], S["zadanie3"]
SHEET = STUBS["zadania/odpowiedzi.md"].decode().replace("_Tu wpisz odpowiedź._", "Przy 4.\n\nPytanie 1: żółć", 1)


def repository(**solved):
    return STUBS | {f"zadania/{task}.py": code for task, code in solved.items()}


def only(code, *names):
    nodes = [node for node in ast.parse(code).body if getattr(node, "name", names[0]) in names]
    return "\n".join(map(ast.unparse, nodes)).encode()


FIRST, THIRD, MOST = worth("zadanie1"), worth("zadanie3"), worth() + 2 * len(COURSE.questions)

# Files, the points due, and whether the row is flagged.
TIDY = [
    (repository(zadanie1=ONE), FIRST, False),
    (repository(zadanie1=ONE, zadanie3=THREE), FIRST + THIRD, False),
    (repository(zadanie1=ONE.replace(b"<= prog", b"< prog")), FIRST - worth("policz_podzial"), False),
    (repository(), 0, False),
    ({"praca.zip": zipped(repository(zadanie5=S["zadanie5"]))}, worth("zadanie5"), False),
    ({"zadanie1.py": ONE}, FIRST, False),
]
UNTIDY = [
    (STUBS | {"zadania/zadanie1 (1).py": ONE}, FIRST, False),
    (STUBS | {"zadania/zadanie1.py.txt": ONE, "zadania/Zadanie_3.py": THREE}, FIRST + THIRD, False),
    (STUBS | {"zadanie1.py": ONE}, FIRST, False),
    ({"wszystko.py": b"\n".join(S.values())}, worth(), False),
    ({"moje.py": only(ONE, "gini", "wytrenuj_pien")}, worth("gini", "wytrenuj_pien"), False),
    (
        repository(zadanie1=only(ONE, "gini", "wytrenuj_pien"))
        | {"reszta.py": only(ONE, "odczytaj_korzen", "policz_podzial")},
        FIRST,
        False,
    ),
    (repository(zadanie1=b"from pomoc.kod import *") | {"zadania/pomoc/kod.py": ONE}, FIRST, False),
    ({"kata/zadanie1.py": ONE}, FIRST, False),
    (STUBS | {"rozwiazania/zadanie1.py": ONE}, FIRST, True),
    (
        {"lab.ipynb": notebook("%matplotlib inline", "def gini(etykiety): return 7", ONE.decode(), "gini(y_ucz)")},
        FIRST,
        False,
    ),
    (
        {"lab.ipynb": notebook("zero = float()", ONE.decode().replace("return 0.0", "return zero"))},
        worth("wytrenuj_pien", "odczytaj_korzen"),
        True,
    ),
    ({"praca.tar.gz": tarred(repository(zadanie1=ONE))}, FIRST, False),
    ({"praca.rar": b"Rar!"}, 0, True),
    ({"praca.zip": with_a_password(zipped({"zadanie1.py": ONE}))}, 0, True),
    (repository(zadanie1=ONE, zadanie3=b"import seaborn_x\nseaborn_x.set()\n" + THREE), FIRST, True),
]
CLASS = [UNTIDY[n // 3 % 15] if n % 3 == 0 else TIDY[n // 3 % 6] for n in range(90)]
PEOPLE = [(100 + n, f"Osoba Żółta-{n}", f"o{n}@example.org") for n in range(91)]
WORKS = [f"{name}_{number}_assignsubmission_file" for number, name, _ in PEOPLE]


def grade_of(points):
    return ["2", "3", "3,5", "4", "4,5", "5"][sum(100 * points >= least * MOST for least in (11, 21, 31, 41, 91))]


@pytest.mark.slow
def test_from_the_download_to_the_files_that_go_back(tmp_path):
    root, out = copy_course(tmp_path / "kurs"), tmp_path / "wyniki"
    with (root / "kurs.toml").open("a", encoding="utf-8") as settings:
        settings.write(
            "[oceny]\nza_odpowiedz = 2\nwaga_dodatkow = 0.25\nprogi = "
            '{"3" = 11, "3,5" = 21, "4" = 31, "4,5" = 41, "5" = 91}'
        )
    files = {f"{WORKS[n]}/{name}": content for n, (own, _, _) in enumerate(CLASS) for name, content in own.items()}
    writers = range(1, 90, 3)
    files |= {
        f"{WORKS[n]}/zadania/odpowiedzi.md": SHEET.encode("cp1250" if n % 2 else "utf-16")
        for n in writers
        if CLASS[n] in TIDY[:4]
    }
    writers = [n for n in writers if CLASS[n] in TIDY[:4]]
    usos = [(f"0{5000 + n}", f"Żółta-{n}", "Osoba", email.upper()) for n, (_, _, email) in enumerate(PEOPLE)]
    downloads = {"moodle.zip": zipped_without_the_flag(files, "cp852"), "usos.csv": systems.protocol(usos[::-1])}
    write_files(tmp_path, downloads | {"arkusz.csv": systems.worksheet(PEOPLE, systems.POLISH, comments={101: "był"})})

    def grade(source, *options):
        done = run_kata("ocen", tmp_path / source, "--do", out, *options, cwd=root)
        assert done.returncode == 0, done.stdout
        return done.stdout, grades_table(out)

    said, rows = grade("moodle.zip", "--lista", tmp_path / "arkusz.csv", "--lista", tmp_path / "usos.csv")
    assert [(row["punkty"], row["do_sprawdzenia"] == "tak") for row in rows] == [
        *((str(p), f) for _, p, f in CLASS),
        ("", False),
    ]
    assert all(row["uwagi"] for row in rows if row["punkty"] == "0") and f"Do oceny: {len(writers)} odpowiedzi" in said
    assert [n for n, row in enumerate(rows[:90]) if not row["stopien"] and not CLASS[n][2]] == writers

    marks = [f"{WORKS[n]};Zadanie 2;1,5;dobrze" for n in writers] + [f"{WORKS[2]};korekta;-1;spóźnienie"]
    marks += [f"{WORKS[42]};zadanie3/ocen_alfy;1;", f"{WORKS[42]};sprawdzone;;"]
    (out / "reczne.csv").write_text("\r\n".join(["praca;pozycja;punkty;komentarz", *marks]), "cp1250")
    typed = (out / "reczne.csv").read_bytes()
    write_files(tmp_path / "pozniej", {"Żółta-90 Osoba/zadanie3.py": THREE, f"{WORKS[11]}/zadanie1.py": ONE})
    write_files(next(out.glob("pliki/*-87_*")).parents[1] / "poprawki" / WORKS[87], {"zadanie3.py": THREE})
    said, rows = grade("pozniej")
    assert (
        f"{WORKS[11]}: z 0 na {FIRST}" in said
        and f"{WORKS[87]}: z {FIRST} na {FIRST + THIRD}" in said
        and said.count("Zmiana punktów") == 2
    )

    due = {n: Fraction(points) for n, (_, points, flagged) in enumerate(CLASS) if not flagged}
    bonus = Fraction(sum(step.points for step in COURSE.steps if step.extra), 4)
    due |= {n: due[n] + Fraction(3, 2) for n in writers} | {
        n: min(due[n] + bonus, MOST) for n in due if due[n] == worth()
    }
    due |= {2: FIRST - 1, 42: FIRST + 1, 11: FIRST, 87: FIRST + THIRD, 90: THIRD}
    assert {n: Fraction(row["razem"].replace(",", ".")) for n, row in enumerate(rows) if row["razem"]} == due
    grades = systems.moodle_imports((out / "moodle.csv").read_bytes(), systems.POLISH)
    assert grades == {100 + n: round(float(points) * 20 / MOST, 2) for n, points in due.items()}
    expected = {f"0{5000 + n}": grade_of(due[n]) if n in due else "" for n in range(91)}
    assert systems.usos_imports((out / "usos.csv").read_bytes()) == expected
    pages = systems.moodle_imports_files((out / "moodle-opinie.zip").read_bytes())
    assert pages.keys() == {100 + n for n in due}
    assert all(f"Osoba Żółta-{n}</h1>" in pages[100 + n] for n in due) and "Pytanie 1: żółć" in pages[101]
    assert (out / "reczne.csv").read_bytes() == typed
